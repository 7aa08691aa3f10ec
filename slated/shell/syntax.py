"""The shape of a command line, from tree-sitter-bash: statements of `&&`/`||` lists of pipelines."""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

MAX_DEPTH = 24  # of blocks, or of quotes, that are looked into

_PARSER = Parser(Language(tree_sitter_bash.language()))
_PARSER_LOCK = threading.Lock()
_ASCII_ONLY = bytes(range(128)) + b"." * 128
_HEREDOC = re.compile(r"""<<(?<!<<<)(?!<)-?[ \t]*\\?(['"]?)([A-Za-z_][\w.-]*)\1""")
_LONE_WORD = re.compile(r"\n[^\S\n]*+([A-Za-z_][\w.-]*+)[^\S\n]*+$", re.M)  # `^` would be tried everywhere
_PLACEHOLDER = re.compile(r"slated_heredoc_(\d{1,6})_")
_LINE_END = re.compile(rb"(?<!\\)(?<!\\\r)\n")
_LOST_DASH = re.compile(rb" -(?= +\d>)")  # the grammar drops that of `git checkout - 2>&1`
_MOST_PARSES = 4
_ON_ONE_LINE = {"command", "file_redirect", "redirected_statement"}
_FLATTENED = {"list", "pipeline", "redirected_statement", "ERROR"}
_REDIRECTS = {"file_redirect", "herestring_redirect", "heredoc_redirect"}


@dataclass(slots=True)
class Stage:
    node: Node
    redirects: list[Node] = field(default_factory=list)


@dataclass(slots=True)
class Pipeline:
    operator: str  # what joins it to the one before: "", "&&" or "||"
    stages: list[Stage]


@dataclass(slots=True)
class Statement:
    pipelines: list[Pipeline]
    detached: bool = False


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def parse_tree(text: str) -> Node:
    """The grammar's scanner can crash the process on a high code point, so it is only ever shown ASCII."""
    encoded = text.encode(errors="replace")
    source = bytearray(_LOST_DASH.sub(b" _", encoded.translate(_ASCII_ONLY)))
    for _ in range(_MOST_PARSES):
        with _PARSER_LOCK:
            root = _PARSER.parse(source).root_node
        if not (missed := [*_missed_ends(root, source)] if source.count(b"|") > 1 else []):
            break
        for end in missed:
            source[end] = ord(";")
    source[:] = encoded  # nodes take their text from here
    return root


def _missed_ends(root: Node, source: bytearray) -> Iterator[int]:
    """Where the grammar has read on into the next line, as it may after a pipeline of three."""
    pending = [root]
    while pending:
        node = pending.pop()
        if source.find(b"\n", node.start_byte, node.end_byte) < 0:
            continue
        pending += node.children
        if node.type in _ON_ONE_LINE:
            for one, following in pairwise(child for child in node.children if child.type != "comment"):
                if _LINE_END.search(source, one.end_byte, following.start_byte):
                    yield one.end_byte
                    break


def cut_heredocs(text: str, bodies: list[str]) -> str:
    """Move here-documents into `bodies`, leaving placeholders. The grammar loses commands that follow one."""
    if "<<" not in text:
        return text
    names = {match[2] for match in _HEREDOC.finditer(text)}
    present = {line[1] for line in _LONE_WORD.finditer(text) if line[1] in names}
    kept: list[str] = []
    start = 0  # of the next line. A list of the lines would take many times the text's memory.

    def cut(match: re.Match[str]) -> str:
        nonlocal start
        if match[2] not in present:
            return match[0]
        closing = next((line for line in _LONE_WORD.finditer(text, start - 1) if line[1] == match[2]), None)
        bodies.append(text[start : closing.start() if closing else None])
        start = (closing.end() if closing else len(text)) + 1
        return f"<slated_heredoc_{len(bodies) - 1}_"  # the grammar does not read `<<<` after another redirect

    while start <= len(text):
        opening = _HEREDOC.search(text, start)
        end = text.find("\n", opening.end()) if opening else -1
        lines = text[start : end if end >= 0 else None]
        start += len(lines) + 1
        kept.append(_HEREDOC.sub(cut, lines))
    return "\n".join(kept)


def heredoc_in(text: str, bodies: list[str]) -> str | None:
    match = _PLACEHOLDER.search(text)
    return bodies[int(match[1])] if match and int(match[1]) < len(bodies) else None


def statements(nodes: list[Node]) -> list[Statement]:
    """Regroup by the shell's own precedence: the grammar reads `a && b 2>&1 | c` as `(a && b) | c`."""
    found: list[Statement] = []
    operator = ""
    for node in _flatten(nodes):
        kind = node.type
        if kind in ("&&", "||", "|", "|&"):
            operator = kind
        elif kind == "&" and found:
            found[-1].detached = True
        elif kind in _REDIRECTS:
            if found:
                found[-1].pipelines[-1].stages[-1].redirects.append(node)
        elif node.is_named and kind != "comment":
            if not found or not operator:
                found.append(Statement([Pipeline("", [Stage(node)])]))
            elif operator in ("|", "|&"):
                found[-1].pipelines[-1].stages.append(Stage(node))
            else:
                found[-1].pipelines.append(Pipeline(operator, [Stage(node)]))
            operator = ""
    return found


def _flatten(nodes: list[Node]) -> Iterator[Node]:
    pending = nodes[::-1]
    while pending:
        node = pending.pop()
        if node.type in _FLATTENED:
            pending += node.children[::-1]
        else:
            yield node
