"""Decide whether a command is a check in this project, from its name, its body, the hook and the settings."""

import math
import os
from collections.abc import Iterable, Iterator

from msgspec import Struct

from slated.base.memo import Files
from slated.base.paths import absolute, inside
from slated.facts import CheckClass, Hook, Tree
from slated.shell.names import combined_kind, is_chore, kind_of_name
from slated.shell.runners import LANGUAGES, Kind, Runner
from slated.shell.runs import Run
from slated.shell.script import parse
from slated.shell.words import options, program
from slated.workspace.checkout import contained
from slated.workspace.hooks import hook_script, pre_commit_script
from slated.workspace.tasks import tasks_in

_MAX_DEPTH = 4
_MAX_BODIES = 50
_LARGEST_SCRIPT = 64 << 10
_NOUNS: dict[Kind, str] = {
    "tests": "a test runner",
    "lint": "a linter",
    "types": "a type checker",
    "gate": "a gate",
    "other": "a check",
}


class _Body(Struct, frozen=True):
    """What a task or a script runs."""

    kinds: frozenset[Kind] = frozenset()
    opaque: bool = True  # it runs something that could be any check
    languages: frozenset[str] | None = None  # None: any
    includes: frozenset[str] = frozenset()


def classify(files: Files, run: Run, folder: str, tree: Tree, prefixes: tuple[str, ...]) -> CheckClass | None:
    if run.runner:
        kind = run.runner.kind
        body = _body_of_gate(files, run, run.runner.name, tree) if kind == "gate" else _body_of_tool(run.runner)
        return _class(kind, f"{run.called} is {_NOUNS[kind]} in the table of known runners", body)
    listed = next((prefix for prefix in prefixes if _has_prefix(run, prefix)), None)
    in_hook = _identity(run, folder, tree) in files.cached(_hook_runs, tree)
    named = run.named_kind
    if run.script and not any(inside(absolute(run.script, folder), root) for root in (tree.path, tree.main or folder)):
        named = None  # a scratch script is not the project's
    if not (listed or in_hook or named or run.tasks):
        return None
    body = _Reader(files, tree).body_of(run, folder, 0)
    inner = combined_kind(sorted(body.kinds))
    if listed:
        return _class(named or inner or "other", f'the setting `checks` lists "{listed}"', body)
    if named:
        return _class(named, f"its name marks it as {_NOUNS[named]}", body)
    if in_hook:
        return _class(inner or "other", "the pre-push hook runs it", body)
    if inner and not (inner == "types" and any(map(is_chore, run.tasks))):  # `build: tsc` is a plain build
        why = f"its body runs {_NOUNS[inner] if len(body.kinds) == 1 else 'checks'}"
        return CheckClass(inner, why, _proven(body), body.languages, body.includes)
    return None


def _body_of_tool(runner: Runner) -> _Body:
    languages = frozenset({LANGUAGES[runner]}) if runner in LANGUAGES else None
    return _Body(opaque=False, languages=languages, includes=frozenset(filter(None, [runner.includes])))


def _joined(kinds: Iterable[Kind], bodies: list[_Body], *, opaque: bool) -> _Body:
    each = {body.languages for body in bodies}
    languages = None if None in each else frozenset[str]().union(*filter(None, each))
    return _Body(frozenset(kinds), opaque, languages, frozenset[str]().union(*(body.includes for body in bodies)))


def _body_of_gate(files: Files, run: Run, name: str, tree: Tree) -> _Body:
    """`tox -e lint` runs no test, and nor does pre-commit unless one of its hooks is seen to."""
    if kinds := set(map(kind_of_name, run.tasks)):
        return _Body(frozenset(filter(None, kinds)), opaque=None in kinds)
    is_plain = name == "pre-commit run" and not options(run.words, ("--hook-stage", "-c", "--config"))
    if is_plain and (script := pre_commit_script(files, tree.path, "pre-commit")):
        return _Body(_Reader(files, tree).body(script, tree.path, 0).kinds | {"lint"}, opaque=False)
    return _Body()


def _class(kind: Kind, why: str, body: _Body) -> CheckClass:
    if kind == "gate":  # one that is seen to run only a linter says nothing of the tests
        covers = None if body.opaque or not body.kinds else _proven(body)
    else:
        covers = _proven(_Body(body.kinds | {kind}))
    return CheckClass(kind, why, covers, body.languages, body.includes)


def _proven(body: _Body) -> frozenset[Kind] | None:
    return None if "gate" in body.kinds else body.kinds - {"other"}


