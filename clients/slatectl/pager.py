"""Show long output in the pager that git would use."""

import os
import signal
import subprocess


def _pager() -> str:
    """By the person's own settings: a repository's could name any program, and an agent can write them."""
    environment = {**os.environ, "GIT_DIR": os.devnull}
    try:
        asked = subprocess.run(["git", "var", "GIT_PAGER"], cwd="/", env=environment, capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(asked.stdout).strip()


def paged(body: bytes) -> bool:
    """False where there is no pager, or the shell could not run it."""
    if (pager := _pager()) in ("", "cat"):
        return False
    process = subprocess.Popen(
        ["sh", "-c", pager], stdin=subprocess.PIPE, env={"LESS": "FRX", "LV": "-c", **os.environ}
    )
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # the key is the pager's
    try:
        process.communicate(body)
    finally:
        signal.signal(signal.SIGINT, handler)
    return process.returncode not in (126, 127)
