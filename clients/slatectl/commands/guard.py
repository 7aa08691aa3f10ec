"""`slatectl guard`, Claude Code's Stop hook: hand what is open back, once, to an agent that says it is done."""

import json
import signal
import sys

from slatectl import note
from slatectl.transport import Client, session_route

_DEADLINE = 10  # seconds
_REPLY = 8000  # bytes from its end; a request has a limit


def guard() -> int:
    """Run the hook. It fails open: whatever goes wrong, the agent may stop."""
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(0))
    signal.alarm(_DEADLINE)
    try:
        if reason := _objection(json.load(sys.stdin)):
            print(json.dumps({"decision": "block", "reason": reason}))
    except Exception as error:
        note(f"the guard lets this pass: {type(error).__name__}")
    return 0


def _objection(hook: dict[str, str]) -> str | None:
    if hook.get("stop_hook_active"):
        return None
    session = hook["session_id"]
    # The transcript may not hold the closing reply yet.
    reply = (hook.get("last_assistant_message") or "").encode(errors="replace")[-_REPLY:].decode(errors="ignore")
    audit = Client().ask(f"{session_route(session)}/audit", {"hint": session, "reply": reply}, hint=False).json()
    if audit["id"] != session or not audit["claims_done"] or not audit["open"]:
        return None
    items = [f"- {point['text']}" for point in audit["open"]]
    return "\n".join(
        ["You say this is done, but slated finds these open:", *items, "Finish them, or say plainly what is left."]
    )
