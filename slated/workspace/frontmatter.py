"""Frontmatter as people write it. Read by lines, since real files are often not valid YAML."""

import re

_BLOCK = re.compile(r"\s*---+[ \t]*\n(.*?\n)?(?:---+|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_KEY = re.compile(r"""([ \t]*)["']?([\w-]+)["']?[ \t]*:(.*)""")
_BULLET = re.compile(r"[-*+•–][ \t]+|\d+[.)][ \t]+")
_QUOTES = "\"'“”‘’"
_QUOTED = re.compile(rf"[{_QUOTES}](.*)[{_QUOTES}](?:\s+#.*)?$")


def split_frontmatter(text: str) -> tuple[dict[str, list[str]], str]:
    """Each top-level key, in lower case, with its values; and the text that follows."""
    block = _BLOCK.match(text)
    if block is None:
        return {}, text
    fields: dict[str, list[str]] = {}
    values: list[str] = []
    margin: int | None = None
    for line in (block[1] or "").replace("\xa0", " ").split("\n"):
        key, bare = _KEY.match(line), line.strip()
        if key and (margin is None or len(key[1]) <= margin):
            margin = len(key[1])
            values = fields[key[2].lower()] = _values(key[3].strip())
        elif bare and not bare.startswith(("#", "```")):
            bullet = _BULLET.match(bare)
            values += _values(bare[bullet.end() :] if bullet else bare)
    return fields, text[block.end() :]


def _values(text: str) -> list[str]:
    if quoted := _QUOTED.match(text):
        items = re.split(rf"[{_QUOTES}]\s*,\s*[{_QUOTES}]", quoted[1])
    else:
        text = re.split(r"(?:^|\s)#", text)[0].strip()
        listed = text.startswith("[") or text.endswith(("]", ","))
        items = text.strip("[]").split(",") if listed else [text]
    return [item for item in (item.strip().strip(_QUOTES) for item in items) if item.strip("|>+-")]
