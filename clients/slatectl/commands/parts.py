"""What the commands' definitions share."""

import math
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from slatectl.ask import terminal_parameters
from slatectl.connection import Failure, remote_host

Command = Callable[[Namespace], int]

_UNITS = {"s": 1, "m": 60, "h": 3600}


class Group:
    """The commands under one heading of `--help`."""

    def __init__(self, add_parser: Callable[..., ArgumentParser]) -> None:
        self._add_parser = add_parser
        self.summaries: dict[str, str] = {}

    def add(self, name: str, command: Command, summary: str, *, json: bool = False) -> ArgumentParser:
        self.summaries[name] = summary
        parser = self._add_parser(name, description=f"{summary[0].upper()}{summary[1:]}.")
        parser.set_defaults(command=command)
        if json:
            parser.add_argument("--json", action="store_true", help="print JSON")
        return parser


def add_id(parser: ArgumentParser, otherwise: str = "the calling agent's, else the newest here") -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help=f"a session's id or its start (default: {otherwise})")


def add_filters(parser: ArgumentParser) -> None:
    parser.add_argument("--here", action="store_true", help="only sessions in this checkout or below it")
    parser.add_argument("--agent", action="append", default=[], help="only this agent, such as claude or codex")
    parser.add_argument(
        "--status", action="append", default=[], help="only needs-you, working, finished, idle or ended"
    )


def filters(options: Namespace) -> dict[str, str]:
    return {"agent": ",".join(options.agent), "status": ",".join(options.status), "cwd": here() if options.here else ""}


def output(options: Namespace) -> dict[str, str]:
    return {} if options.json else terminal_parameters()


def here() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        raise Failure("the current folder no longer exists") from None


def session_request(session_id: str | None) -> tuple[str, dict[str, str]]:
    """The route of the session that an optional id means."""
    hints = filter(None, map(os.environ.get, ("CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID")))
    asker = {"pid": str(os.getpid()), "hint": ",".join(hints)}
    if session_id is not None:
        if not session_id or "/" in session_id:
            raise Failure(f"{session_id!r} is not a session id; `slatectl status` lists them")
        return f"/v1/sessions/{session_id}", {} if remote_host() else asker
    if remote_host():
        raise Failure("with --host, give a session's id; `slatectl --host NAME status` lists them")
    return "/v1/sessions/current", {**asker, "cwd": here()}


def seconds(text: str) -> float:
    try:
        value = float(text[:-1]) * _UNITS[text[-1]] if text[-1:] in _UNITS else float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise ArgumentTypeError("must be a time such as 30, 90s, 10m or 2h")
    return value
