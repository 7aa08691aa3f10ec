"""Whether all that a commit adds to the default branch has arrived there, and was not taken back.

This is stricter than a session's Land, which forgives touch-ups and white space: here a "yes" deletes a branch.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from slatectl.worktrees.git import Git, GitFailed
from slatectl.worktrees.repository import DefaultBranch
from slatectl.worktrees.versions import Change, Version, Versions

_FARTHEST = 20_000  # commits
_REVERT = re.compile(r"\A.*\b(?:revert|roll(?:ed)? ?back|back(?:ed)? ?out)|^This reverts commit ", re.I | re.M)

Fate = Literal["missing", "arrived", "gone", "reverted"]  # of a change to one file; `gone` may be later work's doing


@dataclass(frozen=True, slots=True)
class Landing:
    state: Literal["landed", "partly", "unlanded", "reverted", "unknown"]
    paths: tuple[str, ...] = ()  # those that are missing or reverted
    remark: str = ""


class Commit(NamedTuple):
    id: str
    parents: list[str]
    is_revert: bool


class Step(NamedTuple):
    """What one commit of the default branch did to one file."""

    change: Change
    is_revert: bool


class Landings:
    def __init__(self, git: Git, versions: Versions) -> None:
        self._git, self._versions = git, versions
        self._on, self._commits = cache(self._landing_on), cache(self._read_commits)

    def of(self, head: str, default: DefaultBranch, made: frozenset[str] = frozenset()) -> Landing:
        """`made` has the worktree's own commits, which a fast-forward leaves no other way to tell."""
        if not default.tips:
            missing = f"there is no branch {default.name}" if default.name else "there is no default branch"
            return Landing("unknown", remark=f"{missing}; set default_branch")
        try:
            found = [self._on(tip, head, made) for tip in default.tips]
        except GitFailed as failure:
            return Landing("unknown", remark=str(failure))
        # A revert on one side outweighs the other side, which has yet to hear of it.
        return min(found, key=lambda one: ("reverted", "landed", "unknown", "partly", "unlanded").index(one.state))

    def _landing_on(self, tip: str, head: str, made: frozenset[str]) -> Landing:
        if not (base := self._git.text("merge-base", tip, head, may_say_no=True)):
            return Landing("unknown", remark="it shares no history with the default branch")
        if base == head:
            start = self._start_of_merged(tip, head, made)
            reverted = _reverted(self._fates(tip, start, head, {})) if start != head else ()
            return Landing("reverted", reverted) if reverted else Landing("landed")
        own = self._commits(f"{base}..{head}", "--topo-order")
        plain = [one for one in own if len(one.parents) == 1]
        changes = self._versions.changes([(base, head), *((one.parents[0], one.id) for one in plain)])
        if not changes[0] and len(own[0].parents) > 1:  # it has only caught up with the default branch
            sides = [self._on(tip, parent, made) for parent in own[0].parents]
            return next((side for side in sides if side.state != "landed"), sides[0])
        if not changes[0] or (len(own[0].parents) == 1 and not changes[1]):
            return Landing("unlanded", remark="its last commit is empty" if changes[0] else "its commits cancel out")
        edits = defaultdict[str, list[Change]](list)
        for changed in changes[1:]:
            for path, change in changed.items():
                edits[path].append(change)
        fates = self._fates(tip, base, head, edits)
        if missing := tuple(path for path, fate in fates.items() if fate == "missing"):
            return Landing("partly" if len(missing) < len(fates) else "unlanded", missing)
        return Landing("reverted", reverted) if (reverted := _reverted(fates)) else Landing("landed")

    def _start_of_merged(self, tip: str, head: str, made: frozenset[str]) -> str:
        """Where the work began that the default branch now has among its ancestors."""
        if head == tip:
            return head
        line = self._commits(f"{head}..{tip}", "--first-parent")
        if line[-1].parents[:1] != [head]:
            after = set(self._git.lines("rev-list", "--ancestry-path", f"{head}..{tip}", "--"))
            merge = next(one for one in reversed(line) if one.id in after)
            return self._git.text("merge-base", merge.parents[0], head, may_say_no=True) or head
        earlier = self._git.lines("rev-list", "--first-parent", f"--max-count={len(made) + 1}", head, "--")
        return next((commit for commit in earlier if commit not in made), earlier[-1])

    def _fates(self, tip: str, base: str, head: str, edits: dict[str, list[Change]]) -> dict[str, Fate]:
        """`edits` has what each of the branch's commits did to a file, newest first."""
        line = [one for one in self._commits(f"{base}..{tip}", "--first-parent") if one.parents]
        work, *since = self._versions.changes([(base, head), *((one.parents[0], one.id) for one in line)])
        paths, steps = {*work, *edits}, defaultdict[str, list[Step]](list)
        for commit, changed in zip(line, since, strict=True):
            for path in changed.keys() & paths:
                steps[path].append(Step(changed[path], commit.is_revert))
        fates = {
            path: self._fate(change, {edit.new for edit in edits.get(path, ())}, steps[path])
            for path, change in work.items()
        }
        for path in sorted(edits.keys() - work.keys()):
            if self._undoing_waits(edits[path], steps[path]):
                fates[path] = "missing"
        return fates

    def _fate(self, change: Change, drafts: set[Version], steps: list[Step]) -> Fate:
        """What became of a change to one file, whose `steps` on the default branch come newest first."""
        holds, brings = self._versions.holds, self._versions.brings

        def has_it(step: Change) -> bool:
            # A draft may have landed, of which a later commit takes some lines out again.
            rests = (change, *(Change(draft, change.new) for draft in drafts if draft != change.new))
            if all(holds(step.new, rest) for rest in rests):
                return True
            return not holds(step.old, change) and brings(step, change)

        last = next((index for index, step in enumerate(steps) if has_it(step.change)), None)
        if last is None:
            return "missing"
        if not (later := steps[:last]):
            return "arrived"
        undoing = [step for step in later if holds(step.change.new, change.inverse)]
        is_restored = change.old.is_file and later[0].change.new == change.old
        if is_restored or any(step.is_revert for step in (later[-1], *undoing[-1:])):
            return "reverted"
        return "gone" if undoing else "arrived"

    def _undoing_waits(self, edits: list[Change], steps: list[Step]) -> bool:
        """For a file that the branch changed and changed back: whether the default branch took only the change."""
        final, holds = edits[0].new, self._versions.holds
        drafts = [Change(final, edit.new) for edit in edits if edit.new != final]
        if not steps or steps[0].change.new == final:
            return False
        return any(holds(step.change.new, draft) for step in steps for draft in drafts)

    def _read_commits(self, span: str, order: str) -> list[Commit]:
        """Newest first."""
        shape = ("--no-commit-header", "--format=%H %P%x00%B%x00", f"--max-count={_FARTHEST + 1}")
        fields = self._git.fields("rev-list", order, *shape, span, "--")
        if len(fields) > 2 * _FARTHEST:
            raise GitFailed(f"it lies over {_FARTHEST:,} commits from the default branch")
        return [
            Commit(ids.split()[0], ids.split()[1:], bool(_REVERT.search(message)))
            for ids, message in zip(fields[::2], fields[1::2], strict=True)
        ]


def _reverted(fates: dict[str, Fate]) -> tuple[str, ...]:
    if all(fate in ("gone", "reverted") for fate in fates.values()):
        return tuple(fates)
    return tuple(path for path, fate in fates.items() if fate == "reverted")
