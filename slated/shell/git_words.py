"""A command in git's own words, where it is typed through a customary alias or through Graphite."""

from collections.abc import Sequence

from slated.shell.wrappers import program, skip_options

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


def options_of_git(words: Sequence[str]) -> Sequence[str]:
    """Those before the verb."""
    return words[1 : 1 + skip_options(words[1:], _OPTIONS)]


def _from_graphite(command: str = "", *rest: str) -> Sequence[str]:
    if command in _ALONG_A_STACK:
        return "switch", _ALONG_A_STACK[command]
    verb = _GRAPHITE.get(command)
    if verb is None:
        return ()
    if verb == "commit":
        amends = command[0] == "m" and not any(
            word in ("-c", "--commit") or word[:3] in ("-ca", "-cm") for word in rest
        )
        has_a_message = any(word[:1] == "-" and "m" in word for word in rest)
        return (verb, "--amend", *rest) if amends else (verb, *rest) if has_a_message else ()
    return (verb, *(rest if verb == "switch" else (word for word in rest if word in _SAME_IN_GIT)))
