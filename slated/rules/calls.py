"""What an open call does, waits for or asks."""

import re
from collections.abc import Callable

from slated.base.paths import basename
from slated.events import (
    Call,
    Command,
    Delegation,
    Edit,
    HandOff,
    PlanProposal,
    Poll,
    Question,
    Read,
    Search,
    Todos,
    ToolUse,
    Wait,
)
from slated.log import Liveness, Log

_ASKS_WITHIN = 30  # seconds from a call to its dialog, as hooks may run first
_ONE_ANSWER = 30  # seconds in which a model writes all the calls of an answer
_PREAMBLE = re.compile(r"\A(?>\s*#.*\n)*+\s*+(?:cd [^;&|\n]++(?:&&|;|\n)(?>[\s\\]|#.*\n)*+)?(?=\S)")


def describe(call: Call) -> str:
    """A call in a few words."""
    match call:
        case Command() | Question():
            return call.text
        case Edit():
            return f"edit {', '.join(basename(change.path) for change in call.changes[:5])}"
        case Read():
            return f"read {basename(call.path)}"
        case Search():
            return f"search {call.pattern}"
        case Poll():
            return call.commands[0].text if call.commands else "waiting for a result"
        case PlanProposal():
            return call.title
        case Delegation():
            return f"subagent: {call.label}"
        case HandOff():
            return f"schedule {call.to}" if call.scheduled else f"message to {call.to}"
        case Wait():
            return call.reason
        case ToolUse():
            return f"{call.name.removeprefix('mcp__').replace('__', ' ')} {call.detail}".strip()
    return "update the todo list" if isinstance(call, Todos) else ""


def in_brief(call: Call) -> str:
    """For a row, which a `cd` to a long path would fill. What asks for permission is shown whole."""
    text = describe(call)
    return _PREAMBLE.sub("", text) if isinstance(call, Command | Poll) and not asks_first(call) else text


def made_last(calls: list[Call]) -> list[Call]:
    """Of open calls, those of the latest answer, short of its waits. The agent may run them at once, or in turn."""
    working = [call for call in calls if not waits_for(call)] or calls
    return [call for call in working if call.at >= working[-1].at - _ONE_ANSWER]


def waits_for(call: Call) -> str:
    if isinstance(call, Poll):
        reasons = [waits_for(command) for command in call.commands]
        return reasons[0] if reasons and all(reasons) else ""
    if isinstance(call, Command):
        return call.script.waiting_on or ""
    return call.reason if isinstance(call, Wait) else ""


def is_awaited(is_check: Callable[[Command], bool], call: Call) -> bool:
    """Whether a background call has a result to come, as a dev server has not."""
    return bool(waits_for(call)) or (isinstance(call, Command) and (call.overran or is_check(call)))


def is_escalated(call: Call) -> bool:
    return isinstance(call, Command) and call.escalated


def asks_first(call: Call) -> bool:
    return is_escalated(call) or (isinstance(call, ToolUse) and call.asks_first)


def may_be_asked(held: list[Call], logs: list[Log], liveness: Liveness) -> list[Call]:
    """A subagent's call or an escalation that was allowed, and still runs, looks just like one that waits."""
    by_log = {log: own for log in logs if (own := [call for call in held if call in log.running])} if held else {}
    since = min(liveness.since, max((log.last_active for log in by_log), default=0))
    recent = (own for log, own in by_log.items() if log.last_active >= since - _ASKS_WITHIN)
    calls = (
        call for own in recent for call in own if call is own[0] or is_escalated(call) or liveness.asks_in_any_order
    )
    return sorted(calls, key=lambda call: call.at)
