"""Kinds of change to a settings file. Each can be made twice, and taken out."""

import json
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

_OPEN, _CLOSE = "# >>> slated >>>", "# <<< slated <<<"
_BLOCK = re.compile(rf"^{_OPEN}\n.*?^{_CLOSE}(?:\n|\Z)", re.M | re.S)


class Unreadable(Exception):
    """Why a file cannot be changed safely."""


@dataclass(frozen=True)
class Edit:
    path: Path
    put_in: Callable[[str], str]
    take_out: Callable[[str], str]
    is_ours: bool = False  # the whole file


def block(path: Path, content: str, *, at_top: bool = False) -> Edit:
    """An edit that keeps lines between two marks. In TOML a plain key goes `at_top`, before any table."""
    marked = f"{_OPEN}\n{content.strip()}\n{_CLOSE}\n"

    def take_out(text: str) -> str:
        if text.count(_OPEN) != len(_BLOCK.findall(text)):
            raise Unreadable(f'"{_OPEN}" has no line "{_CLOSE}" after it')
        return _BLOCK.sub("", text)

    def put_in(text: str) -> str:
        if take_out(text) != text:
            changed = _BLOCK.sub(lambda _: marked, text)
        elif at_top:
            changed = marked + text
        else:
            changed = text + marked if text[-1:] in ("", "\n") else f"{text}\n{marked}"
        for version, problem in ((text, "it is not valid TOML"), (changed, "it already sets this")):
            if path.suffix == ".toml":
                try:
                    tomllib.loads(version)
                except tomllib.TOMLDecodeError as error:
                    raise Unreadable(f"{problem}: {error}") from None
        return changed

    return Edit(path, put_in, take_out)


def whole_file(path: Path, content: str) -> Edit:
    return Edit(path, lambda _: content, lambda _: "", is_ours=True)


def in_json(path: Path, put_in: Callable[[Json], None], take_out: Callable[[Json], None]) -> Edit:
    def through(change: Callable[[Json], None]) -> Callable[[str], str]:
        def rewrite(text: str) -> str:
            change(settings := _parse(text))
            if settings == _parse(text):
                return text
            indent = re.search(r"^[ \t]+(?=\")", text, re.M)
            return json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"

        return rewrite

    return Edit(path, through(put_in), through(take_out))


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
        raise Unreadable(f"it is not valid JSON: {error}") from None
    if not isinstance(settings, dict):
        raise Unreadable("it does not hold a JSON object")
    return settings
