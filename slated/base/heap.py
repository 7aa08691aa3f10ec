"""Have glibc hold no more memory than is in use. With any other C library, this does nothing."""

import ctypes
from contextlib import suppress

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Each thread would otherwise keep one of its own, mostly empty."""
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def give_back_unused() -> None:
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)
