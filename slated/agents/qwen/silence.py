"""What a live Qwen Code is doing while it writes nothing. It records no permission prompt, and no Escape at a reply."""

from collections.abc import Sequence

from slated.agents import processes
from slated.agents.blocking import off_loop
from slated.agents.launched import runs_nothing
from slated.agents.qwen.requests import awaits_model
from slated.events import Call, Command, Delegation, Edit, Read, Todos
from slated.log import Child, Log

# Seconds after which a call that has not begun must be waiting for the person.
_COMMAND_BEGINS, _OTHERS_BEGIN = 3.0, 10.0
_CLASSIFIED = 45.0  # in its auto mode a model judges the call first, for up to 40 seconds
_REQUEST_BEGINS = 15.0
_SLOWEST_RETRY = 330.0


async def asking_since(pid: int, launched: float, log: Log, children: Sequence[Child], now: float) -> float | None:
    """When a permission prompt came up, if one must be on its screen."""
    under_way = {child.launched_by for child in children}
    logs = [log, *(child.log for child in children)]
    delegated = {call.agent_id for one in logs for call in one.running if isinstance(call, Delegation)}
    for own in (log, *(child.log for child in children if child.launched_by in delegated)):
        calls = [call for call in own.running if call.state == "open" and call.at >= launched]
        if not calls or not all(_is_brief(call, under_way) for call in calls):
            continue
        waited = now - calls[-1].at
        patience = _COMMAND_BEGINS if all(isinstance(call, Command) for call in calls) else _OTHERS_BEGIN
        is_overdue = waited > _CLASSIFIED or (waited > patience and await _is_offline(pid))
        if is_overdue and await runs_nothing(pid, calls[0].at):
            return calls[0].at
    return None


def _is_brief(call: Call, under_way: set[str]) -> bool:
    """Whether it would be over by now, or show as a process or a file. Results are recorded only once all are in."""
    if isinstance(call, Delegation):
        return call.agent_id not in under_way
    return isinstance(call, Command | Edit | Read | Todos) or not call.started


async def has_given_up(pid: int, log: Log, now: float) -> bool:
    """Whether a turn that awaits the model has no request under way, nor a hook."""
    if log.turn.state != "open" or not awaits_model(log):
        return False
    return (
        now > log.last_active + _REQUEST_BEGINS and await _is_offline(pid) and await runs_nothing(pid, log.last_active)
    )


def may_still_retry(log: Log, now: float) -> bool:
    return log.turn.state == "error" and now < log.turn.at + _SLOWEST_RETRY


async def _is_offline(pid: int) -> bool:
    try:
        return await off_loop(pid, processes.is_connected, pid) is False
    except TimeoutError:
        return False
