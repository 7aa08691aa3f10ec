"""The routes about the daemon and its settings."""

import os
from functools import partial

from slated import __version__
from slated.api import parameters as p
from slated.api.handlers.shared import with_warnings
from slated.api.openapi import document
from slated.api.query import Answer, Query, Service, as_json
from slated.base.paths import absolute
from slated.engine import diagnosis
from slated.terminal.explanation import explanation
from slated.views import accounts, wire
from slated.workspace.explain import explain as class_command


async def health(service: Service, _query: Query) -> Answer:
    return as_json(wire.Health("ok", __version__, os.getpid(), service.port, service.board.steps.loading))


async def openapi(_service: Service, _query: Query) -> Answer:
    return as_json(document())


async def explain(service: Service, query: Query) -> Answer:
    board, command, folder = service.board, query[p.COMMAND], absolute(query[p.CWD])
    await board.refresh()
    answer = accounts.explanation(await board.look(folder, class_command, command, folder, board.settings))
    return with_warnings(query, answer, answer.warnings, partial(explanation, answer))


async def doctor(service: Service, _query: Query) -> Answer:
    entries, warnings = await service.shelf.everyone()
    tallies: dict[tuple[str, str], list[accounts.Tally]] = {}
    for one in entries:
        tallies.setdefault((one.agent, one.root), []).append(one.tally)
    return as_json(accounts.diagnosis(await diagnosis.diagnose(service.board, warnings, *service.watcher()), tallies))


async def config(service: Service, query: Query) -> Answer:
    folder = absolute(query[p.CWD]) if query[p.CWD] else None
    return as_json(accounts.configuration(await diagnosis.configuration(service.board, folder)))
