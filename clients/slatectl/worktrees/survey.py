"""Look at a repository's linked worktrees, and find each one's reasons to stay."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from slatectl import Failure, note
from slatectl.arguments import here
from slatectl.session import Session
from slatectl.transport import Client
from slatectl.worktrees.contents import Contents, contents_of, under_way
from slatectl.worktrees.git import Git, GitFailed
from slatectl.worktrees.landing import Landing, Landings
from slatectl.worktrees.occupants import Occupants, is_live
from slatectl.worktrees.repository import Reflog, Worktree, default_branch, reflog_of, worktrees_of
from slatectl.worktrees.versions import Versions
from slated.base.paths import inside
from slated.base.trunks import RELEASE_BRANCH, USUAL_TRUNKS
from slated.text import first_few, short_id

_AT_ONCE = 4  # worktrees whose files are being read
_NAMED = 3  # files or processes in one reason


class Reason(NamedTuple):
    kind: str
    text: str


@dataclass(slots=True)
class Finding:
    tree: Worktree
    sessions: list[Session]
    reasons: list[Reason] = field(default_factory=list)  # to stay; with none, it can go
    reflog: Reflog = field(default_factory=Reflog)
    landing: Landing = field(default_factory=lambda: Landing("unknown"))
    dirty: bool | None = None
    pushed: bool | None = None
    committed_at: int | None = None

    @property
    def live(self) -> bool | None:
        answers = {is_live(session) for session in self.sessions}
        return True if True in answers else None if None in answers else False

    @property
    def landed(self) -> bool | None:
        return None if self.landing.state == "unknown" else self.landing.state == "landed"

    @property
    def last_active(self) -> float | None:
        times = (datetime.fromisoformat(one["last_active"]).timestamp() for one in self.sessions if one["last_active"])
        return max(filter(None, (self.reflog.moved_at or self.committed_at, *times)), default=None)


class Survey:
    def __init__(self, folder: str | None, client: Client, cleanup: ExitStack) -> None:
        folder = here() if folder is None else folder
        if not os.path.isdir(folder):
            raise Failure(f"{folder} is not a folder")
        try:
            common = Git(folder).text("rev-parse", "--path-format=absolute", "--git-common-dir")
        except GitFailed as failure:
            is_outside = str(failure).startswith("not a git repository (or")
            raise Failure(f"{folder} is not in a git repository" if is_outside else f"{folder}: {failure}") from None
        self.git = Git(common)  # which outlives every worktree
        self.main = worktrees_of(self.git)[0]
        self._client, self._notes = client, set[str]()
        configuration = client.ask("/v1/config", {"cwd": self.main.path}, hint=False).json()
        self._tell(configuration["problems"])
        self._setting: str | None = configuration["settings"]["default_branch"]
        self.default = default_branch(self.git, self._setting)
        self._landings = Landings(self.git, Versions(self.git, cleanup))

    def look(self, *, only: str | None = None, all_sessions: bool = False) -> list[Finding]:
        """The linked worktrees as they are now, or `only` the one at that path."""
        if only:
            self.default = default_branch(self.git, self._setting)
        trees = worktrees_of(self.git)
        if not (wanted := [tree for tree in trees[1:] if only in (None, tree.path)]):
            return []
        listing = self._client.ask("/v1/sessions", {"all": "1"} if all_sessions else {}, hint=not only).json()
        self._tell(listing["warnings"])
        occupants = Occupants(listing["sessions"], self._client, has_warnings=bool(listing["warnings"]))
        findings = [Finding(tree, occupants.sessions_in(tree.path)) for tree in wanted]
        for one in findings:
            one.reasons += (*_in_use(one, occupants), *self._protected(one.tree, trees))
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for one in pool.map(self._read, findings):
                self._judge(one)
        return findings

    def _tell(self, warnings: list[str]) -> None:
        for warning in warnings:
            if warning not in self._notes:
                self._notes.add(warning)
                note(warning)

    def _protected(self, tree: Worktree, trees: list[Worktree]) -> Iterator[Reason]:
        if tree.lock is not None:
            yield Reason("locked", f"locked: {tree.lock}" if tree.lock else "locked")
        if tree.branch and tree.branch == self.default.name:
            yield Reason("branch", "it is on the default branch")
        elif tree.branch in USUAL_TRUNKS or RELEASE_BRANCH.fullmatch(tree.branch or ""):
            yield Reason("branch", f"{tree.branch} is usually a lasting branch")
        elif tree.branch and sum(other.branch == tree.branch for other in trees) > 1:
            yield Reason("branch", "its branch is checked out elsewhere too")

    def _read(self, found: Finding) -> Finding:
        tree = found.tree
        try:
            if tree.head:
                found.committed_at = int(self.git.text("log", "-1", "--format=%ct", tree.head, "--"))
                found.pushed = not self.git.text("rev-list", "-1", tree.head, "--not", "--remotes", "--")
            if os.path.isdir(tree.path):
                found.reasons += self._read_folder(found)
            else:
                advice = "`git worktree repair` if it moved, else `git worktree prune`"
                found.reasons.append(Reason("missing", f"its folder is missing: {advice}"))
        except (GitFailed, OSError) as failure:
            found.reasons.append(Reason("unreadable", f"it cannot be read: {failure}"))
        return found

    def _read_folder(self, found: Finding) -> Iterator[Reason]:
        path = found.tree.path
        git = Git(path, Git(path).filters_off())
        git_dir = git.text("rev-parse", "--absolute-git-dir")
        is_ours = os.path.realpath(f"{git_dir}/../..") == os.path.realpath(self.git.folder)
        if not (is_ours and os.path.samefile(git.text("rev-parse", "--show-toplevel"), path)):
            raise GitFailed("its folder is no longer this repository's worktree")
        if found.tree.head:
            found.reflog = reflog_of(git)
        if operation := under_way(git, git_dir):
            yield Reason("under_way", f"{operation} is under way")
        if refs := git.lines("for-each-ref", "--format=%(refname)", "refs/worktree"):
            yield Reason("refs", f"refs of its own: {first_few(refs, _NAMED)}")
        contents = contents_of(git, git_dir, None if self.main.is_bare else self.main.path)
        found.dirty = bool(contents.modified or contents.untracked)
        yield from _held(contents)

    def _judge(self, found: Finding) -> None:
        if head := found.tree.head:
            found.landing = self._landings.of(head, self.default, found.reflog.made)
        else:
            found.landing = Landing("unknown", remark="its branch has no commit")
        if found.landing.state != "landed":
            found.reasons.append(_not_landed(found.landing, self.default.name))
        if lost := [commit[:10] for commit in found.reflog.left if not self._is_kept(commit)]:
            found.reasons.append(Reason("left_behind", f"commits that only its reflog has: {first_few(lost, _NAMED)}"))

    def _is_kept(self, commit: str) -> bool:
        with suppress(GitFailed):
            if not self.git.text("rev-list", "-1", commit, "--not", "--branches", "--tags", "--remotes", "--"):
                return True
        return self._landings.of(commit, self.default).state == "landed"


def _in_use(found: Finding, occupants: Occupants) -> Iterator[Reason]:
    for session in found.sessions:
        if (live := is_live(session)) is not False:
            state = "is live" if live else "may be live"
            yield Reason("session", f"{session['agent']} session {short_id(session['id'])} {state}")
    if occupants.unseen:
        yield Reason("session", f"a live session may be in it, unseen: {occupants.unseen[0]}")
    with suppress(FileNotFoundError):  # the current folder may be gone
        if inside(os.getcwd(), os.path.realpath(found.tree.path)):
            yield Reason("current", "you are in it")
            return
    if processes := occupants.processes_in(found.tree.path):
        yield Reason("process", f"in use by {first_few(processes, _NAMED)}")


def _held(contents: Contents) -> Iterator[Reason]:
    for kind, lead, paths in (
        ("modified", "modified", contents.modified),
        ("untracked", "untracked", contents.untracked),
        ("ignored", "ignored, with no copy in the main checkout", contents.ignored),
        ("submodule", "a submodule, whose commits would go with it", contents.submodules),
        ("nested", "another repository or a mount inside", contents.nested),
        ("read_only", "folders that you may not delete from", contents.read_only),
    ):
        if paths:
            yield Reason(kind, f"{lead}: {first_few(paths, _NAMED)}")


def _not_landed(landing: Landing, default: str | None) -> Reason:
    lead = {
        "unlanded": f"not on {default}",
        "partly": f"landed in part; not on {default}",
        "reverted": f"reverted on {default}",
        "unknown": "cannot tell whether it landed",
    }[landing.state]
    return Reason(landing.state, f"{lead}: {landing.remark or first_few(landing.paths, _NAMED)}")
