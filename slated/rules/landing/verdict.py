"""Whether a session's work in one repository is on its default branch."""

from bisect import bisect_left

from msgspec.structs import replace

from slated.base.memo import Memos
from slated.base.trunks import USUAL_TRUNKS
from slated.facts import Checkout, CommitInfo, Copy, DefaultBranch, Landing, Tip
from slated.rules.acts import EditAct, GitAct, after, position_of
from slated.rules.landing.commits import Made, Traces, own_commits, surviving, traces_of
from slated.rules.landing.content import arrival_of_edits
from slated.rules.landing.copies import backported, copies_of
from slated.rules.landing.earlier import earlier_landing
from slated.rules.landing.evidence import Git
from slated.rules.landing.requests import merge_is_unseen
from slated.rules.landing.reverts import is_reverted
from slated.rules.landing.scripted import was_committed_since
from slated.rules.landing.sequels import share_after_a_merge, share_with_its_sequel
from slated.rules.landing.shares import Share, share_of_commits, share_of_edits, wait_on_a_branch
from slated.rules.landing.work import File, Work, files_of, of_files, work_of, written_to

NO_WORK = Landing(False, "It has made no edit, commit or push in its checkout.")


def landing_of(
    git: Git, memos: Memos, checkout: Checkout, branch: DefaultBranch, edits: list[EditAct], acts: list[GitAct]
) -> tuple[Landing, bool]:
    """Where its work stands, and whether it has committed."""
    traces = git.kept(traces_of, acts, checkout.trees, branch.name, branch.remote)
    made = memos.pure(own_commits, traces, _edited_among(memos, traces, checkout, edits))
    if not (made or traces.pushes or edits):
        return NO_WORK, False
    if not branch.tips:
        why = f"The repository has no {branch.name or 'default'} branch."
        return Landing(None, why, has_no_branch=True), bool(made)
    if made or traces.pushes:
        landing = _by_commits(git, memos, checkout, branch.tips, made, traces.pushes, edits, acts)
    else:
        landing = _by_edits_alone(git, memos, checkout, branch.tips, edits)
    if landing.landed:
        landing = _since_landing(git, landing, branch.tips, made)
    elif earlier := landing.earlier:
        its_commits = tuple(one for one in made if one.act.position <= (earlier.position or 0))
        earlier = replace(_since_landing(git, earlier, branch.tips, its_commits), branch=branch.name)
        landing = replace(landing, position=earlier.position, earlier=earlier)
    return replace(landing, branch=branch.name), bool(made)


def _edited_among(memos: Memos, traces: Traces, checkout: Checkout, edits: list[EditAct]) -> frozenset[str] | None:
    if not (edits and traces.telling_paths):
        return frozenset() if edits else None
    edited = work_of(memos, checkout, edits).files
    direct = (path for path in traces.telling_paths for tree in checkout.trees if f"{tree.path}/{path}" in edited)
    linked = (name for path, (_, name) in checkout.indirect.items() if path in edited)
    return traces.telling_paths.intersection((*direct, *linked))


def _landed(why: str, side: Copy, position: int, commit: CommitInfo) -> Landing:
    return Landing(True, why, side, position=position, commit=commit.id, committed_at=commit.time)


def _by_share(share: Share, side: Copy, position: int, why_whole: str) -> Landing:
    assert share.commit
    why = why_whole if share.percent is None else "Its work is on the default branch, touched up on its way."
    return replace(_landed(why, side, position, share.commit), share=share.percent)


def _since_landing(git: Git, landing: Landing, tips: tuple[Tip, ...], made: tuple[Made, ...]) -> Landing:
    commit = git.find(landing.commit) if landing.commit else None
    if commit is None:
        return landing
    tip, *others = (tip for tip in tips if tip.side == landing.on)
    if others:
        tip = next((one for one in (tip, *others) if git.contains(one, commit)), tip)
    reverted = git.is_known_true(_is_reverted_on_any, tips, surviving(made) or [commit])
    return replace(landing, ref=tip.ref, reverted=reverted)


def _is_reverted_on_any(git: Git, tips: tuple[Tip, ...], commits: list[CommitInfo]) -> bool:
    return any(is_reverted(git, tip, commits) for tip in tips)


# Where it commits or pushes.


