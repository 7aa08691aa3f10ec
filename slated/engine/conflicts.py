"""The conflicts among the listed sessions, an order in which to merge them, and who else is changing some files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from slated.base.memo import Files
from slated.base.paths import absolute, inside, relative
from slated.base.warnings import TypedWarning
from slated.engine import lookup
from slated.engine.board import Board
from slated.engine.snapshot import Listing, Snapshot
from slated.facts import Tree
from slated.git.merging.order import Obstacle, brought_along, merge_order
from slated.git.merging.sides import with_neighbours
from slated.git.repository import CannotTell
from slated.rules.across import here
from slated.rules.across.meetings import branch_of_work, side_name
from slated.rules.landing.commits import hashes_by_branch
from slated.rules.landing.requests import release_proposed_to
from slated.rules.landing.verdict import NO_WORK
from slated.workspace.checkout import real_path
from slated.workspace.trees import tree_at

_MOST_BRANCHES = 100  # of one repository, that are put in order


@dataclass(slots=True)
class Order:
    sessions: list[Snapshot] = field(default_factory=list)
    held_back: dict[Snapshot, Obstacle] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


async def order_of(board: Board, listing: Listing) -> Order:
    order, every = Order(), [side for one in listing.sessions if (side := one.story.git.side)]
    for repository, finished in _finished_branches(listing.sessions).items():
        sides = {
            one.id: with_neighbours(side, every) for one in finished[:_MOST_BRANCHES] if (side := one.story.git.side)
        }
        if len(finished) > _MOST_BRANCHES:
            order.warnings.append(f"{repository}: only {_MOST_BRANCHES} of its finished branches were put in order")
        trunk = finished[0].story.git.landing.branch
        try:
            chosen, held = await board.read_git(repository, merge_order, sides, trunk)
            unfinished = _hashes_of_the_unfinished(listing.sessions, repository, finished)
            stacked = await board.read_git(repository, brought_along, sides, unfinished, trunk)
        except (TimeoutError, CannotTell):
            order.warnings.append(TypedWarning("git_slow", f"{repository}: git did not answer, so it has no order"))
            continue
        by_id = {one.id: one for one in listing.sessions}
        for top, base in ((by_id[top].story, by_id[base].story) for top, base in stacked):
            order.warnings.append(f"{side_name(top)} also brings commits of {side_name(base)}, which is not finished.")
        order.sessions += [by_id[session] for session in chosen]
        order.held_back |= {by_id[session]: obstacle for session, obstacle in held.items()}
    return order


def _finished_branches(sessions: Sequence[Snapshot]) -> dict[str, list[Snapshot]]:
    """By repository, those with nothing to fix first. The newest session on a branch speaks for it."""
    newest: dict[tuple[str, str], Snapshot] = {}
    for one in sorted(sessions, key=lambda one: one.story.conversation.last_active):
        git, branch = one.story.git, branch_of_work(one.story)
        if git.side and git.side.own and branch != git.landing.branch:
            newest[one.repository, branch or git.side.tree.path] = one
    finished: dict[str, list[Snapshot]] = {}
    for group in ("review", "done", "fix"):
        for one in newest.values():
            if one.review and one.review.group == group:
                finished.setdefault(one.repository, []).append(one)
    return dict(sorted(finished.items()))


def _hashes_of_the_unfinished(
    sessions: Sequence[Snapshot], repository: str, finished: Sequence[Snapshot]
) -> dict[str, list[str]]:
    """The commits of each session that is still at work, on a branch of its own."""
    taken = {branch_of_work(one.story) for one in finished}
    return {
        one.id: hashes_by_branch(one.story.commits).get(branch, [])
        for one in sessions
        if one.repository == repository and one.review and one.review.group in ("answer", "wait")
        if (branch := branch_of_work(one.story)) and branch not in taken
    }


def left_out(listing: Listing) -> Iterator[str]:
    """A warning for each session that may have unlanded work, and that no merge was tried for."""
    for one in listing.sessions:
        story, tree = one.story, one.workspace.checkout.tree
        git = story.git
        for branch in git.delivery.unpushed_branches if git.delivery else ():
            yield f"{tree.project} {branch} is left out. Its session went on to another branch."
        for other in {inner.repository: inner for inner in one.workspace.checkout.nested.values()}.values():
            if (landing := git.by_repository.get(other.repository, NO_WORK)) != NO_WORK and not landing.landed:
                yield f"{other.project} is left out for {side_name(story)}, which began in {tree.project}."
        if tree.git_dir and story.progress.has_work and not (git.side or git.landing.landed):
            opening = f"{tree.project} {side_name(story)} is left out."
            if git.landing.landed is None:
                yield f"{opening} {git.landing.why}"
            elif release := release_proposed_to(story.acts.git, story.branch, git.landing.branch):
                yield f"{opening} Its pull request is for {release}."
            elif tree.is_jujutsu_only:
                yield f"{opening} Its workspace has no .git, and no bookmark holds its last commit."
            elif git.size is None:
                yield f"{opening} Its diff is too large, or cannot be read."
            elif git.size.files and not git.by_repository:
                yield f"{opening} Its checkout is in the middle of a merge or a rebase, or its branch is gone."


def _located(files: Files, path: str) -> tuple[str, Tree | None, bool]:
    return (real := real_path(files, path)), files.cached(tree_at, real), files.exists(real)


async def changing(
    board: Board, listing: Listing, paths: Sequence[str], asker: lookup.Asker
) -> tuple[list[tuple[Snapshot, list[str], bool]], list[str]]:
    """The sessions with unlanded changes at or below some paths, each with those files and whether it is in their tree.

    The asker's own is left out. A warning names each path that may be a slip, since "nobody" would be an all-clear.
    """
    stories = [one.story for one in listing.sessions]
    caller = here.calling(asker.ancestors, [one for one in stories if one.conversation.id in asker.hints], stories)
    files: dict[Snapshot, set[str]] = {}
    trees, warnings = set(), []
    for path in paths:
        real, tree, is_known = await board.look(path, _located, absolute(path))
        if tree is None:
            warnings.append(f"{path} is in no git repository")
            continue
        trees.add(tree.path)
        asked = relative(real, tree.path)
        for one in listing.sessions:
            if (side := one.story.git.side) and one.repository == tree.repository and one.story is not caller:
                own = {file for file in side.own | side.uncommitted if not asked or inside(file, asked)}
                files.setdefault(one, set()).update(own)
                is_known |= bool(own)
        if not is_known:
            warnings.append(f"{path}: there is no such file or folder")
    found = [(one, sorted(own), one.workspace.checkout.tree.path in trees) for one, own in files.items() if own]
    return found, warnings
