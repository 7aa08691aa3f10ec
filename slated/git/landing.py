"""Whether a session's work is on the default branch."""

import glob
import os
from collections.abc import Sequence
from itertools import islice
from typing import Literal

from msgspec.structs import replace

from slated.base.files import read_bytes
from slated.base.memo import Files
from slated.base.paths import relative
from slated.facts import Checkout, Landing, Tree
from slated.git.commits import Made, OwnCommits
from slated.git.content import Branch, Written
from slated.git.repository import MAX_BLOB, CommitInfo, Repository
from slated.rules.acts import EditAct, GitAct

Side = Literal["origin", "local"]

NO_WORK = Landing(False, "It has made no edit, commit or push.")
_USUAL_BRANCHES = ("main", "master", "trunk", "develop")
_EARLIER_COMMITS = 20  # how far back to look for work that landed before the latest did not
_GLOB_MATCHES = 200


def default_branch(repository: Repository, files: Files, setting: str | None) -> tuple[str, dict[Side, str]]:
    """Its name and its tips; none where there is no such branch."""
    for name in ("packed-refs", "reftable/tables.list", "refs/remotes/origin/HEAD", "config"):
        files.stamp(f"{repository.common}/{name}")
    named = (repository.symbolic("refs/remotes/origin/HEAD") or "").removeprefix("refs/remotes/origin/")
    for name in (setting,) if setting else filter(None, (named, *_USUAL_BRANCHES)):
        refs: dict[Side, str] = {"origin": f"refs/remotes/origin/{name}", "local": f"refs/heads/{name}"}
        for ref in refs.values():
            files.stamp(f"{repository.common}/{ref}")
        if tips := {side: tip for side, ref in refs.items() if (tip := repository.resolve(ref))}:
            return name, tips
    return setting or "", {}


def is_as_committed(repository: Repository, tree: Tree, path: str, commit: str) -> bool:
    entry, on_disk = repository.entry(commit, path), read_bytes(f"{tree.path}/{path}", MAX_BLOB)
    if on_disk is None or entry is None:
        return (entry is not None) == os.path.lexists(f"{tree.path}/{path}")
    return (repository.content(entry) or b"").replace(b"\r\n", b"\n") == on_disk.replace(b"\r\n", b"\n")