def _by_commits(
    git: Git,
    memos: Memos,
    checkout: Checkout,
    tips: tuple[Tip, ...],
    made: tuple[Made, ...],
    pushes: tuple[Made, ...],
    edits: list[EditAct],
    acts: list[GitAct],
) -> Landing:
    last = (made or pushes)[-1]

    def work_before() -> Work:
        return work_of(memos, checkout, edits[: bisect_left(edits, last.act.position, key=position_of)], "before")

    by_lines = None if last.commit else git.kept(_by_edits, memos, checkout, tips, work_before())
    landing = git.kept(_of_commands, tips, made, pushes, acts, by_lines)
    if not landing.landed:
        if folded_in := _by_all_edits(git, memos, checkout, tips, edits, last.act):
            return folded_in
        if bool(made) and git.kept(merge_is_unseen, tips, checkout.trees, acts, last.act.position):
            why = "It merged its pull request, and nothing has been fetched since."
            return Landing(None, why, commit=landing.commit, merge_unseen=True, earlier=landing.earlier)
        return landing
    commits = (*(tip.commit for tip in tips), *filter(None, [last.commit]))  # all sessions share what the tips say
    if later := after(edits, last.act.position):
        landing = _with_later_edits(git, memos, checkout, tips, commits, later, landing)
    if not landing.landed:
        return landing
    return replace(landing, left_out=git.kept(_left_out, memos, checkout, tips, commits, work_before()))


def _with_later_edits(
    git: Git,
    memos: Memos,
    checkout: Checkout,
    tips: tuple[Tip, ...],
    commits: tuple[CommitInfo, ...],
    later: list[EditAct],
    landing: Landing,
) -> Landing:
    """Those that followed its landed `commits`. They may still be in the checkout, or have been committed for it."""
    since = work_of(memos, checkout, later, "since")
    if any(found for _, found in of_files(git, checkout, since, _is_pending, memos, tips, commits, name="since")):
        why = "It edited after landing, and the file differs from the default branch."
        return replace(landing, landed=False, on=None, why=why, committed_at=0, earlier=landing)
    return git.kept(_where_later_edits_went, memos, checkout, tips, since, landing)


def _where_later_edits_went(
    git: Git, memos: Memos, checkout: Checkout, tips: tuple[Tip, ...], since: Work, landing: Landing
) -> Landing:
    shares = ((tip, share_of_edits(git, memos, checkout, tip, since, name="later")) for tip in tips)
    if arrived_on := next((tip.side for tip, share in shares if share.has_landed), None):
        why = "Its later edits were committed for it, on the local default branch alone."
        return replace(landing, on="local", why=why) if (landing.on, arrived_on) == ("origin", "local") else landing
    if wait_on_a_branch(git, memos, checkout, tips[-1], since):
        return Landing(False, "It edited after landing, and that is on another branch.", earlier=landing)
    files = files_of(checkout, since, git)
    if any(_may_have_taken(git, tip, file) for tip in tips for file in files):
        return landing
    return replace(landing, dropped_from=min(file.edits[0].position for file in files))


def _may_have_taken(git: Git, tip: Tip, file: File) -> bool:
    """Its edits, in some other form. A new file may have come under any name."""
    return bool(git.versions(tip, file.path if git.entry(tip.commit, file.path) else "", file.edits[0].event.at + 1))


def _by_all_edits(
    git: Git, memos: Memos, checkout: Checkout, tips: tuple[Tip, ...], edits: list[EditAct], commit: GitAct
) -> Landing | None:
    """Its edits since a commit may have been folded into it unseen, so that the commit itself never lands."""
    if not (edits and edits[0].position < commit.position < edits[-1].position):
        return None
    if all(tip.commit.time + 1 < edits[-1].event.at for tip in tips):
        return None
    landing = _by_edits(git, memos, checkout, tips, work_of(memos, checkout, edits))
    return landing if landing.landed and landing.share is None else None


def _of_commands(
    git: Git,
    tips: tuple[Tip, ...],
    made: tuple[Made, ...],
    pushes: tuple[Made, ...],
    acts: list[GitAct],
    by_lines: Landing | None,
) -> Landing:
    """Whatever it has edited since. `by_lines` stands in for a last commit that cannot be found."""
    last = (made or pushes)[-1]
    if not made:
        landing = Landing(False, "What it pushed is no longer there.")
    elif last.commit:
        landing = _of_commits(git, tips, made, last.commit)
    elif by_lines and by_lines.landed:
        landing = by_lines
    else:
        landing = Landing(None, "Its last commit cannot be found in the repository.")
    for push in pushes:
        if push.act.position >= last.act.position and push.commit and (side := _side_with(git, tips, push.commit)):
            why = "Its push moved the default branch to a commit that is still on it."
            landing = _landed(why, side, push.act.position, push.commit)
    later = [act for act in after(acts, last.act.position) if act.verdict.result == "passed"]
    if landing.landed:
        merges = [act.position for act in later if act.action.verb in ("merge", "pr_merge")]
        return replace(landing, position=max(landing.position or 0, *merges[:1], last.act.position))
    return replace(landing, earlier=earlier_landing(git, tips, made, pushes, acts))


def _side_with(git: Git, tips: tuple[Tip, ...], commit: CommitInfo) -> Copy | None:
    return next((tip.side for tip in tips if git.contains(tip, commit)), None)


