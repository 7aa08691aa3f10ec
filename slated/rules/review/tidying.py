"""Edits after the tests passed that cannot have broken them: comments, layout, a linter's settings, a version."""

import re
from functools import cache

from slated.rules.acts import EditAct, after
from slated.rules.code_files import is_code
from slated.rules.review.texts import Lines, TextOf, lines_of
from slated.rules.story import Story

_MOST_EDITS = 20  # that are read again
_OF_LINTERS = re.compile(
    r"/\.?(?:golangci|eslint|prettier|stylelint|markdownlint|swiftlint|shellcheck|rubocop|credo|dialyzer|ruff|flake8"
    r"|biome|clippy|rustfmt|editorconfig)[_.-]?(?:rc|ignore|todo)?(?:\.(?:jsonc?|ya?ml|toml|exs))?$"
    r"|/(?:eslint|prettier)\.config\.\w{2,3}$"
)
_MANIFEST = re.compile(r"/(?:pyproject\.toml|Cargo\.toml|package\.json|plugin\.json|manifest\.json)$")
_VERSION = re.compile(r'"?version"? ?[=:] ?"[\w.+-]+",?')
_COMMENTS = {
    **dict.fromkeys(
        "c cc cjs cpp cs dart go h hpp java js jsx kt mjs php rs scala swift ts tsx".split(),  # noqa: SIM905
        r"//.*|/\*.*?\*/|/\*\*.*(?:\n\*.*)*",
    ),
    **dict.fromkeys(("py", "pyi", "rb", "ex", "exs", "toml"), r"#(?!\S).*"),
}
# Comments that a compiler or a runner reads.
_DIRECTIVE = re.compile(r"//go:|^///|// (?:Unordered o|O)utput:|@(?:jest|vitest|ts-|dataProvider)|frozen_string")
_TOKEN = r"""(["'`])(?>\\.|(?!\2).)*+\2?|\w+|[-+*=<>&|!?:]+|\S"""


def tidyings_since_a_pass(story: Story, text_of: TextOf) -> frozenset[int]:
    """The positions of all edits to code since the tests last passed, if each only tidies. Otherwise none."""
    passed = next((one for one in reversed(story.checks.all) if one.runs_tests and one.result == "passed"), None)
    edits = [*filter(is_code, after(story.edits, passed.position))] if passed else []
    are_all = len(edits) <= _MOST_EDITS and all(_only_tidies(edit, text_of) for edit in edits)
    return frozenset(edit.position for edit in edits if are_all)


def _only_tidies(edit: EditAct, text_of: TextOf) -> bool:
    if _OF_LINTERS.search(edit.change.path):
        return True
    if _MANIFEST.search(edit.change.path) and _only_sets_the_version(lines_of(edit, text_of)):
        return True
    if (comment := _COMMENTS.get(edit.change.path.rpartition(".")[2])) is None:
        return False
    lines = lines_of(edit, text_of)
    old, new = "\n".join(lines.before), "\n".join(lines.after)
    is_indented_anew = edit.change.path.endswith(".py") and any({*lines.removed} & {*lines.added})
    may_be_in_a_string = any(new.count(quote) % 2 for quote in ("`", '"""'))
    if is_indented_anew or may_be_in_a_string or any(map(_DIRECTIVE.search, lines.removed + lines.added)):
        return False
    # If they look the same, what differs is not kept.
    return old != new and _tokens(old, comment) == _tokens(new, comment)


def _only_sets_the_version(lines: Lines) -> bool:
    """The project's own stands near its name. A dependency's table has none."""
    is_own = any(line.lstrip('"').startswith("name") for line in lines.after)
    return (
        is_own
        and len(lines.added) == len(lines.removed) == 1
        and all(map(_VERSION.fullmatch, lines.added + lines.removed))
    )


def _tokens(code: str, comment: str) -> list[str]:
    """Without the comments, or the comma that a formatter puts after a last item on a line of its own."""
    return [found[1] for found in _lexer(comment).finditer(code) if found[1]]


@cache
def _lexer(comment: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{comment})|,(?=\n[)\]}}])|({_TOKEN})")
