"""Where a session's unlanded work meets the default branch, and the work of the other sessions in its repository."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from slated.base.paths import basename
from slated.facts import Overlap
from slated.rules.across.heirs import may_be_settled
from slated.rules.acts import EditAct
from slated.rules.review.words import Meeting
from slated.rules.story import Story
from slated.text import short_id


def minds_others(story: Story) -> bool:
    """Whether any other session could change its review."""
    return story.git.side is not None or may_be_settled(story)


def side_name(story: Story) -> str:
    """What its work goes by: its branch, unless that is nobody's own."""
    branch = branch_of_work(story)
    return branch if branch and branch not in (story.git.landing.branch, "HEAD") else _session_name(story)


def branch_of_work(story: Story) -> str | None:
    return (story.git.side and story.git.side.branch) or story.branch


def _session_name(story: Story) -> str:
    return f"session {short_id(story.conversation.id)}"


def meetings_of(
    story: Story, others: Iterable[Story], overlaps: Mapping[tuple[str, str], tuple[Overlap, ...]]
) -> tuple[Meeting, ...]:
    """`overlaps` are by pairs of ids, in order. The default branch comes first."""
    own, landing, found = story.conversation.id, story.git.landing, []
    if story.git.overlaps:
        name = f"{landing.remote}/{landing.branch}" if branch_of_work(story) == landing.branch else str(landing.branch)
        found.append(Meeting(name, None, story.git.overlaps))
    for other in others if story.git.side else ():
        if (theirs := other.conversation.id) == own or other.git.side is None:
            continue
        if shared := _shared_files(story, other):
            found.append(Meeting(_session_name(other), theirs, shared=shared))
        elif files := overlaps.get((own, theirs)):
            found.append(Meeting(side_name(other), theirs, files))
        elif files := overlaps.get((theirs, own)):
            found.append(Meeting(side_name(other), theirs, tuple(one.from_the_other_side() for one in files)))
    return tuple(found)


def _shared_files(story: Story, other: Story) -> tuple[str, ...]:
    ours, theirs = story.git.side, other.git.side
    assert ours and theirs
    if ours.tree != theirs.tree or "ended" in (story.situation.status.name, other.situation.status.name):
        return ()
    if not (both := sorted(ours.uncommitted & theirs.uncommitted)):
        return ()
    our_times, their_times = _edited_at(story, both), _edited_at(other, both)
    return tuple(path for path in both if _each_has_its_own(our_times[path], their_times[path]))


def _each_has_its_own(ours: set[float], theirs: set[float]) -> bool:
    """A fork repeats its parent's edits, to the second, and may carry them on."""
    return not (ours <= theirs or theirs <= ours) if ours and theirs else ours != theirs


def _edited_at(story: Story, paths: list[str]) -> dict[str, set[float]]:
    by_name: defaultdict[str, list[EditAct]] = defaultdict(list)
    for edit in story.edits:
        by_name[basename(edit.change.path)].append(edit)
    return {
        path: {edit.event.at for edit in by_name[basename(path)] if edit.change.path.endswith(f"/{path}")}
        for path in paths
    }
