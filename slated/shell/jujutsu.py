"""`jj`'s command line, and what it prints about the commits that it makes and pushes."""

import re
from collections.abc import Sequence

from slated.shell.words import skip_options

REPOSITORY_OPTIONS = ("-R", "--repository")

_PARENT = re.compile(r"^Parent commit(?: \(@-\))? *: [k-z]+ ([0-9a-f]{7,64}) (.*)", re.M)
_ERROR = re.compile(r"^error: ", re.M | re.I)
_MOVED = re.compile(
    r"^ *(?:Add|Move \w+) (?:bookmark|branch) (\S+)(?: from [0-9a-f]+)?(?: to ([0-9a-f]{7,64}))?$", re.M
)


def from_its_verb(words: Sequence[str]) -> Sequence[str]:
    return words[1 + skip_options(words[1:], (*REPOSITORY_OPTIONS, "--config", "--color")) :] or [""]


def commits_in(output: str, subjects: Sequence[str | None], *, moves_about: bool) -> list[str]:
    """One hash at most for each commit's subject. Other commands name a parent too, which is nobody's new work."""
    parents = list(dict.fromkeys(_PARENT.findall(output)))
    if len(parents) == len(subjects) and not (any(subjects) or moves_about or _ERROR.search(output)):
        return [sha for sha, _ in parents]
    named = ([sha for sha, words in parents if subject and words.endswith(subject)] for subject in subjects)
    return [hashes[-1] for hashes in named if hashes]


def pushes_in(output: str) -> list[tuple[str, str]]:
    """Each bookmark with its commit. They are listed before the push is tried, so an error takes them back."""
    listed = output.partition("Changes to push to ")[2] or output  # `tail` may have cut the heading off
    return [] if _ERROR.search(listed) else _MOVED.findall(listed)


def did_nothing(output: str) -> bool:
    return "Nothing changed." in output.splitlines()
