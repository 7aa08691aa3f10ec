"""Where the sessions that may still run have worked."""

from slated.api.query import Answer, Query, Service, as_json
from slated.engine.visits import folders_visited
from slated.text import visible
from slated.views import wire


async def visits(service: Service, query: Query) -> Answer:
    board, found = service.board, []
    for one in (await board.listing()).sessions:
        if one.status != "ended":
            folders = await board.compute(folders_visited, one.story)
            found.append(wire.Visitor(one.id, one.agent, [*map(visible, folders)]))
    return as_json(wire.Visits(found))
