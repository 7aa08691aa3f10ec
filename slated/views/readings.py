"""The audit, the map and the breadcrumb as wire types."""

from slated.engine.snapshot import Snapshot
from slated.rules.lights import Clue
from slated.rules.points import Point
from slated.rules.reports.audit.report import Audit
from slated.rules.reports.crumb import Crumb, Overrun, Trail
from slated.rules.reports.session_map import SessionMap, TaskChange
from slated.rules.reports.stage import Stage
from slated.text import shown, visible
from slated.views import present, wire
from slated.views.times import timestamp

_CELLS = 10
_ALARMS: dict[Overrun, str] = {"none": "", "warning": "!", "stop": "!!"}


def audit(snapshot: Snapshot, found: Audit) -> wire.Audit:
    story = snapshot.story
    return wire.Audit(
        id=snapshot.id,
        verdict="yes" if found.is_done else "no",
        request_judged=found.request_judged,
        claims_done=found.claims_done,
        done=[*map(_point, found.done)],
        open=[*map(_point, found.open)],
        missed_value=[*map(_point, found.missed)],
        evidence=[*map(_point, found.evidence)],
        next=shown(found.next),
        commits=[commit.sha for act in story.commits if act.outcome for commit in act.outcome.git.commits],
        last_commit=story.git.landing.commit,
        checkout=present.session(snapshot).checkout,
        pushed_head=story.git.delivery.pushed_head if story.git.delivery else None,
        pushed_commits=[wire.PushedCommit(visible(path), sha) for path, sha in story.git.pushed_commits.items()],
    )


def _point(point: Point) -> wire.Point:
    event, file = point.event, point.file or (point.event.file if point.event else "")
    at, line = (timestamp(event.at), event.line or None) if event else (None, None)
    return wire.Point(shown(point.text, 400), point.inferred, at, visible(file) or None, line)


def session_map(snapshot: Snapshot, found: SessionMap) -> wire.SessionMap:
    return wire.SessionMap(
        id=snapshot.id,
        goal=found.goal,
        goal_change=found.goal_change,
        stages=[*map(_stage, found.stages)],
        needs=found.needs,
        next=found.next and shown(found.next),
        tasks=[*map(_task_change, found.tasks)],
    )


def _stage(stage: Stage) -> wire.Stage:
    pointer = present.evidence(Clue(stage.evidence, stage.event, file=None if stage.event else stage.file))
    outcome = shown(stage.outcome, 600)
    return wire.Stage(stage.number, stage.last_number, stage.mark, stage.title, outcome, pointer, stage.inferred)


def _task_change(change: TaskChange) -> wire.TaskChange:
    return wire.TaskChange(change.action, change.id, shown(change.subject), change.description, change.status)


def crumb(snapshot: Snapshot, found: Crumb) -> wire.Crumb:
    trail, clock = found.trail, f"{found.takt}m{_ALARMS[found.overrun]}"
    fields = [trail.phase, "JIDOKA STOP"] if found.jidoka else [*_phase_fields(trail), clock]
    return wire.Crumb(
        id=snapshot.id,
        light=found.light,
        phase=trail.phase,
        header=" | ".join([found.light, shown(trail.feature.replace("|", "/"), 32), *fields]),
        footer=found.next,
        takt=found.takt,
        jidoka=found.jidoka,
        inferred=trail.inferred,
        metrics=wire.Waste(found.duration, trail.loops, trail.rework, found.waiting, trail.red, trail.escalations),
    )


def _phase_fields(trail: Trail) -> list[str]:
    passed = [f"{phase} OK" for phase in trail.passed]
    if trail.progress is None:
        return ["AGENT"] if trail.phase == "AGENT" else [*passed, trail.phase, f"L{max(1, trail.loop)}"]
    done, total = trail.progress
    if trail.phase == "AGENT":
        return ["AGENT", f"C{min(done + 1, total)}/{total}"]
    bar = ("#" * (_CELLS * done // total)).ljust(_CELLS, ".")
    return [*passed, f"{trail.phase} {bar}", f"L{trail.loop}", f"{done}/{total}"]
