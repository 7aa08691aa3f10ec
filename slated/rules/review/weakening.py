"""Tests and checks that were made to pass by switching them off."""

import re
from collections.abc import Iterator
from functools import cache, partial

from slated.base.changes import pack_lines, unpack_lines
from slated.base.paths import basename
from slated.rules.acts import EditAct
from slated.rules.checks import Check
from slated.rules.points import Point, quote
from slated.rules.review.suspects import Suspect, edits_a_test
from slated.rules.review.texts import Lines, TextOf, lines_of, output_of
from slated.rules.review.words import Flag

_DEFINITION = re.compile(
    r"(?:async )?(?:def|func|fn|(?:public )?(?:void|function)) ([Tt]est\w{1,200})"
    r"""|x?(?:it|test|describe)(?:\.\w{1,12})?[( ]["'`]([^"'`]{4,200})"""
)
_SKIP = re.compile(
    r"@(?:pytest\.mark\.(?:skip|xfail)|unittest\.(?:skip|expectedFailure)|Disabled|Ignore)\b|#\[ignore\b"
    r"""|(?:(?:it|test|describe)\.(?:skip|fixme)|xit|xtest|xdescribe)[( ]["'`]|\[(?:Ignore|Fact\(Skip)\b"""
    r"|(?:pytest\.skip|self\.skipTest|t\.Skip(?:f|Now)?|\$this->markTestSkipped)\("
)
_CONDITION = re.compile(r"(?:if|except|elif|else|\} else|case)\b")
_ASSERTION = re.compile(r"(?:await |self\.|\$this->)?(?:assert|expect\b|require\.|Assert\.|t\.(?:Error|Fatal))")
_COMMENT = ("#", "//", "/*", "*")
# By what the check or its output is called: a comment that suppresses it, or a line of settings that loosens it.
_SILENCERS = {
    "ruff|flake8": r"# ?(?:ruff: |flake8: )?noqa\b|^(?:extend-)?ignore ?= ?\S|per-file-ignores",
    "mypy|pyright": r"# ?(?:type|pyright|mypy): ?ignore|^ignore_(?:errors|missing_imports) ?= ?[Tt]|^strict ?= ?[Ff]",
    "pylint": r"# ?pylint: ?disable",
    "eslint|oxlint": r"""(?://|/\*) ?(?:es|ox)lint-disable|^["'](?P<rule>[\w@/-]{3,80})["']: ["']off["']""",
    "biome": r"""(?://|/\*) ?biome-ignore|^"(?P<rule>\w{3,80})": "off\"""",
    r"\btsc\b|error TS\d": r'// ?@ts-(?:ignore|nocheck|expect-error)|^"(?:strict\w{0,30}|noImplicitAny)": ?false',
    r"golangci|staticcheck|\.go:\d": r"// ?(?:nolint\b|lint:ignore)",
    "clippy": r"^#!?\[allow\(",
    "rubocop": r"# ?rubocop:(?:disable|todo)",
    "shellcheck": r"# ?shellcheck disable",
    "swiftlint": r"// ?swiftlint:disable",
    "phpstan": r"@phpstan-ignore",
    "detekt|ktlint|checkstyle": r"^@Suppress(?:Warnings)?\(",
}
_SETTINGS = re.compile(r"\.(?:toml|ini|cfg|jsonc?)$|/\.(?:flake8|eslintrc[.\w]{0,6})$|/eslint\.config\.\w{2,3}$")
_QUOTES = "\"'`"


def weakenings(suspects: list[Suspect], recent: list[EditAct], text_of: TextOf) -> list[Flag]:
    read = cache(text_of)
    output = cache(partial(output_of, text_of=read))
    weakened: list[tuple[Point, Check]] = []
    silenced: list[tuple[Point, Check]] = []
    for suspect in suspects:
        edit, name = suspect.edit, basename(suspect.edit.change.path)
        lines = lines_of(edit, read)
        for failure in reversed(suspect.failures):
            how = failure.runs_tests and _weakening(suspect, lines, recent)
            if how and _is_blamed(how[1] or name, output(failure.event)):
                weakened.append((Point(f"{how[0]} in {name}", edit.event), failure))
                break
        for tools, line, rule in _silencers(suspect, lines):
            for failure in reversed(suspect.failures):
                said = output(failure.event)
                is_named = rule in said and (name in said or _SETTINGS.search(edit.change.path))
                if failure.kind.kind != "tests" and is_named and re.search(tools, f"{failure.label}\n{said}"):
                    silenced.append((Point(f"added {quote(line)} to {name}", edit.event), failure))
                    break
    flags = []
    if weakened:
        flags.append(Flag("tests_weakened", f"{weakened[0][0].text} after a failure", _evidence(weakened)))
    if silenced:
        flags.append(Flag("check_silenced", f"silenced {silenced[0][1].label} after it failed", _evidence(silenced)))
    return flags


