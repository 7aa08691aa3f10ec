"""`slatectl thread done`: audit, write a debrief, and give the thread's folder its number."""

import contextlib
import json
import os
import re
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from slatectl import Failure, note
from slatectl.arguments import session_request
from slatectl.console import printable
from slatectl.transport import Client
from slated.agents.catalogue import CATALOGUE
from slated.base.files import read_end
from slated.workspace.thread_names import next_number

_LOCK = ".thread-done.lock"  # a folder, as other tools for this layout make it
_PATIENCE = 20.0


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("verb", choices=["done"])
    parser.add_argument("slug", metavar="SLUG", help="as in .session/thread.SLUG")
    parser.add_argument("--session", metavar="ID", help="the session to audit (default: as for `audit`)")
    parser.add_argument("--land", action="store_true", help="as for `audit`")


def run(options: Namespace, client: Client) -> int:
    route, asker = session_request(client, options.session)
    slug = options.slug.removeprefix("thread.")
    if not re.fullmatch(r"[a-z0-9][\w-]*", slug):
        raise Failure(f"{slug!r} is not a thread's slug: it has small letters, digits and hyphens")
    audit = client.ask(f"{route}/audit", {**asker, "thread": slug, "land": str(int(options.land))}, hint=False).json()
    folder = Path(audit["checkout"], ".session")
    thread, gone = folder / f"thread.{slug}", Failure(f"thread.{slug} has just been closed by someone else")
    if audit["verdict"] != "yes":
        if os.path.isdir(folder) and not os.path.isdir(thread):
            raise gone  # renamed during the audit, which then could not read its lists
        print("Done verdict: no", "", "Open", *(f"- {point['text']}" for point in audit["open"]), sep="\n")
        note(f"thread.{slug} stays open")
        return 1
    try:
        with _locked(folder):
            if not thread.is_dir():
                raise gone
            _debrief(thread, slug, audit)
            number = next_number(os.listdir(folder))
            done = thread.rename(folder / f"done.thread.{number}.{slug}")
            _log(folder / "log", f"#{number} {slug}")
    except OSError as error:
        raise Failure(f"cannot close thread.{slug}: {error}") from None
    print(printable(str(done)))
    return 0


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    deadline = time.monotonic() + _PATIENCE
    while True:
        with contextlib.suppress(FileExistsError):
            (folder / _LOCK).mkdir()
            break
        if time.monotonic() > deadline:
            raise Failure(f"{folder / _LOCK} is held; if nothing is closing a thread, remove it")
        time.sleep(0.05)
    try:
        yield
    finally:
        (folder / _LOCK).rmdir()


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _debrief(thread: Path, slug: str, audit: dict[str, Any]) -> None:
    """Write the thread's debrief, if it can be. One that is there already is the agent's own, and stays."""
    fields = {"session_id": audit["id"], "thread": slug, "timestamp": _now(), "git_commit_shas": audit["commits"]}
    lines = [
        "---",
        *(f"{name}: {json.dumps(value)}" for name, value in fields.items()),
        "---",
        "",
        f"# Debrief: {slug}",
    ]
    for title, key in (("Done", "done"), ("Follow-Ups", "missed_value"), ("Evidence", "evidence")):
        items = [f"{point['text']} (inferred)" if point["inferred"] else point["text"] for point in audit[key]]
        lines += ["", f"## {title}", "", *(f"- {item}" for item in items or ["none"])]
    try:
        with open(thread / "debrief.md", "x", encoding="utf-8") as file:
            print(*lines, sep="\n", file=file)
    except OSError as error:
        note(f"debrief.md was not written ({error.strerror}); closing the thread anyway")


def _agent_name() -> str:
    names = (os.environ.get(variable) for agent in CATALOGUE for variable in agent.name_variables)
    return next(filter(None, names), "unknown")


def _log(log: Path, detail: str) -> None:
    if log.is_file() and not log.is_symlink():
        with contextlib.suppress(OSError), log.open("a") as file:
            lead = "" if read_end(str(log), 1) in (b"", b"\n") else "\n"
            print(lead + _now(), _agent_name(), "thread.done", detail, sep="\t", file=file)
