"""Which branch is the default one, and which is checked out."""

from slated.facts import CommitInfo, DefaultBranch, Side, Tip
from slated.git.reader import Reader

_USUAL_BRANCHES = ("main", "master", "trunk", "develop")
_SIDES: dict[Side, str] = {"origin": "refs/remotes/origin/", "local": "refs/heads/"}


def default_branch(git: Reader, setting: str | None) -> DefaultBranch:
    named = (git.symbolic("refs/remotes/origin/HEAD", git.common) or "").removeprefix(_SIDES["origin"])
    for name in (setting,) if setting else filter(None, (named, *_USUAL_BRANCHES)):
        tips: dict[str, Tip] = {}
        for side, prefix in _SIDES.items():
            if commit := git.at(prefix + name):
                tips.setdefault(commit.id, Tip(side, prefix + name, commit))
        if tips:
            return DefaultBranch(name, tuple(tips.values()))
    return DefaultBranch(setting or "", ())


def checked_out(git: Reader, git_dir: str) -> str | None:
    """The branch of a work tree whose HEAD file does not name it."""
    ref = git.symbolic("HEAD", git_dir)
    return ref and ref.removeprefix(_SIDES["local"])


def head_commit(git: Reader, git_dir: str) -> CommitInfo | None:
    head = (git.files.data(f"{git_dir}/HEAD", 4096) or b"").decode(errors="surrogateescape").strip()
    if not head.startswith("ref:"):
        return git.find(head) if head else None
    if not head.endswith("/.invalid"):
        return git.at(head[4:].strip())
    ref = git.symbolic("HEAD", git_dir)  # a reftable holds the true HEAD
    return git.at(ref) if ref else None
