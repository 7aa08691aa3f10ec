"""What share of a session's work has reached a branch, and whether the rest still waits."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from slated.base.changes import telling
from slated.base.memo import Memos
from slated.facts import Checkout, CommitInfo, Tip, Version
from slated.rules.landing.content import (
    Arrival,
    Committed,
    arrival_in,
    arrival_of_edits,
    arrival_of_versions,
    completing,
    versions_by_path,
)
from slated.rules.landing.evidence import Git
from slated.rules.landing.moves import followed, may_have_moved
from slated.rules.landing.scripted import was_committed_since
from slated.rules.landing.work import File, Work, Written, files_of, of_files, written_to

_LANDED_FROM, _DOUBTED_FROM = 4 / 5, 1 / 2
_BY_CHANCE = 1 / 5  # of a commit's lines may turn up on the branch though the commit never did


class Share(NamedTuple):
    has_landed: bool | None
    commit: CommitInfo | None = None  # the last that brought some of it
    percent: int | None = None  # None: all of it, or too little to speak of
    waits: bool = False  # the rest does


NOTHING = Share(False)


def _share(arrivals: Collection[Arrival]) -> Share:
    if not (weight := sum(one.weight for one in arrivals)):
        return NOTHING
    commit = max(_carriers(arrivals), key=lambda commit: commit.time, default=None)
    if all(one.is_whole for one in arrivals):
        return Share(True, commit)
    arrived, doubted = sum(one.arrived for one in arrivals), sum(one.doubted for one in arrivals)
    if arrived / weight >= _LANDED_FROM:
        return Share(True, commit, min(99, int(100 * arrived / weight)))
    return Share(None) if (arrived + doubted) / weight >= _DOUBTED_FROM else NOTHING


def _carriers(arrivals: Collection[Arrival]) -> list[CommitInfo]:
    """The commits that brought these, those that brought most first."""
    largest_first = sorted(arrivals, key=lambda one: -one.arrived)
    return list(dict.fromkeys(one.version.commit for one in largest_first if one.version))


def share_of_commits(git: Git, tip: Tip, commits: Sequence[CommitInfo]) -> Share:
    """Of all that a session's own commits changed."""
    if not (by_path := {path: Committed(git, own) for path, own in versions_by_path(git, commits).items()}):
        return NOTHING
    since, completed = commits[0].time, []
    for path, own in by_path.items():
        if (version := completing(git, own, git.versions(tip, path, since))) is None:
            break
        completed.append(version.commit)
    else:
        return Share(True, max(completed, key=lambda commit: commit.time))
    on_branch = {path: git.versions(tip, path, since) for path in by_path}
    if not any(on_branch.values()) and any(own.versions[0].old for own in by_path.values()):
        return NOTHING
    if (arrivals := _unless_most_is_lacking(git, tip, by_path, on_branch)) is None:
        return NOTHING
    carriers = _carriers(arrivals.values())
    for path, own in by_path.items() if may_have_moved(carriers, len(by_path)) else ():
        if arrivals[path].missing and not arrivals[path].found:
            measure = partial(arrival_of_versions, git, own)
            arrivals[path] = followed(git, tip, path, since, carriers, measure) or arrivals[path]
    share = _share(arrivals.values())
    if share.has_landed is not False and any(_waits(git, commit, arrivals) for commit in commits):
        return Share(False, waits=True)
    return share


def _unless_most_is_lacking(
    git: Git, tip: Tip, by_path: Mapping[str, Committed], on_branch: Mapping[str, Sequence[Version]]
) -> dict[str, Arrival] | None:
    """Each file's arrival. Those that cost least and weigh most come first, as a few mostly settle it."""
    arrivals = dict.fromkeys(by_path, Arrival())
    may_lack = sum(own.most_weight for own in by_path.values()) * (1 - _DOUBTED_FROM)
    for path in sorted(by_path, key=lambda path: (bool(on_branch[path]), -by_path[path].most_weight)):
        arrivals[path] = arrival_of_versions(git, by_path[path], on_branch[path])
        if (may_lack := may_lack - _lacking(git, tip, path, arrivals[path])) < 0:
            return None
    return arrivals


def _lacking(git: Git, tip: Tip, path: str, arrival: Arrival) -> float:
    """The weight that has surely not arrived. A file that the branch lacks may yet turn up under another name."""
    lacks = arrival.weight - arrival.arrived - arrival.doubted
    return lacks if lacks and git.entry(tip.commit, path) else 0


