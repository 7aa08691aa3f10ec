"""What several handlers read from a request, or add to an answer."""

from collections.abc import Callable, Sequence

from slated.api import parameters as p
from slated.api.errors import bad_parameter
from slated.api.query import Answer, Query, Service
from slated.engine import lookup
from slated.engine.snapshot import Snapshot
from slated.rules.across.here import Placed
from slated.terminal.style import Terminal
from slated.terminal.table import warning_lines


async def session_named(service: Service, query: Query) -> Snapshot:
    """The session that the path names."""
    board = service.board
    if query.session_id != "current":
        return await lookup.by_prefix(board, query.session_id)

    async def everyone() -> Sequence[Placed]:
        return (await service.shelf.everyone()).entries

    if found := await lookup.current(board, lookup.Asker(query[p.PID] or 0, _hints(query)), query[p.CWD], everyone):
        return found if found.review else await lookup.by_prefix(board, found.id)
    raise bad_parameter("cwd is needed to find the current session")


def _hints(query: Query) -> tuple[str, ...]:
    return tuple(filter(None, query[p.HINT].split(",")))


def asker_of(query: Query) -> lookup.Asker:
    """Who asks for a reading. Hints settle that, so the pid is read only without them."""
    return lookup.Asker(hints=_hints(query)) if query[p.HINT] else lookup.Asker(query[p.PID] or 0)


def with_warnings(query: Query, value: object, warnings: list[str], lines: Callable[[Terminal], list[str]]) -> Answer:
    return query.answer(value, lambda terminal: [*lines(terminal), *warning_lines(warnings, terminal)])
