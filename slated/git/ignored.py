"""Which of a session's edited paths are no work: caches, and what git ignores and does not track."""

import os
import stat
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress
from types import MappingProxyType

from slated.base.memo import Memos
from slated.base.paths import absolute
from slated.base.worker import stop_if_abandoned
from slated.facts import Checkout, Tree, locate
from slated.git.layout import config_could_block, is_special
from slated.git.reader import Reader
from slated.git.repository import CannotTell
from slated.rules.acts import EditAct
from slated.rules.landing.work import folded
from slated.workspace.git_config import core_setting, user_folder

Located = tuple[Tree, str]  # an edited path's tree, and its path there

_CACHES = {"__pycache__", ".pytest_cache", ".ruff_cache", ".mypy_cache", "node_modules", ".DS_Store"}


def is_cache(name: str) -> bool:
    return not _CACHES.isdisjoint(name.split("/"))


@dataclass(slots=True)
class Paths:
    """A fold of edits: each path once."""

    located: dict[str, Located] = field(default_factory=dict)
    caches: frozenset[str] = frozenset()

    def copy(self) -> "Paths":
        return Paths(self.located.copy(), self.caches)

    def step(self, edit: EditAct, by_folder: dict[str, Tree | None], indirect: Mapping[str, tuple[Tree, str]]) -> None:
        if (path := edit.change.path) not in self.located and path not in self.caches:
            if is_cache((where := locate(path, by_folder, indirect))[1]):
                self.caches |= {path}
            else:
                self.located[path] = where


def paths_of(memos: Memos, checkout: Checkout, edits: list[EditAct]) -> Paths:
    # A dict that gains a key would pass for unchanged, which is right only for `by_folder`.
    return folded(memos, Paths, edits, checkout.by_folder, MappingProxyType(checkout.indirect))


def ignored_among(git: Reader, paths: Paths) -> frozenset[str]:
    answers = git.in_batches(_is_ignored, list(paths.located.values()))
    return paths.caches.union(compress(paths.located, answers))


def _is_ignored(git: Reader, where: Located) -> bool:
    stop_if_abandoned()
    tree, name = where
    # A worktree that has been removed goes by the main checkout's rules.
    root, git_dir = (tree.path, tree.git_dir) if tree.git_dir else (os.path.dirname(git.common), git.common)
    matched = git.shared(_matched_in, root, git_dir, name.rpartition("/")[0]) if name else None
    if matched is not None and (matched[name] if name in matched else _matches_a_rule(git, root, name, matched)):
        head = git.shared(Reader.head_in, git.common)
        return not (head and git.objects.entry(head, name))
    return False


def _matched_in(git: Reader, root: str, git_dir: str, folder: str) -> dict[str, bool] | None:
    """Where all sessions keep the answers for a folder's files, until its rules change."""
    return {} if git.shared(has_rules, root, git_dir, folder) else None


def has_rules(git: Reader, root: str, git_dir: str, folder: str) -> bool:
    """Whether there is a work tree to ask. It looks at each file with rules for a folder before git opens it."""
    files = git.files
    if is_special(files.stamp(rules := os.path.join(root, folder, ".gitignore"))):
        raise CannotTell(f"{rules} is no regular file")
    if folder:
        return git.shared(has_rules, root, git_dir, folder.rpartition("/")[0])
    setting = core_setting(files, "excludesFile", git.common, git_dir)
    for rules in (f"{git.common}/info/exclude", absolute(setting, root) if setting else f"{user_folder()}/ignore"):
        if (stamp := files.stamp(rules)) and stat.S_ISFIFO(stamp[0]):  # a device may be /dev/null, for no rules
            raise CannotTell(f"{rules} is no regular file")
    if config_could_block(files, config := f"{git_dir}/config.worktree"):
        raise CannotTell(f"{config}, or a file that it includes, is no regular file")
    return files.exists(f"{root}/.git")


def _matches_a_rule(git: Reader, root: str, name: str, matched: dict[str, bool]) -> bool:
    """What has been removed may have been a folder, which `dist/` matches only with its slash."""
    repository, path = git.store.repository(), f"{root}/{name}"
    as_it_is, is_link = repository.is_ignored(root, name), os.path.islink(path)
    as_a_folder = as_it_is if is_link else repository.is_ignored(root, f"{name}/")
    if as_it_is != as_a_folder or is_link or os.path.isdir(path):
        git.files.kind(path)
    else:
        matched[name] = as_it_is  # whatever comes to be there
    return as_it_is or (as_a_folder and not os.path.lexists(path))
