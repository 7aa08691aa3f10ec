"""`slatectl prune`: which linked worktrees can go and why the others stay; with `--yes`, remove the former."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, suppress
from typing import Any

from slatectl import Failure
from slatectl.arguments import add_json
from slatectl.transport import Client
from slatectl.worktrees.git import Git, GitFailed
from slatectl.worktrees.removal import Outcome, remove
from slatectl.worktrees.report import as_json, name_column, print_json, print_outcome, restoring
from slatectl.worktrees.repository import worktrees_of
from slatectl.worktrees.survey import Survey
from slated.base.paths import inside
from slated.text import counted, visible


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        metavar="DIR",
        help="one worktree or its branch, or any other folder of the repository for all (default: this one)",
    )
    parser.add_argument("--yes", action="store_true", help="remove those that can go, with their branches")
    add_json(parser)


def run(options: Namespace, client: Client) -> int:
    with ExitStack() as cleanup:
        on_branch = _worktree_on(options.folder) if options.folder else None
        survey, outcomes = Survey(None if on_branch else options.folder, client, cleanup), list[Outcome]()
        only = on_branch or _one_named(survey, options.folder)
        findings = sorted(survey.look(only=only), key=lambda found: not found.reasons)
        column = name_column(findings)
        try:
            for found in findings:
                outcomes.append(remove(survey, found) if options.yes and not found.reasons else Outcome(found))
                if not options.json:
                    print_outcome(survey, outcomes[-1], column)
        finally:
            if options.json:  # also after an interruption, as it says how to restore what has gone
                print_json(survey, [_as_json(survey, outcome) for outcome in outcomes])
    if not options.json:
        print(_summary(outcomes) if outcomes else f"{visible(survey.main.path)} has no linked worktrees.")
    return 2 if any(outcome.problem for outcome in outcomes) else 0


def _worktree_on(branch: str) -> str | None:
    """The linked one that has a branch of the current folder's repository, unless that name is its path too."""
    try:
        paths = [tree.path for tree in worktrees_of(Git(os.curdir))[1:] if tree.branch == branch]
    except GitFailed:
        return None
    if not paths or os.path.realpath(paths[0]) == os.path.realpath(branch):
        return None
    if os.path.lexists(branch):
        raise Failure(f"{branch} is a folder, and a worktree's branch too. Give ./{branch}, or {paths[0]}")
    return paths[0]


def _one_named(survey: Survey, folder: str | None) -> str | None:
    """`prune PATH` reads like `git worktree remove PATH`. The worktree that you stand in names its repository."""
    if folder is None:
        return None
    path = os.path.realpath(folder)
    with suppress(FileNotFoundError):  # the current folder has been removed
        if inside(os.getcwd(), path):
            return None
    return next((tree.path for tree in worktrees_of(survey.git)[1:] if os.path.realpath(tree.path) == path), None)


def _as_json(survey: Survey, outcome: Outcome) -> dict[str, Any]:
    return as_json(outcome.finding) | {
        "removed": outcome.is_removed,
        "branch_removed": outcome.is_branch_removed,
        "restore": restoring(survey, outcome),
        "problem": outcome.problem,
    }


def _summary(outcomes: list[Outcome]) -> str:
    total = counted(len(outcomes), "worktree")
    if removed := sum(outcome.is_removed for outcome in outcomes):
        return f"\nRemoved {removed} of {total}."
    if removable := sum(not outcome.finding.reasons for outcome in outcomes):
        them = "it and its branch" if removable == 1 else "them and their branches"
        return f"\n{removable} of {total} can go. Add --yes to remove {them}."
    return "\nNothing can go."
