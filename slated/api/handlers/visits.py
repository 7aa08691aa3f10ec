"""Where the sessions that may still run have worked."""

from slated.api.query import Answer, Query, Service, as_json
from slated.base.warnings import kind_of_warning
from slated.engine.visits import folders_visited
from slated.text import visible
from slated.views import wire

_HIDING = ("unreadable", "unlistable", "unresponsive")


async def visits(service: Service, query: Query) -> Answer:
    board, found = service.board, []
    listing, hiding = await board.listing(), board.own_warnings()
    for one in listing.sessions:
        if one.status != "ended":
            hiding += one.story.conversation.warnings
            folders = await board.compute(folders_visited, one.story)
            found.append(wire.Visitor(one.id, one.agent, [*map(visible, folders)]))
    unread = [visible(warning) for warning in hiding if kind_of_warning(warning) in _HIDING]
    return as_json(wire.Visits(found, unread))
