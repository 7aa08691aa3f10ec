"""The bar and its word: which steps show, which is current, and their tones."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from slated.base.memo import Memos
from slated.events import Prompt
from slated.facts import BUILD_STEPS, Document, GitFacts, Settings, StepId
from slated.log import Conversation
from slated.rules import lights
from slated.rules.acts import Acts, Edits, after, position_of
from slated.rules.checks import Check, Checks
from slated.rules.lights import Light
from slated.rules.skills import SkillInUse
from slated.rules.status import Status

StepState = Literal["done", "current", "hollow", "ahead"]
Tone = Literal["accent", "red", "amber", "green"]

CHECK_FAILED, WAITING = "Check failed", "Waiting"


class Progress(Struct, frozen=True):
    """How far the work has got, whatever the session is doing now."""

    lights: dict[StepId, Light]  # the steps that show, in order
    current: StepId
    bar: bool
    landed: bool | None
    stale: bool
    stopped_on_failure: bool  # if it has stopped
    has_work: bool


class Step(Struct, frozen=True):
    id: StepId
    state: StepState
    tone: Tone
    detail: str
    light: Light


def progress_of(
    memos: Memos,
    conversation: Conversation,
    acts: Acts,
    built: Edits,
    checks: Checks,
    git: GitFacts,
    skill: SkillInUse | None,
    brief: Document | None,
    settings: Settings,
    is_private: Callable[[str], bool],
) -> Progress:
    """`built` are the edits that count as Build."""
    first_step = min((*built.all[:1], *acts.plans[:1]), key=position_of, default=None)
    overview = lights.overview(memos, conversation.logs, first_step.event if first_step else None, brief)
    inputs = conversation.log.first_prompt, acts, built, checks, git, skill, brief, settings, is_private
    return memos.pure(_progress, memos, overview, *inputs)  # most lines of a transcript change none of these


def _progress(
    memos: Memos,
    overview: Light,
    first_prompt: Prompt | None,
    acts: Acts,
    built: Edits,
    checks: Checks,
    git: GitFacts,
    skill: SkillInUse | None,
    brief: Document | None,
    settings: Settings,
    is_private: Callable[[str], bool],
) -> Progress:
    landing, edits = git.landing, built.all
    failures = after(checks.standing, landing.position)  # landing overtakes those before it
    stale = bool(checks.all and edits and edits[-1].position > checks.all[-1].position)
    first_work = min(map(position_of, (*edits[:1], *checks.all[:1])), default=None)
    planned = memos.folded(lights.Planned, acts.plans, first_work)
    every: dict[StepId, Light] = {
        "overview": overview,
        "plan": lights.plan(acts, planned, brief),
        "build": lights.build(built, git, len(failures)),
        "check": lights.check(checks, edits[-1].position if edits else lights.START),
        "land": lights.land(memos, acts, git),
    }
    fixed = skill.skill.steps if skill else settings.default_flow
    if set(fixed) - set(BUILD_STEPS):
        every["asked"] = lights.asked(skill.act.event if skill else first_prompt)
        since = skill.act.position if skill else lights.START
        every["published"], every["decided"] = lights.published(memos, acts, since, settings.publish_tools, is_private)
    steps = [step for step in fixed or BUILD_STEPS if fixed or every[step].lit]
    if "land" not in steps and not landing.landed:
        detail = ", ".join(filter(None, (every["build"].detail, every["land"].detail)))
        every["build"] = replace(every["build"], detail=detail)
    shown = {step: every[step] for step in steps}
    current = _current(shown, planned.approved, checks, failures, git)
    unanswered = bool(failures) and not checks.running and not (edits and edits[-1].position > failures[-1].position)
    has_work = bool(edits) or git.committed
    return Progress(shown, current, bool(fixed) or len(shown) > 1, landing.landed, stale, unanswered, has_work)


def _current(
    shown: dict[StepId, Light], approved_at: int | None, checks: Checks, failures: list[Check], git: GitFacts
) -> StepId:
    landed_at = git.landing.position
    if checks.running and failures and "check" in shown:
        return "check"
    if failures and not checks.running and "build" in shown and shown["build"].lit:
        return "build"
    if git.landing.landed and landed_at is not None and "land" in shown and not failures:
        checking = checks.running is not None and checks.running.position > landed_at
        replanned = approved_at is not None and approved_at > landed_at
        if not checking and not replanned:
            return "land"
    positions = {step: light.position for step, light in shown.items() if light.position is not None}
    return max(positions, key=lambda step: positions[step], default="overview")


def word_of(progress: Progress, status: Status, asked: bool) -> str:
    stopped = status.name != "working" and not status.waits and status.needs != "permission"
    if stopped and progress.stopped_on_failure:
        return CHECK_FAILED
    mid_step = asked and not progress.landed and progress.current != "decided"
    return WAITING if status.name == "idle" and (status.waits or mid_step) else progress.current.capitalize()


def steps_of(progress: Progress, word: str, *, needs: bool) -> list[Step]:
    steps: list[Step] = []
    later_is_lit = False
    for step, light in reversed(progress.lights.items()):
        state: StepState = "done" if light.lit else "hollow" if later_is_lit else "ahead"
        tone: Tone = "green" if progress.landed else "accent"
        if step == progress.current:
            state, tone = "current", "amber" if needs else tone
        if step == "check" and word == CHECK_FAILED:
            tone = "red"
        detail = "no plan recorded" if (step, state) == ("plan", "hollow") else light.detail
        steps.insert(0, Step(step, state, tone, detail, light))
        later_is_lit |= light.lit
    return steps
