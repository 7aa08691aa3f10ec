"""What the sessions of one project did in a stretch of time. What they did at once counts once."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from slated.base.sittings import IDLE, LONGEST_RUN, Cover, Span, clipped, merged, without
from slated.events import Command
from slated.rules.story import Story


class Day(Struct, frozen=True):
    sittings: list[Span]
    active: list[Span]  # some session worked
    waiting: list[Span]  # none did, and one waited for the person
    paths: set[str]
    commits: list[str]
    landed: list[Story]
    sessions: dict[Story, Span]  # those that took part, each from its first evidence to its last


def day_of(stories: Sequence[Story], merged_since: Collection[Story], since: float, now: float) -> Day:
    """`merged_since` are those whose work git shows to have come to the default branch in that time."""
    every: list[Span] = []
    active: list[Span] = []
    waits: list[Span] = []
    sessions: dict[Story, Span] = {}
    for story in stories:
        own, waited = [*story.conversation.log.sittings, *_runs_under_way(story, now)], story.waits()
        helpers = [span for child in story.conversation.children for span in child.log.sittings]
        every += [*own, *helpers]
        active += [*without(own, waited), *helpers]
        waits += waited
        if spans := clipped(merged([*own, *helpers], IDLE), since, now):
            sessions[story] = spans[0][0], spans[-1][1]
    sittings = clipped(merged(every, IDLE), since, now)
    waited_for = Cover(waits)
    within = [span for sitting in sittings for span in waited_for.clipped(*sitting)]
    # A fork repeats its parent's history, to the second.
    commits = {(act.event.at, act.action.link, act.action.subject): act for story in stories for act in story.commits}
    made = sorted((act for act in commits.values() if act.event.at >= since), key=lambda act: act.event.at)
    return Day(
        sittings=sittings,
        active=merged(clipped(active, since, now)),
        waiting=merged(without(within, active)),
        paths={edit.change.path for story in stories for edit in story.edits if edit.event.at >= since},
        commits=[
            act.action.subject or "(no message recorded)" for act in made if not act.action.amends or act is made[0]
        ],
        landed=[story for story in stories if story in merged_since or _landed_at(story) >= since],
        sessions=dict(sorted(sessions.items(), key=lambda item: (item[1], item[0].conversation.id))),
    )


def _runs_under_way(story: Story, now: float) -> list[Span]:
    if story.situation.status.name != "working":
        return []
    commands = (call for call in story.situation.running if isinstance(call, Command) and call.state == "open")
    return [(call.at, now) for call in commands if 0 < now - call.at <= LONGEST_RUN]


def _landed_at(story: Story) -> float:
    landing = story.git.landing
    if not landing.landed:
        return -1
    acts = (act for act in (*story.acts.git, *story.edits) if act.position == landing.position)
    return max([landing.committed_at, *(act.event.at for act in acts)])
