"""Findings as text and as JSON."""

import json
import os
import textwrap
import time
from datetime import UTC, datetime
from typing import Any

from wcwidth import wcswidth

from slatectl.console import shell_word, terminal_parameters
from slatectl.session import STATUS_LABELS
from slatectl.worktrees.removal import Outcome
from slatectl.worktrees.survey import Finding, Survey
from slated.base.durations import duration
from slated.base.paths import inside
from slated.text import short_id, visible

_SESSION_FIELDS = ("id", "agent", "status", "live", "headline", "last_active")
_LANDING_WORDS = {"partly": "partly landed", "unlanded": "not landed", "unknown": "landing unknown"}
_WIDEST_NAME = 32  # cells; a longer name pushes its own row out, and no other


def print_json(survey: Survey, worktrees: list[dict[str, Any]]) -> None:
    print(json.dumps({"repository": survey.main.path, "default_branch": survey.default.name, "worktrees": worktrees}))


def as_json(found: Finding) -> dict[str, Any]:
    tree, at = found.tree, found.last_active
    return {
        "path": tree.path,
        "branch": tree.branch,
        "head": tree.head,
        "last_active": datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if at else None,
        "sessions": [{name: one.get(name) for name in _SESSION_FIELDS} for one in found.sessions],
        "live": found.live,
        "dirty": found.dirty,
        "pushed": found.pushed,
        "landed": found.landed,
        "locked": tree.lock is not None,
        "removable": not found.reasons,
        "reasons": [reason._asdict() for reason in found.reasons],
    }


def restoring(survey: Survey, outcome: Outcome) -> list[str] | None:
    """The command that brings a removed worktree back, from any folder."""
    tree = outcome.finding.tree
    if not (outcome.is_removed and tree.head):
        return None
    command = ["git", "-C", survey.main.path, "worktree", "add"]
    path = os.path.relpath(tree.path, survey.main.path) if inside(tree.path, survey.main.path) else tree.path
    path = f"./{path}" if path.startswith("-") else path
    path = f"{path}/" if path.endswith("\n") else path  # a shell's `$(...)` would drop it
    if not tree.branch or tree.branch.startswith("-"):  # git's own commands make no such branch
        return [*command, "--detach", path, tree.head]
    return (
        [*command, "-b", tree.branch, path, tree.head] if outcome.is_branch_removed else [*command, path, tree.branch]
    )


def print_listing(survey: Survey, findings: list[Finding]) -> None:
    column, width = name_column(findings), _width()
    for found in findings:
        age = duration(time.time() - found.last_active) if found.last_active else "?"
        print(f"{_padded(_name(found), column)} {age:>4}  {' · '.join(_states(found))}")
        print(f"  {_folder(survey, found)}")
        for one in found.sessions:
            lead = f"  {STATUS_LABELS.get(one['status'], one['status'])}  {one['agent']} {short_id(one['id'])}  "
            headline, room = one.get("headline", ""), max(width - len(lead), 10)
            print(visible(lead + (headline if len(headline) <= room else headline[: room - 1] + "…")).rstrip())


def print_outcome(survey: Survey, outcome: Outcome, column: int) -> None:
    found = outcome.finding
    verdict = "removed" if outcome.is_removed else "stays" if found.reasons else "can go"
    print(f"{verdict:<8}{_padded(_name(found), column)}  {_folder(survey, found)}")
    remarks = [reason.text for reason in found.reasons]
    if outcome.is_removed and outcome.problem:
        remarks.append(outcome.problem)
    for remark in remarks:
        indents: dict[str, Any] = {"initial_indent": " " * 10, "subsequent_indent": " " * 12}
        print(textwrap.fill(visible(remark), _width(), break_long_words=False, break_on_hyphens=False, **indents))
    if command := restoring(survey, outcome):
        print(f"{'':10}restore:", *map(shell_word, command), flush=True)


def name_column(findings: list[Finding]) -> int:
    return max((cells for found in findings if (cells := wcswidth(_name(found))) <= _WIDEST_NAME), default=0)


def _states(found: Finding) -> list[str]:
    kinds = {reason.kind for reason in found.reasons}
    landing = _LANDING_WORDS.get(found.landing.state, found.landing.state)
    # "Landed" would be read as said of its changes, or of the work that its agent has only begun.
    is_all_uncommitted = found.landed and (found.dirty or (found.live and not found.reflog.made))
    applying = {
        "live": found.live,
        "maybe live": found.live is None,
        "in use": not found.live and kinds & {"process", "current"},
        "locked": "locked" in kinds,
        "missing": "missing" in kinds,
        "unreadable": "unreadable" in kinds,
        "dirty": found.dirty,
        "pushed": found.pushed and not is_all_uncommitted,
        "no unlanded commit" if is_all_uncommitted else landing: True,
        "can go": not kinds,
    }
    return [word for word, applies in applying.items() if applies]


def _name(found: Finding) -> str:
    return visible(found.tree.branch or f"({(found.tree.head or 'no commit')[:10]})")


def _folder(survey: Survey, found: Finding) -> str:
    path, home = found.tree.path, os.path.expanduser("~")
    if inside(path, survey.main.path):
        return visible(os.path.relpath(path, survey.main.path))
    return visible(f"~/{os.path.relpath(path, home)}" if inside(path, home) else path)


def _padded(text: str, column: int) -> str:
    return text + " " * (column - wcswidth(text))


def _width() -> int:
    return max(int(terminal_parameters()["width"] or 200), 20)
