"""The steps that a verb is made of. Each can be run, or only printed."""

import shlex
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from slatectl import Failure, note
from slatectl.backups import back_up
from slatectl.commands.service.units import is_edited
from slated.base.writing import write_atomically

_RETRIES, _PAUSE = 30, 0.5


@dataclass(frozen=True)
class Step:
    description: str
    perform: Callable[[], object]
    content: bytes = b""


def write_unit(path: Path, content: bytes) -> Step:
    def perform() -> None:
        _keep_edits(path)
        write_atomically(path, content)

    return Step(f"write {path}", perform, content)


def remove_unit(path: Path) -> Step:
    def perform() -> None:
        _keep_edits(path)
        path.unlink(missing_ok=True)

    return Step(f"remove {path}", perform)


def remove(path: Path) -> Step:
    return Step(f"remove {path}", lambda: path.unlink(missing_ok=True))


def _keep_edits(unit: Path) -> None:
    if is_edited(unit):
        note(f"{unit} was changed by hand; the earlier file is kept as {back_up(unit, unit.read_bytes())}")


def run(*command: str, may_fail: bool = False) -> Step:
    def perform() -> None:
        try:
            done = subprocess.run(command, stderr=subprocess.PIPE, text=True)
        except OSError as error:
            raise Failure(f"cannot run {command[0]}: {error.strerror}") from None
        if done.returncode and not may_fail:
            raise Failure(f"`{shlex.join(command)}` failed: {done.stderr.strip()}")

    return Step(f"run {shlex.join(command)}", perform)


def tail(log: Path, follow: bool) -> list[Step]:
    if not log.exists():
        raise Failure(f"there is no log yet at {log}")
    return [run("tail", "-n", "100", *(["-f"] if follow else []), str(log))]


def retried(*steps: Step) -> Step:
    """Steps that are run again from the first, for some seconds, until none fails."""

    def attempt() -> None:
        for step in steps:
            step.perform()

    def perform() -> None:
        for _ in range(_RETRIES):
            with suppress(Failure):
                return attempt()
            time.sleep(_PAUSE)
        return attempt()

    return Step("\n# ".join(step.description for step in steps), perform)
