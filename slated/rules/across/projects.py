"""The day of each project: what its sessions did together, and what each has left to do."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from slated.facts import Checkout, Delivery
from slated.rules.across.heirs import later_passes, with_passes
from slated.rules.across.names import home_tree, project_name
from slated.rules.landing.commits import hashes_by_branch
from slated.rules.reports.day import Day, authors_among, day_of, landed_instead
from slated.rules.reports.pending import Checklist, PendingKind, pending_of
from slated.rules.review.words import Flag
from slated.rules.story import Story

PENDING_FOR = 7 * 86400  # so that Monday still shows what Friday left
MERGED_WITHIN = 30 * 86400  # of a session's end; older transcripts are not read for the day


class Pending(Struct, frozen=True):
    story: Story
    reasons: dict[PendingKind, str]
    checklist: Checklist


class Project(Struct, frozen=True):
    name: str
    path: str | None  # None for removed worktrees whose repository is not known
    day: Day
    files: set[str]  # those that were edited, within their checkout
    pending: list[Pending]
    landed: dict[Story, str | None]  # each with what landed, where that is not its goal


def earliest_of_interest(since: float, now: float) -> float:
    return max(1, min(since, now - PENDING_FOR))


def earliest_to_read(since: float, now: float) -> float:
    return max(1, min(since, now - MERGED_WITHIN))


def is_of_interest(story: Story, since: float, now: float) -> bool:
    return story.conversation.last_active >= earliest_of_interest(since, now) or bool(story.situation.live)


def may_have_undelivered_work(story: Story) -> bool:
    landing = story.git.landing
    has_files = bool(story.edits) and (not landing.landed or landing.left_out > 0)
    has_commits = len(hashes_by_branch(story.commits)) > 1 or (bool(story.commits) and landing.on == "local")
    return story.situation.status.name != "working" and (has_files or has_commits)


def projects_of(
    sessions: Iterable[tuple[Story, Checkout]],
    deliveries: Mapping[Story, Delivery],
    flags: Mapping[Story, Sequence[Flag]],
    merged: Collection[Story],
    since: float,
    now: float,
) -> list[Project]:
    """Every project of these sessions. `deliveries` has those that `may_have_undelivered_work`."""
    groups: dict[str, dict[Story, Checkout]] = {}
    for story, checkout in sessions:
        # Of removed worktrees whose repository is not known, only the name is left to go by.
        tree = home_tree(story, checkout)
        key = tree.project if checkout.missing and not tree.common else tree.home
        groups.setdefault(key, {})[story] = checkout
    return [_project(key, group, deliveries, flags, merged, since, now) for key, group in groups.items()]


def _project(
    key: str,
    sessions: dict[Story, Checkout],
    deliveries: Mapping[Story, Delivery],
    flags: Mapping[Story, Sequence[Flag]],
    merged: Collection[Story],
    since: float,
    now: float,
) -> Project:
    day = day_of(list(sessions), merged, since, now)
    edited_in = {edit.change.path: checkout for story, checkout in sessions.items() for edit in story.edits}
    trees = {story: checkout.tree.path for story, checkout in sessions.items()}

    def settled(story: Story) -> Story:
        return with_passes(story, later_passes(story, trees[story], trees.items())).settled

    pending = [
        Pending(story, *pending_of(settled(story), deliveries.get(story, Delivery()), flags.get(story, ())))
        for story in sessions
        if is_of_interest(story, since, now)
    ]
    return Project(
        name=project_name(*next(iter(sessions.items()))),
        path=key if key.startswith("/") else None,
        day=day,
        files={edited_in[path].locate(path)[1] for path in day.paths},
        pending=[one for one in pending if one.reasons],
        landed={
            story: landed_instead(story, deliveries.get(story, Delivery()), since)
            for story in authors_among(day.landed)
        },
    )
