"""Have glibc hold no more memory than is in use. With any other C library, this does nothing."""

from contextlib import suppress

from slated.base.libc import LIBC

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Each thread would otherwise keep one of its own, mostly empty."""
    with suppress(AttributeError):
        LIBC.mallopt(_M_ARENA_MAX, 1)


def give_back_unused() -> None:
    with suppress(AttributeError):
        LIBC.malloc_trim(0)
