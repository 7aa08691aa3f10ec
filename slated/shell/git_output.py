"""What git, gh and jj print about a commit, a push or a pull request."""

import re

from msgspec import Struct

from slated.shell import jujutsu
from slated.shell.git import GitAction

# Git translates its sentences, so these go by shape. It does not translate the table that a push prints.
_COMMIT_LINE = re.compile(
    r"^\[((?:[^\s\]]+ ){0,3}„?(?:HEAD|CEANN)“?(?: [^\s\](]+)?|[^\s\]\uff08]+)"
    r"(?: \([^)\n]*\)|\uff08[^\s\]]*)? ([0-9a-f]{7,64})\] ",
    re.M,
)
_DETACHED_IN_ONE_WORD = "分离头指针"  # in every other language it has a space, which no branch has
_PUSHED_LINE = re.compile(r" *+[+*]? *+(?:[0-9a-f]{7,}\.{2,3}([0-9a-f]{7,})|\[new branch\]) +(\S+) +-> (\S+)")
_REJECTED_LINE = re.compile(r"^ ! \[(?:remote )?rejected\] +\S+ -> [^\s/]+ ", re.M)
_ADVICE_ON_REJECTION = re.compile(r"^hint: (?:Updates were rejected|See the 'Note about fast-forwards')", re.M)
_NO_ACCESS = re.compile(r"^fatal: (?:Could not read from remote|unable to access '|Authentication failed)", re.M)
_ERROR_ABOUT_A_REMOTE = re.compile(r"""(\w+\s?[:\uff1a])[^:]*['"«„“”](?:\S+\.git|\w+://\S+|\S+@\S+)['"»“”][^:]*""")
_QUEUED = re.compile(r"added to the merge queue|already queued to merge|set by the merge queue|automatically merged")
_MERGED = re.compile(r"erged pull request|already merged|erged!$", re.M)
_SWITCHED = re.compile(r"^Switched to (?:a new )?branch '(.+)'", re.M)
_PULL_REQUEST = re.compile(r"https?://\S+/(?:pull|merge_requests)/(\d{1,9})\b")


class Commit(Struct, frozen=True, gc=False):
    sha: str
    branch: str | None


class Pushed(Struct, frozen=True, gc=False):
    branch: str
    sha: str | None


class GitReport(Struct, frozen=True, gc=False):
    commits: tuple[Commit, ...] = ()
    pushed: tuple[Pushed, ...] = ()
    reached_remote: bool = False
    hook_refused: bool = False
    nothing_to_commit: bool = False
    branch: str | None = None  # where it left the checkout
    pull_request: int | None = None
    push_failed: bool = False
    had_no_access: bool = False  # to a remote: the network or the login failed
    queued: bool = False  # the pull request is not merged yet
    sent_nothing: bool = False  # jj found no bookmark that had moved


def git_report(actions: tuple[GitAction, ...], output: str) -> GitReport:
    verbs = {action.verb for action in actions}
    pushed = _pushed_by(actions, output) if "push" in verbs else ()
    reached = "push" in verbs and bool(pushed or re.search(r"^To \S+$|^Everything up-to-date", output, re.M))
    refused = "push" in verbs and not (reached or was_rejected(output)) and _hook_refused(output)
    switched = _SWITCHED.findall(output) if "checkout" in verbs else []
    request = _PULL_REQUEST.search(output) if "pr_create" in verbs else None
    return GitReport(
        commits=_commits_in(actions, output) if verbs & {"commit", "merge", "rewrite"} else (),
        pushed=pushed,
        reached_remote=reached,
        hook_refused=refused,
        nothing_to_commit=bool(re.search(r"^(nothing|no changes) (added )?to commit", output, re.M)),
        branch=switched[-1] if switched else None,
        pull_request=int(request[1]) if request else None,
        push_failed=refused or ("push" in verbs and was_rejected(output)),
        had_no_access="push" in verbs and bool(_NO_ACCESS.search(output)),
        queued="pr_merge" in verbs and _is_queued(actions, output),
        sent_nothing="push" in verbs and not reached and jujutsu.did_nothing(output),
    )


def was_rejected(output: str) -> bool:
    """A push, by the remote. `tail` may leave only git's advice."""
    return bool(_REJECTED_LINE.search(output) or _ADVICE_ON_REJECTION.search(output))


def _is_queued(actions: tuple[GitAction, ...], output: str) -> bool:
    """Away from a terminal gh prints no success, but there it needs a method unless the branch has a merge queue."""
    return bool(_QUEUED.search(output)) or not (any(one.picks_method for one in actions) or _MERGED.search(output))


def _commits_in(actions: tuple[GitAction, ...], output: str) -> tuple[Commit, ...]:
    if subjects := [action.subject for action in actions if action.verb == "commit" and action.by_jujutsu]:
        moves_about = any(action.verb == "checkout" for action in actions)
        return tuple(Commit(sha, None) for sha in jujutsu.commits_in(output, subjects, moves_about=moves_about))
    found = _COMMIT_LINE.findall(output)
    return tuple(Commit(sha, None if " " in name or name == _DETACHED_IN_ONE_WORD else name) for name, sha in found)


def _pushed_by(actions: tuple[GitAction, ...], output: str) -> tuple[Pushed, ...]:
    is_by_jujutsu = any(action.by_jujutsu for action in actions)
    bookmarks = [Pushed(to, sha or None) for to, sha in jujutsu.pushes_in(output)] if is_by_jujutsu else []
    return (*bookmarks, *_pushed_in(output)) or _confirmed_by_rtk(actions, output)


def _pushed_in(output: str) -> tuple[Pushed, ...]:
    """A fetch prints the same table. Where the heading is cut off, its rows are those that end on a remote's ref."""
    found, is_push = [], False
    for line in output.splitlines():
        if row := _PUSHED_LINE.match(line):
            if is_push or not (row[3].endswith(f"/{row[2]}") or row[3].startswith(("origin/", "upstream/"))):
                found.append(Pushed(row[3], row[1]))
        elif not line.startswith(" "):
            is_push = line.startswith("To ")
    return tuple(found)


def _confirmed_by_rtk(actions: tuple[GitAction, ...], output: str) -> tuple[Pushed, ...]:
    """A hook can put rtk before each git command, unseen. It cuts a push's report down to `ok BRANCH`."""
    lines = set(output.splitlines())
    named = (action.subject for action in actions if action.verb == "push" and action.subject)
    return tuple(Pushed(branch, None) for branch in named if {f"ok {branch}", f"ok ✓ {branch}"} & lines)


def _hook_refused(output: str) -> bool:
    """For a push that reached no remote. Git then ends on one error, which quotes the remote's address."""
    if "failed to push some refs" in output:
        return "src refspec" not in output
    before, _, last = output.rstrip().rpartition("\n")
    error = _ERROR_ABOUT_A_REMOTE.fullmatch(last) if before and len(last) < 500 else None
    if error is None or error[1].lower() in ("fatal:", "warning:", "remote:"):
        return False
    return not before.rpartition("\n")[2].startswith((error[1], "remote:"))
