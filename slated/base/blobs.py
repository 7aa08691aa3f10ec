"""Git's id for a file's content."""

import hashlib


def is_blob(blob: str, content: bytes) -> bool:
    """Whether the object with this id, of either length, holds just this content."""
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest() == blob
