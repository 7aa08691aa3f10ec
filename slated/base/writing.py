"""Writes that never leave half a file. Only commands that the person runs use this; the daemon never does."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file, keeping its links, owner, mode and attributes. People keep such files in a dotfiles repository."""
    target = path.resolve()
    with _naming(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        if (target.is_file() and target.stat().st_nlink > 1) or not _replace(target, content):
            _overwrite(target, content)


def append_whole(path: Path, content: bytes) -> None:
    """Add all of the content to a file's end, or none. Another program's appends are not overwritten."""
    with _naming(path):
        path.parent.mkdir(exist_ok=True)
        with path.open("ab", buffering=0) as file:
            written = 0
            try:
                while written < len(content):  # a full disk first takes a part, and fails only the next write
                    written += file.write(content[written:])
            except BaseException:
                if written:
                    file.truncate(file.tell() - written)
                raise


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}") from None


def _replace(target: Path, content: bytes) -> bool:
    """False, with nothing changed, where a new file cannot be made like the old one."""
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(descriptor, "wb") as file:
            if target.exists() and not _make_like(descriptor, target):
                return False
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, target)
        return True
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


def _make_like(descriptor: int, original: Path) -> bool:
    old, new = original.stat(), os.fstat(descriptor)
    try:
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.fchown(descriptor, old.st_uid, old.st_gid)
        if sys.platform == "linux":  # Python has these calls nowhere else
            for name in _attributes(original):
                os.setxattr(descriptor, name, os.getxattr(original, name))
    except OSError:
        return False
    os.fchmod(descriptor, old.st_mode & 0o777)
    return True


def _attributes(path: Path) -> list[str]:
    try:
        return os.listxattr(path)
    except OSError:  # its file system has none
        return []


def _overwrite(target: Path, content: bytes) -> None:
    """Write into the file itself, since a rename would lose its links or owner. A failure puts the old bytes back."""
    old = target.read_bytes()
    with target.open("r+b", buffering=0) as file:
        try:
            while file.tell() < len(content):
                file.write(content[file.tell() :])
            os.fsync(file.fileno())
        except BaseException:
            file.truncate(len(old))
            os.pwrite(file.fileno(), old[: file.tell()], 0)
            raise
        file.truncate()
