"""A session's status: whether it needs the person, works, has finished, idles or has ended."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from slated.events import (
    Call,
    Command,
    Delegation,
    Event,
    PlanProposal,
    Question,
    TurnState,
    Wait,
)
from slated.log import Conversation, Liveness, Log
from slated.prose import news_of, request_of
from slated.rules.calls import (
    asks_first,
    describe,
    in_brief,
    is_awaited,
    is_escalated,
    made_last,
    may_be_asked,
    waits_for,
)
from slated.rules.now import Now
from slated.rules.subagents import SILENCE, Subagent, subagents_of
from slated.text import with_breaks_marked

StatusName = Literal["needs_you", "finished", "working", "idle", "ended"]
NeedKind = Literal["permission", "question", "plan", "error"]
Outcome = Literal["completed", "interrupted", "error"]

LATE_ENTRY = 5  # seconds that a process may take to register
LATE_RECORD = 1  # seconds that a transcript may lag its agent's own report
LATE_WAKEUP = 60
REPLY_SILENCE = 45  # seconds after which a reply with no stop reason is taken for the last
LISTED_FOR = 24 * 3600
OR = " — or — "  # between calls

_ORDER: tuple[StatusName, ...] = ("needs_you", "finished", "working", "idle", "ended")
_OUTCOMES: dict[TurnState, Outcome] = {
    "open": "interrupted",
    "interrupted": "interrupted",
    "replied": "completed",
    "completed": "completed",
    "error": "error",
}


class Status(Struct, frozen=True):
    name: StatusName
    why: str
    since: float
    event: Event | None = None
    text: str = ""  # what it needs, does or waits for
    needs: NeedKind | None = None
    closing: bool = False  # it asked at the end of a reply, and no dialog is up
    waits: bool = False
    outcome: Outcome | None = None
    held: tuple[Call, ...] = ()  # calls that wait for permission
    rivals: tuple[Call, ...] = ()  # calls that the dialog may be about just as well as `event`

    @property
    def asked(self) -> tuple[Call, ...]:
        return (self.event, *self.rivals) if self.needs and isinstance(self.event, Call) else ()

    @property
    def line(self) -> str:
        """Its text, fit to be put on one line."""
        return with_breaks_marked(self.text) if self.needs == "permission" else self.text


class Situation(Struct, frozen=True):
    """What a session is doing now."""

    status: Status
    live: bool | None
    running: tuple[Call, ...] = ()
    subagents: tuple[Subagent, ...] = ()


def is_alive(conversation: Conversation, now: Now) -> bool | None:
    liveness, active = conversation.liveness, conversation.last_active
    may_be_late = liveness.only_absent and not now.is_past(active + LATE_ENTRY) and now.has_reached(active - LATE_ENTRY)
    return None if may_be_late else liveness.alive


def has_ended(conversation: Conversation, now: Now) -> bool:
    if (alive := is_alive(conversation, now)) is not None:
        return not alive
    wakes = any(isinstance(call, Wait) and not now.has_reached(call.until or 0) for call in conversation.log.running)
    return now.is_past(conversation.last_active + SILENCE) and not wakes


def is_listed(conversation: Conversation, now: Now) -> bool:
    return not now.is_past(conversation.last_active + LISTED_FOR) or not has_ended(conversation, now)


def urgency(status: Status, last_active: float) -> tuple[int, bool, float]:
    """Sorts the most urgent first."""
    return (_ORDER.index(status.name), status.closing, status.since if status.needs else -last_active)


def situation_of(
    conversation: Conversation,
    now: Now,
    is_check: Callable[[Command], bool],
    plans_taken: Mapping[str, float],
) -> Situation:
    """`plans_taken` gives, by title, when a session was opened on each plan."""
    log, ended, live = conversation.log, has_ended(conversation, now), is_alive(conversation, now)
    subagents = subagents_of(conversation, ended, now, partial(is_awaited, is_check))
    if ended:
        why = "Its process is gone." if live is False else "It has been silent for over 30 minutes, and may be gone."
        outcome = _OUTCOMES.get(log.turn.state)
        if outcome == "completed" and _died_with_a_subagent(conversation, subagents):
            outcome = "interrupted"
        status = Status("ended", why, conversation.last_active, log.turn, outcome or "", outcome=outcome)
        return Situation(status, live, (), subagents)
    turn = _turn_state(log, conversation.liveness, now)
    busy = {subagent.id for subagent in subagents if subagent.state == "running"}
    running = [call for call in log.running if _still_runs(call, turn, conversation.liveness, now)]
    theirs = [call for child in conversation.children if child.id in busy for call in child.log.running]
    blocked = _dialog(conversation, running, theirs) or _asks(conversation, turn, running, busy, plans_taken)
    status = blocked or _unblocked(conversation, turn, running, subagents, is_check)
    if log.question and not status.needs and status.name != "working":
        why = "It asked a question without waiting, and now has nothing else to do."
        status = Status("needs_you", why, log.question.at, log.question, log.question.text, "question")
    return Situation(status, live, (*running, *theirs), subagents)


def _died_with_a_subagent(conversation: Conversation, subagents: tuple[Subagent, ...]) -> bool:
    """Whether its last reply was an interim one, before a report that never came."""
    log, stopped = conversation.log, {one.id for one in subagents if one.state == "stopped"}
    awaited = stopped & {call.agent_id for call in log.running if isinstance(call, Delegation)}
    asked_at = log.last_prompt.at if log.last_prompt else 0
    return any(child.id in awaited and child.log.last_active >= asked_at for child in conversation.children)


def _turn_state(log: Log, liveness: Liveness, now: Now) -> TurnState:
    """The transcript's last turn, corrected by a live agent's own report."""
    state, said = log.turn.state, max(liveness.since, log.turn.at)
    settled = liveness.report == "idle" and (now.has_reached(said + LATE_RECORD) or not now.has_reached(said))
    if state == "replied":
        quiet = liveness.report != "busy" and now.is_past(log.last_active + REPLY_SILENCE)
        return "completed" if settled or quiet else "open"
    return "interrupted" if state == "open" and settled else state


def _still_runs(call: Call, turn: TurnState, liveness: Liveness, now: Now) -> bool:
    if isinstance(call, Wait) and call.until:
        return not now.has_reached(call.until + LATE_WAKEUP)
    if call.state == "background":
        return not liveness.nothing_in_background
    return turn == "open" or (turn == "completed" and isinstance(call, PlanProposal))


def _dialog(conversation: Conversation, running: list[Call], theirs: list[Call]) -> Status | None:
    """A dialog that the agent itself reports."""
    reports = [(conversation.liveness, [*running, *theirs])]
    reports += [(child.liveness, child.log.running) for child in conversation.children if child.liveness.report]
    for liveness, calls in reports:
        if liveness.report not in ("permission", "question", "dialog"):
            continue
        pending = [call for call in (running if liveness.report == "dialog" else calls) if call.state == "open"]
        held = [call for call in pending if not call.started or is_escalated(call)]
        doubted = may_be_asked(held, conversation.logs, liveness)
        asked = [call for call in pending if isinstance(call, Question | PlanProposal)]
        if liveness.report == "dialog" and not held:
            continue  # a menu that the person opened
        call = next(iter(asked if liveness.report == "question" else doubted or asked or pending or calls), None)
        asks = liveness.report == "question" or isinstance(call, Question)
        kind: NeedKind = "question" if asks else "plan" if isinstance(call, PlanProposal) else "permission"
        since = liveness.since or (call.at if call else conversation.last_active)
        why = "The agent reports that a dialog is waiting."
        status = Status("needs_you", why, since, call, describe(call) if call else "", kind, held=tuple(held))
        if kind == "permission" and len(doubted) > 1:
            text = f"one of {len(doubted)} calls: {OR.join(map(describe, doubted))}"
            return replace(status, text=text, rivals=tuple(doubted[1:]))
        return status
    return None


def _asks(
    conversation: Conversation, turn: TurnState, running: list[Call], busy: set[str], plans_taken: Mapping[str, float]
) -> Status | None:
    """What the transcript shows the person is needed for."""
    is_by_host = any(isinstance(call, Question) and call.is_by_host for call in running)
    if conversation.liveness.report == "busy" and (turn == "open" or not busy) and not is_by_host:
        return None
    for call in running:
        if isinstance(call, Question):
            return Status("needs_you", "Its question has no answer.", call.at, call, call.text, "question")
        if isinstance(call, PlanProposal) and plans_taken.get(call.title, 0) < call.at:
            return Status("needs_you", "Its plan awaits approval.", call.at, call, call.title, "plan")
    end = conversation.log.turn
    if turn == "error":
        return Status("needs_you", "Its turn died on an API error or a usage limit.", end.at, end, end.text, "error")
    if turn == "completed" and (question := closing_question(end.text)):
        return Status(
            "needs_you", "Its reply ends on a question or a request.", end.at, end, question, "question", closing=True
        )
    return None


def closing_question(reply: str) -> str | None:
    request = request_of(reply)
    return request.text if request else None


def _unblocked(
    conversation: Conversation,
    turn: TurnState,
    running: list[Call],
    subagents: tuple[Subagent, ...],
    is_check: Callable[[Command], bool],
) -> Status:
    log, end = conversation.log, conversation.log.turn
    helpers = [subagent.label for subagent in subagents if subagent.state == "running"]
    calls = [call for call in running if call.state == "open"]
    if turn == "open":
        if calls and not helpers and all(map(waits_for, calls)):
            return Status("idle", "All that runs is a wait.", calls[0].at, calls[0], waits_for(calls[0]), waits=True)
        if calls:
            return _at_work_on(made_last(calls), conversation)
        return Status("working", "A turn is open.", end.at, end, "thinking")
    if helpers:
        return Status("working", "A subagent runs.", end.at, end, f"subagent: {', '.join(helpers)}")
    if conversation.liveness.report == "busy":
        return Status("working", "The agent reports that it is busy.", conversation.liveness.since or end.at)
    for call in running:
        checks = isinstance(call, Command) and is_check(call)
        if reason := waits_for(call) or (f"{in_brief(call)} in the background" if checks else ""):
            return Status("idle", "Its turn is over, and it waits for this.", end.at, call, reason, waits=True)
    if turn == "completed":
        return Status("finished", "Its turn ended on a report.", end.at, end, news_of(end.text))
    if turn == "none":
        return Status("idle", "Nothing has been asked yet.", conversation.last_active, text="nothing asked yet")
    return Status("idle", "Its turn was interrupted or refused.", log.last_active, end, "interrupted")


def _at_work_on(calls: list[Call], conversation: Conversation) -> Status:
    liveness = conversation.liveness
    in_doubt = [*filter(asks_first, calls)] if liveness.report is None and not liveness.runs_its_command else []
    call = (in_doubt or calls)[0]
    text = in_brief(call) + f" (and {len(calls) - 1} more)" * (len(calls) > 1) + " (may be asking)" * bool(in_doubt)
    return Status("working", "A call is open.", conversation.log.turn.at, call, text)
