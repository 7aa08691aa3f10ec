"""A command's words as its program gets them, so far as the command line shows."""

import re
from dataclasses import dataclass, field
from itertools import islice, product

from tree_sitter import Node

from slated.shell import syntax
from slated.shell.syntax import MAX_DEPTH, text_of

_ESCAPE = re.compile(r"\\(.)", re.S)
_QUOTED_ESCAPE = re.compile(r'\\([\\"$`])')
_CHOICES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_MOST_FIELDS = 100  # that one word becomes, and after which no other becomes several


@dataclass
class Expansion:
    heredocs: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)

    def words(self, nodes: list[Node]) -> list[str]:
        """The grammar may split a word after its second `$`, as in `$dir/$name.py`."""
        found: list[str] = []
        for number, node in enumerate(nodes):
            is_split = found and found[-1].endswith("$") and nodes[number - 1].end_byte == node.start_byte
            word = (found.pop() if is_split else "") + self.word(node)
            found += _fields(node, word) if len(found) < _MOST_FIELDS else [word]
        return found

    def word(self, node: Node, depth: int = 0) -> str:
        """A word without its quotes. What cannot be expanded keeps its `$`."""
        kind, text = node.type, text_of(node)
        if kind == "word":
            return _ESCAPE.sub(r"\1", text) if "\\" in text else text
        if kind == "raw_string":
            return text[1:-1]
        if kind in ("simple_expansion", "expansion"):
            name = text.strip().strip("${}").replace("pipestatus[1]", "PIPESTATUS[0]")
            return text[: text.find("$")] + self.variables.get(name, text.lstrip())
        if kind == "command_substitution":
            body = syntax.heredoc_in(text, self.heredocs) if text.lstrip().startswith("$(cat") else None
            return text if body is None else body
        if depth > MAX_DEPTH:
            return text
        if kind in ("command_name", "concatenation"):
            return "".join(self.word(child, depth + 1) for child in node.children)
        return self._quoted(node, depth) if kind == "string" else text

    def _quoted(self, node: Node, depth: int) -> str:
        raw, parts, position = node.text or b"", [], 1
        for child in node.named_children:
            if child.type != "string_content":
                literal = raw[position : child.start_byte - node.start_byte].decode(errors="replace")
                parts += [_QUOTED_ESCAPE.sub(r"\1", literal), self.word(child, depth + 1)]
                position = child.end_byte - node.start_byte
        return "".join(parts) + _QUOTED_ESCAPE.sub(r"\1", raw[position:-1].decode(errors="replace"))


def _fields(node: Node, word: str) -> list[str]:
    """The words that the shell makes of `$FILES` or `cart.{js,ts}`, where they are not quoted."""
    if "$" in word or "`" in word:
        return [word]
    if node.type in ("simple_expansion", "expansion"):
        return word.split()[:_MOST_FIELDS] or [word]
    if node.type != "concatenation" or not any(child.text == b"{" for child in node.children):
        return [word]
    parts = [part.split(",") if index % 2 else [part] for index, part in enumerate(_CHOICES.split(word))]
    return [*map("".join, islice(product(*parts), _MOST_FIELDS))]
