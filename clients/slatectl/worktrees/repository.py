"""A repository's worktrees and default branch, and one worktree's reflog."""

import re
from dataclasses import dataclass
from itertools import pairwise

from slatectl.worktrees.git import Git
from slated.base.trunks import USUAL_TRUNKS

_MAKES_A_COMMIT = re.compile(r"commit|cherry-pick|revert|am\b|[^:]*\((?:pick|reword|edit|squash|fixup|continue)\)")
_LEAVES_A_DETACHED_HEAD = re.compile(r"checkout: moving from ([0-9a-f]{40,64}) to ")
_BUILDS_ON_HEAD = re.compile(r"commit|[^:]*\((?:pick|reword|edit|squash|fixup|continue|finish)\)")  # or amends it
_GIVES_UP = re.compile(r"[^:]*\(abort\)")


@dataclass(frozen=True, slots=True)
class Worktree:
    path: str
    head: str | None  # None before a first commit
    branch: str | None
    lock: str | None  # its reason, which may be empty
    is_bare: bool


@dataclass(frozen=True, slots=True)
class DefaultBranch:
    name: str | None
    tips: tuple[str, ...]  # the remotes' commits and the local one


@dataclass(frozen=True, slots=True)
class Reflog:
    moved_at: int | None = None
    made: frozenset[str] = frozenset()  # the commits that were made in the worktree
    left: tuple[str, ...] = ()  # the detached HEADs that it moved away from, by whatever command


def worktrees_of(git: Git) -> list[Worktree]:
    """The main one comes first."""
    found = []
    for record in git.text("worktree", "list", "--porcelain", "-z").split("\0\0")[:-1]:
        fields = dict(field.partition(" ")[::2] for field in record.split("\0"))
        head = fields["HEAD"] if fields.get("HEAD", "").strip("0") else None
        branch = fields.get("branch", "").removeprefix("refs/heads/") or None
        found.append(Worktree(fields["worktree"], head, branch, fields.get("locked"), "bare" in fields))
    return found


def default_branch(git: Git, setting: str | None) -> DefaultBranch:
    listed = git.lines("for-each-ref", "--format=%(refname) %(objectname) %(symref)", "refs/heads", "refs/remotes")
    refs = {name: (commit, target) for name, commit, target in (line.split(" ") for line in listed)}
    remotes = git.lines("remote")
    trusted = remotes if len(remotes) == 1 else ["origin", "upstream"]
    heads = (refs[ref][1].split("/", 3)[-1] for remote in trusted if (ref := f"refs/remotes/{remote}/HEAD") in refs)
    for name in [setting] if setting else [*heads, *USUAL_TRUNKS]:
        own = git.text("config", f"branch.{name}.remote", may_say_no=True)
        wanted = (*(f"refs/remotes/{remote}/{name}" for remote in (*trusted, own)), f"refs/heads/{name}")
        if tips := dict.fromkeys(refs[ref][0] for ref in wanted if ref in refs):
            return DefaultBranch(name, tuple(tips))
    return DefaultBranch(setting, ())


def reflog_of(git: Git) -> Reflog:
    listed = git.lines("log", "--walk-reflogs", "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
    entries = [line.split(" ", 2) for line in listed]
    checked_out_from = (left[1] for _, _, action in entries if (left := _LEAVES_A_DETACHED_HEAD.match(action)))
    return Reflog(
        int(entries[0][1].removeprefix("HEAD@{").removesuffix("}")) if entries else None,
        frozenset(commit for commit, _, action in entries if _MAKES_A_COMMIT.match(action)),
        tuple(dict.fromkeys((*checked_out_from, *_never_on_a_branch(git, _moved_from(entries))))),
    )


def _moved_from(entries: list[list[str]]) -> list[str]:
    """The commits that HEAD went away from, other than the drafts of an amend or a rebase."""
    return [
        commit
        for (_, _, then), (commit, _, action) in pairwise(entries)
        if not _BUILDS_ON_HEAD.match(then) and not (_GIVES_UP.match(then) and action.startswith(("rebase", "pull")))
    ]


def _never_on_a_branch(git: Git, commits: list[str]) -> list[str]:
    """A reflog does not say when HEAD was detached, but a branch's own has all that was done on that branch."""

    def beyond(known: list[str]) -> list[str]:
        given = "".join(f"{line}\n" for line in (*commits, *(f"^{commit}" for commit in known)))
        found = set(git.text("rev-list", "--stdin", "--not", "--branches", "--tags", "--remotes", given=given).split())
        return [commit for commit in commits if commit in found]

    return beyond(git.lines("rev-list", "--walk-reflogs", "--branches", "--")) if commits and beyond([]) else []
