"""Files that git merges in a way of the project's own, such as a changelog with `merge=union`."""

from slated.facts import Side
from slated.git.changes.attributes import attributes_of, folders_of, outer_attributes
from slated.git.reader import Reader

_CONFLICTING = (None, True, False, b"text", b"binary")


def has_a_driver(git: Reader, sides: tuple[Side, Side], path: str) -> bool:
    """By the attributes of either side, as either may be the one that is checked out."""
    return any(_has_a_driver(git, side, path) for side in sides)


def _has_a_driver(git: Reader, side: Side, path: str) -> bool:
    entries = {folder: git.entry(side.tip, f"{folder}.gitattributes") for folder in folders_of(path)}
    inner = [(folder, git.objects.text(entry).encode()) for folder, entry in entries.items()]
    texts = (*git.shared(outer_attributes, side.tree), *(text for _, text in inner))
    if not any(b"merge" in text for text in texts):
        return False  # as in most, which spares an import
    return attributes_of(git, side.tree, path, inner).get(b"merge") not in _CONFLICTING
