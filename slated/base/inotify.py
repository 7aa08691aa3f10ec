"""Linux's inotify, read on demand. watchfiles reports later, from a thread, so it cannot say "nothing so far"."""

import os
import struct
from collections.abc import Iterator
from contextlib import suppress

from slated.base.libc import LIBC, checked

MODIFY, ATTRIB, ENTRIES = 0x2, 0x4, 0x40 | 0x80 | 0x100 | 0x200  # the last: moved from or to, created, deleted
LOST = 0x2000 | 0x4000  # unmounted, or the queue overflowed
_ONLY_A_FOLDER, _ADD_TO_MASK = 0x01000000 | 0x02000000, 0x20000000
_HEADER = struct.Struct("iIII")


class Inotify:
    def __init__(self) -> None:
        self.descriptor = checked(LIBC.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC))

    def watch(self, folder: str, mask: int) -> int:
        """The watch's number, which is the same for as long as the folder is watched."""
        mask |= _ONLY_A_FOLDER | _ADD_TO_MASK
        return checked(LIBC.inotify_add_watch(self.descriptor, os.fsencode(folder), mask))

    def unwatch(self, watch: int) -> None:
        LIBC.inotify_rm_watch(self.descriptor, watch)

    def events(self) -> Iterator[tuple[int, int, str]]:
        """Those that have queued up: each one's watch, mask and name."""
        chunks = []
        with suppress(BlockingIOError):
            for _ in range(256):  # more than the queue holds, and still an end under a flood
                chunks.append(os.read(self.descriptor, 1 << 15))
        data, at = b"".join(chunks), 0
        while at < len(data):
            watch, mask, _, length = _HEADER.unpack_from(data, at)
            at += _HEADER.size + length
            yield watch, mask, os.fsdecode(data[at - length : at].rstrip(b"\0"))

    def close(self) -> None:
        os.close(self.descriptor)
