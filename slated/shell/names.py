"""What the name of a task or a script says that it does."""

import re
from collections.abc import Sequence
from functools import lru_cache

from slated.shell.runners import Kind
from slated.shell.words import word_set

_TESTS = word_set("test tests spec specs e2e unit unittest unittests runtests pytest jest vitest coverage cov smoke")
_LINT = word_set(
    "lint linter clippy vet eslint ruff flake8 pylint rubocop shellcheck checkstyle detekt ktlint stylelint"
)
_TYPES = word_set("typecheck typechecks tsc mypy pyright dialyzer")
_GATES = word_set("check checks ci gate gates verify validate precommit prepush presubmit qa")
_FILLER = word_set("all run full local quick fast pre push commit project repo")
_CHORES = word_set(
    "install setup gen generate clean seed update deploy serve server start dev db migrate create reset build "
    "compile open release publish prepare download fetch init up down classes data fixtures helper helpers utils "
    "prerequisites prereqs"
)
_SUITES = word_set("unit integration e2e")
_WHOLE = word_set("all ci full")
_MANNERS = word_set("run once watch coverage cov race verbose quiet silent debug ui json report")
_FORMATTING = word_set("format fmt prettier")
_GATE_FOLDERS = word_set("ci .ci check checks gate gates verify")


@lru_cache(maxsize=512)
def suite_in(tasks: tuple[str, ...]) -> str:
    named = _SUITES.intersection(re.split(r"[^a-z0-9]+", tasks[0].lower())) if len(tasks) == 1 else ()
    return "".join(named) if len(named) == 1 else ""


@lru_cache(maxsize=512)
def is_a_lesser_task(tasks: tuple[str, ...], than: tuple[str, ...]) -> bool:
    """By their names, as `test:unit` is than `test`, and `test` than `test:ci`."""
    if len(tasks) != 1 or len(than) != 1:
        return False
    mine, theirs = _words_of(tasks[0]) - _MANNERS, _words_of(than[0])
    return bool(mine & theirs) and not mine & _WHOLE and bool(mine - theirs or theirs & _WHOLE)


def _words_of(name: str) -> set[str]:
    return set(re.split(r"[^a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())) - {""}


@lru_cache(maxsize=512)
def is_a_formatters_name(name: str) -> bool:
    words = set(re.split(r"[^a-z]+", name.lower())) - {"check", "write", "fix", "all"}
    return bool(words) and words <= _FORMATTING


@lru_cache(maxsize=512)
def kind_of_tasks(tasks: tuple[str, ...]) -> Kind | None:
    return combined_kind([kind_of_name(task) for task in tasks])


def combined_kind(kinds: Sequence[Kind | None]) -> Kind | None:
    """The kind of something that runs all of these."""
    known = {kind for kind in kinds if kind}
    return known.pop() if len(known) == 1 else "gate" if known else None


@lru_cache(maxsize=512)
def kind_of_name(name: str) -> Kind | None:
    words = _words_of(name)
    if (words - {"build"} if "and" in words else words) & _CHORES:
        return None
    checks = bool(words & _GATES)
    if words & _TYPES or (checks and words & {"type", "types"}):
        return "types"
    if words & _LINT or (checks and words & {"fmt", "format", "style", "prettier", "spotless"}):
        return "lint"
    if words & _TESTS:
        return "tests"
    if checks or {"pre", "push"} <= words or {"pre", "commit"} <= words:
        # `check_prices` checks something, but must not stand in for the project's whole gate.
        return "gate" if words <= _GATES | _FILLER else "other"
    return None


@lru_cache(maxsize=512)
def kind_of_script(path: str) -> Kind | None:
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    in_gate_folder = bool(folders) and folders[-1] in _GATE_FOLDERS
    return kind_of_name(stem) or ("gate" if in_gate_folder and not is_chore(stem) else None)


def is_chore(name: str) -> bool:
    """Whether a task's name says that it builds, serves or sets up."""
    return not _CHORES.isdisjoint(re.split(r"[^a-z]+", name.lower()))
