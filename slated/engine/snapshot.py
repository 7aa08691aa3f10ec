"""What the engine hands out."""

from collections.abc import Iterable
from dataclasses import dataclass

from slated.agents.source import Source
from slated.base.memo import Memos
from slated.rules.status import urgency
from slated.rules.story import Story
from slated.workspace.gather import Workspace


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One session at one moment. It is the same object for as long as nothing in it would differ."""

    source: Source
    workspace: Workspace
    story: Story
    warnings: tuple[str, ...]
    is_reachable: bool  # False where a folder of its does not answer, so that `workspace` is empty
    memos: Memos  # the session's, for what is made of a snapshot, such as its row

    @property
    def id(self) -> str:
        return self.story.conversation.id


@dataclass(frozen=True, slots=True)
class Listing:
    """Sessions, the most urgent first, and every warning that bears on them."""

    sessions: tuple[Snapshot, ...] = ()
    warnings: tuple[str, ...] = ()


def listing_of(snapshots: Iterable[Snapshot], warnings: Iterable[str]) -> Listing:
    ordered = sorted(
        snapshots, key=lambda one: (urgency(one.story.situation.status, one.story.conversation.last_active), one.id)
    )
    every = {*warnings, *(warning for snapshot in ordered for warning in snapshot.warnings)}
    return Listing(tuple(ordered), tuple(sorted(every)))
