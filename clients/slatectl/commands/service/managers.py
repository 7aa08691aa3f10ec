"""systemd, launchd, or neither: which one is in use."""

import subprocess
import sys

from slatectl.commands.service.detached import Detached
from slatectl.commands.service.launchd import Launchd
from slatectl.commands.service.manager import Manager
from slatectl.commands.service.systemd import Systemd

MANAGERS: dict[str, Manager] = {manager.name: manager for manager in (Systemd(), Launchd(), Detached())}


def detect() -> Manager:
    if sys.platform == "darwin":
        return MANAGERS["launchd"]
    try:
        answers = subprocess.run(["systemctl", "--user", "show-environment"], capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return MANAGERS["none"]
    return MANAGERS["none" if answers.returncode else "systemd"]