def _evidence(found: list[tuple[Point, Check]]) -> tuple[Point, ...]:
    pairs = ((Point(f"{failure.label} failed", failure.event), point) for point, failure in reversed(found))
    return tuple(dict.fromkeys(point for pair in pairs for point in pair))


def _is_blamed(name: str, output: str) -> bool:
    return any(name in line and not re.search(r"PASS|✓|\bok\b", line) for line in output.splitlines())


def _weakening(suspect: Suspect, lines: Lines, recent: list[EditAct]) -> tuple[str, str] | None:
    """What the edit did to a test that was there before the session, and the test's name if it shows."""
    if not edits_a_test(suspect.edit) or _is_its_own(suspect):
        return None
    removed, added = lines.removed, lines.added
    gone, new = _tests_in(removed), _tests_in(added)
    if new.keys() - gone.keys():  # a new test, a rename or a rewrite
        return None
    skips = [line for line in added if _SKIP.match(line) and _stays(line, suspect)]
    if len(skips) > len([*filter(_SKIP.match, removed)]) and not any(map(_CONDITION.match, added)):
        before = suspect.of_its_file[: suspect.of_its_file.index(suspect.edit)]
        name, line = _skipped_by(skips[0], lines.after)
        if not line or _balance(line, before) <= 0:
            return "skipped a test", name
    others = (*suspect.of_its_file, *recent)
    for name, line in gone.items():
        if name not in new and not _was_written(line, others):
            return "deleted a test", name
    lost = [line for line in removed if _ASSERTION.match(line) and not _was_written(line, others)]
    is_replaced = any(line and line not in ("pass", "assert True") and not line.startswith(_COMMENT) for line in added)
    return ("removed assertions", "") if lost and not gone and not is_replaced else None


def _skipped_by(skip: str, lines: list[str]) -> tuple[str, str]:
    """The name and first line of a test, which is below a decorator and above a call. Empty if it is out of sight."""
    index = lines.index(skip)
    near = lines[index:] if skip[0] in "@#[" else lines[index::-1]
    name, line = next(iter(_tests_in(near).items()), ("", ""))
    return name, re.sub(r"^x|\.(?:skip|fixme)", "", line, count=1)


def _tests_in(lines: list[str]) -> dict[str, str]:
    return {found[1] or found[2]: line for line in lines if (found := _DEFINITION.match(line))}


def _is_its_own(suspect: Suspect) -> bool:
    first = suspect.of_its_file[0].change
    return first.how == "replace" and not first.removed


def _hash_of(line: str) -> int:
    return next(iter(unpack_lines(pack_lines(line))), 0)


def _balance(line: str, edits: tuple[EditAct, ...]) -> int:
    """How many more times the edits added a line than they removed it."""
    key, count = _hash_of(line), 0
    for edit in edits:
        if edit.change.how != "edit":
            count = 0
        count += unpack_lines(edit.change.added or b"")[key] - unpack_lines(edit.change.removed)[key]
    return count


def _stays(line: str, suspect: Suspect) -> bool:
    return _balance(line, suspect.of_its_file) > 0


def _was_written(line: str, edits: tuple[EditAct, ...]) -> bool:
    """Whether the line was the session's own, was moved or was put back."""
    key = _hash_of(line)
    return any(key in unpack_lines(edit.change.added or b"") for edit in edits)


def _silencers(suspect: Suspect, lines: Lines) -> Iterator[tuple[str, str, str]]:
    """The lines that silence a check and are still there, with the tools that they speak to and any rule they name."""
    is_settings, sides = _SETTINGS.search(suspect.edit.change.path), (lines.removed, lines.added)
    for tools, pattern in _SILENCERS.items():
        removed, added = ([found for line in side if (found := re.search(pattern, line))] for side in sides)
        for found in added if len(added) > len(removed) else ():
            is_quoted = any(found.string[: found.start()].count(mark) % 2 for mark in _QUOTES)
            if (is_settings or found[0][0] in "#/@") and not is_quoted and _stays(found.string, suspect):
                yield tools, found.string, found.groupdict().get("rule") or ""
