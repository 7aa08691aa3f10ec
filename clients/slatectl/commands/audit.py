"""`slatectl audit`. With `--ci` it runs `gh`, which is the one thing here that uses the network."""

import json
import subprocess
from argparse import ArgumentParser, Namespace
from typing import Any

from slatectl import note
from slatectl.arguments import add_id, add_json, output, session_request
from slatectl.console import show
from slatectl.transport import Client

_FINE = ("success", "skipped", "neutral")
_PATIENCE = 30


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
    """CI's result for the session's last commit; empty where it could not be seen."""
    if not found["last_commit"]:
        note("CI was not looked at: the session's last commit is not known")
        return ""
    command = ["gh", "run", "list", "--commit", found["last_commit"], "--json", "status,conclusion"]
    try:
        done = subprocess.run(command, cwd=found["checkout"], capture_output=True, text=True, timeout=_PATIENCE)
        if done.returncode:
            raise ValueError(" ".join(done.stderr.split())[:200])
        runs = [(run["status"], run["conclusion"]) for run in json.loads(done.stdout)]
    except (OSError, ValueError, LookupError, TypeError, subprocess.TimeoutExpired) as error:
        note(f"CI was not looked at: gh failed: {error}")
        return ""
    if any(status == "completed" and conclusion not in _FINE for status, conclusion in runs):
        return "failed"
    return "pending" if any(status != "completed" for status, _ in runs) else "passed" if runs else "none"
