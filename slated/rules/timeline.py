"""A session's steps and checks, in the order in which they happened."""

from itertools import groupby

from msgspec import Struct

from slated.base.paths import basename
from slated.events import Event, HandOff, PlanApproved, Prompt
from slated.facts import Landing, StepId
from slated.rules.acts import Acts, EditAct, after, position_of
from slated.rules.checks import CheckResult, Checks
from slated.rules.lights import check_words

LONGEST = 60  # moments, from the end
_NAMED_FILES = 3


class Moment(Struct, frozen=True, gc=False):
    position: int
    event: Event
    step: StepId
    text: str
    result: CheckResult | None = None
    file: str | None = None


def timeline_of(acts: Acts, edits: list[EditAct], checks: Checks, landing: Landing) -> list[Moment]:
    # Checks and prompts are never joined, so nothing before the last of them that fit can show.
    alone = sorted(map(position_of, (*checks.all[-LONGEST:], *acts.prompts[-LONGEST:])))
    start = alone[-LONGEST] - 1 if len(alone) >= LONGEST else None
    moments = [
        Moment(edit.position, edit.event, "build", "", file=basename(edit.change.path))
        for edit in after(edits[-LONGEST * 10 :], start)
    ]
    for check in after(checks.all[-LONGEST:], start):
        moments.append(Moment(check.position, check.event, "check", check_words(check), check.result))
    for act in after(acts.prompts[-LONGEST:], start):
        assert isinstance(act.event, Prompt)
        moments.append(Moment(act.position, act.event, "asked", f"{act.event.command or ''} {act.event.text[:400]}"))
    for act in after(acts.plans[-LONGEST:], start):
        words = "handed work out" if isinstance(act.event, HandOff) else "wrote a todo list"
        words = "plan approved" if isinstance(act.event, PlanApproved) else words
        moments.append(Moment(act.position, act.event, "plan", words))
    for git in after(acts.git[-LONGEST:], start):
        if git.surely_committed:
            moments.append(Moment(git.position, git.event, "build", f"committed {git.action.subject or ''}"))
    if landed := acts.change_at(landing.position):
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
