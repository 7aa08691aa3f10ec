"""What an agent's input box holds, read off its tmux pane."""

import re
from typing import NamedTuple

_STYLE = re.compile(r"\x1b\[([\d;:]*)m")
_LINK = re.compile(r"\x1b\][^\x1b\x07]*(?:\x1b\\|\x07)")
_COLOUR = re.compile(r"\b[345]8;(?:5;\d+|2;\d+;\d+;\d+)")  # its numbers are no attributes
_BUSY = re.compile(r"esc to interrupt", re.I)


class Box(NamedTuple):
    shown: str
    typed: str  # without the dim text, which is a placeholder or a suggestion
    above: str


def input_box(capture: str, pattern: str) -> Box | None:
    """The box in the output of `capture-pane -e`. None where the screen shows anything but a resting prompt."""
    cells = _cells(capture)
    screen = "".join(character for character, _ in cells)
    found = re.search(pattern, screen, re.M)
    if not found:
        return None
    nearby = screen[: found.start()].rstrip().splitlines()[-2:] + screen[found.end("draft") :].splitlines()
    if any(map(_BUSY.search, nearby)):
        return None
    draft = cells[slice(*found.span("draft"))]
    typed = "".join(character for character, is_dim in draft if not is_dim)
    return Box(found["draft"].strip(), typed.strip(), screen[: found.start()])


def _cells(capture: str) -> list[tuple[str, bool]]:
    """Each character, and whether it is dim. Lines lose their trailing spaces."""
    cells: list[tuple[str, bool]] = []
    is_dim = is_inverse = follows_cursor = False
    pieces = _STYLE.split(_LINK.sub("", capture))
    for style, text in zip(["0", *pieces[1::2]], pieces[::2], strict=True):
        for code in _COLOUR.sub("39", style).split(";"):
            is_dim = code == "2" or (is_dim and code not in ("", "0", "22"))
            is_inverse = code == "7" or (is_inverse and code not in ("", "0", "27"))
        for character in text:
            if follows_cursor and is_dim:  # a drawn cursor covers the placeholder's first letter
                cells[-1] = (cells[-1][0], True)
            while character == "\n" and cells and cells[-1][0] == " ":
                cells.pop()
            cells.append((character, is_dim))
            follows_cursor = is_inverse and character != "\n"
    return cells
