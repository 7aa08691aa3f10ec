"""A command in git's own words, where it is typed through a customary alias or through Graphite."""

from collections.abc import Sequence
from functools import reduce

from slated.shell.links import Link
from slated.shell.words import folder_after, options, program, skip_options

_OPTIONS = ("-C", "-c", "--git-dir", "--work-tree")
_ALIASES = {"co": "checkout", "sw": "switch", "ci": "commit"}
_GRAPHITE = {
    **dict.fromkeys(("checkout", "co"), "switch"),
    **dict.fromkeys(("create", "c", "modify", "m"), "commit"),
    **dict.fromkeys(("submit", "s", "ss"), "push"),
    **dict.fromkeys(("restack", "r"), "rebase"),
    "sync": "pull",
}
_ALONG_A_STACK = {"down": "HEAD~", "bottom": "HEAD~", "up": "-", "top": "-"}
_SAME_IN_GIT = ("--help", "--dry-run", "--no-verify")


def git_words(words: Sequence[str]) -> Sequence[str]:
    """From its verb on. Empty for any other program."""
    name = program(words[0])
    if name == "gt":
        return _from_graphite(*words[1:])
    start = 1 + skip_options(words[1:], _OPTIONS) if name == "git" else len(words)
    return (_ALIASES.get(words[start], words[start]), *words[start + 1 :]) if words[start:] else ()


def git_folder(link: Link) -> str | None:
    """Where git runs, from where the command line started."""
    before_the_verb = link.words[1 : 1 + skip_options(link.words[1:], _OPTIONS)]
    return reduce(folder_after, options(before_the_verb, ("-C",)), link.folder)


def _from_graphite(command: str = "", *rest: str) -> Sequence[str]:
    if command in _ALONG_A_STACK:
        return "switch", _ALONG_A_STACK[command]
    verb = _GRAPHITE.get(command)
    if verb is None:
        return ()
    if verb == "commit":
        return _graphite_commit(rest, modifies=command in ("modify", "m"))
    if verb == "switch":
        return verb, *rest
    return verb, *(word for word in rest if word in _SAME_IN_GIT)


def _graphite_commit(arguments: Sequence[str], *, modifies: bool) -> Sequence[str]:
    """`gt modify` amends unless it is told to add a commit. With no message, `gt create` may only make a branch."""
    adds_a_commit = any(word in ("-c", "--commit") or word[:3] in ("-ca", "-cm") for word in arguments)
    if modifies and not adds_a_commit:
        return "commit", "--amend", *arguments
    has_a_message = any(word[:1] == "-" and "m" in word for word in arguments)
    return ("commit", *arguments) if has_a_message else ()
