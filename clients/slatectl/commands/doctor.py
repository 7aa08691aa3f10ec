"""`slatectl doctor`: the daemon's account of itself, and what only this side can see."""

import json
import os
from argparse import ArgumentParser, Namespace
from typing import Any

from slatectl.arguments import add_json
from slatectl.commands.service.managers import detect
from slatectl.commands.service.report import describe, state
from slatectl.transport import Client, version_advice
from slated import __version__
from slated.text import visible

_LABEL = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(options: Namespace, client: Client) -> int:
    report = client.ask("/v1/doctor", {}, hint=False).json()
    report["service"] = state(detect())
    report["problems"] += _problems_here(report) + _outdated_setup()
    if options.json:
        print(json.dumps(report))
    else:
        print(*map(visible, _lines(report)), sep="\n")
    return 1 if report["problems"] else 0


def _problems_here(report: dict[str, Any]) -> list[dict[str, str]]:
    service, problems = report["service"], []
    if not service["running"]:
        fix = "restart" if service["pid"] else "start" if service["installed"] else "install"
        problems.append({"problem": "no daemon answers", "fix": f"run `slatectl service {fix}`"})
    elif service["version"] != __version__:
        problem, fix = version_advice(service["version"])
        problems.append({"problem": problem, "fix": fix})
    read = {path for folder in report["folders"] for path in (folder["path"], os.path.dirname(folder["path"]))}
    for variable in dict.fromkeys(folder["variable"] for folder in report["folders"]):
        if (value := os.environ.get(variable)) and os.path.realpath(os.path.expanduser(value)) not in read:
            problem = f"this shell has {variable}={value}, which the daemon does not read"
            problems.append({"problem": problem, "fix": "run `slatectl service install` again from this shell"})
    return problems


def _outdated_setup() -> list[dict[str, str]]:
    from slatectl.commands.setup import TARGETS  # not for `--help`: `setup` loads the daemon's libraries
    from slatectl.commands.setup.changes import outdated_files

    return [
        {"problem": f"{files[0]} has what an earlier slated wrote", "fix": f"run `slatectl setup {target}`"}
        for target in TARGETS
        if (files := outdated_files(target))
    ]


def _lines(report: dict[str, Any]) -> list[str]:
    rows = [("service", describe(report["service"])), ("watcher", report["watcher"])]
    rows.append(("settings", report["settings"] + ("" if os.path.exists(report["settings"]) else " (none; optional)")))
    for folder in report["folders"]:
        rows.append((folder["agent"], folder["path"] + ("" if folder["exists"] else " (does not exist)")))
        if folder["exists"]:
            rows.append(("", f"sessions read: {folder['sessions']}; lines skipped: {folder['skipped_lines']}"))
            rows.append(("", f"versions: {', '.join(folder['versions']) or 'none seen'}"))
            rows.append(("", f"liveness: {folder['liveness']}"))
            if unknown := folder.get("unknown_records"):
                rows.append(("", f"records not understood: {', '.join(unknown)}"))
                rows.append(("", "a new release may have changed its format; if rows look wrong, upgrade slated"))
    lines = [f"{label:<{_LABEL}}{text}" for label, text in rows]
    for one in report["problems"]:
        lines += ["", f"{'problem':<{_LABEL}}{one['problem']}", f"{'fix':<{_LABEL}}{one['fix']}"]
    return lines if report["problems"] else [*lines, "", "No problems found."]
