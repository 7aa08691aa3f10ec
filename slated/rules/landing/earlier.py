"""Work that landed before a session went on to more that has not."""

from collections.abc import Sequence
from itertools import pairwise

from slated.facts import CommitInfo, Landing, Tip
from slated.rules.acts import GitAct, between
from slated.rules.landing.commits import Made, surviving
from slated.rules.landing.evidence import Git
from slated.rules.landing.shares import share_of_commits

_MOST_COMMITS, _MOST_BRANCHES = 20, 5  # how far back to look, by hash and by content


def earlier_landing(
    git: Git, tips: Sequence[Tip], made: Sequence[Made], pushes: Sequence[Made], acts: list[GitAct]
) -> Landing | None:
    found = _by_hash(git, tips, sorted([*made, *pushes], key=lambda one: -one.act.position)[1:_MOST_COMMITS])
    *earlier, latest = _by_branch(made) or [[]]
    for branch in reversed([*earlier, *_as_pushed(latest, acts)][-_MOST_BRANCHES:]):
        if found and branch[-1].act.position <= (found.position or 0):
            break
        for tip in tips:
            if (share := share_of_commits(git, tip, surviving(branch))).has_landed and share.commit:
                return _landed(tip, branch[-1], share.commit)
    return found


def _by_hash(git: Git, tips: Sequence[Tip], latest_first: Sequence[Made]) -> Landing | None:
    for one in latest_first:
        for tip in tips:
            if one.commit and git.contains(tip, one.commit):
                return _landed(tip, one, one.commit)
    return None


def _landed(tip: Tip, last: Made, commit: CommitInfo) -> Landing:
    why = "Its earlier work is on the default branch."
    return Landing(True, why, tip.side, position=last.act.position, commit=commit.id, committed_at=commit.time)


def _by_branch(made: Sequence[Made]) -> list[list[Made]]:
    """Each run of commits on one branch."""
    runs: list[list[Made]] = []
    for one in (one for one in made if one.commit):
        if runs and _carries_on(runs[-1][-1], one):
            runs[-1].append(one)
        else:
            runs.append([one])
    return runs


def _as_pushed(run: list[Made], acts: list[GitAct]) -> list[list[Made]]:
    """A branch's commits up to each push that more followed, as a forge may have squashed those meanwhile."""
    gaps = (between(acts, one.act.position, following.act.position) for one, following in pairwise(run))
    ends = [end for end, gap in enumerate(gaps, 1) if any(act.surely_pushed for act in gap)]
    return [run[:end] for end in ends[-_MOST_BRANCHES:]]


def _carries_on(last: Made, following: Made) -> bool:
    """A quiet commit names no branch, so it goes by its parent."""
    assert last.commit and following.commit
    if (old := last.act.committed_on) and (new := following.act.committed_on):
        return old == new
    return following.act.action.amends or last.commit.id in following.commit.parents
