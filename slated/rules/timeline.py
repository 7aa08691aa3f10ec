"""A session's steps and checks, in the order in which they happened."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from slated.base.paths import basename
from slated.events import Event, HandOff, PlanApproved, Prompt
from slated.facts import Landing, StepId
from slated.rules.acts import Acts, EditAct
from slated.rules.checks import CheckResult, Checks
from slated.rules.lights import check_words

LONGEST = 60  # moments, from the end
_NAMED_FILES = 3


@dataclass(frozen=True, slots=True)
class Moment:
    position: int
    event: Event
    step: StepId
    text: str
    result: CheckResult | None = None
    file: str | None = None


def timeline_of(acts: Acts, edits: Sequence[EditAct], checks: Checks, landing: Landing) -> list[Moment]:
    moments = [Moment(e.position, e.event, "build", "", file=basename(e.change.path)) for e in edits[-LONGEST * 10 :]]
    moments += [Moment(c.position, c.event, "check", check_words(c), c.result) for c in checks.all[-LONGEST:]]
    for act in acts.prompts[-LONGEST:]:
        assert isinstance(act.event, Prompt)
        moments.append(Moment(act.position, act.event, "asked", f"{act.event.command or ''} {act.event.text[:400]}"))
    for act in acts.plans[-LONGEST:]:
        event = act.event
        words = "handed work out" if isinstance(event, HandOff) else "wrote a todo list"
        moments.append(
            Moment(act.position, event, "plan", "plan approved" if isinstance(event, PlanApproved) else words)
        )
    for git in acts.git[-LONGEST:]:
        if git.surely_committed:
            moments.append(Moment(git.position, git.event, "build", f"committed {git.action.subject or ''}"))
    if landed := next((act for act in (*acts.git, *edits) if act.position == landing.position), None):
        moments.append(Moment(landed.position, landed.event, "land", f"this work is on {landing.branch}"))
    moments.sort(key=lambda moment: moment.position)
    runs = groupby(moments, key=lambda moment: "" if moment.file or moment.step == "plan" else id(moment))
    return [joined for _, run in runs for joined in _joined(list(run))][-LONGEST:]


def _joined(run: list[Moment]) -> list[Moment]:
    """Edits in a row become one moment, and so do repeats."""
    others = list({moment.text: moment for moment in run if not moment.file}.values())
    edits = [moment for moment in run if moment.file]
    if not edits:
        return others
    names = list(dict.fromkeys(moment.file or "" for moment in edits))
    more = f" and {len(names) - _NAMED_FILES} more" if len(names) > _NAMED_FILES else ""
    joined = Moment(edits[-1].position, edits[-1].event, "build", f"edited {', '.join(names[:_NAMED_FILES])}{more}")
    return sorted([*others, joined], key=lambda moment: moment.position)