class LandingJudge:
    def __init__(self, repository: Repository, files: Files, checkout: Checkout, setting: str | None) -> None:
        self._repository, self._files, self._checkout = repository, files, checkout
        self._name, tips = default_branch(repository, files, setting)
        self._branches = {side: Branch(repository, tip) for side, tip in tips.items()}
        self.committed = False

    def judge(self, edits: Sequence[EditAct], acts: Sequence[GitAct]) -> Landing:
        edited = {self._checkout.locate(edit.change.path)[1] for edit in edits}
        own = OwnCommits(self._repository, self._checkout.trees, edited, self._name)
        made, pushes = own.made_by(acts), own.pushed_by(acts)
        self.committed = bool(made)
        if not (made or pushes or edits):
            return NO_WORK
        if not self._branches:
            return Landing(None, f"The repository has no {self._name or 'default'} branch.")
        if made or pushes:
            landing = self._by_commits(made, pushes, edits, acts)
        else:
            landing = self._by_edits(edits)
            newest = max(self._repository.commit(branch.tip).time for branch in self._branches.values())
            before = [edit for edit in edits if edit.event.at < newest + 1]
            if not landing.landed and 0 < len(before) < len(edits):
                landing = replace(landing, position=self._by_edits(before).position)
        at = self._repository.commit(landing.commit).time if landing.landed and landing.commit else 0
        return replace(landing, branch=self._name, committed_at=at)

    def _side_with(self, commit: CommitInfo | None) -> Side | None:
        holders = (side for side, b in self._branches.items() if commit and self._repository.contains(b.tip, commit.id))
        return next(holders, None)

    def _by_commits(
        self, made: list[Made], pushes: list[Made], edits: Sequence[EditAct], acts: Sequence[GitAct]
    ) -> Landing:
        last = (made or pushes)[-1]
        landing = self._of_commits(made, edits) if made else Landing(False, "What it pushed is no longer there.")
        for push in pushes:
            if push.act.position >= last.act.position and push.commit and (side := self._side_with(push.commit)):
                why = "Its push moved the default branch to a commit that is still on it."
                landing = Landing(True, why, side, position=push.act.position, commit=push.commit.id)
        later = [act for act in acts if act.position > last.act.position and act.verdict.result == "passed"]
        if not landing.landed:
            if made and _merged_its_pull_request(acts, later):
                why = "It merged its pull request, and nothing has been fetched since."
                landing = Landing(None, why, commit=landing.commit, merge_unseen=True)
            return replace(landing, position=self._earlier_landing(made, pushes))
        merges = [act.position for act in later if act.action.verb in ("merge", "pr_merge")]
        landing = replace(landing, position=max(landing.position or 0, *merges[:1], last.act.position))
        since = [edit for edit in edits if edit.position > last.act.position]
        if any(self._is_pending(tree, path, wrote, last) for (tree, path), wrote in self._written(since).items()):
            why = "It edited after landing, and the file differs from the default branch."
            return replace(landing, landed=False, on=None, why=why)
        before = self._written([edit for edit in edits if edit.position < last.act.position])
        return replace(landing, left_out=sum(self._is_pending(*file, wrote, last) for file, wrote in before.items()))

    def _of_commits(self, made: list[Made], edits: Sequence[EditAct]) -> Landing:
        last = made[-1]
        if last.commit is None:
            by_lines = self._by_edits([edit for edit in edits if edit.position < last.act.position])
            return by_lines if by_lines.landed else Landing(None, "Its last commit cannot be found in the repository.")
        ancestry = self._side_with(last.commit)
        for side, branch in self._branches.items():
            if side == ancestry:
                why = "Its last commit is on the default branch."
                return Landing(True, why, side, position=last.act.position, commit=last.commit.id)
            if arrival := branch.holding_commits(_surviving(made)):
                why = "All that its commits changed is on the default branch, under another commit."
                return Landing(True, why, side, position=last.act.position, commit=arrival.id)
        if os.path.exists(f"{self._repository.common}/shallow") and self._is_cut_off(last.commit):
            return Landing(None, "The clone is too shallow to tell.", commit=last.commit.id)
        return Landing(False, "Its last commit is not on the default branch, nor its content.", commit=last.commit.id)

    def _is_cut_off(self, commit: CommitInfo) -> bool:
        histories = (list(self._repository.first_parents(b.tip, commit.time + 1)) for b in self._branches.values())
        return any(history and not history[-1].parents for history in histories)

    def _earlier_landing(self, made: list[Made], pushes: list[Made]) -> int | None:
        earlier = sorted([*made, *pushes], key=lambda one: -one.act.position)[1:_EARLIER_COMMITS]
        return next((one.act.position for one in earlier if self._side_with(one.commit)), None)

    def _written(self, edits: Sequence[EditAct]) -> dict[tuple[Tree, str], list[EditAct]]:
        written: dict[tuple[Tree, str], list[EditAct]] = {}
        for edit in edits:
            tree, path = self._checkout.locate(edit.change.path)
            pattern = "*" in path and edit.change.how != "delete"
            matches = islice(glob.iglob(f"{glob.escape(tree.path)}/{path}"), _GLOB_MATCHES) if pattern else ()
            for name in [relative(match, tree.path) for match in matches] or [path]:
                written.setdefault((tree, name), []).append(edit)
        return written

    def _on_disk(self, tree: Tree, path: str) -> bytes | None:
        return read_bytes(f"{tree.path}/{path}", MAX_BLOB) if self._files.stamp(f"{tree.path}/{path}") else None

    def _matches(self, tree: Tree, path: str, commit: str) -> bool:
        self._files.stamp(f"{tree.path}/{path}")
        return is_as_committed(self._repository, tree, path, commit)

    def _is_pending(self, tree: Tree, path: str, edits: list[EditAct], landed: Made) -> bool:
        """Whether an edited file still holds something that the default branch lacks."""
        if tree.git_dir is None:
            return False  # whatever was not committed went with the worktree
        commits = [*([landed.commit.id] if landed.commit else []), *(b.tip for b in self._branches.values())]
        if any(self._matches(tree, path, commit) for commit in commits):
            return False
        on_disk, written = self._on_disk(tree, path), Written.of(edits)
        return not any(branch.holds_edits(path, written, on_disk)[0] for branch in self._branches.values())

    def _by_edits(self, edits: Sequence[EditAct]) -> Landing:
        """Where the person commits for it."""
        written, unsure = self._written(edits), False
        for side, branch in self._branches.items():
            answers = []
            for (tree, path), own in written.items():
                wrote = Written.of(own)
                answer = branch.holds_edits(path, wrote, self._on_disk(tree, path) if wrote.added else None)
                undone = wrote.deleted or (wrote.known and not wrote.added and not wrote.removed)
                if answer[0] is False and undone and self._matches(tree, path, branch.tip):
                    continue  # a scratch file, or an edit that it took back
                answers.append(answer)
                if answer[0] is False:
                    break
            if answers and all(held for held, _ in answers):
                commit = max((commit for _, commit in answers if commit), key=lambda commit: commit.time)
                why = "Commits on the default branch, made after its edits, brought in the lines that it wrote."
                return Landing(True, why, side, position=edits[-1].position, commit=commit.id)
            unsure |= bool(answers) and answers[-1][0] is not False
        if unsure:
            return Landing(None, "Commits have touched the files that it edited, but may not hold what it wrote.")
        return Landing(False, "It has not committed, and the lines that it wrote are not on the default branch.")


def _surviving(made: list[Made]) -> list[CommitInfo]:
    """Without merges, and without the commits that a later one replaced by an amend, a rebase or a reset."""
    kept: list[CommitInfo] = []
    for commit in (one.commit for one in made if one.commit and len(one.commit.parents) < 2):
        redone = next((index for index, old in enumerate(kept) if old.parents == commit.parents), len(kept))
        kept = [old for old in kept[:redone] if old.subject != commit.subject or old.id in commit.parents]
        kept.append(commit)
    return kept


def _merged_its_pull_request(acts: Sequence[GitAct], later: list[GitAct]) -> bool:
    created = {str(act.outcome.git.pull_request) for act in acts if act.outcome and act.outcome.git.pull_request}
    for act in later:
        named = (act.action.subject or "").rpartition("/pull/")[2].lstrip("#")
        if act.action.verb == "pr_merge" and not (created and named.isdecimal() and named not in created):
            return True
    return False
