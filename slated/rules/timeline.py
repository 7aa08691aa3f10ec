"""A session's steps and checks, in the order in which they happened."""

import math
from bisect import bisect_right
from typing import Any, NamedTuple

from msgspec import Struct

from slated.base.changes import name_of_changed
from slated.base.memo import Memos
from slated.events import Event, HandOff, PlanApproved, Prompt
from slated.facts import Landing, StepId
from slated.rules.acts import Act, Acts, EditAct, GitAct, position_of
from slated.rules.checks import Check, CheckResult, Checks
from slated.rules.lights import check_words
from slated.text import first_few

LONGEST = 60  # moments, from the end
_NAMED_FILES = 3


class Moment(Struct, frozen=True, gc=False):
    position: int
    event: Event
    step: StepId
    text: str
    result: CheckResult | None = None


class _Recent(NamedTuple):
    edits: list[EditAct]
    checks: list[Check]
    prompts: list[Act]
    plans: list[Act]
    git: list[GitAct]
    landed: list[Act]

    def between(self, start: float, end: float) -> "_Recent":
        """After one position, and up to another."""
        lists: tuple[list[Any], ...] = self
        cuts = ((bisect_right(acts, at, key=position_of) for at in (start, end)) for acts in lists)
        return _Recent(*(acts[slice(*cut)] for acts, cut in zip(lists, cuts, strict=True)))


def timeline_of(memos: Memos, acts: Acts, edits: list[EditAct], checks: Checks, landing: Landing) -> list[Moment]:
    landed = acts.change_at(landing.position)
    recent = _Recent(
        edits[-LONGEST * 10 :],
        checks.all[-LONGEST:],
        acts.prompts[-LONGEST:],
        acts.plans[-LONGEST:],
        acts.git[-LONGEST:],
        [landed] if landed else [],
    )
    # Checks and prompts are never joined. So nothing before the last of them that fit can show, and what came before
    # the very last one stays as it is.
    alone = sorted(map(position_of, (*recent.checks, *recent.prompts)))
    start, last = alone[-LONGEST] - 1 if len(alone) >= LONGEST else -1, alone[-1] if alone else -1
    settled = memos.pure(_moments, recent.between(start, last), landing.branch)
    return [*settled, *_moments(recent.between(last, math.inf), landing.branch)][-LONGEST:]


def _moments(recent: _Recent, branch: str | None) -> list[Moment]:
    moments: list[Moment] = []
    for check in recent.checks:
        moments.append(Moment(check.position, check.event, "check", check_words(check), check.result))
    for act in recent.prompts:
        assert isinstance(act.event, Prompt)
        moments.append(Moment(act.position, act.event, "asked", f"{act.event.command or ''} {act.event.text[:400]}"))
    for act in recent.plans:
        words = "handed work out" if isinstance(act.event, HandOff) else "wrote a todo list"
        words = "plan approved" if isinstance(act.event, PlanApproved) else words
        moments.append(Moment(act.position, act.event, "plan", words))
    for git in recent.git:
        if git.surely_committed:
            moments.append(Moment(git.position, git.event, "build", f"committed {git.action.subject or ''}"))
    moments += [Moment(act.position, act.event, "land", f"this work is on {branch}") for act in recent.landed]
    told: list[Moment] = []
    plans: list[Moment] = []
    edits = recent.edits
    for moment in sorted(moments, key=position_of):
        if moment.step == "plan":
            plans.append(moment)
        else:
            cut = bisect_right(edits, moment.position, key=position_of)
            told += [*_joined(edits[:cut], plans), moment]
            edits, plans = edits[cut:], []
    return told + _joined(edits, plans)


def _joined(edits: list[EditAct], plans: list[Moment]) -> list[Moment]:
    """Edits in a row become one moment, and so do the repeats of a plan among them."""
    moments = list({moment.text: moment for moment in plans}.values())
    if not edits:
        return moments
    names = list(dict.fromkeys(name_of_changed(edit.change.path) for edit in edits))
    joined = Moment(edits[-1].position, edits[-1].event, "build", f"edited {first_few(names, _NAMED_FILES)}")
    return sorted([*moments, joined], key=position_of)
