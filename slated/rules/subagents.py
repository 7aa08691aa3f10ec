"""How each of a session's subagents stands."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from slated.events import Call, Delegation
from slated.log import Child, Conversation, Liveness
from slated.rules.now import Now

SILENCE = 30 * 60  # seconds after which a session of unknown liveness is taken to be over

SubagentState = Literal["running", "finished", "stopped", "unknown"]
_SETTLED: dict[str, SubagentState] = {"ok": "finished", "failed": "stopped", "stopped": "stopped"}
_ENDED: dict[str, SubagentState] = {"completed": "finished", "interrupted": "stopped", "error": "stopped"}


class Subagent(Struct, frozen=True):
    id: str
    label: str
    state: SubagentState


def subagents_of(
    conversation: Conversation, ended: bool, now: Now, is_awaited: Callable[[Call], bool]
) -> tuple[Subagent, ...]:
    """`is_awaited` picks the background calls that a subagent will come back to."""
    if not conversation.children and not conversation.log.delegations:
        return ()
    calls = [call for log in conversation.logs for call in log.delegations]
    by_id = {call.agent_id: call for call in calls if call.agent_id}
    found, claimed = [], set()
    for child in conversation.children:
        call = by_id.get(child.launched_by or child.id)
        # A call in the foreground learns its agent's id only at the end.
        call = call or next((c for c in calls if not c.agent_id and c.label == child.label and c not in claimed), None)
        claimed.add(call)
        state = _state(child, call) or _unless_over(conversation.liveness, child, ended, now)
        if state == "finished" and _will_wake(conversation.liveness, child, call, is_awaited):
            state = "running"
        found.append(Subagent(child.id, child.label or (call.label if call else ""), state))
    for number, call in enumerate(calls, 1):
        if call not in claimed and call.state != "refused" and (call.agent_id or call.state != "failed"):
            state = _SETTLED.get(call.state) or _unless_over(conversation.liveness, None, ended, now)
            if state == "running" and conversation.liveness.report != "busy" and now.is_past(call.at + SILENCE):
                state = "unknown"
            found.append(Subagent(call.agent_id or f"call-{number}", call.label, state))
    return tuple(found)


def _state(child: Child, call: Delegation | None) -> SubagentState | None:
    """None while neither side has said that it is over."""
    if own := _ENDED.get(child.log.turn.state):
        revived = call is not None and call.state == "background" and call.ended > child.log.last_active + 1
        return None if revived and not child.launched_by and child.liveness.alive is None else own
    if call and call.state in _SETTLED and call.ended >= child.log.last_active - 1:
        return _SETTLED[call.state]
    return None


def _will_wake(parent: Liveness, child: Child, call: Delegation | None, is_awaited: Callable[[Call], bool]) -> bool:
    """Whether its reply was an interim one: its own work still runs, in the process of its parent."""
    if not parent.report or parent.nothing_in_background or child.liveness.alive is not None:
        return False
    was_stopped = call is not None and call.state == "stopped"
    return not was_stopped and any(own.state == "background" and is_awaited(own) for own in child.log.running)


def _unless_over(parent: Liveness, child: Child | None, ended: bool, now: Now) -> SubagentState:
    if ended:
        return "stopped" if parent.alive is False else "unknown"
    if child and child.liveness.alive:
        return "unknown" if child.liveness.report == "idle" and now.is_past(child.liveness.since + 1) else "running"
    if parent.nothing_in_background:
        return "unknown"
    if not child or not (active := child.log.last_active):
        return "running"
    if child.liveness.alive is False and now.is_past(active + 5):
        return "stopped"
    return "unknown" if parent.report in (None, "idle", "dialog") and now.is_past(active + SILENCE) else "running"
