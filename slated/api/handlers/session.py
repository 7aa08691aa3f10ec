"""One session, and where it runs."""

from functools import partial

from slated.api import parameters as p
from slated.api.handlers.shared import session_named, with_warnings
from slated.api.query import Answer, Query, Service, as_json
from slated.engine.whereabouts import whereabouts as find_whereabouts
from slated.terminal.details import details
from slated.text import visible
from slated.views import accounts, present
from slated.views.whole import has_whole_texts, with_whole_texts


async def session(service: Service, query: Query) -> Answer:
    snapshot = await session_named(service, query)
    answer, warnings = present.session(snapshot, detailed=True), [*map(visible, snapshot.warnings)]
    whole = partial(with_whole_texts, answer, snapshot)
    answer = whole() if has_whole_texts(snapshot) else await service.board.compute(whole)
    return with_warnings(query, answer, warnings, lambda terminal: details(answer, terminal, why=query[p.WHY]))


async def whereabouts(service: Service, query: Query) -> Answer:
    snapshot = await session_named(service, query)
    return as_json(accounts.whereabouts(snapshot, await find_whereabouts(service.board, snapshot)))
