"""The commits that a session's own commands made, and those that its pushes moved the default branch to."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from slated.facts import CommitInfo, Tree, tree_around
from slated.rules.acts import GitAct
from slated.rules.landing.evidence import Git

_SLACK = 1  # seconds, as git's times are whole ones
_MAKES_COMMITS = ("commit", "cherry-pick", "revert")


class Made(NamedTuple):
    act: GitAct
    commit: CommitInfo | None  # None: it was made, but cannot be found


class Candidate(NamedTuple):
    commit: CommitInfo
    paths: Collection[str] | None = None  # given where it may be another checkout's, which these tell apart


class Quiet(NamedTuple):
    """An act that printed no hash, and the commits that it may have made."""

    act: GitAct
    candidates: tuple[Candidate, ...]


class Traces(NamedTuple):
    """What git shows of a session's commands."""

    commits: tuple[Made | Quiet, ...]
    pushes: tuple[Made, ...]
    telling_paths: frozenset[str]  # whether it edited these decides among the candidates


def traces_of(git: Git, acts: Sequence[GitAct], trees: Sequence[Tree], default: str, remote: str) -> Traces:
    """`remote` is where a push that names none is taken to go."""
    makers: dict[object, list[GitAct]] = {}  # by command
    for act in acts:
        if act.action.verb in ("commit", "rewrite"):
            makers.setdefault(act.event, []).append(act)
    commits: list[Made | Quiet] = []
    for act in acts:
        if hashes := _printed(act, makers.get(act.event, [])):
            commits += [Made(act, git.find(sha)) for sha in hashes]
        elif _may_be_quiet(act, default):
            commits.append(Quiet(act, tuple(_candidates(git, act, trees))))
    pushes = [Made(act, commit) for act in acts if (commit := _pushed(git, act, default, remote))]
    candidates = (candidate for one in commits if isinstance(one, Quiet) for candidate in one.candidates)
    return Traces(tuple(commits), tuple(pushes), frozenset(path for one in candidates for path in one.paths or ()))


def own_commits(traces: Traces, edited: Collection[str] | None) -> tuple[Made, ...]:
    """`edited` are those of the telling paths that it edited; None, if it edited nothing at all."""
    made: list[Made] = []
    taken: set[str] = set()
    for one in traces.commits:
        if isinstance(one, Quiet):
            fitting = (
                commit
                for commit, paths in one.candidates
                if commit.id not in taken and (paths is None or edited is None or any(path in edited for path in paths))
            )
            one = Made(one.act, next(fitting, None))
            if not (one.commit or one.act.surely_committed):
                continue
        made.append(one)
        if one.commit:
            taken.add(one.commit.id)
    return tuple(made)


def surviving(made: Sequence[Made]) -> list[CommitInfo]:
    """Without merges, and without the commits that a later one replaced by an amend, a rebase or a reset."""
    kept: list[CommitInfo] = []
    parents: set[tuple[str, ...]] = set()
    subjects: set[str] = set()
    for commit in (one.commit for one in made if one.commit and len(one.commit.parents) < 2):
        if commit.parents in parents or commit.subject in subjects:
            redone = next((index for index, old in enumerate(kept) if old.parents == commit.parents), len(kept))
            kept = [old for old in kept[:redone] if old.subject != commit.subject or old.id in commit.parents]
        kept.append(commit)
        parents.add(commit.parents)
        subjects.add(commit.subject)
    return kept


def hashes_by_branch(acts: Sequence[GitAct]) -> dict[str, list[str]]:
    """The commits that git reported, with the branch that it named for each."""
    found: dict[str, list[str]] = {}
    for outcome in {act.event: act.outcome for act in acts}.values():
        for commit in outcome.git.commits if outcome else ():
            if commit.branch:
                found.setdefault(commit.branch, []).append(commit.sha)
    return found


def _printed(act: GitAct, makers: Sequence[GitAct]) -> list[str]:
    """The hashes that a link printed. Where that is not clear, the last of its command's `makers` has them all."""
    if act.outcome is None or act not in makers:
        return []
    hashes = [commit.sha for commit in act.outcome.git.commits]
    if len(hashes) == len(makers):
        return [hashes[makers.index(act)]]
    commits = [other for other in makers if other.action.verb == "commit"] or makers
    return hashes if act is commits[-1] else []


def _span(act: GitAct) -> tuple[float, float]:
    is_running = act.event.state in ("open", "background")
    return act.event.at - _SLACK, math.inf if is_running else act.event.ended + _SLACK


def _may_be_quiet(act: GitAct, default: str) -> bool:
    if act.action.verb not in ("commit", "merge") or act.outcome is None:
        return False
    catches_up = act.action.verb == "merge" and (act.action.subject or "").rpartition("/")[2] in ("", default)
    return act.verdict.result != "failed" and not catches_up


def _candidates(git: Git, act: GitAct, trees: Sequence[Tree]) -> Iterator[Candidate]:
    """By the call's time, checkout and message."""
    tree, subject = tree_around(act.folder or trees[0].path, trees) or trees[0], act.action.subject
    since, until = _span(act)
    entries = git.reflog("HEAD", tree, since, until) if tree.git_dir else ()
    if act.action.verb == "merge":
        found = [entry for entry in entries if entry.message.startswith(f"merge {subject}: Merge made")]
    else:
        found = [entry for entry in entries if entry.message.startswith(_MAKES_COMMITS)]
        found = [entry for entry in found if ("(amend)" in entry.message[:16]) == act.action.amends]
        named = [entry for entry in found if subject and subject in entry.message]
        # With no message to go by (a hook may rewrite it), only a lone commit by a call that succeeded will do.
        found = named or (found if len(found) == 1 and act.verdict.result == "passed" else [])
    for entry in found:
        if commit := git.find(entry.commit):
            yield Candidate(commit)
    if not entries and subject and act.action.verb == "commit":  # a worktree's own log goes with it
        for commit in git.titled(subject, since):
            if since <= commit.time <= until:
                yield Candidate(commit, tuple(git.changes(commit)))


def _pushed(git: Git, act: GitAct, default: str, remote: str) -> CommitInfo | None:
    if act.action.verb != "push" or act.outcome is None:
        return None
    moved = [ref for ref in act.outcome.git.pushed if ref.branch == default]
    quiet = act.surely_pushed and not act.outcome.git.reached_remote
    sha = moved[-1].sha if moved else None
    if sha is None and (moved or (quiet and act.action.subject in (None, default))):
        log = git.reflog(f"refs/remotes/{act.action.remote or remote}/{default}", None, *_span(act))
        sha = next((entry.commit for entry in reversed(log) if entry.message == "update by push"), None)
    return git.find(sha) if sha else None
