"""The runs that did not see the session's edits: those were stashed, checked out away, elsewhere, or not built."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from slated.base.fold import Matching
from slated.base.memo import Memos
from slated.base.paths import absolute
from slated.facts import Tree, tree_around
from slated.rules.acts import Acts, EditAct, Edits, GitAct, RunAct, after, between, last_before, position_of
from slated.rules.building import runs_of_an_old_build
from slated.rules.restoring import backed_up_at, covers, shift_in
from slated.shell.restores import Shift


def baselines_of(memos: Memos, acts: Acts, built: Edits, trees: tuple[Tree, ...], landed: bool) -> list[RunAct]:
    if not built.all or not acts.attempts:
        return []
    shifts: list[GitAct] = memos.folded(Matching, acts.git, shift_in, name="shifts").items
    commits: list[GitAct] = memos.folded(Matching, acts.git, _commits, name="commits").items
    found = [
        act
        for start, end in _times_away(acts, shifts, commits, built, trees, landed)
        for act in between(acts.attempts, start.position, end)
        if isinstance(act, RunAct) and tree_around(act.folder, trees) == tree_around(start.folder or "", trees)
    ]
    if len(trees) > 1:
        first_edits = memos.folded(_FirstEdits, built.all, trees).positions
        for tree in trees:
            runs = memos.folded(Matching, acts.attempts, _ran_in, tree, trees, name=tree).items
            early = between(runs, built.all[0].position, first_edits.get(tree, math.inf))
            found += [run for run in early if _lacks_the_edits(run, acts, built, commits, trees, landed)]
    return [*found, *runs_of_an_old_build(memos, acts, built.all)]


def _commits(act: GitAct) -> bool:
    return act.surely_committed


def _times_away(
    acts: Acts, shifts: list[GitAct], commits: list[GitAct], built: Edits, trees: tuple[Tree, ...], landed: bool
) -> Iterator[tuple[GitAct, float]]:
    """Each command that took the edits away, and the position at which they were back. A new edit ends that too."""
    until: float = 0
    for number, act in enumerate(shifts):
        shift, edit = shift_in(act), last_before(built.all, act.position)
        if (
            act.position < until
            or not (shift and edit)
            or tree_around(edit.change.path, trees) != tree_around(act.folder or "", trees)
        ):
            continue
        following = bisect_left(built.all, act.position, key=position_of)
        next_edit = built.all[following].position if following < len(built.all) else math.inf
        if _is_a_stash_by_hand(acts, act, shift, between(built.all, next_edit, next_edit + 1)):
            yield act, (until := next_edit)
            continue
        commit = last_before(commits, act.position)
        is_committed = commit is not None and commit.position > edit.position
        home = commit.committed_on if commit else None
        if shift.kind == "stash" and not is_committed:
            pending = between(built.all, commit.position if commit else 0, act.position) if shift.paths else [edit]
            if not any(covers(act, shift, one.change.path) for one in pending):
                continue
        elif _takes_an_older_version(act, shift, built):
            if not any(_brings_back(shift, later, home) for later in shifts[number + 1 : number + 3]):
                continue  # it may have meant to keep that
        elif shift.kind == "leave":
            if landed:
                continue  # the trunk may have had the work by then
        elif not (is_committed and _switches(act, shift) and shift.ref not in (home, "-", "HEAD")):
            continue
        until = next_edit
        for later in range(number + 1, len(shifts)):
            if shifts[later].position > until or _brings_back(shift, shifts[later], home):
                until = min(until, shifts[later].position + 0.5)
                break
        yield act, until


def _is_a_stash_by_hand(acts: Acts, act: GitAct, shift: Shift, next_edits: list[EditAct]) -> bool:
    """A file is copied, restored, and copied back."""
    backups = (backed_up_at(acts, edit) for edit in next_edits if covers(act, shift, edit.change.path))
    return shift.kind in ("restore", "either") and any(made is not None and made < act.position for made in backups)


def _takes_an_older_version(act: GitAct, shift: Shift, built: Edits) -> bool:
    """As `git checkout main -- cart.py` does, to see a test fail without the fix."""
    return shift.kind == "restore" and bool(shift.ref) and any(covers(act, shift, path) for path in built.latest)


def _switches(act: GitAct, shift: Shift) -> bool:
    if shift.kind != "either":
        return shift.kind == "switch"
    has_said_so = bool(act.outcome and act.outcome.git.branch)
    looks_like_a_path = "." in (shift.ref or "").rpartition("/")[2] or (shift.ref or "").endswith("/")
    return has_said_so or (len(shift.paths) == 1 and not looks_like_a_path)


def _brings_back(taken: Shift, act: GitAct, home: str | None) -> bool:
    shift = shift_in(act)
    if shift is None or taken.kind == "stash":
        return shift is not None and shift.kind == "unstash"
    if taken.kind == "restore":
        return shift.kind == "restore" and shift.ref in (None, home)
    return shift.kind == "bring" or (_switches(act, shift) and (home is None or shift.ref in (home, "-")))


@dataclass(slots=True)
class _FirstEdits:
    """A fold of edits: the position of the first in each tree."""

    positions: dict[Tree | None, int] = field(default_factory=dict)

    def step(self, edit: EditAct, trees: tuple[Tree, ...]) -> None:
        self.positions.setdefault(tree_around(edit.change.path, trees), edit.position)

    def copy(self) -> "_FirstEdits":
        return _FirstEdits(self.positions.copy())


def _ran_in(act: RunAct | GitAct, tree: Tree, trees: tuple[Tree, ...]) -> bool:
    """A run that names another tree, as with `--manifest-path`, may work there."""
    if not isinstance(act, RunAct) or tree_around(act.folder, trees) != tree:
        return False
    named = (absolute(word.rpartition("=")[2], act.folder) for word in act.run.words if "/" in word)
    return all(tree_around(path, trees) in (tree, None) for path in named)


def _lacks_the_edits(
    run: RunAct, acts: Acts, built: Edits, commits: list[GitAct], trees: tuple[Tree, ...], landed: bool
) -> bool:
    """For a run in a tree where the session has not edited. Only a commit can have carried the edits there."""
    here, edit = tree_around(run.folder, trees), last_before(built.all, run.position)
    there = tree_around(edit.change.path, trees) if edit else None
    if not (here and edit and there) or there.repository != here.repository:
        return False
    if landed and between(acts.prompts, edit.position, run.position):
        return False  # the person may have merged it meanwhile
    commit = next(iter(after(commits, edit.position)), None)
    since = between(acts.git, commit.position, run.position) if commit else []
    return not any(_may_fill(act, here, trees) for act in since)


def _may_fill(act: GitAct, tree: Tree, trees: tuple[Tree, ...]) -> bool:
    if act.action.verb == "worktree":
        return absolute(act.action.subject or "", act.folder or "/") == tree.path
    return act.action.verb != "push" and tree_around(act.folder or tree.path, trees) == tree
