"""A request and its answer, free of any server, so that a client with no daemon takes the same path."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from msgspec import Struct

from slated.api.errors import ApiError
from slated.api.parameters import COLOR, FORMAT, WIDTH, Parameter
from slated.api.table import Route
from slated.base.faults import describe_fault
from slated.base.installation import REPLACED, was_replaced
from slated.engine.board import Board
from slated.engine.disk import Unresponsive
from slated.engine.lookup import Ambiguous, NotFound
from slated.terminal.misses import too_many
from slated.terminal.style import Terminal
from slated.text import visible
from slated.views import present, wire

if TYPE_CHECKING:
    from slated.archive.shelf import Shelf

T = TypeVar("T")

JSON, TEXT = "application/json", "text/plain"

logger = logging.getLogger(__name__)


class Answer(Struct, frozen=True):
    body: bytes
    content_type: str = JSON
    status: int = 200
    headers: Mapping[str, str] = {}


@dataclass
class Service:
    """What answers requests."""

    board: Board
    port: int | None = None
    watcher: Callable[[], tuple[str, str | None]] = lambda: ("off, as no daemon runs", None)  # its state and problem

    @cached_property
    def shelf(self) -> "Shelf":
        from slated.archive.shelf import Shelf  # only now, so the start does not pay for it

        return Shelf(self.board)


class Query(Struct, frozen=True):
    route: Route
    session_id: str  # as the path has it
    given: Mapping[str, str]  # its items may repeat a name
    now: float

    def __getitem__(self, parameter: Parameter[T]) -> T:
        """A parameter's value. It is checked as it is read, so one that has no bearing on the answer refuses none."""
        if parameter not in self.route.parameters:
            raise LookupError(f"the route table does not give {self.route.path} the parameter {parameter.name}")
        return parameter.read([text.replace("\0", "") for name, text in self.given.items() if name == parameter.name])

    def __contains__(self, parameter: Parameter[Any]) -> bool:
        return parameter.name in self.given

    @property
    def wants_text(self) -> bool:
        return FORMAT in self and self[FORMAT] == "text"

    def answer(self, value: object, lines: Callable[[Terminal], list[str]]) -> Answer:
        """`value` as JSON, or with `format=text` the lines for a terminal."""
        if not self.wants_text:
            return as_json(value)
        terminal = Terminal.asked_for(self[WIDTH] or 0, self[COLOR], self.now)
        return Answer("".join(f"{line}\n" for line in lines(terminal)).encode(errors="replace"), TEXT)


def as_json(value: object) -> Answer:
    return Answer(msgspec.json.encode(value))


def failure(error: Exception, *, as_text: bool = False) -> Answer:
    refusal = _refusal(error)
    if as_text:
        return Answer(f"{refusal.message}\n".encode(errors="replace"), TEXT, refusal.status)
    return Answer(msgspec.json.encode(wire.Error(wire.Problem(refusal.code, refusal.message))), JSON, refusal.status)


def _refusal(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case NotFound():
            return ApiError(404, "not_found", str(error))
        case Ambiguous():
            candidates = [*map(present.session, error.candidates)]
            return ApiError(409, "ambiguous_id", too_many(error.prefix, error.count, candidates))
        case Unresponsive():
            return ApiError(504, "unresponsive", visible(str(error)))
    logger.error("%s", fault := describe_fault(error))
    return ApiError(500, "fault", REPLACED if was_replaced() else fault)  # old code may have imported new
