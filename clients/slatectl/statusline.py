"""`slatectl statusline`. It runs several times a second, so it parses its own options and input.

It lies outside `commands`, as each further package would slow its start.
"""

import os

from slatectl import Failure, NoDaemon, note
from slatectl.transport import Client

STYLES = ("claude", "tmux", "prompt")
OPTIONS = {
    "style": "what shows the line (default: claude, which gives its JSON on standard input)",
    "format": "a template of {mark} {status} {bar} {word} {goal} {now} {project} {branch} {context} {crumb} {others} "
    "{headline} {flag} {review} {queue}",
    "width": "the most cells to use",
    "pane": "for tmux: the pid of the pane, as in #{pane_pid}",
    "wrap": "your own statusline command; it gets the same input, and its output comes first",
}
_DEADLINE = 0.2  # seconds; with the interpreter's start, the whole stays under 250 ms
_WRAPPED_DEADLINE = 5.0
_LARGEST_INPUT = 1 << 20


def main(arguments: list[str]) -> int:
    """Run the statusline without argparse."""
    options, words = {}, iter(arguments)
    for word in words:
        name, has_value, value = word.removeprefix("--").partition("=")
        if not word.startswith("--") or name not in OPTIONS:
            return _say(f"slated: statusline has no option {word!r}".encode(errors="replace"))
        options[name] = value if has_value else next(words, "")
    return print_line(options)


def print_line(options: dict[str, str]) -> int:
    """Print the line. Whatever goes wrong becomes the line, since a failing statusline just vanishes."""
    given = bytearray()
    try:
        _interrupt_after(_DEADLINE)
        try:
            line = _ask(options, given)
        finally:
            _interrupt_after(0)
    except NoDaemon:
        line = b"slated: not running"
    except (Failure, OSError) as error:
        line = f"slated: {error}".encode(errors="replace")
    if options.get("wrap"):
        line = b"\n".join(filter(None, (_run_wrapped(options["wrap"], bytes(given)), line)))
    return _say(line)


def _say(line: bytes) -> int:
    os.write(1, line + b"\n")
    return 0


def _interrupt_after(seconds: float) -> None:
    import _signal  # type: ignore[import-not-found]  # `signal` itself imports `enum`

    def give_up(*_: object) -> None:
        raise Failure("no answer yet")

    _signal.signal(_signal.SIGALRM, give_up)
    _signal.setitimer(_signal.ITIMER_REAL, seconds)


def _ask(options: dict[str, str], given: bytearray) -> bytes:
    style, environment = options.get("style", "claude"), os.environ
    parameters = {"style": style, "template": options.get("format", ""), "pane": options.get("pane", "")}
    parameters["width"] = options.get("width", "")
    parameters["color"] = "0" if environment.get("NO_COLOR") else "1"
    if style == "claude" and not os.isatty(0):
        while len(given) < _LARGEST_INPUT and not _is_whole(given) and (chunk := os.read(0, 1 << 16)):
            given += chunk
        parameters["session"] = _session_id(given)
    else:
        try:
            parameters["cwd"] = os.getcwd()
        except FileNotFoundError:  # as in a shell that stood in a pruned worktree
            parameters["cwd"] = environment.get("PWD", "/")
    if not parameters["width"] and style == "claude" and (columns := environment.get("COLUMNS", "")).isdecimal():
        parameters["width"] = str(max(20, int(columns) - 6))
    reply = Client().ask_daemon("/v1/statusline", {**parameters, "format": "text"}, 5)
    return reply.body.rstrip(b"\n") if reply.status == 200 else b"slated: " + reply.body.strip()[:200]


def _is_whole(given: bytearray) -> bool:
    """Whether the JSON has all arrived, so that an input that is never closed costs no wait."""
    return given.rstrip().endswith(b"}") and given.count(b"{") == given.count(b"}")


def _session_id(given: bytearray) -> str:
    """The input's session id, found without `json`, which takes longer to import than all the rest."""
    # Inside a string, these quotes would be escaped.
    for rest in given.split(b'"session_id"')[1:]:
        colon, _, value = rest.partition(b'"')
        if colon.strip() == b":":
            return value.partition(b'"')[0][:200].decode(errors="replace")
    return ""


def _run_wrapped(command: str, given: bytes) -> bytes:
    import subprocess

    try:
        done = subprocess.run(command, shell=True, input=given, stdout=subprocess.PIPE, timeout=_WRAPPED_DEADLINE)
    except (OSError, subprocess.TimeoutExpired) as error:
        note(str(error))
        return b""
    return done.stdout.rstrip(b"\n")
