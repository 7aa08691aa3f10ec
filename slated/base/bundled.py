"""Files that ship with the program: units, the web page. A wheel has them in the package, a checkout at its top."""

from pathlib import Path


def bundled(path: str) -> Path:
    package = Path(__file__).parents[1]
    return (package / "_bundled" if (package / "_bundled").is_dir() else package.parent) / path
