"""What an audit is given besides the story, and what it fills in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from slated.facts import Delivery, Document, Thread, Tree, Unfinished
from slated.rules.checks import Check
from slated.rules.points import Point
from slated.rules.review.words import CiState, Flag, FlagKind


class Context(Struct, frozen=True):
    reply: str  # the closing one
    checkout: str
    delivery: Delivery
    other_trees: Mapping[str, Tree] = {}  # by folder: those in a repository within its checkout, or beside it
    foreign: frozenset[str] = frozenset()  # folders where it ran git, which are not known to be the project's
    later_briefs: tuple[Document, ...] = ()
    rewritten_briefs: tuple[str, ...] = ()  # the paths of later briefs that now describe other work
    threads: tuple[Thread, ...] = ()
    other_threads: tuple[str, ...] = ()
    notes: Mapping[str, str] = {}  # by path: the files where a loose end may be written down
    unfinished: tuple[Unfinished, ...] = ()
    marked_by_a_stash: tuple[str, ...] = ()  # its own files
    land: bool = False
    ci: str = ""  # what the asker has just seen of it
    seen_ci: CiState | None = None  # as the session last saw it
    cautions: tuple[Flag, ...] = ()
    tidyings: frozenset[int] = frozenset()  # the positions of edits that cannot have broken the tests
    has_ci: bool = True
    has_test_hook: bool = False  # before a commit
    is_gone: bool = False  # the checkout, and with it all knowledge of its hooks
    is_reachable: bool = True  # False where the checkout does not answer, so that none of its lists is known


@dataclass(slots=True)
class Audit:
    done: list[Point] = field(default_factory=list)
    urgent: list[Point] = field(default_factory=list)
    open: list[Point] = field(default_factory=list)
    missed: list[Point] = field(default_factory=list)
    evidence: list[Point] = field(default_factory=list)
    loose: list[Point] = field(default_factory=list)  # those of the missed that a note can take care of
    failing: list[Check] = field(default_factory=list)  # the failures that stand, and that its edits may have caused
    flags: list[Flag] = field(default_factory=list)  # those of the open points that belong on its row
    next: str = ""
    offer: str = ""  # of more than was asked
    obstacle: str = ""  # what to do first about somebody else's unfinished merge in its checkout
    request_judged: bool = False
    claims_done: bool = False

    def flag(self, kind: FlagKind, text: str, point: Point) -> None:
        """Open a point, and have the row tell of it in `text`."""
        self.open.append(point)
        self.flags.append(Flag(kind, text, (point,), is_grave=True, remedy=point.remedy))

    def leave_loose(self, point: Point) -> None:
        self.missed.append(point)
        self.loose.append(point)

    @property
    def is_done(self) -> bool:
        return not self.open
