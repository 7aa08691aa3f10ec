"""A request and its answer, free of any server, so that a client with no daemon takes the same path."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import msgspec

from slated.terminal.style import Terminal
from slated.text import visible
from slated.views import wire

JSON, TEXT = "application/json", "text/plain"


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message


@dataclass(frozen=True, slots=True)
class Answer:
    body: bytes
    content_type: str = JSON
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Query:
    parameters: Mapping[str, str]
    now: float

    def text(self, name: str) -> str:
        return self.parameters.get(name, "").replace("\0", "")

    def flag(self, name: str) -> bool:
        value = self.parameters.get(name, "0").lower()
        if value not in ("", "0", "1", "true", "false"):
            raise ApiError(400, "bad_parameter", f"{name} must be 1 or 0")
        return value not in ("0", "false")

    def number(self, name: str, otherwise: int) -> int:
        value = self.text(name)
        if value and not (value.isascii() and value.isdecimal() and len(value) < 10):
            raise ApiError(400, "bad_parameter", f"{name} must be a whole number")
        return int(value) if value else otherwise

    def choices(self, name: str, allowed: list[str]) -> list[str]:
        chosen = [word.replace("-", "_") for word in self.text(name).lower().split(",") if word]
        if wrong := [word for word in chosen if word not in allowed]:
            raise ApiError(400, "bad_parameter", f'no {name} "{visible(wrong[0])}"; choose from {", ".join(allowed)}')
        return chosen

    def answer(self, value: object, lines: Callable[[Terminal], list[str]]) -> Answer:
        """JSON, or with `format=text` the lines for a terminal."""
        if self.choices("format", ["json", "text"]) != ["text"]:
            return Answer(msgspec.json.encode(value))
        terminal = Terminal.asked_for(self.number("width", 0), self.flag("color"), self.now)
        return Answer("".join(f"{line}\n" for line in lines(terminal)).encode(errors="replace"), TEXT)


def failure(error: ApiError, *, as_text: bool = False) -> Answer:
    if as_text:
        return Answer(f"{error.message}\n".encode(errors="replace"), TEXT, error.status)
    return Answer(msgspec.json.encode(wire.Error(wire.Problem(error.code, error.message))), JSON, error.status)