def push_hook(files: Files, tree: Tree) -> Hook | None:
    """The hook as a check. One that runs no check and no script of the project's, such as Git LFS's, is none."""
    hook = files.cached(hook_script, tree, "pre-push")
    if hook.installed is None:
        return None
    body = _Reader(files, tree).body(hook.script, tree.path, 0)
    if not body.kinds and not files.cached(_hook_runs, tree):
        return None
    return Hook(_class("gate", "it goes through the pre-push hook", body), hook.installed)


def commit_hook(files: Files, tree: Tree) -> Hook | None:
    """The pre-commit hook as a check of the kinds that it is seen to run. Such hooks are mostly quick, so no gate."""
    hook = files.cached(hook_script, tree, "pre-commit")
    kinds = _Reader(files, tree).body(hook.script, tree.path, 0).kinds - {"gate", "other"}
    if not (kind := combined_kind(sorted(kinds))):
        return None
    may_skip = "tests" in kinds and _has_tests_only_under_a_condition(hook.script)
    return Hook(CheckClass(kind, "it goes through the pre-commit hook", kinds), hook.installed or math.inf, may_skip)


def _has_tests_only_under_a_condition(text: str) -> bool:
    """And lets them print."""
    script = parse(text)
    links = [script.links[run.link] for run in script.runs if run.named_kind in ("tests", "gate")]
    return bool(links) and all(link.conditional and not (link.stdout or link.filters) for link in links)


def _hook_runs(files: Files, tree: Tree) -> frozenset[object]:
    runs = parse(files.cached(hook_script, tree, "pre-push").script).runs
    return frozenset(filter(None, (_identity(run, absolute(run.folder or ".", tree.path), tree) for run in runs)))


def _identity(run: Run, folder: str, tree: Tree) -> object:
    """The same for two spellings of one task or one script of the project's."""
    if run.script:
        script = run.script.rpartition("--show-toplevel)/")[2]
        path = absolute(script.partition("/")[2] if script.startswith("$") else script, folder)
        return path if inside(path, tree.path) and "$" not in path else None
    return (run.family, run.tasks) if run.tasks and not any(map(is_chore, run.tasks)) else None


def _has_prefix(run: Run, prefix: str) -> bool:
    wanted = next((listed.words for listed in parse(prefix).runs), ())
    return bool(wanted) and any(
        len(words) >= len(wanted) and _same_program(words[0], wanted[0]) and words[1 : len(wanted)] == wanted[1:]
        for words in (run.words, run.words[1:] if run.script else ())
    )


def _same_program(word: str, wanted: str) -> bool:
    return word.endswith(wanted.removeprefix("./")) if "/" in wanted else program(word) == program(wanted)


class _Reader:
    def __init__(self, files: Files, tree: Tree) -> None:
        self._files, self._tree, self._bodies_left = files, tree, _MAX_BODIES

    def body_of(self, run: Run, folder: str, depth: int) -> _Body:
        texts = list(self._texts(run, folder))
        if not texts or depth > _MAX_DEPTH or self._bodies_left < 0:
            return _Body()
        self._bodies_left -= 1
        bodies = [self.body(text, where, depth + 1) for text, where in texts]
        kinds = frozenset[Kind]().union(*(body.kinds for body in bodies))
        return _joined(kinds, bodies, opaque=any(body.opaque for body in bodies))

    def body(self, text: str, folder: str, depth: int) -> _Body:
        kinds: set[Kind] = set()
        opaque, inners = False, []
        for run in parse(text).runs:
            where = absolute(run.folder or ".", folder)
            inners.append(inner := _body_of_tool(run.runner) if run.runner else self.body_of(run, where, depth))
            named = run.named_kind
            kinds |= inner.kinds | ({named} if named and (named != "gate" or run.runner or inner.opaque) else set())
            opaque |= inner.opaque and not named
        return _joined(kinds, inners, opaque=opaque)

    def _texts(self, run: Run, folder: str) -> Iterator[tuple[str, str]]:
        tree = self._tree
        if tree.git_dir is None and tree.main and inside(folder, tree.path):  # removed: the main checkout stands in
            folder = tree.main + folder[len(tree.path) :]
        roots = (tree.path, tree.main)
        if run.script and (path := contained(self._files, absolute(run.script, folder), roots)):
            text = self._files.text(path, _LARGEST_SCRIPT) or ""
            if path.endswith(".sh") or (text.startswith("#!") and text.partition("\n")[0].endswith("sh")):
                yield text, folder
        while run.family and any(root and inside(folder, root) for root in roots):
            if (tasks := self._files.cached(tasks_in, run.family, folder)) is not None:
                yield from ((tasks[name], folder) for name in run.tasks if name in tasks)
                return
            if folder == "/":
                return
            folder = os.path.dirname(folder)
