"""How a unit or a settings file should name slated's programs."""

import sys
from pathlib import Path


def program(name: str) -> list[str]:
    """The installed program that belongs to this client, whatever PATH says."""
    script = Path(sys.executable).with_name(name)
    return [str(script)] if script.exists() else [sys.executable, "-m", name]
