"""The C library, for what Python does not offer."""

import ctypes
import os

LIBC = ctypes.CDLL(None, use_errno=True)

_PIDFD_OPEN = 434  # Linux's number for that call


def checked(result: int) -> int:
    if result < 0:
        raise OSError(code := ctypes.get_errno(), os.strerror(code))
    return result


def pidfd_open(pid: int) -> int:
    """A descriptor that is readable once the process ends. Conda's Python lacks `os.pidfd_open`, as do some of uv's."""
    return checked(LIBC.syscall(*map(ctypes.c_long, (_PIDFD_OPEN, pid, 0))))
