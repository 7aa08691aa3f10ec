"""Keep the person's file before it is changed."""

from itertools import chain, count
from pathlib import Path

from slated.base.writing import write_atomically


def back_up(path: Path, content: bytes) -> Path:
    """Keep a file's content beside it, under a name that replaces no earlier backup."""
    first = path.with_name(f"{path.name}.before-slated")
    names = chain([first], (Path(f"{first}.{number}") for number in count(2)))
    backup = next(name for name in names if not name.exists() or name.read_bytes() == content)
    write_atomically(backup, content)
    return backup
