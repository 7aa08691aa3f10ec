"""A `git` process that is spoken to through pipes, and that does not outlive the job which waits for it."""

import contextlib
import os
import selectors
import subprocess
import time

from slated.base.worker import stop_if_abandoned
from slated.git.repository import CannotTell

_TIMEOUT = 30  # seconds of silence
_LOOK_UP_EVERY = 0.05  # seconds, to see whether the job is abandoned
# Only plumbing is used, and these turn off whatever a repository's own config could still make it run or fetch.
_SAFE_OPTIONS: tuple[str, ...] = (
    "--no-pager",
    "--no-replace-objects",
    "-c",
    "core.fsmonitor=false",
    "-c",
    "core.hooksPath=/dev/null",
)
_SAFE_OPTIONS += ("-c", "safe.bareRepository=all")  # it is run in git folders, which a person's setting may forbid
_SAFE_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}

_running: set["subprocess.Popen[bytes]"] = set()


def kill_all() -> None:
    """For the program's exit. One that hangs on a file would never see its input end."""
    for process in _running.copy():
        process.kill()


class Child:
    def __init__(self, folder: str, *arguments: str) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        try:
            self._process = process = subprocess.Popen(
                ["git", *_SAFE_OPTIONS, "-C", folder, *arguments],
                env=environment | _SAFE_ENVIRONMENT | {"GIT_FLUSH": "1"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError:
            raise CannotTell("this kind of repository needs the git program, which is not installed") from None
        assert process.stdout and process.stderr
        _running.add(process)
        self.has_failed = False  # what it prints from then on may answer an earlier question
        self._output, self._errors = bytearray(), bytearray()
        self._pipes = selectors.DefaultSelector()
        self._pipes.register(process.stdout, selectors.EVENT_READ, self._output)
        self._pipes.register(process.stderr, selectors.EVENT_READ, self._errors)

    def ask(self, question: bytes) -> None:
        assert self._process.stdin
        self._errors.clear()
        with contextlib.suppress(BrokenPipeError):  # reading then tells why it ended
            self._process.stdin.write(question)
            self._process.stdin.flush()

    def read(self, count: int) -> bytes:
        while len(self._output) < count:
            if not self._receive():
                raise self._failure()
        data = bytes(self._output[:count])
        del self._output[:count]
        return data

    def read_until(self, end: bytes) -> bytes:
        while (index := self._output.find(end)) < 0:
            if not self._receive():
                raise self._failure()
        return self.read(index + 1)[:-1]

    def result(self) -> bytes | None:
        """All its output. None for exit code 1, which is git's "no"."""
        while self._receive():
            pass
        if (code := self._process.wait()) not in (0, 1):
            raise self._failure()
        return None if code else bytes(self._output)

    def _receive(self) -> bool:
        """Wait for more. False once it has ended."""
        if not self._pipes.get_map():
            return False
        deadline = time.monotonic() + _TIMEOUT
        while not (ready := self._pipes.select(_LOOK_UP_EVERY)):
            stop_if_abandoned()
            if time.monotonic() > deadline:
                self.has_failed = True
                raise CannotTell(f"git took over {_TIMEOUT} s")
        for pipe, _ in ready:
            if data := os.read(pipe.fd, 1 << 16):
                pipe.data.extend(data)
            else:
                self._pipes.unregister(pipe.fileobj)
        return True

    def _failure(self) -> CannotTell:
        self.has_failed = True
        return CannotTell(self._errors.decode(errors="replace").strip().partition("\n")[0] or "git failed")

    def close(self) -> None:
        self._pipes.close()
        with contextlib.suppress(BrokenPipeError), self._process:
            self._process.kill()
        _running.discard(self._process)
