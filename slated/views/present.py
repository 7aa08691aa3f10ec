"""The rules' answers as wire types. All transcript text passes through `shown` here."""

import re
import time
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from slated.engine.snapshot import Snapshot
from slated.events import Command, Event, HandOff
from slated.facts import Checkout, Landing
from slated.rules import flow
from slated.rules.across.projects import project_name
from slated.rules.acts import Acts, EditAct
from slated.rules.checks import Checks
from slated.rules.goal import Goal
from slated.rules.lights import Clue
from slated.rules.reports.notices import NoticeKind, Occasion, occasions_of
from slated.rules.status import NeedKind, StatusName, describe
from slated.rules.story import Story
from slated.rules.subagents import Subagent
from slated.rules.timeline import timeline_of
from slated.text import shown, visible
from slated.views import wire

STATUS_LABELS: dict[StatusName, str] = {
    "needs_you": "◆ Needs you",
    "finished": "✓ Finished",
    "working": "● Working",
    "idle": "○ Idle",
    "ended": "· Ended",
}
_NEED_LABELS: dict[NeedKind, tuple[str, str]] = {  # before its text, and with none
    "permission": ("Allow: ", "Asks for permission"),
    "question": ("", "Asks a question"),
    "plan": ("Approve plan: ", "Approve its plan"),
    "error": ("", "Stopped on an error"),
}
_HEADLINES: dict[NoticeKind, str] = {
    "dialog": "needs you",
    "error": "stopped on an error",
    "question": "has a question",
    "check-failed": "stopped on a failed check",
    "finished": "finished",
    "landed": "landed",
}
_LINK = re.compile(r"\[([^\[\]]+)\]\([^()]*\)")
_SHORTEST_ID = 8


@lru_cache(maxsize=1024)
def timestamp(at: float) -> wire.Time | None:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at)) if at > 0 else None


def segment(step: wire.Step) -> str:
    return "▬" if step.state in ("done", "current") else "▭"


def short_ids(ids: list[str]) -> dict[str, str]:
    """The start of each id that tells it from the others. Ids that open with the time share many characters."""
    ordered, lengths = sorted(ids), {one: one.find("_") + 1 + _SHORTEST_ID for one in ids}  # `ses_` tells nothing
    for one, other in pairwise(ordered):
        needed = next((n for n in range(len(other)) if one[: n + 1] != other[: n + 1]), len(other)) + 1
        lengths[one], lengths[other] = max(lengths[one], needed), max(lengths[other], needed)
    return {session_id: session_id[:length] for session_id, length in lengths.items()}


def goal_words(session: wire.Session) -> str:
    return _LINK.sub(r"\1", session.goal.text) if session.goal else session.title or ""


def session_list(snapshots: Iterable[Snapshot], warnings: Iterable[str]) -> wire.SessionList:
    return wire.SessionList([*map(session, snapshots)], [*map(visible, warnings)])


def with_here(sessions: wire.SessionList, here: Snapshot | None) -> wire.SessionList:
    return replace(sessions, here=session(here).id if here else None)


def header_word(view: wire.Flow) -> str:
    return view.word.lower() if view.stopped_on_failure else view.word


def session(snapshot: Snapshot, *, detailed: bool = False) -> wire.Session:
    story, checkout = snapshot.story, snapshot.workspace.checkout
    if not detailed:
        return snapshot.memos.pure(_session, story, checkout)
    timeline = snapshot.memos.pure(_timeline, story.acts, story.edits, story.checks, story.git.landing)
    return _session(story, checkout, _details(story, timeline))


