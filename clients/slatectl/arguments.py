"""The arguments that several commands take, and the request parameters that they become."""

import math
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import NoReturn

from slatectl import Failure
from slatectl.console import terminal_parameters
from slatectl.transport import LOCAL, Client, session_route
from slated.agents.catalogue import CATALOGUE, SESSION_VARIABLES

_UNITS = {"s": 1, "m": 60, "h": 3600}
# Python 3.15 adds a guess of its own.
_UNKNOWN_COMMAND = r"argument COMMAND: invalid choice: '?(.*?)'?(?:, maybe you meant \S+)? \(choose from (.*)\)"


class Parser(ArgumentParser):
    """A parser whose wrong usage reads like every other failure: one line, and where to look next."""

    def error(self, message: str) -> NoReturn:
        if unknown := re.match(_UNKNOWN_COMMAND, message):
            from difflib import get_close_matches

            close = get_close_matches(unknown[1], re.findall(r"\w+", unknown[2]), 1)
            message = f'no command "{unknown[1]}"'
            if close:
                raise Failure(f"{message}; did you mean {close[0]}?")
        if missing := re.match(r"the following arguments are required: (\w+)$", message):
            choices = next((action.choices for action in self._actions if action.dest == missing[1]), None)
            message += f" (choose from {', '.join(choices)})" if choices else ""
        raise Failure(f"{message.removeprefix('argument ')}; see `{self.prog} --help`")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_id(parser: ArgumentParser, otherwise: str = "the calling agent's, else the newest here") -> None:
    parser.add_argument(
        "id", nargs="?", metavar="ID", help=f"an id, branch, worktree or title, or its start (default: {otherwise})"
    )


def add_filters(parser: ArgumentParser) -> None:
    examples = " or ".join(agent.name for agent in CATALOGUE[:2])
    parser.add_argument("--here", action="store_true", help="only sessions in this checkout or below it")
    parser.add_argument("--agent", action="append", default=[], help=f"only this agent, such as {examples}")
    parser.add_argument(
        "--status", action="append", default=[], help="only needs-you, working, finished, idle or ended"
    )


def add_words(
    parser: ArgumentParser, flag: str, allowed: tuple[str, ...], lead: str, *, required: bool = False
) -> None:
    """Add an option that takes some of `allowed`, repeated or with commas."""

    def words(text: str) -> list[str]:
        chosen = [word.strip() for word in text.lower().replace("_", "-").split(",")]
        if wrong := [word for word in chosen if word not in allowed]:
            raise ArgumentTypeError(f"{wrong[0]!r} is not one of {', '.join(allowed)}")
        return chosen

    listed, meaning = "|".join(allowed), f"{lead} these, with commas"
    parser.add_argument(flag, type=words, action="extend", default=[], required=required, metavar=listed, help=meaning)


def clients(options: Namespace) -> list[Client]:
    """A client for each `--host`, or with none for this machine."""
    return [Client(host) for host in dict.fromkeys(options.host or [LOCAL])]


def filters(options: Namespace) -> dict[str, str]:
    return {"agent": ",".join(options.agent), "status": ",".join(options.status), "cwd": here() if options.here else ""}


def output(options: Namespace) -> dict[str, str]:
    return {} if options.json else terminal_parameters()


def here() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        raise Failure("the current folder no longer exists") from None


def asker() -> dict[str, str]:
    """What tells the daemon which agent, if any, runs this command."""
    return {"pid": str(os.getpid()), "hint": ",".join(filter(None, map(os.environ.get, SESSION_VARIABLES)))}


def session_request(client: Client, session_id: str | None) -> tuple[str, dict[str, str]]:
    """The route of the session that an optional id means."""
    if session_id is not None:
        if not session_id.strip():
            raise Failure(f"{session_id!r} is not a session id; `slatectl status` lists them")
        return session_route(session_id), {} if client.is_remote else asker()
    if client.is_remote:
        raise Failure("with --host, give a session's id; `slatectl --host NAME status` lists them")
    return "/v1/sessions/current", {**asker(), "cwd": here()}


def seconds(text: str) -> float:
    try:
        value = float(text[:-1]) * _UNITS[text[-1]] if text[-1:] in _UNITS else float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise ArgumentTypeError("must be a time such as 30, 90s, 10m or 2h")
    return value
