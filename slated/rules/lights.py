"""What lights each step, and the words and evidence that go with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, takewhile

from msgspec import Struct

from slated.base.changes import name_of_changed
from slated.base.fold import Matching
from slated.base.memo import Memos
from slated.base.paths import absolute, basename
from slated.events import Command, Event, HandOff, PlanApproved, Prompt, Read, Search, Todos, ToolUse
from slated.facts import Document, GitFacts
from slated.log import Log
from slated.rules.acts import Act, Acts, EditAct, Edits, GitAct, after, position_of
from slated.rules.checks import Check, Checks, Void
from slated.text import counted

PUBLISH_TOOLS = ("create_doc", "publish_artifact", "publish_app", "publish_widget")
START = -1  # the position of what is lit from the outset
_REPORTS = (".md", ".markdown", ".html", ".htm")
_VOID: dict[Void | None, str] = {
    "baseline": "ran without its edits",
    "discarded": "ran on edits that it has since taken back",
    "empty": "ran no test",
    "astray": "found nothing to run",
    "barred": "could not start",
}
_EVIDENCE = 5  # the most recent pieces are enough


class Clue(Struct, frozen=True):
    text: str
    event: Event | None = None
    commit: str | None = None
    file: str | None = None
    is_timed: bool = True  # False where the event's time is not that of what the text tells


class Light(Struct, frozen=True):
    """Whether a step is lit, and why."""

    why: str
    lit: bool = False
    position: int | None = None  # where it last made its step current
    detail: str = ""
    clues: Sequence[Clue] = ()


@dataclass(slots=True)
class _Looked:
    """A fold of the calls before the first plan or edit."""

    files: set[str] = field(default_factory=set)
    searches: int = 0

    def step(self, event: Event) -> None:
        if isinstance(event, Read) and event.state in ("open", "ok"):
            self.files.add(event.path)
        elif isinstance(event, Search) and event.state in ("open", "ok"):
            self.searches += 1
        elif isinstance(event, Command) and event.state != "refused":
            self.files.update(absolute(path, event.folder) for path in event.script.reads)
            self.searches += event.script.searches

    def copy(self) -> "_Looked":
        return _Looked(self.files.copy(), self.searches)


def overview(memos: Memos, logs: Sequence[Log], until: Event | None, brief: Document | None) -> Light:
    # The session's own reads come last, as that is where the list grows.
    early = memos.pure(_events_before, until, logs[1:]) + _events_before(until, logs[:1])
    return memos.pure(_overview, memos, early, logs[0].first_prompt, brief)


def _overview(memos: Memos, early: list[Event], prompt: Prompt | None, brief: Document | None) -> Light:
    looked = memos.folded(_Looked, early)
    words = ["read the brief"] if brief and brief.approved else []
    if looked.files:
        words.append(f"{'' if words else 'read '}{counted(len(looked.files), 'file')}")
    if looked.searches:
        words.append(counted(looked.searches, "search", "searches"))
    clues = [Clue("the first prompt", prompt)] if prompt else []
    why = "The session started. It counts what was read and searched before the first plan or edit."
    return Light(why, True, START, ", ".join(words), clues)


def _events_before(until: Event | None, logs: Sequence[Log]) -> list[Event]:
    early: list[Event] = []
    for log in logs:
        for events in (log.events, log.looks):
            early += takewhile(partial(_is_before, until), events) if until else events
    return early


def _is_before(until: Event, event: Event) -> bool:
    return event.line < until.line if event.file == until.file else event.at < until.at


@dataclass(slots=True)
class Planned:
    """A fold of approvals, todo lists and hand-offs."""

    position: int | None = None  # of the last that made Plan current
    approved: int | None = None  # the position of the last approval
    hand_offs: int = 0
    words: dict[type[Event], str] = field(default_factory=dict)

    def step(self, act: Act, work_began: int | None) -> None:
        if isinstance(act.event, PlanApproved):
            self.position = self.approved = act.position
            self.words[PlanApproved] = "plan approved"
            return
        if work_began is None or act.position < work_began:
            self.position = act.position
        if isinstance(act.event, HandOff):
            self.hand_offs += 1
            self.words[HandOff] = counted(self.hand_offs, "hand-off")
        else:
            self.words[Todos] = "todo list"

    def copy(self) -> "Planned":
        return Planned(self.position, self.approved, self.hand_offs, self.words.copy())


def plan(acts: Acts, planned: Planned, brief: Document | None) -> Light:
    position, words = planned.position, list(planned.words.values())
    clues = [Clue(_plan_words(act.event), act.event) for act in acts.plans[-_EVIDENCE:]]
    if brief and brief.approved:
        position = START + 1 if position is None else position
        words.insert(0, "approved brief")
        clues.insert(0, Clue("an approved brief opened the session", file=brief.path))
    why = "An approved plan or brief, a todo list or a hand-off lights it."
    return Light(why, bool(words), position, ", ".join(words), clues[-_EVIDENCE:])


def _plan_words(event: Event) -> str:
    if isinstance(event, PlanApproved):
        return f"plan approved: {event.title}"
    if isinstance(event, HandOff):
        return f"scheduled {event.to}" if event.scheduled else f"message to {event.to}"
    assert isinstance(event, Todos)
    return "todo: " + "; ".join(item.text for item in event.items[:6])


def build(edits: Edits, git: GitFacts, retries: int) -> Light:
    words = [counted(len(edits.latest), "file")] if edits.all else []
    clues = [
        Clue(f"{'removed' if edit.change.how == 'delete' else 'edited'} {name_of_changed(path)}", edit.event)
        for path, edit in islice(reversed(edits.latest.items()), _EVIDENCE)
    ][::-1]
    if git.committed:
        words.append("committed")
        if git.landing.commit:
            clues.append(Clue("committed", commit=git.landing.commit))
    if retries and edits.all:
        words.append(f"retry {retries}")
    why = "A successful change to a file in the session's own checkout lights it."
    return Light(why, bool(edits.all), edits.all[-1].position if edits.all else None, ", ".join(words), clues)


def check(checks: Checks, last_edit: int) -> Light:
    why = (
        "A test, linter, type checker or gate lights it. Its own exit code or summary gives the result,"
        " and a failure stands until a check of its kind passes."
    )
    if not checks.all:
        if not checks.void:
            return Light(why)
        last = checks.void[-1]
        return Light(
            why, True, last.position, f"{last.label} {_VOID[last.void]}", [Clue(check_words(last), last.event)]
        )
    shown = checks.running or (checks.standing or checks.all)[-1]
    words = [f"{shown.label} {'result unknown' if shown.result == 'unknown' else shown.result}"]
    if shown.result == "unknown" and not shown.runs_tests:
        tests = next((one for one in reversed(checks.all[-_EVIDENCE * 2 :]) if one.runs_tests), None)
        if tests and tests.result == "passed" and tests.position > last_edit:
            words.insert(0, f"{tests.label} passed")
    if checks.partly and shown.result == "passed":
        words.append("partly re-run")
    if last_edit > checks.all[-1].position and not checks.running:
        words.append("edited since")
    recent = {one.position: one for one in (*checks.standing[-_EVIDENCE:], *checks.all[-_EVIDENCE:], *checks.void[-1:])}
    clues = [Clue(check_words(recent[position]), recent[position].event) for position in sorted(recent)]
    return Light(why, True, checks.all[-1].position, ", ".join(words), clues)


def check_words(check: Check) -> str:
    summary = check.verdict.summary.line if check.verdict.summary else ""
    if check.void:
        words = f"{check.label} {_VOID[check.void]}" + (f" ({summary})" if check.void == "barred" else "")
        return words + ("" if check.result == "unknown" else f", and {check.result}")
    basis = "; ".join(dict.fromkeys(filter(None, (check.verdict.basis, summary))))
    if check.result == "unknown" and not basis:
        basis = (
            "its exit code is hidden, and its output does not settle it"
            if check.ran_to_its_end
            else "it did not finish"
        )
    return f"{check.label} {check.result}" + (f" ({basis})" if basis and check.result != "running" else "")


def land(memos: Memos, acts: Acts, git: GitFacts) -> Light:
    landing = git.landing
    event = act.event if (act := acts.change_at(landing.position)) else None
    is_timed = isinstance(act, GitAct) and act.action.verb != "commit"  # a commit may be merged long afterwards
    words, clues = [], []
    if landing.landed and landing.position is not None:
        words.append(f"on {landing.target}")
        clues.append(Clue(words[0], event, landing.commit, is_timed=is_timed))
        if landing.share is not None:
            words.append(f"{landing.share}% of its lines")
        if landing.reverted:
            words.append("reverted")
        if landing.left_out:
            words.append(f"{counted(landing.left_out, 'file')} left uncommitted")
        if card := _card(memos, acts, landing.position):
            words.append("card sent")
            clues.append(Clue("card sent", card.event))
    elif landing.merge_unseen:
        words.append("pull request merged, not fetched yet")
    else:
        if landing.position is not None:
            words.append("earlier work landed")
            clues.append(Clue(words[0], event, is_timed=is_timed))
        words += memos.folded(_Pushed, after(acts.git, landing.position)).words()
    return Light(landing.why, landing.position is not None, None, ", ".join(words), clues)


def _card(memos: Memos, acts: Acts, landed_at: int) -> Act | None:
    for name, calls in (("messages", acts.hand_offs), ("cards", acts.tools)):
        if found := after(memos.folded(Matching, calls, _is_card, name=name).items, landed_at):
            card: Act = found[0]
            return card
    return None


def _is_card(act: Act) -> bool:
    if isinstance(act.event, HandOff):
        return not act.event.scheduled
    return isinstance(act.event, ToolUse) and act.event.name.endswith("_card")


@dataclass(slots=True)
class _Pushed:
    """A fold of git commands: a push since the last commit, with its pull request."""

    pushed: str = ""
    request: int | None = None

    def step(self, act: GitAct) -> None:
        if act.outcome is None:
            return
        report = act.outcome.git
        if act.action.verb == "commit" and act.verdict.result != "failed":
            self.pushed = ""
        elif act.surely_pushed:
            branch = report.pushed[-1].branch if report.pushed else act.action.subject
            self.pushed = f"pushed {branch}" if branch else "pushed"
        self.request = report.pull_request or self.request

    def copy(self) -> "_Pushed":
        return _Pushed(self.pushed, self.request)

    def words(self) -> list[str]:
        return [*filter(None, (self.pushed, f"pull request #{self.request}" if self.request else ""))]


def asked(prompt: Event | None) -> Light:
    return Light("Research was asked for.", True, START, "", [Clue("research was asked for", prompt)])


def published(
    memos: Memos, acts: Acts, since: int, tools: Sequence[str], is_private: Callable[[str], bool]
) -> tuple[Light, Light]:
    """Published, and Decided. `is_private` tells the agent's own plans and memory, which are no reports."""
    calls = after(memos.folded(Matching, acts.tools, _publishes, (*PUBLISH_TOOLS, *tools), name="docs").items, since)
    files = after(memos.folded(Matching, acts.edits, _is_report, is_private, name="reports").items, since)
    why = "A doc tool that succeeded, or a Markdown or HTML file written, lights it."
    decided = Light("A prompt from the person after it published lights it.")
    if not (calls or files):
        return Light(why), decided
    docs = sorted([*calls[-_EVIDENCE:], *files[-_EVIDENCE:]], key=position_of)[-_EVIDENCE:]
    clues = [Clue(f"published {_name_of(act)}", act.event) for act in docs]
    if replies := after(acts.prompts, min(map(position_of, [*calls[:1], *files[:1]]))):
        decided = Light(decided.why, True, replies[-1].position, "you replied", [Clue("you replied", replies[0].event)])
    return Light(why, True, docs[-1].position, _name_of(docs[-1]), clues), decided


def _publishes(act: Act, endings: tuple[str, ...]) -> bool:
    return isinstance(act.event, ToolUse) and (act.event.publishes or act.event.name.endswith(endings))


def _is_report(edit: EditAct, is_private: Callable[[str], bool]) -> bool:
    path = edit.change.path
    return edit.change.how != "delete" and path.lower().endswith(_REPORTS) and not is_private(path)


def _name_of(doc: Act) -> str:
    if isinstance(doc, EditAct):
        return basename(doc.change.path)
    assert isinstance(doc.event, ToolUse)
    return doc.event.detail or doc.event.name