def _session(story: Story, checkout: Checkout, details: wire.Details | UnsetType = UNSET) -> wire.Session:
    tree = checkout.tree
    conversation, status = story.conversation, story.situation.status
    log = conversation.log
    view = _flow(story, detailed=details is not UNSET)
    bar = "".join(map(segment, view.steps)) + " " if view.bar else ""
    text = shown(status.text)
    now = text
    if status.needs:
        label, alone = _NEED_LABELS[status.needs]
        now = label + text if text else alone
    elif view.stopped_on_failure:
        now = shown(f"{story.checks.standing[-1].label} failed")
    elif status.name == "ended" and story.has_unlanded_work:
        now = f"{text}, not landed"
    latest = log.last_prompt if log.last_prompt is not log.first_prompt else None
    project, branch = visible(project_name(story, checkout)), story.branch and visible(story.branch)
    goal = _goal(story.goal) if story.goal else None
    name = " ".join(filter(None, (project, branch)))
    mark, _, label = STATUS_LABELS[status.name].partition(" ")
    return wire.Session(
        id=visible(conversation.id),
        agent=conversation.agent,
        project=project,
        checkout=visible(tree.path) if log.folder else None,
        branch=branch,
        title=conversation.title and shown(conversation.title),
        status=status.name,
        live=story.situation.live,
        pid=conversation.liveness.pid,
        outcome=status.outcome,
        needs=wire.Needs(status.needs, text, status.closing) if status.needs else None,
        now=now,
        since=timestamp(status.since),
        last_active=timestamp(conversation.last_active),
        folded=story.is_folded,
        goal=goal,
        latest_prompt=shown(f"{latest.command or ''} {latest.text}") if latest else None,
        flow=view,
        row=bar + view.word,
        header=f"{STATUS_LABELS[status.name]} · {header_word(view)}",
        subagents=list(map(_subagent, story.situation.subagents)),
        context=wire.Context(log.context_tokens, log.context_window) if log.context_tokens else None,
        details=details,
        notices=[_notice(one, name, now, goal.text if goal else "") for one in occasions_of(story)],
        status_mark=mark,
        status_label=label,
    )


def _notice(occasion: Occasion, name: str, now: str, goal: str) -> wire.Notice:
    body = goal if occasion.kind == "landed" else shown(occasion.text) or now or goal
    title = f"{name} {_HEADLINES[occasion.kind]}"
    return wire.Notice(occasion.kind, f"{occasion.at:.3f}", title, body, list(occasion.covered_by))


@lru_cache(maxsize=1024)
def _subagent(one: Subagent) -> Subagent:
    return Subagent(visible(one.id), shown(one.label, 80), one.state)


def _goal(goal: Goal) -> wire.Goal:
    items = [wire.DoneWhen(shown(item.text), item.done) for item in goal.done_when]
    return wire.Goal(shown(goal.text), goal.source, goal.issue, items, goal.path and visible(goal.path))


def _flow(story: Story, *, detailed: bool) -> wire.Flow:
    status, word = story.situation.status, story.word
    steps = [
        wire.Step(
            step.id,
            step.state,
            step.tone,
            shown(step.detail),
            shown(step.light.why) if detailed else UNSET,
            [evidence(clue) for clue in step.light.clues] if detailed else UNSET,
        )
        for step in flow.steps_of(story.progress, status, word)
    ]
    return wire.Flow(
        skill=visible(story.skill.skill.name) if story.skill else None,
        current=story.progress.current,
        word=word,
        bar=story.progress.bar,
        waiting_on=shown(status.text) if status.waits else None,
        retries=len(story.checks.standing),
        check=story.checks.result,
        stale=story.progress.stale,
        has_work=story.progress.has_work,
        landed=story.git.landing.landed,
        landed_on=story.git.landing.on,
        steps=steps,
        stopped_on_failure=story.stopped_on_failure,
    )


def evidence(clue: Clue) -> wire.Evidence:
    event = clue.event or Event()
    file = clue.file or event.file
    return wire.Evidence(shown(clue.text), timestamp(event.at), visible(file) or None, event.line or None, clue.commit)


def _timeline(acts: Acts, edits: list[EditAct], checks: Checks, landing: Landing) -> list[wire.Moment]:
    moments = timeline_of(acts, edits, checks, landing)
    return [wire.Moment(one.step, shown(one.text, 160), timestamp(one.event.at), one.result) for one in moments]


def _details(story: Story, timeline: list[wire.Moment]) -> wire.Details:
    conversation, status = story.conversation, story.situation.status
    clues = [Clue(status.text or "the last turn", status.event)] if status.event and status.event.line else []
    if conversation.liveness.pid:
        report = conversation.liveness.report
        clues.append(
            Clue(f"process {conversation.liveness.pid} is alive" + (f" and reports {report}" if report else ""))
        )
    background = [call for call in story.situation.running if isinstance(call, Command) and call.state == "background"]
    scheduled = [act.event for act in story.acts.hand_offs if isinstance(act.event, HandOff) and act.event.scheduled]
    return wire.Details(
        why=status.why,
        evidence=[evidence(clue) for clue in clues],
        landing=shown(story.git.landing.why),
        background=[shown(describe(call)) for call in (*background, *(scheduled if status.name != "ended" else ()))],
        timeline=timeline,
        transcript=visible(conversation.log.file) or None,
    )
