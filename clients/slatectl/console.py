"""Standard output: how the daemon should render text for it, and printing an answer there."""

import os
import sys

from slatectl import discard_output
from slatectl.transport import Reply


def terminal_parameters() -> dict[str, str]:
    """How the daemon should render text for standard output."""
    environment, is_terminal = os.environ, sys.stdout.isatty()
    width = environment.get("COLUMNS", "")
    if not (width.isascii() and width.isdecimal()):
        width = str(os.get_terminal_size(1).columns or 80) if is_terminal else ""
    wanted = (is_terminal and environment.get("TERM") != "dumb") or environment.get("FORCE_COLOR", "0") not in ("", "0")
    return {"format": "text", "width": width, "color": "1" if wanted and not environment.get("NO_COLOR") else "0"}


def show(reply: Reply) -> int:
    body = reply.checked()
    write(body if body.endswith(b"\n") else body + b"\n")
    return 0


def write(body: bytes) -> None:
    try:
        sys.stdout.buffer.write(body)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # the command still has its exit code to give
        discard_output(1)


def printable(text: str) -> str:
    return text if text.isprintable() else ascii(text)


def shell_word(word: str) -> str:
    """A word for any shell, with its control characters spelled out, so that the terminal does not obey them."""
    import shlex  # here, since every command loads this module

    from slated.text import visible

    if visible(word) == word:
        return shlex.quote(word)
    spelled = (
        chr(byte) if bytes([byte]).isalnum() or byte in b"/._" else f"\\{byte:03o}" for byte in os.fsencode(word)
    )
    return f"\"$(printf '{''.join(spelled)}')\""
