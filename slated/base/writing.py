"""Writes that never leave half a file. Only commands that the person runs use this; the daemon never does."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file, keeping its links and its mode, since people keep such files in a dotfiles repository."""
    target = path.resolve()
    with _naming(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_file() and target.stat().st_nlink > 1:
            _overwrite(target, content)
        else:
            _replace(target, content)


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


def _replace(target: Path, content: bytes) -> None:
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            os.fchmod(descriptor, target.stat().st_mode & 0o777 if target.exists() else 0o600)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, target)
    except BaseException:
        os.unlink(temporary)
        raise


def _overwrite(target: Path, content: bytes) -> None:
    """Write into the file itself, since a rename would cut its hard links. A failure puts the old bytes back."""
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
