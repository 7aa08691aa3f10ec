"""One answer for a session that works in several repositories: it has landed when its work in each has."""

from collections.abc import Sequence

from msgspec.structs import astuple, replace

from slated.facts import Delivery, GitFacts, Landing, Size, Tree
from slated.rules.landing.verdict import NO_WORK


def facts_together(parts: Sequence[tuple[Tree, GitFacts]], loose: int | None) -> GitFacts:
    """The first part is the session's own folder. `loose` counts its edited files, where no repository holds them."""
    touched = [(tree, facts) for tree, facts in parts if facts.landing != NO_WORK]
    touched = [(tree, facts) for tree, facts in touched if not _was_taken_back(facts)] or touched
    working = [(tree, facts.landing) for tree, facts in touched]
    if loose and len(working) > 1:
        working = working[1:]
    landing = _landing_together(working) if working else NO_WORK
    versioned = [facts for tree, facts in touched if tree.common or facts.committed]
    deliveries = [facts.delivery for facts in versioned or [parts[0][1]] if facts.delivery]
    return replace(
        parts[0][1],
        delivery=delivery_together(deliveries) if deliveries else None,
        size=_size_together([facts.size for _, facts in parts]),
        landing=replace(landing, left_out=landing.left_out + loose) if loose and landing.landed else landing,
        ignored=frozenset().union(*(facts.ignored for _, facts in parts)),
        committed=any(facts.committed for _, facts in parts),
        problem=next((facts.problem for _, facts in parts if facts.problem), None),
        by_repository={tree.repository: NO_WORK for tree, _ in parts}
        | {tree.repository: facts.landing for tree, facts in touched},
        pushed_commits={tree.path: commit for tree, facts in touched if (commit := _pushed_commit(facts))},
    )


def _pushed_commit(facts: GitFacts) -> str | None:
    return facts.delivery.pushed_head or facts.landing.commit if facts.delivery and facts.delivery.pushed else None


def _was_taken_back(facts: GitFacts) -> bool:
    is_held = facts.committed or facts.delivery is None or facts.delivery.held_on
    return facts.landing.landed is False and not is_held and facts.comes_to_nothing


def _landing_together(parts: Sequence[tuple[Tree, Landing]]) -> Landing:
    def least_far_first(part: tuple[Tree, Landing]) -> tuple[int, bool, int]:
        return (False, None, True).index(part[1].landed), part[1].on != "local", -(part[1].position or 0)

    tree, landing = min(parts, key=least_far_first)
    landing = replace(landing, why=f"In {tree.project}, {landing.why[0].lower()}{landing.why[1:]}")
    if not landing.landed:
        return landing
    return replace(
        landing,
        position=max(one.position or 0 for _, one in parts),
        committed_at=max(one.committed_at for _, one in parts),
        share=min((one.share for _, one in parts if one.share), default=None),
        dropped_from=landing.dropped_from if len(parts) == 1 else None,
        reverted=any(one.reverted for _, one in parts),
        left_out=sum(one.left_out for _, one in parts),
    )


def _size_together(parts: Sequence[Size | None]) -> Size | None:
    known = [astuple(size) for size in parts if size]
    return Size(*map(sum, zip(*known, strict=True))) if len(known) == len(parts) else None


def delivery_together(parts: Sequence[Delivery]) -> Delivery:
    """A part that has something left to do settles it, and else one that cannot be told leaves it open."""
    if len(parts) == 1:
        return parts[0]
    uncommitted = tuple(path for part in parts for path in part.uncommitted or ())
    is_known = bool(uncommitted) or all(part.uncommitted is not None for part in parts)
    return Delivery(
        uncommitted if is_known else None,
        pushed=min((part.pushed for part in parts), key=(False, None, True).index),
        held_on=next((part.held_on for part in parts if part.held_on), None),
        never_tracked=frozenset(path for part in parts for path in part.never_tracked),
        unpushed_branches=tuple(branch for part in parts for branch in part.unpushed_branches),
        is_conflicted=any(part.is_conflicted for part in parts),
        unmerged_branches=tuple(branch for part in parts for branch in part.unmerged_branches),
        is_given_up=all(part.is_given_up for part in parts),
        has_remote=any(part.has_remote for part in parts),
        can_go_further=any(part.can_go_further for part in parts),
    )
