"""Links that commit, push or merge, and what git prints about them."""

import posixpath
import re
from typing import Literal

from msgspec import Struct

from slated.shell.links import Link
from slated.shell.wrappers import operands, option, program, skip_options

Verb = Literal["commit", "merge", "rewrite", "push", "worktree", "checkout", "pr_create", "pr_merge"]

_VERBS: dict[str, Verb] = {
    "commit": "commit",
    "cherry-pick": "commit",
    "revert": "commit",
    "merge": "merge",
    "rebase": "rewrite",
    "push": "push",
    **dict.fromkeys(("checkout", "switch", "pull", "reset", "restore", "stash", "clean", "am"), "checkout"),
}
_MESSAGE_OPTION = re.compile(r"-[aqsnv]*m|--message")
_COMMIT_LINE = re.compile(r"^\[(detached HEAD|[^\s\]]+)(?: \([^)\n]*\))? ([0-9a-f]{7,64})\] ", re.M)
_PUSHED_LINE = re.compile(
    r"^ *[+*]? *(?:[0-9a-f]{7,}\.{2,3}([0-9a-f]{7,})|\[new branch\]) +\S+ +-> (?!origin/|upstream/)(\S+)", re.M
)
_SWITCHED = re.compile(r"^Switched to (?:a new )?branch '(.+)'", re.M)
_PULL_REQUEST = re.compile(r"https://\S+/pull/(\d{1,9})\b")


class GitAction(Struct, frozen=True, gc=False):
    link: int
    verb: Verb
    folder: str | None
    subject: str | None = None  # a commit's first line; what is merged; a push's branch; a worktree's path
    amends: bool = False
    skips_hook: bool = False
    branch: str | None = None  # the new branch of a worktree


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


def git_action(index: int, link: Link) -> GitAction | None:
    name, words = program(link.words[0]), link.words[1:]
    if name == "gh" and words[:2] == ("pr", "create"):
        return GitAction(index, "pr_create", link.folder)
    if name == "gh" and words[:2] == ("pr", "merge") and not {"--auto", "--disable-auto", "--help"} & set(words):
        named = operands(words[2:], ("--repo", "-R", "--body", "-b", "--subject", "-t", "--match-head-commit"))
        return GitAction(index, "pr_merge", link.folder, named[0] if named else None)
    if name != "git":
        return None
    start = skip_options(words, ("-C", "-c", "--git-dir", "--work-tree"))
    folder, moved = link.folder, option(words[:start], ("-C",))
    if moved:
        folder = None if "$" in moved or (folder is None and moved[0] != "/") else posixpath.join(folder or "", moved)
    command, rest = "".join(words[start : start + 1]), words[start + 1 :]
    if command == "worktree" and rest[:1] == ("add",) and (paths := operands(rest[1:], ("-b", "-B"))):
        return GitAction(index, "worktree", folder, paths[0], branch=option(rest, ("-b", "-B")))
    verb = _VERBS.get(command)
    if verb is None or {"--dry-run", "--help"} & set(rest):
        return None
    if verb == "push":
        if {"-n", "--delete", "-d"} & set(rest):
            return None
        refs = operands(rest, ("-o", "--push-option"))[1:]
        branch = refs[0].rpartition(":")[2].removeprefix("refs/heads/") if refs else None
        return GitAction(index, verb, folder, None if branch == "HEAD" else branch, skips_hook="--no-verify" in rest)
    if {"--abort", "--no-commit", "--squash"} & set(rest):
        return GitAction(index, "checkout", folder)
    if verb == "merge":
        return GitAction(index, verb, folder, next(iter(operands(rest, ("-m", "-X", "-s"))), None))
    return GitAction(index, verb, folder, _subject(link, rest) if command == "commit" else None, "--amend" in rest)


def _subject(link: Link, arguments: tuple[str, ...]) -> str | None:
    message = option(arguments, [word for word in arguments if _MESSAGE_OPTION.fullmatch(word)] or ["--message"])
    subject = (message or link.stdin or "").strip().partition("\n")[0].strip()
    return subject if subject and "$" not in subject and "`" not in subject else None


def git_report(actions: tuple[GitAction, ...], output: str) -> GitReport:
    verbs = {action.verb for action in actions}
    commits: tuple[Commit, ...] = ()
    if verbs & {"commit", "merge", "rewrite"}:
        found = _COMMIT_LINE.findall(output)
        commits = tuple(Commit(sha, None if " " in branch else branch) for branch, sha in found)
    pushed = tuple(Pushed(to, sha or None) for sha, to in _PUSHED_LINE.findall(output)) if "push" in verbs else ()
    reached = "push" in verbs and bool(pushed or re.search(r"^To \S+$|^Everything up-to-date", output, re.M))
    switched = _SWITCHED.findall(output) if "checkout" in verbs else []
    request = _PULL_REQUEST.search(output) if "pr_create" in verbs else None
    return GitReport(
        commits=commits,
        pushed=pushed,
        reached_remote=reached,
        hook_refused=not reached and "failed to push some refs" in output and "src refspec" not in output,
        nothing_to_commit=bool(re.search(r"^(nothing|no changes) (added )?to commit", output, re.M)),
        branch=switched[-1] if switched else None,
        pull_request=int(request[1]) if request else None,
    )
