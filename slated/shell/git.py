"""Links that commit, push or merge."""

import re
from typing import Literal

from msgspec import Struct

from slated.shell import jujutsu
from slated.shell.git_words import git_folder, git_words
from slated.shell.links import Link
from slated.shell.words import folder_after, operands, option, program

Verb = Literal[
    "commit", "merge", "rewrite", "push", "fetch", "worktree", "checkout", "pr_create", "pr_merge", "pr_close"
]


_VERBS: dict[str, Verb] = {
    "commit": "commit",
    "cherry-pick": "commit",
    "revert": "commit",
    "merge": "merge",
    **dict.fromkeys(("rebase", "absorb", "revise"), "rewrite"),
    "push": "push",
    "fetch": "fetch",
    **dict.fromkeys(("checkout", "switch", "pull", "reset", "restore", "stash", "clean", "am"), "checkout"),
}
_MESSAGE_OPTION = re.compile(r"-[acqsnuv]*m|--message")
_JUJUTSU_MOVES = ("new", "edit", "next", "prev", "rebase", "abandon", "undo", "restore")
_MERGE_METHOD = re.compile(r"--(?:merge|squash|rebase)(?:=true)?|-d?[msr]d?|\$.*")
_MERGE_OPTIONS = {  # those with a value, of `gh pr merge` and `glab mr merge`
    "pr": ("--repo", "-R", "--body", "-b", "--subject", "-t", "--match-head-commit"),
    "mr": ("--repo", "-R", "--message", "-m", "--squash-message", "--sha"),
}
_BASE_OPTIONS = {"pr": ("--base", "-B"), "mr": ("--target-branch", "-b")}
_NO_VERIFY = re.compile(r"--no-verify|-[aqsv]{0,4}n[aqsvm]{0,5}")


class GitAction(Struct, frozen=True, gc=False):
    link: int
    verb: Verb
    folder: str | None
    subject: str | None = None  # a commit's first line; what is merged; a push's or request's target; a worktree's path
    amends: bool = False
    skips_hook: bool = False
    branch: str | None = None  # the new branch of a worktree
    remote: str | None = None  # that a push or a fetch names
    by_jujutsu: bool = False
    picks_method: bool = False  # to merge a pull request


def git_action(index: int, link: Link) -> GitAction | None:
    name, words = program(link.words[0]), link.words[1:]
    if (name, *words[:1]) in (("gh", "pr"), ("glab", "mr")):
        return _request_action(index, link)
    if name == "jj":
        return _jujutsu_action(index, link)
    if not (words := tuple(git_words(link.words))):
        return None
    folder = git_folder(link)
    command, rest = words[0], words[1:]
    if command == "worktree" and rest[:1] == ("add",) and (paths := operands(rest[1:], ("-b", "-B"))):
        return GitAction(index, "worktree", folder, paths[0], branch=option(rest, ("-b", "-B")))
    verb = _VERBS.get(command)
    if verb is None or {"--dry-run", "--help"} & set(rest):
        return None
    if verb == "push":
        if {"-n", "--delete", "-d"} & set(rest):
            return None
        remote, *refs = operands(rest, ("-o", "--push-option")) or [""]
        branch = refs[0].rpartition(":")[2].removeprefix("refs/heads/") if refs else None
        branch = None if branch == "HEAD" else branch
        return GitAction(index, verb, folder, branch, skips_hook="--no-verify" in rest, remote=remote or None)
    if verb == "fetch":
        remote, *refs = operands(rest, ("--depth", "--jobs", "-j")) or [""]
        return GitAction(index, verb, folder, refs[0] if refs else None, remote=remote or None)
    if {"--abort", "--no-commit", "--squash"} & set(rest):
        return GitAction(index, "checkout", folder)
    if verb == "merge":
        return GitAction(index, verb, folder, next(iter(operands(rest, ("-m", "-X", "-s"))), None))
    if command != "commit":
        return GitAction(index, verb, folder)
    return GitAction(index, verb, folder, _subject(link, rest), "--amend" in rest, any(map(_NO_VERIFY.fullmatch, rest)))


def _request_action(index: int, link: Link) -> GitAction | None:
    command, rest = link.words[2:3], link.words[3:]
    if command == ("create",):
        return GitAction(index, "pr_create", link.folder, option(rest, _BASE_OPTIONS[link.words[1]]))
    if command == ("close",):
        named = operands(rest, ("--repo", "-R", "--comment", "-c"))
        return GitAction(index, "pr_close", link.folder, named[0] if named else None)
    if command != ("merge",) or {"--auto", "--disable-auto", "--help"} & set(rest):
        return None
    named = operands(rest, _MERGE_OPTIONS[link.words[1]])
    # Whatever the method, glab waits for the pipeline unless it says otherwise.
    picks = link.words[1] == "pr" and any(map(_MERGE_METHOD.fullmatch, rest))
    return GitAction(index, "pr_merge", link.folder, named[0] if named else None, picks_method=picks)


def _jujutsu_action(index: int, link: Link) -> GitAction | None:
    """`describe` is no commit: the working copy's hash changes with each later edit."""
    folder = folder_after(link.folder, option(link.words[1:], jujutsu.REPOSITORY_OPTIONS) or "")
    command, *rest = jujutsu.from_its_verb(link.words)
    if {"--dry-run", "--help", "-h"} & set(rest):
        return None
    if command == "git" and rest[:1] in (["push"], ["fetch"]):
        branch, remote = option(rest, ("-b", "--bookmark", "--branch")), option(rest, ("--remote",))
        verb = _VERBS[rest[0]]
        return GitAction(index, verb, folder, branch, skips_hook=True, remote=remote, by_jujutsu=True)
    amends = command == "squash" and not any(
        word.startswith(("-r", "-f", "-t", "--r", "--f", "--i", "--t")) for word in rest
    )
    if command in ("commit", "ci") or amends:
        return GitAction(index, "commit", folder, _subject(link, tuple(rest)), amends, by_jujutsu=True)
    return GitAction(index, "checkout", folder, by_jujutsu=True) if command in _JUJUTSU_MOVES else None


def _subject(link: Link, arguments: tuple[str, ...]) -> str | None:
    message = option(arguments, [word for word in arguments if _MESSAGE_OPTION.fullmatch(word)] or ["--message"])
    subject = (message or link.stdin or "").strip().partition("\n")[0].strip()
    return subject if subject and "$" not in subject and "`" not in subject else None
