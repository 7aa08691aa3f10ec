"""Find the sessions that a request means: by filter, by id or name, or by who is asking."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from slated.agents import processes
from slated.base.paths import absolute, inside
from slated.base.warnings import TypedWarning
from slated.engine.board import Board
from slated.engine.disk import Unresponsive
from slated.engine.pipeline import Survey
from slated.engine.snapshot import Snapshot
from slated.rules.across import here, names
from slated.rules.across.meetings import branch_of_work
from slated.rules.story import Story
from slated.text import shown, visible
from slated.workspace.location import location_of

_Names = dict[Snapshot, list[str]]

_CANDIDATES = 10
_SHORT_NAME = 3  # letters, with which some id may well begin by chance, as with a branch `db`


class NotFound(Exception):
    """Nothing is what the request names. The message is for the person."""


class Ambiguous(Exception):
    """A name, or the start of an id, fits several sessions. The `candidates` are a few of them, or none."""

    def __init__(self, prefix: str, count: int, candidates: Sequence[Snapshot] = ()) -> None:
        super().__init__(prefix)
        self.prefix, self.count, self.candidates = prefix, count, candidates


@dataclass(frozen=True)
class Asker:
    pid: int = 0
    hints: tuple[str, ...] = ()  # sessions' ids from its environment

    @cached_property
    def ancestors(self) -> list[int]:
        return processes.ancestors(self.pid) if self.pid else []


async def locate(board: Board, folder: str) -> here.Location:
    """Where a folder lies. Raises Unresponsive."""
    return await board.look(folder := absolute(folder), location_of, folder)


async def filter_of(
    board: Board, agents: Collection[str], statuses: Collection[str], folder: str
) -> Callable[[here.Placed], bool]:
    """What is empty lets every session through."""
    around = (await locate(board, folder)).path if folder else None

    def is_wanted(one: here.Placed) -> bool:
        return (
            (not agents or one.agent in agents)
            and (not statuses or one.status in statuses)
            and (not around or any(inside(path, around) for path in one.folders))
        )

    return is_wanted


async def watched_from(
    board: Board, folders: Iterable[str], sessions: Sequence[here.P]
) -> tuple[here.P | None, list[str]]:
    """The session to show for these folders, and a warning for each of them that does not answer."""
    locations, warnings = [], list[str]()
    for folder in dict.fromkeys(filter(None, folders)):
        try:
            locations.append(await locate(board, folder))
        except Unresponsive as error:
            warnings.append(TypedWarning("unresponsive", str(error)))
    return here.to_watch(locations, sessions), warnings


async def by_prefix(board: Board, prefix: str) -> Snapshot:
    """The one session whose id starts so, or else that goes by this name."""
    listed = await _listed_names(board) if len(prefix) <= _SHORT_NAME else None
    if listed and len(named := _wholly_named(listed, prefix)) == 1:
        return named[0]
    await board.refresh(only=prefix)
    matches = board.matching(prefix)
    if len({match for _, match in matches}) > _CANDIDATES:
        raise Ambiguous(prefix, len(matches))
    found = await board.answer(matches)
    if not found.sessions and found.warnings:
        raise NotFound("; ".join(map(visible, found.warnings)))
    if not found.sessions:
        return await _one_by_name(board, prefix, await _listed_names(board) if listed is None else listed)
    if len(found.sessions) > 1:
        raise Ambiguous(prefix, len(found.sessions), found.sessions)
    return found.sessions[0]


async def _listed_names(board: Board) -> _Names:
    return {one: _names_of(one) for one in (await board.listing()).sessions}


def _wholly_named(listed: _Names, typed: str) -> list[Snapshot]:
    return names.meant_by(typed, {one: [typed] for one, own in listed.items() if typed in own}, _has_ended)


async def _one_by_name(board: Board, typed: str, listed: _Names) -> Snapshot:
    if not (named := await _by_name(board, typed, listed)):
        raise NotFound(_no_such_name(typed, listed))
    if len(named) > 1:
        raise Ambiguous(typed, len(named), named[:_CANDIDATES])
    return named[0]


async def _by_name(board: Board, typed: str, listed: _Names) -> list[Snapshot]:
    """Older sessions are only searched where no listed one has the whole name. A row's goal is the last resort."""
    named, every = listed, [name for own in listed.values() for name in own]
    if not any(names.is_whole(typed, name) for name in every):
        from slated.engine import search  # only now, so the start does not pay for it

        would_win = names.is_whole if any(names.starts(typed, name) for name in every) else names.starts

        async def fits(one: Survey) -> bool:
            own = names.names_of(one.branch, one.checkout.tree, one.draft.conversation.title)
            return any(would_win(typed, name) for name in own)

        if older := (await search.sifted(board, typed.casefold().split(), fits)).sessions:
            named = {one: _names_of(one) for one in older}
    if found := names.meant_by(typed, named, _has_ended):
        return found
    goals = {one: [shown(one.story.goal.text)] for one in listed if one.story.goal}
    return names.meant_by(typed, goals, _has_ended)


def _no_such_name(typed: str, listed: _Names) -> str:
    import difflib  # only now, so the start does not pay for it

    close = difflib.get_close_matches(typed[:100], {name for own in listed.values() for name in own}, 1, cutoff=0.8)
    advice = f"did you mean {shown(close[0])}?" if close else "`slatectl status --all` lists them"
    return f'no session has an id or a name that starts with "{shown(typed)}"; {advice}'


def _has_ended(one: Snapshot) -> bool:
    return one.status == "ended"


def _names_of(one: Snapshot) -> list[str]:
    own = names.names_of(one.story.branch, one.workspace.checkout.tree, one.story.conversation.title)
    return [*own, *filter(None, [branch_of_work(one.story)])]


async def by_id(board: Board, session_id: str) -> Sequence[Snapshot]:
    """The sessions with this very id. It needs a `refresh` first."""
    return (await board.answer(match for match in board.matching(session_id) if match[1] == session_id)).sessions


async def current(
    board: Board, asker: Asker, folder: str, everyone: Callable[[], Awaitable[Sequence[here.Placed]]]
) -> Snapshot | None:
    """The asking agent's own session, else the newest in its `folder`. None if that takes a folder and it gave none."""
    listed = (await board.listing()).sessions
    hinted = [one for hint in asker.hints for one in await by_id(board, hint)]
    caller = here.calling(asker.ancestors, [one.story for one in hinted], [one.story for one in listed])
    if caller or not folder:
        return snapshot_with(caller, (*listed, *hinted))
    location = await locate(board, folder)
    if found := here.to_ask_about(location, listed):
        return found
    if older := here.to_ask_about(location, await everyone()):
        return await by_prefix(board, older.id)
    raise NotFound(f"no session has worked in {visible(location.path)}; give an id from `slatectl status`")


def snapshot_with(story: Story | None, sessions: Iterable[Snapshot]) -> Snapshot | None:
    return next((one for one in sessions if one.story is story), None)
