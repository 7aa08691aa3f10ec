"""The tool calls in a code-mode script, with those of their arguments that are written out."""

import re

from msgspec import Struct

_STRING = r""""(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'|`(?>[^`\\]|\\.)*+`"""
_TOKEN = re.compile(rf"//[^\n]*|/\*.*?\*/|({_STRING}|[\w$.]+|\S)", re.S)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.S)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\n": ""}
_MAX_DEPTH = 8


class NestedCall(Struct, frozen=True):
    name: str
    argument: object  # None where the script computes it


def nested_calls(script: str) -> list[NestedCall]:
    tokens = [token for token in _TOKEN.findall(script) if token]
    reader, found = _Reader(tokens), []
    for index, token in enumerate(tokens[:-2]):
        if token in ("const", "let", "var") and tokens[index + 2] == "=":
            reader.constants[tokens[index + 1]] = reader.value_at(index + 3)
        elif token.startswith("tools.") and tokens[index + 1] == "(":
            found.append(NestedCall(token.removeprefix("tools."), reader.value_at(index + 2)))
    return found


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens, self._index = tokens, 0
        self.constants: dict[str, object] = {}

    def value_at(self, index: int) -> object:
        self._index = index
        return self._value(0)

    def _peek(self) -> str:
        return self._tokens[self._index] if self._index < len(self._tokens) else ""

    def _take(self) -> str:
        token = self._peek()
        self._index += 1
        return token

    def _value(self, depth: int) -> object:
        token = self._take()
        if token == "String.raw" and self._peek().startswith("`"):
            return self._take()[1:-1]
        if token in ("{", "[") and depth < _MAX_DEPTH:
            members = self._members("}" if token == "{" else "]", depth + 1)
            return dict(members) if token == "{" else [value for _, value in members]
        if token in ("{", "[", "(", "}", "]", ")", ","):
            self._index -= 1
            return None
        if self._peek() in ("+", "(", "?", "["):
            return None
        if len(token) > 1 and token[0] in "\"'`":
            return _unquoted(token)
        return int(token) if token.isdecimal() and len(token) < 15 else self.constants.get(token)

    def _members(self, closing: str, depth: int) -> list[tuple[str, object]]:
        members = []
        while self._peek() not in (closing, ""):
            key = self._take().strip("\"'") if closing == "}" else ""
            if closing != "}":
                members.append((key, self._value(depth)))
            elif self._peek() == ":":
                self._index += 1
                members.append((key, self._value(depth)))
            else:
                members.append((key, self.constants.get(key)))  # `{cmd}`
            self._skip_to_comma()
            if self._peek() != ",":
                break
            self._index += 1
        self._index += 1
        return members

    def _skip_to_comma(self) -> None:
        level = 0
        while (token := self._peek()) and (level or token not in (",", "}", "]", ")")):
            level += (token in ("{", "[", "(")) - (token in ("}", "]", ")"))
            self._index += 1


def _unquoted(token: str) -> str:
    units = _ESCAPE.sub(_unescaped, token[1:-1]).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", errors="replace")  # an emoji is escaped in two halves


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else _ESCAPED.get(escape[1], escape[1])
