"""Ask git about one session. This blocks, so it runs off the event loop."""

import contextlib
import os
from collections.abc import Iterator

from msgspec import Struct

from slated.base.files import read_text
from slated.base.memo import Files
from slated.facts import Checkout, GitFacts, Landing, Tree
from slated.git.landing import NO_WORK, LandingJudge
from slated.git.program import GitProgram
from slated.git.repository import CannotTell, Repository
from slated.rules.acts import Edits, GitAct

_CACHES = {"__pycache__", ".pytest_cache", ".ruff_cache", ".mypy_cache", "node_modules", ".DS_Store"}
_OPENED = ("HEAD", "config", "packed-refs", "shallow", "info/grafts", "info/exclude", "objects/info/alternates")


class Inquiry(Struct, frozen=True):
    checkout: Checkout
    edits: Edits  # those that lie in the checkout
    acts: list[GitAct]  # those that ran in it
    default_branch: str | None
    known: tuple[str, ...] = ()  # other repositories that may hold the commits of a missing folder

    @property
    def has_work(self) -> bool:
        return bool(self.edits.all) or any(act.action.verb in ("commit", "merge", "push") for act in self.acts)

    @property
    def needs_git(self) -> bool:
        tree = self.checkout.tree
        if tree.common is None:
            return self.checkout.missing and bool(self.hashes and (self.checkout.neighbours or self.known))
        return self.has_work or (self.checkout.head is None and os.path.isdir(f"{tree.common}/reftable"))

    @property
    def hashes(self) -> list[str]:
        reports = [act.outcome.git for act in self.acts if act.outcome]
        pushed = [ref.sha for report in reports for ref in report.pushed if ref.sha]
        return pushed + [commit.sha for report in reports for commit in report.commits]

    def without_git(self, why: str, problem: str | None = None) -> GitFacts:
        """What the transcript alone shows."""
        landing = Landing(None, why) if self.has_work else NO_WORK
        return GitFacts(landing, self.caches(), any(act.surely_committed for act in self.acts), problem=problem)

    def located(self) -> dict[str, tuple[Tree, str]]:
        return {path: self.checkout.locate(path) for path in self.edits.latest}

    def caches(self) -> frozenset[str]:
        return frozenset(path for path, (_, name) in self.located().items() if _CACHES & set(name.split("/")))


@contextlib.contextmanager
def opened(common: str) -> Iterator[Repository]:
    from slated.git.libgit import ERRORS, LibGit  # slow to import, and many sessions never need it

    repository: Repository
    try:
        repository = GitProgram(common) if _could_block(common) else LibGit(common)
    except ERRORS:
        repository = GitProgram(common)
    try:
        yield repository
    except ERRORS as error:
        raise CannotTell(str(error)) from error
    finally:
        repository.close()


def _is_special(path: str) -> bool:
    """A FIFO or a device."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _could_block(common: str) -> bool:
    """pygit2 opens files with the interpreter's lock held, so one that never answers would stop the whole daemon."""
    return (
        any(_is_special(f"{common}/{name}") for name in _OPENED)
        or "[include" in (read_text(f"{common}/config") or "").lower()
    )


def ask_git(files: Files, inquiry: Inquiry) -> GitFacts:
    """`files` notes what was looked at, so that the answer is kept for as long as that stays the same."""
    if not inquiry.needs_git:
        return inquiry.without_git("No repository was found for its folder.")
    common = _repository_of(inquiry)
    if common is None:
        return inquiry.without_git("Its folder is gone, and no repository that holds its commits was found.")
    try:
        with opened(common) as repository:
            ignored = inquiry.caches() | _ignored(repository, files, inquiry)
            judge = LandingJudge(repository, files, inquiry.checkout, inquiry.default_branch)
            landing = judge.judge([edit for edit in inquiry.edits.all if edit.change.path not in ignored], inquiry.acts)
            git_dir = inquiry.checkout.tree.git_dir
            files.stamp(f"{git_dir}/reftable/tables.list")
            head = repository.symbolic("HEAD", git_dir) if git_dir and not inquiry.checkout.head else None
            return GitFacts(landing, ignored, judge.committed, head and head.removeprefix("refs/heads/"))
    except CannotTell as error:
        files.distrust()
        return inquiry.without_git(f"Git cannot tell: {error}.", f"{common}: git cannot tell what has landed: {error}")


def _repository_of(inquiry: Inquiry) -> str | None:
    checkout = inquiry.checkout
    if checkout.tree.git_dir or not inquiry.hashes:
        return checkout.tree.common
    for common in dict.fromkeys(filter(None, (checkout.tree.common, *checkout.neighbours, *inquiry.known))):
        with contextlib.suppress(CannotTell), opened(common) as repository:
            if any(map(repository.resolve, inquiry.hashes[-3:])):
                return common
    return checkout.tree.common


def _ignored(repository: Repository, files: Files, inquiry: Inquiry) -> frozenset[str]:
    ignored = set()
    for tree in inquiry.checkout.trees:
        root = tree.path if tree.git_dir else os.path.dirname(repository.common)
        names = {name: path for path, (owner, name) in inquiry.located().items() if owner == tree and name}
        if not names or not os.path.exists(f"{root}/.git"):
            continue
        files.stamp(f"{repository.common}/info/exclude")
        for folder in {"/".join(name.split("/")[:depth]) for name in names for depth in range(name.count("/") + 1)}:
            if files.stamp(rules := os.path.join(root, folder, ".gitignore")) and _is_special(rules):
                raise CannotTell(f"{rules} is no regular file")
        # What has been removed may have been a folder, which `dist/` matches only with its slash.
        asked = [*names, *(f"{name}/" for name in names if not os.path.lexists(f"{root}/{name}"))]
        found = {name.rstrip("/") for name in repository.ignored(root, asked)}
        head = repository.resolve(repository.symbolic("HEAD") or "refs/") if found else None
        ignored |= {names[name] for name in found if not (head and repository.entry(head, name))}
    return frozenset(ignored)
