"""The names that a session goes by, and which sessions a name means."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from slated.base.paths import basename
from slated.facts import Checkout, Tree
from slated.rules.story import Story
from slated.text import shown

T = TypeVar("T")


def home_tree(story: Story, checkout: Checkout) -> Tree:
    """Its tree, which for a folder that is gone belongs to the repository where git found its work."""
    return Tree(checkout.tree.path, None, story.git.repository) if story.git.repository else checkout.tree


def project_name(story: Story, checkout: Checkout) -> str:
    return home_tree(story, checkout).project


def names_of(branch: str | None, tree: Tree, title: str | None) -> list[str]:
    """Its branch, its linked worktree's name and its title. A title counts as it is shown, with secrets masked."""
    is_linked = tree.common is not None and tree.git_dir != tree.common
    return [name for name in (branch, is_linked and basename(tree.path), title and shown(title)) if name]


def starts(typed: str, name: str) -> bool:
    return name.casefold().startswith(typed.casefold())


def is_whole(typed: str, name: str) -> bool:
    return name.casefold() == typed.casefold()


def meant_by(typed: str, names: Mapping[T, Sequence[str]], has_ended: Callable[[T], bool]) -> list[T]:
    """A whole name comes before a start, and among one name's sessions those that have not ended."""
    for fits in (str.__eq__, is_whole, starts):
        by_name: dict[str, list[T]] = {}
        for session, own in names.items():
            if name := next((name for name in own if fits(typed, name)), None):
                by_name.setdefault(name, []).append(session)
        if by_name:
            return [one for group in by_name.values() for one in [s for s in group if not has_ended(s)] or group]
    return []
