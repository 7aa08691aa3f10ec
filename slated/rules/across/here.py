"""Which session an asker means: by the folder that they are in, or by their process."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol, TypeVar

from msgspec import Struct

from slated.base.paths import inside
from slated.rules.story import Story


class Location(Struct, frozen=True):
    """Where an asker is, with links resolved."""

    path: str  # the checkout, or outside git the folder itself
    is_checkout: bool
    home: str = "/"


class Placed(Protocol):
    """What it takes to pick a session, or to filter it."""

    @property
    def id(self) -> str: ...
    @property
    def agent(self) -> str: ...
    @property
    def status(self) -> str: ...
    @property
    def last_active(self) -> float: ...
    @property
    def is_folded(self) -> bool: ...
    @property
    def folders(self) -> Sequence[str]:
        """The real paths of its checkouts, first the one where it works now."""


P = TypeVar("P", bound=Placed)


def at(location: Location, sessions: Sequence[P]) -> list[P]:
    """The sessions of a location's checkout. Outside git, those of the innermost folder around it that has any."""

    def is_around(folder: str) -> bool:  # a session in the home folder is not at work on all that lies there
        return not location.is_checkout and inside(location.path, folder) and not inside(location.home, folder)

    folders = {one.folders[0] for one in sessions}
    innermost = max((one for one in folders if one == location.path or is_around(one)), key=len, default=None)
    return [one for one in sessions if one.folders[0] == innermost]


def to_watch(locations: Sequence[Location], sessions: Sequence[P]) -> P | None:
    """The session that a statusline or an editor shows: the first at any location, unless it is folded."""
    shown = [one for one in sessions if not one.is_folded] if locations else []
    here = {one.id for location in locations for one in at(location, shown)}
    return next((one for one in shown if one.id in here), None)


def to_ask_about(location: Location, sessions: Sequence[P]) -> P | None:
    """The session that a command with no id means: the one that was last active at a location."""
    return max(at(location, sessions), key=lambda one: one.last_active, default=None)


def in_pane(pane: int, lineages: Mapping[Story, Collection[int]]) -> Story | None:
    """The one session that runs under a terminal's process. A lineage is a session's process and its ancestors."""
    within = [story for story, lineage in lineages.items() if pane in lineage]
    return within[0] if len(within) == 1 else None


def calling(ancestors: Iterable[int], hinted: Sequence[Story], listed: Sequence[Story]) -> Story | None:
    """The session whose agent runs the asker: by the asker's processes, else by the ids in its environment."""
    hints = {story.conversation.id for story in hinted}
    for pid in ancestors:
        own = [story for story in listed if story.conversation.liveness.pid == pid]
        # An agent's daemon may run many sessions in one process, so the pid alone may not settle it.
        if own := own if len(own) == 1 else [story for story in own if story.conversation.id in hints]:
            return own[0]
    return hinted[0] if hinted else None
