"""Commands that answer once."""

import os
import time
from argparse import Namespace

from slatectl.ask import ask, show
from slatectl.commands.parts import Group, add_filters, add_id, filters, here, output, session_request
from slatectl.connection import HOSTS
from slatectl.progress import progress


def register(group: Group) -> None:
    status = group.add("status", _status, "list the sessions, most urgent first", json=True)
    status.add_argument("--all", action="store_true", help="show every ended session, however old")
    add_filters(status)

    one = group.add("show", _show, "show one session's goal and progress", json=True)
    add_id(one)
    one.add_argument("--why", action="store_true", help="give the rule and the record behind each answer")

    day = group.add("today", _today, "show the day's sittings, what landed, and what is pending", json=True)
    day.add_argument("--since", default="", metavar="WHEN", help="yesterday, monday, 9:30, 2026-03-02, 4h or 3d")
    day.add_argument("--markdown", action="store_true", help="print a stand-up note")

    explain = group.add("explain", _explain, "say how a command is classed in this project", json=True)
    explain.add_argument("text", metavar="COMMAND", help="a shell command line, in quotes")

    demo = group.add("demo", _demo, "show sample sessions in every state", json=True)
    demo.add_argument("sample", nargs="?", metavar="ID", help="show this sample in full")
    demo.add_argument("--keep", metavar="FOLDER", help="make the samples in this new folder and leave them there")


def _status(options: Namespace) -> int:
    wanted = {**filters(options), "all": str(int(options.all))}
    if len(HOSTS) > 1:
        from slatectl.remote import together

        return together.status(HOSTS, wanted, output(options))
    with progress(wanted=options.all):
        reply = ask("/v1/sessions", {**output(options), **wanted})
    return show(reply)


def _show(options: Namespace) -> int:
    path, parameters = session_request(options.id)
    return show(ask(path, {**output(options), **parameters, "why": str(int(options.why))}))


def _today(options: Namespace) -> int:
    zone = {"tz": os.environ.get("TZ", ""), "offset": str(time.localtime().tm_gmtoff)}
    shape = {"format": "text", "markdown": "1"} if options.markdown else output(options)
    with progress(wanted=True):
        reply = ask("/v1/today", {**shape, **zone, "since": options.since})
    return show(reply)


def _explain(options: Namespace) -> int:
    return show(ask("/v1/explain", {**output(options), "command": options.text, "cwd": here()}, hint=False))


def _demo(options: Namespace) -> int:
    from slatectl.demo import show_demo

    return show_demo(options.sample, options.keep, output(options))
