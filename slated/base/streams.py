"""A transcript's bytes, whether it is compressed or not."""

import sys
from importlib import import_module
from io import BufferedIOBase
from types import ModuleType
from typing import BinaryIO

Stream = BinaryIO | BufferedIOBase


def zstd() -> ModuleType:
    """It is imported only when needed, as it takes 1 MB and most people have no such file."""
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def decompressed(path: str, file: BinaryIO) -> Stream:
    return zstd().ZstdFile(file) if path.endswith(".zst") else file


def read_errors() -> tuple[type[Exception], ...]:
    """What reading such a stream raises."""
    return OSError, EOFError, zstd().ZstdError
