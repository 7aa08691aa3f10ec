"""Whether work is on a branch by its content, where its commits are not: squashed, rebased, or committed by hand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from slated.base.changes import count_lines, unpack_lines
from slated.git.repository import CommitInfo, Repository
from slated.rules.acts import EditAct


@dataclass(frozen=True, slots=True)
class Version:
    """One commit's change to one file."""

    commit: CommitInfo
    old: str | None
    new: str | None


@dataclass(slots=True)
class Written:
    """What a session's edits to one file add up to."""

    first: float
    last: float = 0
    added: Counter[int] = field(default_factory=Counter)
    removed: Counter[int] = field(default_factory=Counter)
    known: bool = True
    deleted: bool = False

    @classmethod
    def of(cls, edits: Sequence[EditAct]) -> "Written":
        written = cls(edits[0].event.at)
        for edit in edits:
            written._apply(edit)
        return written

    def _apply(self, edit: EditAct) -> None:
        change, self.last = edit.change, edit.event.at
        self.deleted = change.how == "delete"
        if change.how != "edit":
            self.added, self.removed, self.known = Counter(), Counter(), True
        if change.added is None:
            self.known = False
            return
        self.added.update(unpack_lines(change.added))
        self.removed.update(unpack_lines(change.removed))
        for line in self.added.keys() & self.removed.keys():
            both = min(self.added[line], self.removed[line])
            for lines in (self.added, self.removed):
                lines[line] -= both
                if not lines[line]:
                    del lines[line]


class Branch:
    """The history behind one tip."""

    def __init__(self, repository: Repository, tip: str) -> None:
        self._repository, self.tip = repository, tip
        self._since = float("inf")
        self._history: list[CommitInfo] = []

    def versions(self, path: str, since: float) -> list[Version]:
        """Oldest first."""
        if since < self._since:
            self._since, self._history = since, list(self._repository.first_parents(self.tip, since))
        found = []
        for commit in self._history:
            if commit.time < int(since):
                break
            old, new = self._repository.change(commit, path)
            if old != new:
                found.append(Version(commit, old, new))
        return found[::-1]

    def _lines(self, entry: str | None) -> Counter[int]:
        return count_lines(self._repository.content(entry) or b"") if entry else Counter()

    def _delta(self, versions: Sequence[Version]) -> tuple[Counter[int], Counter[int]]:
        """The lines that these versions gained, and those that they lost."""
        gained: Counter[int] = Counter()
        lost: Counter[int] = Counter()
        for version in versions:
            old, new = self._lines(version.old), self._lines(version.new)
            gained += new - old
            lost += old - new
        return gained, lost

    def holding_commits(self, commits: Sequence[CommitInfo]) -> CommitInfo | None:
        """The commit by which all that `commits` changed had arrived."""
        theirs: dict[str, list[Version]] = {}
        for commit in commits:
            for path in self._repository.changed(commit):
                theirs.setdefault(path, []).append(Version(commit, *self._repository.change(commit, path)))
        arrivals = []
        for path, own in theirs.items():
            if own[0].old == own[-1].new:
                continue
            if (arrival := self._arrival(own, self.versions(path, commits[0].time))) is None:
                return None
            arrivals.append(arrival)
        return max(arrivals, key=lambda commit: commit.time, default=None)

    def _arrival(self, own: list[Version], versions: list[Version]) -> CommitInfo | None:
        if same := next((version for version in versions if version.new == own[-1].new), None):
            return same.commit
        if not versions or own[-1].new is None:
            return None
        added, removed = self._delta(own)
        added, removed = added - removed, removed - added
        gained: Counter[int] = Counter()
        lost: Counter[int] = Counter()
        for version in versions if added or removed else ():
            more, fewer = self._delta([version])
            gained, lost = gained + more, lost + fewer
            if added <= gained and removed <= lost:
                return version.commit
        return None

    def holds_edits(self, path: str, written: Written, on_disk: bytes | None) -> tuple[bool | None, CommitInfo | None]:
        """Whether commits made after the edits brought in their lines, and the commit that did."""
        versions = self.versions(path, written.first)
        after = [version for version in versions if version.commit.time >= int(written.last)]
        if not after:
            return False, None
        if written.deleted:
            return next(((True, version.commit) for version in after if version.new is None), (False, None))
        if not written.known or not (written.added or written.removed):
            return None, None
        gained, lost = self._delta(versions)
        wanted = written.added.keys()
        changed = bool(wanted & gained.keys()) if wanted else written.removed <= lost
        for version in after if changed else ():
            if wanted <= self._lines(version.new).keys():
                return True, version.commit
        # Most of it came, and the rest is gone from the file too: the person may have reworded it.
        absent = wanted - self._lines(after[-1].new).keys()
        reworded = changed and len(absent) * 2 <= len(wanted) and not absent & count_lines(on_disk or b"").keys()
        return (None if reworded else False), None
