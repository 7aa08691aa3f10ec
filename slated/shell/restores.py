"""Git commands that take a checkout's changes away, or bring them back."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from slated.base.trunks import USUAL_TRUNKS
from slated.shell import jujutsu
from slated.shell.git_words import git_words
from slated.shell.words import operands, program

_MAKES_A_BRANCH = {"-b", "-B", "-c", "-C", "--create", "--orphan"}
_STASH_IN_PART = {"-p", "--patch", "-k", "--keep-index", "-S", "--staged"}
_BRINGS_WORK_IN = ("merge", "pull", "rebase", "cherry-pick", "am", "reset")


class Shift(NamedTuple):
    # `either` is `git checkout NAME`, where only the checkout can tell a branch from a file.
    # `leave` is `jj new main`, which leaves all work behind, committed or not.
    kind: Literal["stash", "unstash", "switch", "restore", "either", "bring", "leave"]
    paths: tuple[str, ...] = ()  # as typed; none stands for all
    ref: str | None = None  # where it switches to, or restores from if that is not HEAD or the index
    from_index: bool = False  # so what `git add` has taken stays


@lru_cache(maxsize=256)
def shift_of(words: tuple[str, ...]) -> Shift | None:
    if program(words[0]) == "jj":
        return _shift_of_jujutsu(*jujutsu.from_its_verb(words))
    verb, *rest = git_words(words) or ("",)
    if verb == "stash":
        return _stash(rest)
    if verb == "reset" and "--hard" in rest and operands(rest) in ([], ["HEAD"]):
        return Shift("restore")
    if verb in _BRINGS_WORK_IN:
        return Shift("bring")
    unstages = {"-S", "--staged"} & {*rest}
    if verb == "restore" and ({"-W", "--worktree"} & {*rest} or not unstages):
        sources = [word.partition("=")[2] for word in rest if word.startswith("--source=")]
        sources += [rest[index + 1] for index, word in enumerate(rest[:-1]) if word in ("-s", "--source")]
        return _restore(operands(rest, ("-s", "--source")), sources or (["HEAD"] if unstages else []))
    if verb not in ("checkout", "switch") or _MAKES_A_BRANCH & {*rest}:
        return None
    if "--" in rest:
        return _restore(rest[rest.index("--") + 1 :], operands(rest[: rest.index("--")]))
    named = [word for word in rest if word == "-" or not word.startswith("-")]
    if verb == "switch":
        return Shift("switch", ref=named[0]) if named else None
    return Shift("either", tuple(named), named[0], "HEAD" not in named) if named else None


def _shift_of_jujutsu(verb: str, *rest: str) -> Shift | None:
    if verb == "restore" and not rest:  # with a path, it mostly removes a scratch file
        return Shift("restore")
    revisions = operands(rest, (*jujutsu.REPOSITORY_OPTIONS, "-m", "--message"))
    if verb == "new" and len(revisions) == 1 and revisions[0].partition("@")[0] in (*USUAL_TRUNKS, "trunk()"):
        return Shift("leave")
    return Shift("bring") if verb in ("edit", "undo", "rebase", "next") or (verb == "new" and revisions) else None


def _stash(rest: Sequence[str]) -> Shift | None:
    action = rest[0] if rest and not rest[0].startswith("-") else "push"
    if action in ("pop", "apply", "branch"):
        return Shift("unstash")
    if action not in ("push", "save") or _STASH_IN_PART & {*rest}:
        return None
    arguments = rest[1:] if rest[:1] == ["push"] else rest
    named = operands(arguments, ("-m", "--message")) if action == "push" else ()
    return Shift("stash", tuple(named))


def _restore(paths: Sequence[str], sources: Sequence[str]) -> Shift | None:
    ref = next((source for source in sources if source != "HEAD"), None)
    return Shift("restore", tuple(paths), ref, not sources) if paths else None