def share_of_edits(git: Git, memos: Memos, checkout: Checkout, tip: Tip, work: Work, name: str = "") -> Share:
    """Of the lines that a session wrote, whoever committed them."""
    measured: list[tuple[File, Arrival]] = []
    lacking = 0.0
    measures = of_files(git, checkout, work, _measured, memos, tip, name=(name, tip.ref))
    for file, (arrival, is_uncommitted, lacks) in measures:
        if is_uncommitted:
            return NOTHING
        if arrival:
            measured.append((file, arrival))
            lacking += lacks
            if lacking > work.most_weight * (1 - _DOUBTED_FROM) and not work.patterns:
                return NOTHING
    carriers = _carriers([arrival for _, arrival in measured])
    for index, (file, arrival) in enumerate(measured) if may_have_moved(carriers, len(measured)) else ():
        if arrival.missing and not arrival.found and not git.lines_on_disk(file.tree, file.path):
            written = written_to(memos, file)
            measure = partial(arrival_in, git, file, written)
            measured[index] = file, followed(git, tip, file.path, written.first or 0, carriers, measure) or arrival
    share = _share([arrival for _, arrival in measured])
    if share.has_landed is False or all(arrival.is_whole for _, arrival in measured):
        return share
    arrivals = {file.path: arrival for file, arrival in measured}
    since = min(file.edits[0].event.at for file, _ in measured)
    if any(_waits(git, commit, arrivals) for commit in git.unmerged(tip, checkout.trees, since)):
        return Share(False, waits=True)
    return share


def wait_on_a_branch(git: Git, memos: Memos, checkout: Checkout, tip: Tip, work: Work) -> bool:
    """Whether a commit that a tip lacks has most of the edits to some file, and the tip none of them."""
    files = files_of(checkout, work, git)
    written = ((file, written_to(memos, file)) for file in files)
    lacking = {file.path: (file, own) for file, own in written if not arrival_of_edits(git, tip, file, own).arrived}
    since = min(file.edits[0].event.at for file in files)
    arrivals = (
        arrival_in(git, *lacking[path], [version])
        for commit in (git.unmerged(tip, checkout.trees, since) if lacking else ())
        for path, version in git.changes(commit).items()
        if path in lacking
    )
    return any(arrival.arrived > arrival.weight * _DOUBTED_FROM for arrival in arrivals)


class _Measure(NamedTuple):
    arrival: Arrival | None  # None where the file has nothing that could arrive
    is_uncommitted: bool = False  # what has not arrived
    lacks: float = 0  # the weight that surely has not


def _measured(git: Git, file: File, memos: Memos, tip: Tip) -> _Measure:
    written = written_to(memos, file)
    arrival = arrival_of_edits(git, tip, file, written)
    if arrival.is_whole:
        return _Measure(arrival)
    if written.is_undone and not arrival.arrived and git.is_as_committed(file.tree, file.path, tip.commit):
        return _Measure(None)
    return _Measure(arrival, _is_uncommitted(git, file, written, arrival, tip), _lacking(git, tip, file.path, arrival))


def _is_uncommitted(git: Git, file: File, written: Written, arrival: Arrival, tip: Tip) -> bool:
    if file.tree.git_dir is None:
        return False  # whatever was not committed went with the worktree
    head = git.head(file.tree) or tip.commit
    if git.is_as_committed(file.tree, file.path, head) or was_committed_since(git, file, written):
        return False
    if not (arrival.found and arrival.missing) or arrival.doubted:
        return True
    on_disk = arrival.missing.intersection(git.lines_on_disk(file.tree, file.path))
    return not on_disk <= git.lines(git.entry(head, file.path)).keys()


def _waits(git: Git, commit: CommitInfo, arrivals: Mapping[str, Arrival]) -> bool:
    """Whether a commit holds some of the work, and nothing of that has arrived."""
    parts = [_part(git, version, arrivals[path]) for path, version in git.changes(commit).items() if path in arrivals]
    arrived, weight = sum(part for part, _ in parts), sum(weight for _, weight in parts)
    return arrived < weight * _BY_CHANCE


def _part(git: Git, version: Version, arrival: Arrival) -> tuple[float, int]:
    """How much has arrived of what one commit did for a file's change, and out of how much."""
    if not (arrival.found or arrival.missing):
        return arrival.arrived + arrival.doubted, arrival.weight
    old, new = git.lines(version.old).keys(), git.lines(version.new).keys()
    if own := (new - old) & (arrival.found | arrival.missing):
        return len(own & arrival.found), len(own)
    if arrival.lacks_a_script:
        return 0, 1
    if new - old:
        return 0, 0  # it is somebody else's, or was written over since
    if arrival.version is None:
        return 0, 1
    dropped = telling(old - new)
    return len(dropped - git.lines(arrival.version.new).keys()), len(dropped)
