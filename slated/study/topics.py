"""Find a workspace's topics, and the files that changed in one."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from slated.study.typed import StudyError

JOURNAL = "progress/sessions.jsonl"
_LITTER = ("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "__pycache__")
_LITTER_ENDS = (".tmp", "~", ".swp", ".crdownload", ":zone.identifier")


def find_topics(folder: Path, slug: str | None) -> list[Path]:
    """`folder` is the workspace, or anywhere in it. Inside a topic, it means that topic."""
    if not (folder := folder.resolve()).is_dir():
        raise StudyError(f"{folder} is not a folder")
    root = next((root for root in (folder, *folder.parents) if (root / "topics").is_dir()), None)
    if root is None:
        raise StudyError(f"{folder} is not in a study workspace: there is no topics/ folder")
    topics = sorted(path for path in (root / "topics").iterdir() if path.is_dir() and path.name[0] != ".")
    if slug is None:
        return [topic for topic in topics if folder.is_relative_to(topic)] or topics
    if (root / "topics" / slug) not in topics:
        raise StudyError(f"no topic {slug!r}; there are: {', '.join(topic.name for topic in topics) or 'none'}")
    return [root / "topics" / slug]


@contextmanager
def locked(topic: Path) -> Iterator[None]:
    """On the folder itself, which leaves no file behind and outlasts a file's being replaced."""
    descriptor = os.open(topic, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def is_litter(name: str) -> bool:
    """What editors, browsers and file managers leave."""
    return name.startswith((".", "~$")) or name.lower().endswith(_LITTER_ENDS) or name.lower() in _LITTER


def changes(topic: Path) -> dict[str, float]:
    """When each file last changed, to the minute, as the journal's times are."""
    found = {}
    for folder, folders, names in os.walk(topic):
        folders[:] = [name for name in folders if not is_litter(name)]
        for path in (Path(folder, name) for name in names if not is_litter(name)):
            if path.exists():
                found[path.relative_to(topic).as_posix()] = path.stat().st_mtime // 60 * 60
    found.pop(JOURNAL, None)
    return found


def stamp(at: float) -> str:
    return f"{datetime.fromtimestamp(at):%Y-%m-%dT%H:%M}"
