"""What an audit is given besides the story, and what it fills in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from slated.facts import Delivery, Document, Thread, Unfinished
from slated.rules.story import Point


@dataclass(frozen=True, slots=True)
class Context:
    reply: str  # the closing one
    checkout: str
    delivery: Delivery
    later_briefs: tuple[Document, ...] = ()
    rewritten_briefs: tuple[str, ...] = ()  # the paths of later briefs that now describe other work
    threads: tuple[Thread, ...] = ()
    other_threads: tuple[str, ...] = ()
    notes: Mapping[str, str] = field(default_factory=dict)  # by path: the files where a loose end may be written down
    unfinished: tuple[Unfinished, ...] = ()
    land: bool = False
    ci: str = ""  # what the asker has just seen of it
    has_ci: bool = True
    is_reachable: bool = True  # False where the checkout does not answer, so that none of its lists is known


@dataclass(slots=True)
class Audit:
    done: list[Point] = field(default_factory=list)
    urgent: list[Point] = field(default_factory=list)
    open: list[Point] = field(default_factory=list)
    missed: list[Point] = field(default_factory=list)
    evidence: list[Point] = field(default_factory=list)
    next: str = ""
    offer: str = ""  # of more than was asked
    request_judged: bool = False
    claims_done: bool = False

    @property
    def is_done(self) -> bool:
        return not self.open
