"""What the engine hands out."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from operator import attrgetter

from msgspec import Struct

from slated.agents.source import Source
from slated.base.memo import Memos
from slated.base.paths import inside
from slated.git.merges import LandedCommit, landed_commits_of
from slated.rules.review.words import Review, is_folded
from slated.rules.status import urgency
from slated.rules.story import Story
from slated.workspace.gather import Workspace

Order = tuple[tuple[int, bool, float], str]


class Snapshot(Struct, frozen=True, eq=False, dict=True):
    """One session at one moment. It is the same object for as long as nothing in it would differ."""

    id: str
    source: Source
    workspace: Workspace
    story: Story
    warnings: tuple[str, ...]
    is_reachable: bool  # False where a folder of its does not answer, so that `workspace` is empty
    memos: Memos  # the session's, for what is made of a snapshot, such as its row
    wants_review: bool
    review: Review | None = None

    @property
    def agent(self) -> str:
        return self.story.conversation.agent

    @property
    def status(self) -> str:
        return self.story.situation.status.name

    @property
    def last_active(self) -> float:
        return self.story.conversation.last_active

    @property
    def is_folded(self) -> bool:
        return is_folded(self.story, self.review)

    @property
    def folders(self) -> Sequence[str]:
        return self.workspace.checkout.real_paths

    @cached_property
    def order(self) -> Order:
        """Sorts the most urgent first."""
        return urgency(self.story.situation.status, self.last_active), self.id

    @cached_property
    def repository(self) -> str:
        return self.story.git.repository or self.workspace.checkout.tree.repository

    def landed_commits(self) -> tuple[LandedCommit, ...]:
        return landed_commits_of(self.workspace.checkout, self.story) if self.is_reachable else ()

    def lane(self) -> Hashable:
        return self.memos.pure(lane_of, self.story.conversation.log.start_folder, self.story.acts.folders)


def lane_of(start: str, folders: dict[str, None]) -> Hashable:
    """The same for sessions that need the same folders, so that a dead mount holds up no others."""
    return start, frozenset(folder for folder in folders if not inside(folder, start))


class Listing(Struct, frozen=True):
    """Sessions, the most urgent first, and every warning that bears on them."""

    sessions: tuple[Snapshot, ...] = ()
    warnings: tuple[str, ...] = ()


def listing_of(snapshots: Iterable[Snapshot], warnings: Iterable[str]) -> Listing:
    ordered = sorted(snapshots, key=attrgetter("order"))
    every = {*warnings, *(warning for snapshot in ordered for warning in snapshot.warnings)}
    return Listing(tuple(ordered), tuple(sorted(every)))
