"""The sessions that hold some words."""

from functools import partial

from slated.api import parameters as p
from slated.api.errors import bad_parameter
from slated.api.handlers.listing import filter_of
from slated.api.handlers.shared import with_warnings
from slated.api.query import Answer, Query, Service
from slated.engine import search
from slated.terminal import misses
from slated.terminal.table import table
from slated.views import present

_MOST_WORDS = 32


async def find(service: Service, query: Query) -> Answer:
    words = query[p.WORDS]
    if len(words.split()) > _MOST_WORDS:
        raise bad_parameter(f"give at most {_MOST_WORDS} words")
    is_wanted = await filter_of(service.board, query)
    found = await search.holding(service.board, words)
    answer = present.session_list(filter(is_wanted, found.sessions), found.warnings)
    if not answer.sessions:
        return with_warnings(query, answer, answer.warnings, lambda _: misses.no_match(has_older=False))
    return with_warnings(query, answer, answer.warnings, partial(table, answer.sessions, fold=False))
