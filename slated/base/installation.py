"""Whether this process still runs the code that is installed. A pull and a new install may keep the version."""

import os

REPLACED = "slated was installed anew after the daemon started, and needs `slatectl service restart`"


def _installed() -> tuple[int, int] | None:
    try:
        info = os.stat(__file__)
    except OSError:
        return None
    return info.st_ino, info.st_mtime_ns  # not the ctime, which a link from another environment changes


_AT_START = _installed()


def was_replaced() -> bool:
    return _installed() != _AT_START
