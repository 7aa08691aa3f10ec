"""Paths as transcripts give them. Nothing here touches the disk."""

import os
import re
from functools import lru_cache
from urllib.parse import unquote

_DRIVE = re.compile(r"/?([A-Za-z]):[\\/]")


@lru_cache(maxsize=4096)  # which also lets events share one string
def _normal(path: str) -> str:
    return os.path.normpath(path.replace("\0", ""))


def absolute(path: str, folder: str = "/") -> str:
    """One spelling for a path. `D:\\x`, `D:/x` and `/d/x` are the same folder in a Windows transcript."""
    if path.startswith("file://"):
        path = unquote(path[7:])
    if drive := _DRIVE.match(path):
        path = f"/{drive[1].lower()}/" + path[drive.end() :].replace("\\", "/")
    elif path == "~" or path.startswith("~/"):
        path = os.path.expanduser(path)
    elif not path.startswith("/"):
        path = f"{folder.rstrip('/')}/{path}"
    return _normal(path) if len(path) < 1000 else _normal.__wrapped__(path)


def inside(path: str, folder: str) -> bool:
    return path.startswith(folder) and (len(path) == len(folder) or path[len(folder)] == "/" or folder == "/")


def relative(path: str, folder: str) -> str:
    """`path` as seen from `folder` if it lies there, else unchanged."""
    return path[len(folder) :].lstrip("/") if inside(path, folder) else path


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def folders_above(path: str) -> list[str]:
    """`a` and `a/b` for `a/b/c`."""
    return [path[:index] for index, character in enumerate(path) if character == "/"]


def is_temporary(path: str) -> bool:
    """Whether it is a file that lies in a system's temporary folder itself."""
    folder, _, name = path.rpartition("/")
    return folder in ("/tmp", "/private/tmp", "/var/tmp") and "." in name
