"""What the landing rule may ask of one repository and its work trees."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from slated.facts import CommitInfo, Delta, ReflogEntry, Tip, Tree, Version
from slated.rules.acts import EditAct

T = TypeVar("T")


class Git(Protocol):
    """Read-only answers. Where there is none, a call raises: what it returns is always known to be so."""

    @property
    def is_shallow(self) -> bool: ...

    def find(self, sha: str) -> CommitInfo | None:
        """The commit that a hash, or its start, names."""

    def at(self, ref: str) -> CommitInfo | None:
        """The commit that a full ref name stands for."""

    def commit(self, commit_id: str) -> CommitInfo:
        """One that is known to be there, such as a parent."""

    def changes(self, commit: CommitInfo) -> Mapping[str, Version]:
        """What differs from its first parent, by path."""

    def titled(self, subject: str, since: float) -> Sequence[CommitInfo]:
        """The commits with this subject on any branch, newest first."""

    def reflog(self, ref: str, tree: Tree | None, since: float, until: float) -> Sequence[ReflogEntry]:
        """The moves of a ref, which may be a work tree's own, in their order."""

    def fetched_at(self, tree: Tree, tip: Tip) -> float:
        """When a remote's branch was last fetched from a work tree or the main one; 0 where that does not show."""

    def contains(self, tip: Tip, commit: CommitInfo) -> bool: ...

    def versions(self, tip: Tip, path: str, since: float) -> Sequence[Version]:
        """The changes to a path along a tip's first parents, oldest first."""

    def begins_after(self, tip: Tip, time: float) -> bool:
        """Whether a tip's first parents run out before they reach back to a time."""

    def head(self, tree: Tree) -> CommitInfo | None:
        """The commit that is checked out."""

    def unmerged(self, tip: Tip, trees: Sequence[Tree], since: float) -> Sequence[CommitInfo]:
        """The first commits since a time, merges aside, that local branches or these trees have and a tip lacks."""

    def entry(self, commit: CommitInfo, path: str) -> str | None: ...

    def rewrapped(self, version: Version, wanted: frozenset[int]) -> set[int]:
        """The wanted lines that a version gained in a formatter's shape."""

    def lines(self, entry: str | None) -> Counter[int]: ...

    def delta(self, version: Version) -> Delta: ...

    def lines_on_disk(self, tree: Tree, path: str) -> Counter[int]: ...

    def written_at(self, tree: Tree, path: str) -> float: ...

    def is_as_committed(self, tree: Tree, path: str, commit: CommitInfo) -> bool: ...

    def matches(self, tree: Tree, pattern: str) -> Sequence[str]:
        """The paths that a shell's pattern stands for."""

    def swept(self, tree: Tree, sweep: str, edit: EditAct) -> Sequence[str]:
        """The paths that an edit in bulk is still seen to have changed."""

    def is_known_true(self, test: Callable[..., bool], *arguments: object) -> bool:
        """A kept `test` for a remark, which is left out where git cannot tell."""

    def kept(self, function: Callable[..., T], *arguments: object, name: Hashable = None) -> T:
        """`function(self, *arguments)`, which need not run again while its arguments and answers stay the same."""

    def each(
        self, function: Callable[..., T], items: Sequence[object], *arguments: object, name: Hashable = None
    ) -> Iterator[T]:
        """As `kept`, for `function(self, item, *arguments)`. Items that keep their places cost next to nothing."""
