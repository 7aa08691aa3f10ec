"""`slatectl audit`. With `--ci` it runs `gh`, which is the one thing here that uses the network."""

import json
import os
import subprocess
from argparse import ArgumentParser, Namespace
from typing import Any, NamedTuple

from slatectl import note
from slatectl.arguments import add_id, add_json, output, session_request
from slatectl.console import show
from slatectl.transport import Client

_RESULTS = {
    "success": "passed",
    "neutral": "passed",
    "skipped": "skipped",
    "action_required": "pending",  # it waits for somebody's approval
    "cancelled": "cancelled",
    "stale": "cancelled",  # GitHub gave up on it
}
_FOR_A_TERMINAL = ("CLICOLOR_FORCE", "GH_FORCE_TTY", "GH_DEBUG", "DEBUG")  # colour, a pager, or a log before the error
_MOST_RUNS = 1000  # that GitHub lists for a commit
_PATIENCE = 30


class _Run(NamedTuple):
    number: int
    workflow: int
    event: str
    branch: str
    result: str


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    add_id(parser)
    parser.add_argument("--land", action="store_true", help="also require it committed, pushed, and CI looked at")
    parser.add_argument("--ci", action="store_true", help="look at CI now, with gh; implies --land")


def run(options: Namespace, client: Client) -> int:
    route, asker = session_request(client, options.id)
    path, parameters = f"{route}/audit", {**asker, "land": str(int(options.land or options.ci))}
    if options.ci:
        parameters["ci"] = _look_at_ci(client.ask(path, parameters, hint=False).json())
    show(reply := client.ask(path, {**parameters, **output(options)}))
    # From the very answer that was shown, so that the exit code cannot disagree with it.
    verdict = reply.headers.get("Slated-Verdict")
    if verdict is None:  # an older daemon has it only in JSON
        verdict = (reply if options.json else client.ask(path, parameters, hint=False)).json()["verdict"]
    return 0 if verdict == "yes" else 1


def _look_at_ci(found: dict[str, Any]) -> str:
    """CI's result for the session's work; empty where it could not be seen."""
    own = {"commit": found.get("pushed_head") or found["last_commit"], "checkout": found["checkout"]}
    results = {_result_for(one["commit"], one["checkout"]) for one in found.get("pushed_commits") or [own]}
    return next(result for result in ("failed", "", "pending", "cancelled", "passed", "none") if result in results)


def _result_for(commit: str | None, checkout: str) -> str:
    if not commit:
        note("CI was not looked at: the session's last commit is not known")
        return ""
    try:
        runs = _runs_of(commit, checkout)
    except (OSError, ValueError, LookupError, TypeError, subprocess.TimeoutExpired) as error:
        is_missing = isinstance(error, FileNotFoundError) and error.filename == "gh"
        note(f"CI was not looked at: {'gh is not installed' if is_missing else f'gh failed: {error}'}")
        return ""
    results = _results_that_count(runs)
    if len(runs) >= _MOST_RUNS and "failed" not in results:
        note(f"CI was not looked at: GitHub lists only the commit's last {_MOST_RUNS} runs, which may hide a failure")
        return ""
    return next((result for result in ("failed", "pending", "cancelled", "passed") if result in results), "none")


def _runs_of(commit: str, checkout: str) -> list[_Run]:
    """Oldest first. A run that was run again is listed once, with its last attempt."""
    fields = "databaseId,workflowDatabaseId,event,headBranch,status,conclusion"
    done = subprocess.run(
        ["gh", "run", "list", "--commit", commit, "--limit", str(_MOST_RUNS), "--json", fields],
        cwd=checkout,
        env={name: value for name, value in os.environ.items() if name not in _FOR_A_TERMINAL},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=_PATIENCE,
    )
    if done.returncode:
        raise ValueError(" ".join(done.stderr.split())[:200])
    return sorted(
        _Run(run["databaseId"], run["workflowDatabaseId"], run["event"], run["headBranch"], _result_of(run))
        for run in json.loads(done.stdout)
    )


def _result_of(run: dict[str, Any]) -> str:
    return _RESULTS.get(run["conclusion"], "failed") if run["status"] == "completed" else "pending"


def _results_that_count(runs: list[_Run]) -> set[str]:
    """A later run replaces one with the same trigger, and any run of its workflow stands in for a cancelled one."""
    latest = {(run.workflow, run.event, run.branch): run for run in runs if run.result not in ("skipped", "cancelled")}
    ran = {run.workflow for run in latest.values()}
    return {run.result for run in latest.values()} | {run.result for run in runs if run.workflow not in ran}
