"""Status and flow of coding agents.

What a thin client needs of it is defined here, since each further module would slow the statusline's start.
"""

import os
import sys

__version__ = "0.3.0"
LONGEST_REQUEST = 32 << 10  # bytes in the first line of one

_LONGEST_SOCKET_PATH = 100  # macOS allows 103 bytes


def socket_path() -> str:
    """The rule that every client shares. It avoids XDG_RUNTIME_DIR, which differs between shells."""
    if chosen := os.environ.get("SLATED_SOCKET"):
        return os.path.abspath(chosen)
    usual = os.path.expanduser("~/.local/state/slated/slated.sock")
    return usual if len(os.fsencode(usual)) <= _LONGEST_SOCKET_PATH else f"/tmp/slated-{os.getuid()}/slated.sock"


def beside(socket: str, suffix: str) -> str:
    """The lock or the token that belongs to a socket."""
    return f"{socket.removesuffix('.sock')}.{suffix}"


def restart_in_utf8() -> None:
    """Agents and git write paths in UTF-8 whatever the locale, and Python fixes their encoding as it starts."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-Xutf8", *sys.orig_argv[1:]])
