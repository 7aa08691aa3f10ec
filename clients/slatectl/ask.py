"""Get an answer from the daemon, or with none from this process, and print it."""

import os
import sys

from slatectl.connection import Failure, NoDaemon, Reply, ask_daemon, remote_host
from slated import __version__

_PATIENCE = 300.0  # seconds; a first `--all` reads the whole history
_NO_DAEMON = "no daemon is running, so this was worked out here; `slatectl service install` makes it instant"


def note(message: str) -> None:
    print(f"slatectl: {message}", file=sys.stderr)


def terminal_parameters() -> dict[str, str]:
    """How the daemon should render text for standard output."""
    environment, is_terminal = os.environ, sys.stdout.isatty()
    width = environment.get("COLUMNS", "")
    if not (width.isascii() and width.isdecimal()):
        width = str(os.get_terminal_size(1).columns or 80) if is_terminal else ""
    wanted = (is_terminal and environment.get("TERM") != "dumb") or environment.get("FORCE_COLOR", "0") not in ("", "0")
    return {"format": "text", "width": width, "color": "1" if wanted and not environment.get("NO_COLOR") else "0"}


def ask_here(path: str, parameters: dict[str, str]) -> Reply:
    from slated.api import local

    answer = local.get(path, parameters)
    return Reply(answer.status, answer.body, __version__)


def ask(path: str, parameters: dict[str, str], *, hint: bool = True, host: str | None = None) -> Reply:
    try:
        reply = ask_daemon(path, parameters, _PATIENCE, host)
    except NoDaemon:
        if hint:
            note(_NO_DAEMON)
        return ask_here(path, parameters)
    if reply.version and reply.version != __version__ and not remote_host(host):
        note(version_advice(reply.version))
    return reply


def version_advice(daemon: str) -> str:
    def numbers(version: str) -> list[int]:
        return [int(part) for part in version.split(".") if part.isdecimal()]

    if numbers(daemon) < numbers(__version__):
        return f"the daemon ({daemon}) is older than this client ({__version__}); run `slatectl service restart`"
    return f"this client ({__version__}) is older than the daemon ({daemon}); upgrade it"


def checked(reply: Reply) -> bytes:
    """An answer's body. Its error is raised."""
    if reply.status != 200:
        message = reply.body.decode(errors="replace").strip()
        if message.startswith("{"):
            import json

            try:
                message = json.loads(message)["error"]["message"]
            except (ValueError, LookupError, TypeError):
                message = ""
        raise Failure(message or f"the daemon answered {reply.status}")
    return reply.body


def show(reply: Reply) -> int:
    body = checked(reply)
    sys.stdout.buffer.write(body if body.endswith(b"\n") else body + b"\n")
    sys.stdout.buffer.flush()
    return 0
