"""The vocabulary of a review."""

from typing import Literal

from msgspec import Struct

from slated.facts import Overlap, Size
from slated.rules.points import Point
from slated.rules.story import Story

Group = Literal["answer", "fix", "review", "wait", "done"]  # what the person does
CheckState = Literal["passed", "failed", "stale", "running", "unknown", "none"]
DeliveryState = Literal["uncommitted", "committed", "pushed", "landed", "unknown"]
CiState = Literal["passed", "failed", "pending"]
FlagKind = Literal[  # the gravest first
    "unproven_claim",
    "landed_on_failure",
    "ci_failed",
    "unfinished_merge",
    "conflict",
    "tests_weakened",
    "check_silenced",
    "hook_bypassed",
    "force_push",
    "reverted",
    "shared_checkout",
]


class Flag(Struct, frozen=True):
    kind: FlagKind
    text: str  # short enough for a row
    evidence: tuple[Point, ...]
    is_grave: bool = False  # it asks for a fix, and not just a look
    remedy: str = ""


class Meeting(Struct, frozen=True):
    """What a session's work has in common with the default branch's, or with one other session's."""

    name: str  # of the other side
    session: str | None  # None for the default branch
    overlaps: tuple[Overlap, ...] = ()
    shared: tuple[str, ...] = ()  # the files that both have edited and not committed, in one checkout

    @property
    def conflicts(self) -> list[Overlap]:
        return [one for one in self.overlaps if one.is_conflict]


class Review(Struct, frozen=True):
    group: Group
    verdict: Literal["yes", "no"] | None
    checks: CheckState
    checked: str  # what `checks` speaks of: tests, lint, types or checks
    delivery: DeliveryState | None
    ci: CiState | None
    size: Size | None
    flags: tuple[Flag, ...]  # the gravest first
    next: str | None
    meetings: tuple[Meeting, ...] = ()
    needs_no_check: bool = False
    is_in_part: bool = False  # only a narrower run has passed since a failure


def is_folded(story: Story, review: Review | None) -> bool:
    """Whether a list just counts the session."""
    return story.is_folded and not (review and any(flag.is_grave for flag in review.flags))
