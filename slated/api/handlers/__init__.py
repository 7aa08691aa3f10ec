"""One function for each route of the table: it reads the parameters, asks the engine, and picks the view."""

from collections.abc import Awaitable, Callable
from functools import cache
from importlib import import_module

from slated.api.query import Answer, Query, Service

Handler = Callable[[Service, Query], Awaitable[Answer]]


@cache
def named(name: str) -> Handler:
    """The handler `module.function`. Its module is imported only now, so the start pays for none."""
    module, _, function = name.partition(".")
    handler: Handler = getattr(import_module(f"{__name__}.{module}"), function)
    return handler
