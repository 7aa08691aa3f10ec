"""The rules' answers as wire types. All transcript text passes through `shown` here."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from slated.base.markdown import without_links
from slated.base.memo import Memos
from slated.engine.snapshot import Snapshot
from slated.events import Command, Event, HandOff
from slated.facts import Checkout, Landing, StepId
from slated.rules import flow
from slated.rules.across.names import project_name
from slated.rules.acts import Acts, EditAct
from slated.rules.calls import describe
from slated.rules.checks import CheckResult, Checks
from slated.rules.goal import Goal
from slated.rules.headline import headline_of
from slated.rules.lights import Clue
from slated.rules.reports.notices import occasions_of
from slated.rules.review.words import Review, is_folded
from slated.rules.status import NeedKind, StatusName
from slated.rules.story import Story
from slated.rules.subagents import Subagent
from slated.rules.timeline import timeline_of
from slated.text import THERE_IS_MORE, short_id, shown, visible, with_breaks_marked
from slated.views import wire
from slated.views.meetings import meeting
from slated.views.notices import notice
from slated.views.review import review as review_view
from slated.views.times import timestamp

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
_LONGEST_COMMAND = 300


def segment(step: wire.Step) -> str:
    return "▬" if step.state in ("done", "current") else "▭"


def short_ids(ids: list[str]) -> dict[str, str]:
    """The start of each id that tells it from the others. Ids that open with the time share many characters."""
    ordered, lengths = sorted(ids), {one: len(short_id(one)) for one in ids}
    for one, other in pairwise(ordered):
        needed = next((n for n in range(len(other)) if one[: n + 1] != other[: n + 1]), len(other)) + 1
        lengths[one], lengths[other] = max(lengths[one], needed), max(lengths[other], needed)
    return {session_id: session_id[:length] for session_id, length in lengths.items()}


def goal_words(session: wire.Session) -> str:
    return without_links(session.goal.text) if session.goal else session.title or ""


def session_list(snapshots: Iterable[Snapshot], warnings: Iterable[str]) -> wire.SessionList:
    return wire.SessionList([*map(session, snapshots)], [*map(visible, warnings)])


def header_word(view: wire.Flow) -> str:
    return view.word.lower() if view.stopped_on_failure else view.word


def session(snapshot: Snapshot, *, detailed: bool = False) -> wire.Session:
    memos, story, checkout = snapshot.memos, snapshot.story, snapshot.workspace.checkout
    return memos.pure(_detailed if detailed else _row, memos, story, checkout, snapshot.review)


def _row(memos: Memos, story: Story, checkout: Checkout, review: Review | None) -> wire.Session:
    return _session(story, checkout, review, _steps_in(memos, story), UNSET)


def _detailed(memos: Memos, story: Story, checkout: Checkout, review: Review | None) -> wire.Session:
    steps = memos.pure(_explained, _steps_in(memos, story), story.progress)
    timeline = memos.pure(_timeline, memos, story.acts, story.edits, story.checks, story.git.landing)
    return _session(story, checkout, review, steps, _details(story, timeline, review))


def _session(
    story: Story, checkout: Checkout, review: Review | None, steps: list[wire.Step], details: wire.Details | UnsetType
) -> wire.Session:
    tree = checkout.tree
    conversation, status = story.conversation, story.situation.status
    log = conversation.log
    view = _flow(story, steps)
    bar = "".join(map(segment, view.steps)) + " " if view.bar else ""
    is_shortened = status.needs == "permission" and not _fits_a_line(status.text)
    text = _opening(status.text) if is_shortened else shown(status.text)
    now = text
    if status.needs:
        label, alone = _NEED_LABELS[status.needs]
        now = label + text if text else alone
    elif view.stopped_on_failure:
        outcome = "failed, and passed in a later session" if story.is_settled else "failed"
        now = shown(f"{story.checks.standing[-1].label} {outcome}")
    elif status.name == "ended" and story.has_unlanded_work:
        now = f"{text}, not landed"
    latest = log.last_prompt if log.last_prompt is not log.first_prompt else None
    project, branch = visible(project_name(story, checkout)), story.branch and visible(story.branch)
    goal = _goal(story.goal) if story.goal else None
    name = " ".join(filter(None, (project, branch)))
    mark, _, label = STATUS_LABELS[status.name].partition(" ")
    reviewed = review_view(review, detailed=details is not UNSET) if review else None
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
        needs=wire.Needs(status.needs, text, status.closing, is_shortened) if status.needs else None,
        now=now,
        since=timestamp(status.since),
        last_active=timestamp(conversation.last_active),
        folded=is_folded(story, review),
        goal=goal,
        latest_prompt=shown(f"{latest.command or ''} {latest.text}") if latest else None,
        flow=view,
        row=bar + view.word,
        header=f"{STATUS_LABELS[status.name]} · {header_word(view)}",
        subagents=list(map(_subagent, story.situation.subagents)),
        context=wire.Context(log.context_tokens, log.context_window) if log.context_tokens else None,
        details=details,
        notices=[notice(one, name, now, goal.text if goal else "", reviewed) for one in occasions_of(story, review)],
        status_mark=mark,
        status_label=label,
        headline=shown(headline_of(story)),
        review=reviewed,
    )


def _fits_a_line(command: str) -> bool:
    return len(command) <= _LONGEST_COMMAND and "\n" not in command.strip()


def _opening(command: str) -> str:
    """The start of a command."""
    marked = with_breaks_marked(command)
    if max(len(command), len(marked)) <= _LONGEST_COMMAND:
        return shown(marked)
    return f"{shown(marked, _LONGEST_COMMAND - len(THERE_IS_MORE) - 1).removesuffix('…')}…{THERE_IS_MORE}"


@lru_cache(maxsize=1024)
def _subagent(one: Subagent) -> Subagent:
    return Subagent(visible(one.id), shown(one.label, 80), one.state)


def _goal(goal: Goal) -> wire.Goal:
    items = [wire.DoneWhen(shown(item.text), item.done) for item in goal.done_when]
    return wire.Goal(shown(goal.text), goal.source, goal.issue, items, goal.path and visible(goal.path))


def _steps_in(memos: Memos, story: Story) -> list[wire.Step]:
    return memos.pure(_steps, story.progress, story.word, bool(story.situation.status.needs), story.is_settled)


def _steps(progress: flow.Progress, word: str, needs: bool, is_settled: bool) -> list[wire.Step]:
    return [
        wire.Step(step.id, step.state, "accent" if step.tone == "red" and is_settled else step.tone, shown(step.detail))
        for step in flow.steps_of(progress, word, needs=needs)
    ]


def _explained(steps: list[wire.Step], progress: flow.Progress) -> list[wire.Step]:
    return [
        replace(step, why=shown(light.why), evidence=[*map(evidence, light.clues)])
        for step, light in zip(steps, progress.lights.values(), strict=True)
    ]


def _flow(story: Story, steps: list[wire.Step]) -> wire.Flow:
    status = story.situation.status
    return wire.Flow(
        skill=visible(story.skill.skill.name) if story.skill else None,
        current=story.progress.current,
        word=story.word,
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


@lru_cache(maxsize=256)
def evidence(clue: Clue) -> wire.Evidence:
    event = clue.event or Event()
    file, at = clue.file or event.file, timestamp(event.at) if clue.is_timed else None
    return wire.Evidence(shown(clue.text), at, visible(file) or None, event.line or None, clue.commit)


def _timeline(memos: Memos, acts: Acts, edits: list[EditAct], checks: Checks, landing: Landing) -> list[wire.Moment]:
    moments = timeline_of(memos, acts, edits, checks, landing)
    return [_moment(one.step, one.text, one.event.at, one.result) for one in moments]


@lru_cache(maxsize=256)
def _moment(step: StepId, text: str, at: float, result: CheckResult | None) -> wire.Moment:
    return wire.Moment(step, shown(text, 160), timestamp(at), result)


def _details(story: Story, timeline: list[wire.Moment], review: Review | None) -> wire.Details:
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
        meetings=[meeting(one) for one in review.meetings] if review else [],
    )
