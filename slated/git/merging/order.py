"""An order in which branches merge cleanly into the default one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from slated.facts import Overlap, Side
from slated.git.merging.overlaps import overlaps_of, overlaps_with
from slated.git.merging.sides import default_tips
from slated.git.reach import reaches
from slated.git.reader import Reader
from slated.git.repository import CannotTell


class Obstacle(NamedTuple):
    session: str | None  # None: the default branch
    is_sure: bool  # git would conflict; otherwise that cannot be told


def merge_order(git: Reader, sides: Mapping[str, Side], branch: str | None) -> tuple[list[str], dict[str, Obstacle]]:
    """The sessions that can go in turn, and what holds each other one back. Of equals, the earlier side goes."""
    held: dict[str, Obstacle] = {}
    for session, side in sides.items():
        outcomes = {_merges(partial(overlaps_with, git, side, tip)) for tip in default_tips(git, branch)}
        if outcomes != {True}:
            held[session] = Obstacle(None, False in outcomes)
    rivals: dict[str, dict[str, Obstacle]] = {session: {} for session in sides if session not in held}
    for one, other in combinations(rivals, 2):
        if not (outcome := _merges(partial(overlaps_of, git, sides[one], sides[other]))):
            rivals[one][other], rivals[other][one] = Obstacle(other, outcome is False), Obstacle(one, outcome is False)
    chosen: list[str] = []
    for session in sorted(rivals, key=lambda session: len(rivals[session])):
        if obstacle := next((rivals[session][other] for other in chosen if other in rivals[session]), None):
            held[session] = obstacle
        else:
            chosen.append(session)

    tips = {sides[session].tip for session in chosen}
    unmerged = [tip for tip in tips if not any(git.contains(one, tip) for one in default_tips(git, branch))]

    def stacked_on(session: str) -> int:
        own = sides[session].tip
        return sum(tip != own and reaches(git.objects.commit, [own], tip) for tip in unmerged)

    return sorted(chosen, key=stacked_on), held


def brought_along(
    git: Reader, sides: Mapping[str, Side], hashes: Mapping[str, Sequence[str]], branch: str | None
) -> list[tuple[str, str]]:
    """Each side whose merge would land some of another session's commits, with that session."""
    tips, found = default_tips(git, branch), []
    for other, own in hashes.items():
        commits = [one for one in map(git.find, own) if one and not any(git.contains(tip, one) for tip in tips)]
        for session, side in sides.items():
            if any(reaches(git.commit, [side.tip], commit) for commit in commits):
                found.append((session, other))
    return found


def _merges(merge: Callable[[], tuple[Overlap, ...]]) -> bool | None:
    try:
        overlaps = merge()
    except CannotTell:
        return None
    if any(one.is_conflict for one in overlaps):
        return False
    return None if any(one.trouble for one in overlaps) else True
