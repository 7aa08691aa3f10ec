"""Which session an asker means: by the folder that they are in, or by their process."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from slated.base.paths import inside
from slated.rules.story import Story


@dataclass(frozen=True, slots=True)
class Location:
    """Where an asker is, with links resolved."""

    path: str  # the checkout, or outside git the folder itself
    is_checkout: bool
    home: str = "/"


# Each session with the real path of the checkout where it works now, the most urgent first.
Working = Sequence[tuple[Story, str]]


def at(location: Location, working: Working) -> list[Story]:
    """The sessions of a location's checkout. Outside git, those of the innermost folder around it that has any."""

    def is_around(folder: str) -> bool:  # a session in the home folder is not at work on all that lies there
        return not location.is_checkout and inside(location.path, folder) and not inside(location.home, folder)

    folders = (folder for _, folder in working if folder == location.path or is_around(folder))
    innermost = max(folders, key=len, default=None)
    return [story for story, folder in working if folder == innermost]


def to_watch(locations: Iterable[Location], working: Working) -> Story | None:
    """The session that a statusline or an editor shows: the most urgent at any location, unless it is folded."""
    shown = [(story, folder) for story, folder in working if not story.is_folded]
    here = {story for location in locations for story in at(location, shown)}
    return next((story for story, _ in shown if story in here), None)


def to_ask_about(location: Location, working: Working) -> Story | None:
    """The session that a command with no id means: the one that was last active at a location."""
    return max(at(location, working), key=lambda story: story.conversation.last_active, default=None)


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
