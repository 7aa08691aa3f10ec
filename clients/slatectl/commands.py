"""The commands and their arguments."""

import argparse
import os
from collections.abc import Callable

from slatectl.ask import ask, show, terminal_parameters
from slatectl.connection import Failure
from slated import __version__

Command = Callable[[argparse.Namespace], int]

_EXAMPLES = """examples:
  slatectl                       who needs you, and where each session stands
  slatectl status --here         only this checkout
  slatectl show 726b --why       one session, with the evidence behind each step
  slatectl explain 'make quick'  whether a command counts as a check"""


def run(arguments: list[str]) -> int:
    parser = build_parser()
    options = parser.parse_args(arguments)
    command: Command = options.command
    return command(options)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="slatectl",
        description="See which coding agents need you, how far each has got, and whether done is true.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"slatectl {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, command: Command, summary: str, *, json: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        added.set_defaults(command=command)
        if json:
            added.add_argument("--json", action="store_true", help="print JSON")
        return added

    status = add("status", _status, "list the sessions, most urgent first")
    status.add_argument("--all", action="store_true", help="show every ended session, however old")
    status.add_argument("--here", action="store_true", help="only sessions in this checkout or below it")
    status.add_argument("--agent", action="append", default=[], help="only this agent: claude or codex")
    status.add_argument(
        "--status", action="append", default=[], help="only needs-you, working, finished, idle or ended"
    )

    one = add("show", _show, "show one session's goal and progress")
    one.add_argument("id", nargs="?", help="an id or its start (default: the calling agent's, else the newest here)")
    one.add_argument("--why", action="store_true", help="give the rule and the record behind each answer")

    explain = add("explain", _explain, "say how a command is classed in this project")
    explain.add_argument("text", metavar="COMMAND", help="a shell command line, in quotes")

    page = add("open", _open, "open the web page, signed in", json=False)
    page.add_argument("id", nargs="?", help="open on this session")
    page.add_argument("--print", action="store_true", help="print the address instead")

    demo = add("demo", _demo, "show sample sessions in every state")
    demo.add_argument("id", nargs="?", help="show this sample in full")
    demo.add_argument("--keep", metavar="FOLDER", help="make the samples in this new folder and leave them there")

    service = add("service", _service, "run the daemon as a user service")
    service.add_argument("verb", choices=["install", "uninstall", "start", "stop", "restart", "status", "logs"])
    service.add_argument("--dry-run", action="store_true", help="print the files and commands, and change nothing")
    service.add_argument("--manager", choices=["systemd", "launchd", "none"], help="default: the one that is in use")
    service.add_argument("-f", "--follow", action="store_true", help="with logs: keep printing")
    add("doctor", _doctor, "check the set-up, and give each problem's fix")
    add("config", _config, "show the settings in force here")
    return parser


def output(options: argparse.Namespace) -> dict[str, str]:
    return {} if options.json else terminal_parameters()


def here() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        raise Failure("the current folder no longer exists") from None


def session_request(session_id: str | None) -> tuple[str, dict[str, str]]:
    """The route of the session that an optional id means."""
    if session_id is not None:
        if not session_id or "/" in session_id:
            raise Failure(f"{session_id!r} is not a session id; `slatectl status` lists them")
        return f"/v1/sessions/{session_id}", {}
    hints = filter(None, map(os.environ.get, ("CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID")))
    return "/v1/sessions/current", {"pid": str(os.getpid()), "hint": ",".join(hints), "cwd": here()}


def _status(options: argparse.Namespace) -> int:
    filters = {"all": str(int(options.all)), "agent": ",".join(options.agent), "status": ",".join(options.status)}
    return show(ask("/v1/sessions", {**output(options), **filters, "cwd": here() if options.here else ""}))


def _show(options: argparse.Namespace) -> int:
    path, parameters = session_request(options.id)
    return show(ask(path, {**output(options), **parameters, "why": str(int(options.why))}))


def _explain(options: argparse.Namespace) -> int:
    return show(ask("/v1/explain", {**output(options), "command": options.text, "cwd": here()}, hint=False))


def _open(options: argparse.Namespace) -> int:
    from slatectl.browser import open_page

    return open_page(session_request(options.id) if options.id else None, only_print=options.print)


def _demo(options: argparse.Namespace) -> int:
    from slatectl.demo import show_demo

    return show_demo(options.id, options.keep, output(options))


def _service(options: argparse.Namespace) -> int:
    from slatectl.service import service

    return service(options.verb, options.manager, dry_run=options.dry_run, follow=options.follow, as_json=options.json)


def _doctor(options: argparse.Namespace) -> int:
    from slatectl.doctor import doctor

    return doctor(as_json=options.json)


def _config(options: argparse.Namespace) -> int:
    from slatectl.doctor import config

    return config(here(), as_json=options.json)
