"""A session's edits, file by file, and what they add up to."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from msgspec import structs

from slated.base.changes import Change, line_count, unpack_lines
from slated.base.fold import S, fold
from slated.base.memo import Memos
from slated.facts import Checkout, Tree
from slated.rules.acts import EditAct, position_of
from slated.rules.landing.evidence import Git

_WORTH_KEEPING = 32  # edits; fewer are folded anew, which saves the memory of thousands of short sessions


def folded(memos: Memos, kind: type[S], edits: Sequence[EditAct], *settings: object, name: Hashable = None) -> S:
    if len(edits) > _WORTH_KEEPING:
        return memos.folded(kind, edits, *settings, name=name)
    return fold(kind, edits, settings, None).state


class File(NamedTuple):
    tree: Tree
    path: str  # within the tree
    edits: tuple[EditAct, ...]


@dataclass(slots=True)
class Written:
    """A fold of the edits to one file."""

    first: float | None = None
    last: float = 0
    last_known: float = 0  # of the edits whose lines are known
    added: Counter[int] = field(default_factory=Counter)
    removed: Counter[int] = field(default_factory=Counter)
    known: bool = True
    deleted: bool = False

    @property
    def is_undone(self) -> bool:
        """A scratch file, or an edit that was taken back."""
        return self.deleted or (self.known and not self.added and not self.removed)

    def copy(self) -> "Written":
        return replace(self, added=self.added.copy(), removed=self.removed.copy())

    def step(self, edit: EditAct) -> None:
        change, self.last = edit.change, edit.event.at
        if self.first is None:
            self.first = self.last
        self.deleted = change.how == "delete"
        if change.how != "edit":
            self.added, self.removed, self.known = Counter(), Counter(), True
        if change.added is None:
            self.known = False
            return
        self.last_known = self.last
        added, removed = unpack_lines(change.added), unpack_lines(change.removed)
        self.added.update(added)
        self.removed.update(removed)
        for line in (added.keys() & self.removed.keys()) | (removed.keys() & self.added.keys()):
            both = min(self.added[line], self.removed[line])
            for lines in (self.added, self.removed):
                lines[line] -= both
                if not lines[line]:
                    del lines[line]


def written_to(memos: Memos, file: File) -> Written:
    return folded(memos, Written, file.edits, name=(file.tree, file.path))


@dataclass(slots=True)
class Work:
    """A fold of the edits made before a time."""

    by_path: dict[str, tuple[EditAct, ...]] = field(default_factory=dict)  # in the order of their first edits
    patterns: tuple[str, ...] = ()  # those of the paths that a shell may have expanded
    count: int = 0
    most_weight: int = 0  # no less than its new lines and its files together
    last: EditAct | None = None

    def copy(self) -> "Work":
        return replace(self, by_path=self.by_path.copy())

    def step(self, edit: EditAct, until: float) -> None:
        if edit.event.at < until:
            earlier = self.by_path.get(path := edit.change.path, ())
            if "*" in path and not earlier:
                self.patterns += (path,)
            self.by_path[path] = self._moved_by(edit) or (*earlier, edit)
            self.most_weight += 2 + line_count(edit.change.added or b"")
            self.count, self.last = self.count + 1, edit

    def _moved_by(self, edit: EditAct) -> tuple[EditAct, ...]:
        """A command that deletes one file and puts unknown lines in another has moved it, with the edits to it."""
        last, change = self.last, edit.change
        if not (last and last.event is edit.event and last.change.how == "delete"):
            return ()
        if change.how != "replace" or change.added is not None or len(source := self.by_path[last.change.path]) < 2:
            return ()
        return (*source[:-1], structs.replace(edit, change=Change(change.path, added=b"")))


def work_of(memos: Memos, edits: Sequence[EditAct], name: str, until: float = math.inf) -> Work:
    return folded(memos, Work, edits, until, name=name)


def files_of(git: Git, checkout: Checkout, work: Work) -> Iterator[File]:
    """The edited files, the newest first: it mostly settles the question, and the others are then not looked at."""
    roundabout = [path for path in dict.fromkeys((*work.patterns, *checkout.indirect)) if path in work.by_path]
    also: dict[tuple[Tree, str], list[EditAct]] = {}  # edits that name a file by a pattern or a link
    for path in roundabout:
        tree, name = checkout.locate(path)
        matches = git.matches(tree, name) if "*" in name else ()
        for edit in work.by_path[path]:
            for match in matches if matches and edit.change.how != "delete" else [name]:
                also.setdefault((tree, match), []).append(edit)
    for path in _newest_first(work):
        if path not in roundabout:
            where, edits = checkout.locate(path), work.by_path[path]
            yield File(*where, _in_order([*edits, *also.pop(where)]) if where in also else edits)
    for where, gathered in also.items():
        yield File(*where, _in_order(gathered))


def _newest_first(work: Work) -> Iterator[str]:
    if work.last:
        yield (newest := work.last.change.path)
        yield from (path for path in reversed(work.by_path) if path != newest)


def _in_order(edits: list[EditAct]) -> tuple[EditAct, ...]:
    return tuple(sorted(edits, key=position_of))
