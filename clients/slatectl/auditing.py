"""`slatectl audit`. With `--ci` it runs `gh`, which is the one thing here that uses the network."""

import json
import subprocess
from typing import Any

from slatectl.ask import ask, checked, note, show

_FINE = ("success", "skipped", "neutral")
_PATIENCE = 30


def audit(route: str, asker: dict[str, str], output: dict[str, str], *, land: bool, ci: bool) -> int:
    parameters = {**asker, "land": str(int(land))}
    if ci:
        parameters["ci"] = _look_at_ci(json.loads(checked(ask(f"{route}/audit", parameters, hint=False))))
    show(reply := ask(f"{route}/audit", {**parameters, **output}))
    # From the very answer that was shown, so that the exit code cannot disagree with it.
    is_done = (
        b"verdict: yes" in reply.body.partition(b"\n")[0] if output else json.loads(reply.body)["verdict"] == "yes"
    )
    return 0 if is_done else 1


def _look_at_ci(found: dict[str, Any]) -> str:
    """Empty where it could not be seen."""
    if not found["last_commit"]:
        note("CI was not looked at: the session's last commit is not known")
        return ""
    command = ["gh", "run", "list", "--commit", found["last_commit"], "--json", "status,conclusion"]
    try:
        done = subprocess.run(command, cwd=found["checkout"], capture_output=True, text=True, timeout=_PATIENCE)
        if done.returncode:
            raise ValueError(" ".join(done.stderr.split())[:200])
        runs = [(run["status"], run["conclusion"]) for run in json.loads(done.stdout)]
    except (OSError, ValueError, LookupError, TypeError, subprocess.TimeoutExpired) as error:
        note(f"CI was not looked at: gh failed: {error}")
        return ""
    if any(status == "completed" and conclusion not in _FINE for status, conclusion in runs):
        return "failed"
    return "pending" if any(status != "completed" for status, _ in runs) else "passed" if runs else "none"
