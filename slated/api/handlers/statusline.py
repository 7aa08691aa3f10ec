"""A session in a line."""

from slated.api import parameters as p
from slated.api.errors import bad_parameter
from slated.api.handlers.readings import crumb_for
from slated.api.query import Answer, Query, Service
from slated.engine import glance
from slated.terminal import line
from slated.text import shown
from slated.views import present, wire


async def statusline(service: Service, query: Query) -> Answer:
    board, style = service.board, line.style_named(query[p.STYLE])
    template = query[p.TEMPLATE] or style.template
    if wrong := line.unknown_fields(template):
        raise bad_parameter(f"no field {shown(wrong[0], 20)}; use {' '.join(line.FIELDS)}")
    if p.SESSION in query:
        found = await glance.at_session(board, query[p.SESSION], with_queue="{queue}" in template)
    else:
        found = await glance.from_terminal(board, query[p.PANE] or 0, query[p.CWD])
    own = found.own
    values = line.values_of(present.session(own)) if own else {}
    values["queue"] = line.queue_value(found.queue)
    if own and "{crumb}" in template:
        values["crumb"] = line.crumb_value(await crumb_for(board, own, query))
    text = line.line(values, found.others, template, style, query[p.WIDTH], color=query[p.COLOR])
    return query.answer(wire.Statusline(text, own.id if own else None, found.others, found.queue), lambda _: [text])
