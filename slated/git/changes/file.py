"""A session's net change to one file: its own commits whole, and of any other version the lines that it wrote."""

import math
from collections import Counter, deque
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from slated.base.changes import count_lines, gained_and_lost, telling, unmet
from slated.events import Edit
from slated.facts import CommitInfo, Tip, Version
from slated.git.changes.authors import is_anothers
from slated.git.changes.content import committed, on_disk
from slated.git.changes.owners import Judge, Owed, all_its_own, by_hashes, none_its_own, shuffled_between
from slated.git.changes.patch import Content, FileChange, data_of
from slated.git.changes.weave import Weave
from slated.git.reader import Reader
from slated.rules.landing.work import File

_SOON = 24 * 3600  # seconds within which the next commit of a file is taken to hold an edit of unknown lines
_FURTHEST = 200  # commits looked at behind its first own


class OwnCommit(NamedTuple):
    commit: CommitInfo
    at: float  # when the session made it; a rebase changes the commit's own time
    is_mixed: bool = False  # it also holds work that is not asked for


class Trail(NamedTuple):
    """Where to look for the work on one file."""

    file: File
    commits: tuple[OwnCommit, ...]
    tips: tuple[Tip, ...]  # where else its edits may have been committed, after the checkout's HEAD
    has_landed: bool


def head_of(git: Reader, file: File) -> Tip | None:
    commit = git.head(file.tree)
    return Tip("local", f"{file.tree.git_dir}/HEAD", commit) if commit else None


def change_of(git: Reader, trail: Trail) -> FileChange | None:
    """None where nothing of the session's is left."""
    file, net = trail.file, _Net(git, trail.file)
    if trail.commits and file.edits:
        for version in reversed([*_versions_behind(git, trail.commits[0].commit, file)]):
            net.take_other(version)
    for own in trail.commits:
        net.take_own(own)
    head, start = head_of(git, file), net.copy()
    if head:
        _follow(git, net, head, trail)
    net.catch_up(math.inf)
    if file.tree.has_files_to_compare:
        net.take_disk(head.commit if head else None, has_landed=trail.has_landed)
    for tip in trail.tips:
        if net.steps == start.steps:
            _follow(git, other := start.copy(), tip, trail)
            net = other if other.steps > start.steps else net
    return net.change()


def _follow(git: Reader, net: "_Net", tip: Tip, trail: Trail) -> None:
    if (since := net.owed_since) is None:
        return
    own = {one.commit.id for one in trail.commits}
    versions = git.versions(tip, trail.file.path, since)
    start = max((index + 1 for index, one in enumerate(versions) if one.commit.id in own), default=0)
    for version in versions[start:]:
        net.take_other(version)


def _versions_behind(git: Reader, commit: CommitInfo, file: File) -> Iterator[Version]:
    """Newest first, back to the first edit."""
    for _ in range(_FURTHEST):
        if not commit.parents or (commit := git.objects.commit(commit.parents[0])).time < int(file.edits[0].event.at):
            return
        if version := git.changes(commit).get(file.path):
            yield version


def _difference(old: bytes, new: bytes) -> tuple[Counter[int], Counter[int]]:
    return gained_and_lost(count_lines(old), count_lines(new))


