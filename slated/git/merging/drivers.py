"""Files that git merges in a way of the project's own, such as a changelog with `merge=union`."""

from slated.facts import Side
from slated.git.changes.attributes import attributes_of, folders_of, outer_attributes
from slated.git.reader import Reader

_AS_A_WHOLE = {False, b"binary"}
_BUILT_IN = {None, True, b"text", *_AS_A_WHOLE}


def has_a_driver(git: Reader, sides: tuple[Side, Side], path: str) -> bool:
    """By the attributes of either side, as either may be the one that is checked out."""
    return any(_merge_attribute(git, side, path) not in _BUILT_IN for side in sides)


def is_never_merged(git: Reader, sides: tuple[Side, Side], path: str) -> bool:
    """Whether any two changes to it conflict, as with `*.lock binary`."""
    return all(_merge_attribute(git, side, path) in _AS_A_WHOLE for side in sides)


def _merge_attribute(git: Reader, side: Side, path: str) -> bytes | bool | None:
    entries = {folder: git.entry(side.tip, f"{folder}.gitattributes") for folder in folders_of(path)}
    inner = [(folder, git.objects.text(entry).encode()) for folder, entry in entries.items()]
    texts = (*git.shared(outer_attributes, side.tree), *(text for _, text in inner))
    if not any(b"merge" in text or b"binary" in text for text in texts):
        return None  # as in most, which spares an import
    return attributes_of(git, side.tree, path, inner).get(b"merge")
