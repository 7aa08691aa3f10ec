"""What the oldest supported Pythons get wrong, which a run on a newer one would not show."""

import ast
import importlib
import re
from pathlib import Path

import pytest

_ROOT = Path(__file__).parents[1]
_TOKEN = re.compile(
    r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(?P<opens>\((?:\?>)?)|(?P<closes>\)(?:(?:[*+?]|\{[\d,]+\})\+)?)", re.S
)


class _Joined(ast.NodeTransformer):
    """An f-string as one text, so that a group may open before a field and close after it."""

    def visit_JoinedStr(self, node):
        text = "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        return ast.copy_location(ast.Constant(text), node)


def repeats_a_plain_group_possessively(pattern):
    opened = []
    for token in _TOKEN.finditer(pattern):
        if token["opens"]:
            opened.append(token["opens"])
        elif token["closes"] and (opened.pop() if opened else "") != "(?>" and token["closes"] != ")":
            return True
    return False


@pytest.mark.parametrize(
    ("pattern", "is_unsafe"),
    [
        (r"(?:ab)*+", True),
        (r"(?>a)(b(?>c)){1,3}+", True),
        (r"(?:\(|[)]b)?+", True),
        (r"(?>a(?:b|[(]))*+", False),
        (r"(?:ab)+\)++[)*+]", False),
    ],
)
def test_unsafe_repeat_is_told(pattern, is_unsafe):
    assert repeats_a_plain_group_possessively(pattern) is is_unsafe


def test_a_group_that_repeats_possessively_is_atomic():
    """Before 3.11.5, as on Debian 12, `(?:ab)*+` keeps the `a` of a last round that failed. `(?>ab)*+` does not."""
    unsafe = []
    for file in (*_ROOT.glob("slated/**/*.py"), *_ROOT.glob("clients/slatectl/**/*.py")):
        if not re.search(r"\)(?:[*+?]|\{+[\d,]+\}+)\+", source := file.read_text()):
            continue
        for node in ast.walk(_Joined().visit(ast.parse(source))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
                text = node.value if isinstance(node.value, str) else node.value.decode("latin-1")
                if repeats_a_plain_group_possessively(text):
                    unsafe.append(f"{file.relative_to(_ROOT)}:{node.lineno}")
    assert unsafe == []


def test_so_is_one_in_a_pattern_that_is_made_of_parts():
    names = (".".join(file.relative_to(_ROOT).with_suffix("").parts) for file in _ROOT.glob("slated/**/[!_]*.py"))
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    patterns = [value.pattern for value in values if isinstance(value, re.Pattern) and isinstance(value.pattern, str)]
    assert len(patterns) > 100
    assert [pattern for pattern in patterns if repeats_a_plain_group_possessively(pattern)] == []
