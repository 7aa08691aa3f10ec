"""Which branch is the default one, on which remotes, and which is checked out."""

from collections.abc import Iterator, Sequence

from slated.base.trunks import USUAL_TRUNKS
from slated.facts import CommitInfo, DefaultBranch, Landing, Tip
from slated.git.reader import Reader
from slated.git.repository import TooFarBack
from slated.rules.acts import GitAct

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"
_LONG_DEAD = 30 * 86400  # seconds


def default_branch(git: Reader, setting: str | None) -> DefaultBranch:
    for name in (setting,) if setting else filter(None, (_named_by_a_remote(git), *USUAL_TRUNKS)):
        if tips := _tips_of(git, name):
            return DefaultBranch(name, tips) if setting else _successor(git, DefaultBranch(name, tips))
    return DefaultBranch(setting or "", ())


def local_tip(git: Reader, branch: str | None) -> Tip | None:
    commit = git.shared(Reader.at, _LOCAL + branch) if branch else None
    return Tip("local", f"{_LOCAL}{branch}", commit) if commit else None


def remote_tip(git: Reader, branch: str) -> CommitInfo | None:
    tip = next(_remote_tips(git, branch), None)
    return tip.commit if tip else None


def latest_tip(git: Reader, branch: str) -> Tip | None:
    """A remote's, once the local branch is deleted."""
    return local_tip(git, branch) or next(_remote_tips(git, branch), None)


def _remote_tips(git: Reader, branch: str) -> Iterator[Tip]:
    """In a fork, its own comes before its upstream's."""
    for remote in reversed(_remotes(git, branch)):
        if commit := git.shared(Reader.at, ref := f"{_REMOTE}{remote}/{branch}"):
            yield Tip("origin", ref, commit)


def _config(git: Reader) -> dict[str, list[str]]:
    """The layout, which every reader notes, rests on the files that this comes from."""
    return git.store.repository().config(("remote.", "branch.", "core.bare"))


def all_remotes(git: Reader) -> list[str]:
    return [key[7:-4] for key in git.shared(_config) if key.startswith("remote.") and key.endswith(".url")]


def _remotes(git: Reader, branch: str = "") -> list[str]:
    """Those on which work counts as landed."""
    if len(known := all_remotes(git)) < 2:
        return known or ["origin"]
    wanted = ("upstream", *git.shared(_config).get(f"branch.{branch}.remote", ()), "origin")
    return [remote for remote in dict.fromkeys(wanted) if remote in known]


def _named_by_a_remote(git: Reader) -> str | None:
    for remote in reversed(_remotes(git)):
        if ref := git.symbolic(f"{_REMOTE}{remote}/HEAD", git.common):
            return ref.removeprefix(f"{_REMOTE}{remote}/")
    if git.shared(_config).get("core.bare") == ["true"]:  # a bare clone's own HEAD is its remote's
        name = checked_out(git, git.common)
        return name if name in USUAL_TRUNKS else None
    return None


def _tips_of(git: Reader, name: str) -> tuple[Tip, ...]:
    tips: dict[str, Tip] = {}
    for ref in (*(f"{_REMOTE}{remote}/{name}" for remote in _remotes(git, name)), _LOCAL + name):
        if commit := git.at(ref):
            tips.setdefault(commit.id, Tip("local" if ref.startswith(_LOCAL) else "origin", ref, commit))
    return tuple(tips.values())


def _successor(git: Reader, old: DefaultBranch) -> DefaultBranch:
    """A fetch does not move `origin/HEAD`, so after a rename it names a branch that the person has left behind."""
    usual = USUAL_TRUNKS[: USUAL_TRUNKS.index(old.name)] if old.name in USUAL_TRUNKS else ()
    for name in usual:
        if f"branch.{name}.remote" not in git.shared(_config) or not (tips := _tips_of(git, name)):
            continue
        is_dead = all(tips[0].commit.time - tip.commit.time > _LONG_DEAD for tip in old.tips)
        is_renamed = old.name == "master" and git.at(_LOCAL + old.name) is None
        try:
            if (is_dead or is_renamed) and all(git.contains(tips[0], tip.commit) for tip in old.tips):
                return DefaultBranch(name, tips)
        except TooFarBack:
            continue
    return old


def is_tracked(git: Reader, remote: str | None, branch: str) -> bool:
    """Whether git keeps a ref for a remote's branch, which a bare or single-branch clone does not."""
    config = git.shared(_config)
    specs = (spec for one in ([remote] if remote else _remotes(git)) for spec in config.get(f"remote.{one}.fetch", ()))
    sources = {spec.lstrip("+").partition(":")[0] for spec in specs}
    return not sources.isdisjoint((f"{_LOCAL}*", "refs/*", _LOCAL + branch))


def has_lost_its_upstream(git: Reader, branch: str) -> bool:
    """Whether it was pushed under its own name, and the remote has dropped it, as a forge does after a merge."""
    was_pushed = git.shared(_config).get(f"branch.{branch}.merge") == [_LOCAL + branch]
    return was_pushed and is_tracked(git, None, branch) and remote_tip(git, branch) is None


def as_pushed(git: Reader, branch: DefaultBranch, acts: Sequence[GitAct]) -> DefaultBranch:
    """Where git keeps no ref for the remote's default branch, the session's last push to it stands in."""
    names, remotes = (branch.name,) if branch.name else USUAL_TRUNKS, _remotes(git, branch.name)
    for act in reversed(acts):
        remote = act.action.remote or next(iter(remotes), "")
        for ref in act.outcome.git.pushed if act.outcome and act.action.verb == "push" and remote in remotes else ():
            is_wanted = ref.branch in names and not is_tracked(git, remote, ref.branch)
            if is_wanted and ref.sha and (commit := git.find(ref.sha)):
                return DefaultBranch(
                    ref.branch, (Tip("origin", f"{_REMOTE}{remote}/{ref.branch}", commit), *branch.tips)
                )
    return branch


def remote_with(git: Reader, branch: DefaultBranch, landing: Landing) -> str:
    """The remote on which work has landed."""
    tips = [tip for tip in branch.tips if tip.side == "origin"]
    if len(tips) > 1 and landing.commit and (commit := git.find(landing.commit)):
        tips = [tip for tip in tips if git.contains(tip, commit)] or tips
    return DefaultBranch(branch.name, (tips[0],)).remote


def checked_out(git: Reader, git_dir: str) -> str | None:
    """The branch of a work tree whose HEAD file does not name it."""
    ref = git.symbolic("HEAD", git_dir)
    return ref and ref.removeprefix(_LOCAL)
