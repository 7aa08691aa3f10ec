"""Kinds of change to a settings file. Each can be made twice, and taken out."""

import json
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from slatectl.commands.setup.splice import spliced
from slated.base.files import read_text
from slated.base.typos import likely_slip

Json = dict[str, Any]

_OPEN, _CLOSE = "# >>> slated >>>", "# <<< slated <<<"
_BLOCK = re.compile(rf"^{_OPEN}\r?\n(.*?)^{_CLOSE}(?:\r?\n|\Z)", re.M | re.S)
_KEY_BELOW = re.compile(rf"^{_CLOSE}\s*+(?>(?:#.*+\s*+)*)[^\[]", re.M)  # with no table's header first
_ENDED_LINE = "# The line above this block had no line ending, which --undo restores."


class Unreadable(Exception):
    """Why a file cannot be changed safely."""


@dataclass(frozen=True)
class Edit:
    path: Path
    put_in: Callable[[str], str]
    take_out: Callable[[str], str]
    is_ours: bool = False  # the whole file

    def our_part(self, text: str) -> str:
        """The whole text of a file that is ours, else the lines between the marks."""
        return text if self.is_ours else "".join(_BLOCK.findall(text))


def has_block(path: Path) -> bool:
    return _OPEN in (read_text(str(path)) or "")


def block(path: Path, content: str, *, at_top: bool = False) -> Edit:
    """An edit that keeps lines between two marks. In TOML a plain key goes `at_top`, before any table."""

    def take_out(text: str) -> str:
        if text.count(_OPEN) != len(_BLOCK.findall(text)):
            raise Unreadable(f'"{_OPEN}" has no line "{_CLOSE}" after it')
        rest = _BLOCK.sub("", text)
        if _ENDED_LINE in text and text.startswith(rest):
            return rest.removesuffix("\r\n" if f"{_OPEN}\r" in text else "\n")
        return rest

    def put_in(text: str) -> str:
        newline = _newline_of(text) if path.suffix == ".toml" else "\n"  # to a shell, a CR is part of the command
        is_there = take_out(text) != text
        ends_line = _ENDED_LINE in text if is_there else not at_top and text[-1:] not in ("", "\n")
        opening = f"{_OPEN}\n{_ENDED_LINE}" if ends_line else _OPEN
        marked = f"{opening}\n{content.strip()}\n{_CLOSE}\n".replace("\n", newline)
        if is_there:
            changed = _BLOCK.sub(lambda _: marked, text)
        elif at_top:
            changed = marked + text
        else:
            changed = text + newline + marked if ends_line else text + marked
        if path.suffix == ".toml":
            _check_toml(text, changed, content)
        return changed

    def take_out_safely(text: str) -> str:
        if path.suffix == ".toml" and not at_top and _KEY_BELOW.search(text):
            raise Unreadable(f'the keys below "{_CLOSE}" would move to another table; remove them first')
        return take_out(text)

    return Edit(path, put_in, take_out_safely)


def _check_toml(text: str, changed: str, content: str) -> None:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Unreadable(f"it is not valid TOML: {_explained(error, text)}") from None
    try:
        tomllib.loads(changed)
    except tomllib.TOMLDecodeError:
        raise Unreadable(
            f"it already sets {', '.join(tomllib.loads(content))}, in a way that ours cannot join"
        ) from None


def whole_file(path: Path, content: str) -> Edit:
    return Edit(path, lambda _: content, lambda _: "", is_ours=True)


def in_json(path: Path, put_in: Callable[[Json], None], take_out: Callable[[Json], None]) -> Edit:
    def through(change: Callable[[Json], None]) -> Callable[[str], str]:
        def rewrite(text: str) -> str:
            change(settings := _parse(text))
            if settings == _parse(text):
                return text
            return spliced(text if text.strip() else "{}\n", settings, _newline_of(text))

        return rewrite

    return Edit(path, through(put_in), through(take_out))


def _newline_of(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def _explained(error: Exception, text: str) -> str:
    line = re.search(r"line (\d+)", str(error))
    return f"{error}{likely_slip(text, int(line[1])) if line else ''}"


def _parse(text: str) -> Json:
    def without_repeats(pairs: list[tuple[str, Any]]) -> Json:
        names = [name for name, _ in pairs]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise Unreadable(f"it has {repeated!r} twice, and one would be lost")
        return dict(pairs)

    try:
        settings = json.loads((text.strip() and text) or "{}", object_pairs_hook=without_repeats)
        json.dumps(settings, ensure_ascii=False).encode(errors="surrogateescape")
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is not valid JSON: {_explained(error, text)}") from None
    if not isinstance(settings, dict):
        raise Unreadable("it does not hold a JSON object")
    return settings
