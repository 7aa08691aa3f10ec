"""The commits that a session's own commands made, and those that its pushes moved the default branch to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from slated.base.paths import inside
from slated.facts import Tree
from slated.git.repository import CommitInfo, ReflogEntry, Repository
from slated.rules.acts import GitAct

_SLACK = 1  # seconds, as git's times are whole ones
_MAKES_COMMITS = ("commit", "cherry-pick", "revert")


@dataclass(frozen=True, slots=True)
class Made:
    act: GitAct
    commit: CommitInfo | None  # None: it was made, but cannot be found


def printed_commits(act: GitAct, acts: Sequence[GitAct]) -> list[str]:
    """The hashes that a link printed. Where that is not clear, a command's last such link has them all."""
    makers = [other for other in acts if other.event is act.event and other.action.verb in ("commit", "rewrite")]
    if act.outcome is None or act not in makers:
        return []
    hashes = [commit.sha for commit in act.outcome.git.commits]
    if len(hashes) == len(makers):
        return [hashes[makers.index(act)]]
    commits = [other for other in makers if other.action.verb == "commit"] or makers
    return hashes if act is commits[-1] else []


def _during(act: GitAct, time: int) -> bool:
    finished = act.event.state not in ("open", "background")
    return act.event.at - _SLACK <= time and (not finished or time <= act.event.ended + _SLACK)


class OwnCommits:
    def __init__(self, repository: Repository, trees: Sequence[Tree], edited: Collection[str], default: str) -> None:
        self._repository, self._trees, self._edited, self._default = repository, trees, edited, default
        self._reflogs: dict[tuple[str, str], list[ReflogEntry]] = {}

    def made_by(self, acts: Sequence[GitAct]) -> list[Made]:
        made: list[Made] = []
        by_command: dict[object, list[GitAct]] = {}
        for act in acts:
            by_command.setdefault(act.event, []).append(act)
        for act in acts:
            if hashes := printed_commits(act, by_command[act.event]):
                found = map(self._repository.resolve, hashes)
                made += [Made(act, self._repository.commit(commit) if commit else None) for commit in found]
            elif act.action.verb in ("commit", "merge") and act.outcome and self._may_be_quiet(act):
                taken = {one.commit.id for one in made if one.commit}
                if quiet := next((commit for commit in self._candidates(act) if commit.id not in taken), None):
                    made.append(Made(act, quiet))
                elif act.surely_committed:
                    made.append(Made(act, None))
        return made

    def _may_be_quiet(self, act: GitAct) -> bool:
        catches_up = act.action.verb == "merge" and (act.action.subject or "").rpartition("/")[2] in ("", self._default)
        return act.verdict.result != "failed" and not catches_up

    def _candidates(self, act: GitAct) -> Iterator[CommitInfo]:
        """By the call's time, checkout and message."""
        trees = [tree for tree in self._trees if inside(act.folder or self._trees[0].path, tree.path)]
        tree, subject = max(trees, key=lambda tree: len(tree.path), default=self._trees[0]), act.action.subject
        log = self._reflog(tree.git_dir, "HEAD") if tree.git_dir else []
        entries = [entry for entry in log if _during(act, entry.time)]
        if act.action.verb == "merge":
            found = [entry for entry in entries if entry.message.startswith(f"merge {subject}: Merge made")]
        else:
            found = [entry for entry in entries if entry.message.startswith(_MAKES_COMMITS)]
            found = [entry for entry in found if ("(amend)" in entry.message[:16]) == act.action.amends]
            named = [entry for entry in found if subject and subject in entry.message]
            # With no message to go by (a hook may rewrite it), only a lone commit by a call that succeeded will do.
            found = named or (found if len(found) == 1 and act.verdict.result == "passed" else [])
        for entry in found:
            if commit := self._repository.resolve(entry.commit):
                yield self._repository.commit(commit)
        if not entries and subject and act.action.verb == "commit":
            yield from self._in_history(act, subject)

    def _in_history(self, act: GitAct, subject: str) -> Iterator[CommitInfo]:
        """Once a worktree's own log is gone. Another checkout's commit is told apart by the files that it changed."""
        pending, seen = list(self._tips), set()
        while pending:
            for commit in self._repository.first_parents(pending.pop(), act.event.at - _SLACK):
                if commit.id in seen:
                    break
                seen.add(commit.id)
                pending += commit.parents[1:]
                matches = commit.subject == subject and _during(act, commit.time)
                if matches and (not self._edited or any(p in self._edited for p in self._repository.changed(commit))):
                    yield commit

    @cached_property
    def _tips(self) -> set[str]:
        return set(self._repository.branches())

    def _reflog(self, git_dir: str, ref: str) -> list[ReflogEntry]:
        if (git_dir, ref) not in self._reflogs:
            self._reflogs[git_dir, ref] = self._repository.reflog(git_dir, ref)
        return self._reflogs[git_dir, ref]

    def pushed_by(self, acts: Sequence[GitAct]) -> list[Made]:
        pushes = []
        for act in acts:
            if act.action.verb != "push" or act.outcome is None:
                continue
            refs = act.outcome.git.pushed
            moved = [ref for ref in refs if ref.branch == self._default]
            quiet = not act.outcome.git.reached_remote and act.verdict.result == "passed"
            commit = moved[-1].sha if moved else None
            if commit is None and (moved or (quiet and act.action.subject in (None, self._default))):
                log = self._reflog(self._repository.common, f"refs/remotes/origin/{self._default}")
                updates = [entry for entry in log if entry.message == "update by push" and _during(act, entry.time)]
                commit = updates[-1].commit if updates else None
            if commit and (found := self._repository.resolve(commit)):
                pushes.append(Made(act, self._repository.commit(found)))
        return pushes