class _Net:
    """A fold of a file's versions."""

    def __init__(self, git: Reader, file: File) -> None:
        self._git, self._file, self._edits = git, file, deque(file.edits)
        self.owed = Owed()  # the edits that no version so far accounts for
        self._is_rewritten = False
        self._is_left_over = False  # all that is owed is what a commit left out, or a formatter changed
        self._weave: Weave | None = None
        self._change = FileChange(file.path, None, None)
        self.steps = 0  # versions that held some of its work

    def catch_up(self, time: float) -> None:
        while self._edits and self._edits[0].event.at <= time:
            self.owed.step(edit := self._edits.popleft())
            self._is_left_over = False
            self._is_rewritten |= edit.change.how == "replace"

    @property
    def is_owed(self) -> bool:
        return self.owed.first is not None

    @property
    def owed_since(self) -> float | None:
        """Counting the edits that it has yet to catch up with."""
        return self._edits[0].event.at if self._edits and not self.is_owed else self.owed.first

    def copy(self) -> "_Net":
        other = copy(self)
        other._edits, other.owed = self._edits.copy(), self.owed.copy()
        other._weave = self._weave and self._weave.copy()
        return other

    def _parent(self, commit: CommitInfo) -> CommitInfo | None:
        return self._git.objects.commit(commit.parents[0]) if commit.parents else None

    def take_own(self, own: OwnCommit) -> None:
        self.catch_up(own.at)
        if self.is_owed or not own.is_mixed:
            new = committed(self._git, own.commit, self._file.path)
            self._take(self._parent(own.commit), new, is_whole=not (own.is_mixed and self.owed.known))

    def take_other(self, version: Version) -> None:
        commit = version.commit
        self.catch_up(commit.time + 1)
        owed, is_whole = self.owed, False
        if not self.is_owed:
            return
        if version.new is None:
            if not owed.deleted:
                return
        elif not owed.known and len(commit.parents) == 1 and int(owed.last) <= commit.time <= owed.last + _SOON:
            is_whole = True
        elif self._is_left_over and (len(commit.parents) > 1 or commit.time > owed.last + _SOON):
            return
        elif not (self._holds_its_lines(version) or self._holds_its_layout(version)):
            if commit.time > owed.last + _SOON:
                owed.known = True  # what those edits wrote can no longer be told from others' changes
            return
        new = committed(self._git, commit, self._file.path)
        self._take(self._parent(commit), new, is_whole=is_whole, may_lag=owed.last >= commit.time)

    def _holds_its_lines(self, version: Version) -> bool:
        delta, added, removed = self._git.delta(version), telling(self.owed.added), telling(self.owed.removed)
        wanted, changed = (added, delta.gained) if added else (removed, delta.lost)
        found = len(wanted.intersection(changed))
        # A line or two of many may be chance, unless they are much of that commit.
        return found > 0 and 4 * found >= (len(wanted) if self._is_left_over else min(len(wanted), len(changed)))

    def _holds_its_layout(self, version: Version) -> bool:
        """For edits with no line to look for: those that only indent, move, or add a blank line or a bracket."""
        owed, commit = self.owed, version.commit
        if telling(owed.added) or telling(owed.removed) or len(commit.parents) != 1 or commit.time > owed.last + _SOON:
            return False
        delta = self._git.delta(version)
        if owed.explains(Counter(delta.gained), Counter(delta.lost)):
            return True
        if not (named := telling(owed.shuffled)):
            return False
        old, new = (data_of(committed(self._git, one, self._file.path)) for one in (self._parent(commit), commit))
        return not named.isdisjoint(shuffled_between(old, new))

    def take_disk(self, head: CommitInfo | None, *, has_landed: bool) -> None:
        if not self.is_owed and (has_landed or not self.steps):
            return
        old = committed(self._git, head, self._file.path)
        if not self.is_owed and old != self._change.after:
            return  # the checkout has moved on
        new = on_disk(self._git, self._file.tree, self._file.path, old)
        if new == old or not (self.is_owed or (old and new and not new.omitted)):
            return
        if old and old.omitted and head and self._git.is_as_committed(self._file.tree, self._file.path, head):
            return
        steps = self.steps
        left_out = self._take(head, new, is_whole=not self.owed.known)
        self._change = self._change._replace(is_on_disk=self.steps > steps, left_out=left_out)

    def _take(self, parent: CommitInfo | None, new: Content | None, *, is_whole: bool, may_lag: bool = False) -> int:
        """One step, from a commit. Returns how many of its lines were others'.

        A version `may_lag` behind the edits that were made in its very second.
        """
        old, edits = committed(self._git, parent, self._file.path), self._file.edits
        if old is None and self._change.unseen:  # a squash brings the file anew
            self._weave, self._change = None, FileChange(self._file.path, None, None)
        elif old is None and new and self._change.before:  # likewise, but its branch had the file before it came
            old = self._change.after
        was_there = new and not (old or is_whole or self._weave or new.omitted) and is_anothers(edits, new.data)
        if new and was_there and any(isinstance(edit.event, Edit) for edit in edits):
            self._take_unseen(new)
            return 0
        is_whole = is_whole or not ((old or was_there) and new) or any(side and side.omitted for side in (old, new))
        weave = self._weave or Weave(data_of(old))
        weave.move_to(data_of(old), none_its_own)
        judge = all_its_own if is_whole else self._judge(weave, data_of(new))
        own, others = weave.move_to(data_of(new), judge)
        if own or is_whole:
            if not self._weave:
                base = self._git.entry(parent, self._file.path) if parent else None
                self._change = self._change._replace(before=old, base=base)
            before = self._change.before
            if not (before and before.omitted) and ((data := weave.before) or before):
                before = Content(data, (before or old or Content(b"")).mode)
            self._weave, self._change = weave, self._change._replace(before=before, after=new)
            self.steps += 1
            self._settle(data_of(old), data_of(new), may_lag=may_lag)
        return others

    def _take_unseen(self, new: Content) -> None:
        """Only the transcript has the lines that it replaced, so they are just counted here."""
        owed, lines = self.owed, count_lines(new.data)
        if (wanted := telling(owed.added)) and wanted.isdisjoint(lines) and owed.removed <= lines:
            return  # it has been taken back
        shuffled = (owed.shuffled & lines).total()
        unseen = owed.added.total() + shuffled, owed.removed.total() + shuffled
        self._weave, self._change = Weave(new.data), self._change._replace(before=new, after=new, unseen=unseen)
        self.steps += 1
        self.owed, self._is_left_over = Owed(), True

    def _judge(self, weave: Weave, content: bytes) -> Judge:
        """A squash brings its earlier commits' lines again, so those that the weave has just lost are owed too."""
        if weave is not self._weave:
            return by_hashes(self.owed, content, is_rewritten=self._is_rewritten)
        added, removed = _difference(data_of(self._change.before), data_of(self._change.after))
        still_added, still_removed = _difference(weave.before, weave.after)
        again = (added - still_added) & count_lines(content)
        put = self.owed.put + again
        if weave.after != (after := data_of(self._change.after)):
            put += shuffled_between(data_of(self._change.before), after) - shuffled_between(weave.before, weave.after)
        owed = replace(
            self.owed, added=self.owed.added + again, removed=self.owed.removed + (removed - still_removed), put=put
        )
        return by_hashes(owed, content, is_rewritten=self._is_rewritten)

    def _settle(self, old: bytes, new: bytes, *, may_lag: bool) -> None:
        """What a version leaves out of the edits, as a partial commit does, is still owed."""
        owed, old_lines, new_lines = self.owed, count_lines(old), count_lines(new)
        lost = Counter({line: max(0, old_lines[line] - new_lines[line]) for line in owed.removed})
        added, removed = unmet(owed.added, new_lines), owed.removed - lost
        shuffled = owed.shuffled - shuffled_between(old, new) if may_lag and owed.shuffled else Counter[int]()
        is_partial = telling(added) or telling(removed & new_lines) or shuffled
        rest = Owed(owed.first, owed.last, owed.last_known, added, removed, put=added + shuffled, context=owed.context)
        self.owed = rest if is_partial else Owed()
        self._is_rewritten, self._is_left_over = False, True

    def change(self) -> FileChange | None:
        change = self._change
        if change.unseen and change.after is None:
            return None
        return change if change.before != change.after or change.unseen else None
