"""A Markdown file of a workspace as its reader sees it: without front matter, comments and code samples."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from slated.study.typed import TypedFile, word

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_COMMENT = re.compile(
    r"(?<!`)<!--(?:(?!<!--).)*?-->|^%%\s.*?%%|(?<!`)%%[^\n]*?%%", re.S | re.M
)  # HTML's and Obsidian's
_DATA = re.compile(r"^[^\w\n]{0,20}\d|^#+ |current unit", re.M | re.I)
_KEY = re.compile(r"""["']?\w[\w -]*["']?\s*[:=]""")
_FENCE = re.compile(r"(?:```|~~~)")
_TIGHT = re.compile(r"(#{1,6})([^#\s].*)")


class Heading(NamedTuple):
    line: int  # its last, where it is underlined
    depth: int
    text: str

    @property
    def name(self) -> str:
        """Without case, markup, emoji or a number."""
        return " ".join(re.findall(r"[^\W\d_]+", word(plain_text(self.text))))


class Page:
    """`#Name` is a tag, unless it is one of the `sections`."""

    def __init__(self, file: TypedFile, sections: tuple[str, ...] = ()) -> None:
        blanked = _COMMENT.sub(lambda comment: re.sub(r"[^\r\n]", " ", comment[0]), "".join(file.raw))
        self.uncommented = file.holding(blanked)  # every line and column is where it was
        lines = dict(self.uncommented.lines())
        self.top = _front_matter_end(lines)  # 0 with none
        self.front_matter = [(number, lines.pop(number)) for number in [*lines] if number <= self.top]
        if _FENCE.match(next(iter(lines.values()), "")):  # all of it was pasted from a chat
            lines = {number: line for number, line in lines.items() if not _FENCE.match(line)}
        self.headings: list[Heading] = []
        self.open_fence: int | None = None  # one that is never closed, and may hide a unit or a row
        source = "".join(f"{_spaced(lines.get(number, ''), sections)}\n" for number in range(1, len(file.raw) + 1))
        tokens, hidden = _parser().parse(source), set[int]()
        for index, token in enumerate(tokens):
            first, last = (token.map[0] + 1, token.map[1]) if token.map else (0, 0)
            if token.type == "fence" and not token.level:
                hidden.update(range(first, last + 1))
                is_open = first == last or not lines.get(last, "").startswith(token.markup)
                if is_open and _DATA.search(token.content):
                    self.open_fence = first
            elif token.type == "heading_open" and not token.level:
                heading = Heading(last, int(token.tag[1]), tokens[index + 1].content)
                is_named = heading.name in sections if sections else not re.search(r"[|:]|^\d", heading.text)
                if first == last or (is_named and "\n" not in heading.text) or token.markup == "=":
                    self.headings.append(heading)  # else it is text with a rule below
                    hidden.update(range(first, last + 1) if "\n" not in heading.text else [last])
        self.lines = [(number, line) for number, line in lines.items() if number not in hidden]  # nor headings


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import

    return MarkdownIt("commonmark", {"html": False}).enable("table")


def plain_text(text: str) -> str:
    """Without links' targets and emphasis."""
    return "".join(part.content for token in _parser().parseInline(text) for part in token.children or ())


def _front_matter_end(lines: dict[int, str]) -> int:
    """Two rules with sections between them are no front matter."""
    numbered = iter(lines.items())
    if next(numbered, (0, ""))[1] not in ("---", "+++"):
        return 0
    inner: list[str] = []
    for number, line in numbered:
        if line in ("---", "...", "+++"):
            is_data = any(map(_KEY.match, inner)) and not any(one.startswith(("## ", "|")) for one in inner)
            return number if is_data or not inner else 0
        inner.append(line)
    return 0


def _spaced(line: str, sections: tuple[str, ...]) -> str:
    tight = _TIGHT.fullmatch(line)
    if tight and (len(tight[1]) > 1 or tight[2].strip("#*_: ").lower() in sections):
        return f"{tight[1]} {tight[2]}"
    return line