def _of_commits(git: Git, tips: tuple[Tip, ...], made: tuple[Made, ...], last: CommitInfo) -> Landing:
    position, commits, shares = made[-1].act.position, surviving(made), []
    is_merged_back = commits and made[-1].act.committed_on in USUAL_TRUNKS  # as a fix is into `develop`
    trunk = None if is_merged_back else _trunk_merged_by(git, tips, last)
    for tip in tips:
        if git.contains(tip, last):
            return _landed("Its last commit is on the default branch.", tip.side, position, last)
        share = share_after_a_merge(git, tip, commits, last, trunk) if trunk else share_of_commits(git, tip, commits)
        shares.append(share)
        if share.has_landed:
            why = "All that its commits changed is on the default branch, under another commit."
            return _by_share(share, tip.side, position, why)
    for tip in tips:
        if original := backported(git, tip, made):
            return _landed("Its last commit is a copy of one on the default branch.", tip.side, position, original)
        copies = copies_of(git, tip, commits)
        # A rebase takes the commit off its branch. Else the namesake may be a rival's, made in the same second.
        if copies and last not in git.unmerged(tip, (), last.time):
            why = "Its commits are on the default branch under other hashes, with some lines changed on their way."
            return _landed(why, tip.side, position, copies[-1])
        if (whole := share_with_its_sequel(git, tip, made)).has_landed and whole.commit:
            why = "Others carried its branch on, and all of that is on the default branch."
            return _landed(why, tip.side, position, whole.commit)
    if any(share.has_landed is None for share in shares):
        return Landing(None, "Only a part of what its commits changed is on the default branch.", commit=last.id)
    if git.is_shallow and any(git.begins_after(tip, last.time + 1) for tip in tips):
        return Landing(None, "The clone is too shallow to tell.", commit=last.id)
    return Landing(False, "Its last commit is not on the default branch, nor its content.", commit=last.id)


def _trunk_merged_by(git: Git, tips: tuple[Tip, ...], commit: CommitInfo) -> CommitInfo | None:
    """The commit of the default branch that a merge brought in."""
    merged = git.commit(commit.parents[1]) if len(commit.parents) == 2 else None
    return merged if merged and _side_with(git, tips, merged) else None


def _left_out(
    git: Git, memos: Memos, checkout: Checkout, tips: tuple[Tip, ...], commits: tuple[CommitInfo, ...], work: Work
) -> int:
    """How many files it did not commit. Those that wait on the branch that is checked out are not among them."""
    found = of_files(git, checkout, work, _is_pending, memos, tips, commits, name="before")
    heads = ((file, git.head(file.tree)) for file, is_pending in found if is_pending)
    return sum(not (head and git.is_as_committed(file.tree, file.path, head)) for file, head in heads)


def _is_pending(git: Git, file: File, memos: Memos, tips: tuple[Tip, ...], commits: tuple[CommitInfo, ...]) -> bool:
    """Whether an edited file still holds something that the default branch, and the `commits` that landed, lack."""
    if file.tree.git_dir is None:
        return False  # whatever was not committed went with the worktree
    if any(git.is_as_committed(file.tree, file.path, commit) for commit in commits):
        return False
    written = written_to(memos, file)
    if written.deleted and not any(git.entry(tip.commit, file.path) for tip in tips):
        return False  # what has that name now is somebody else's
    for tip in tips:
        arrival = arrival_of_edits(git, tip, file, written)
        if arrival.is_whole or (arrival.version and git.is_as_committed(file.tree, file.path, arrival.version.commit)):
            return False
        if arrival.doubted and was_committed_since(git, file, written):
            return False
        has_moved_on = written.known and arrival.missing and tip.commit.time >= int(written.last)
        if has_moved_on and arrival.missing.isdisjoint(git.lines_on_disk(file.tree, file.path)):
            return False  # its lines were reworded or thrown away, so the file differs by other work
    return True


# Where the person commits for it.


def _by_edits_alone(git: Git, memos: Memos, checkout: Checkout, tips: tuple[Tip, ...], edits: list[EditAct]) -> Landing:
    landing = _by_edits(git, memos, checkout, tips, work_of(memos, checkout, edits))
    if not landing.landed:
        earlier = work_of(memos, checkout, edits, "earlier", until=max(tip.commit.time for tip in tips) + 1)
        if 0 < earlier.count < len(edits) and (found := git.kept(_by_edits, memos, checkout, tips, earlier)).landed:
            return replace(landing, earlier=found)
    return landing


def _by_edits(git: Git, memos: Memos, checkout: Checkout, tips: tuple[Tip, ...], work: Work) -> Landing:
    shares = []
    for tip in tips:
        shares.append(share := share_of_edits(git, memos, checkout, tip, work))
        if share.has_landed and (last := work.edits.last):
            why = "Commits on the default branch, made after its edits, brought in the lines that it wrote."
            return _by_share(share, tip.side, last.position, why)
    if any(share.has_landed is None for share in shares):
        return Landing(None, "Commits have touched the files that it edited, but may not hold what it wrote.")
    if any(share.waits for share in shares):
        return Landing(False, "Some of what it wrote is on the default branch, and the rest is on another.")
    return Landing(False, "It has not committed, and the default branch lacks lines that it wrote.")
