"""One request's way to a host: `ssh HOST slatectl relay`, with a socket for its input and output."""

import os
import socket
import subprocess
import tempfile

from slatectl import HostDown
from slated.text import shown

_OPTIONS = (
    "BatchMode=yes",
    "ClearAllForwardings=yes",
    "ControlMaster=no",  # a master is used, but ours must not be one: its end would end every session that shares it
    "ForwardAgent=no",
    "ForwardX11=no",
    "RemoteCommand=none",
    "ConnectTimeout=10",
    "ServerAliveInterval=5",
    "ServerAliveCountMax=2",
)
# A command that ssh runs gets no login shell, and so often lacks the folder where user installs go.
_RELAY = "sh -c 'PATH=$PATH:$HOME/.local/bin; exec slatectl relay'"
_OPENING = b"HTTP/1."
_GREETING = 500  # bytes that are kept, as a shell that turns the person away says why


class Link:
    def __init__(self, host: str, timeout: float) -> None:
        self._host, self._greeting, self._has_begun = host, b"", False
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the link
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(timeout)
        program = os.environ.get("SLATED_REMOTE_PROGRAM")
        command = [
            "ssh",
            "-T",
            *(f"-o{option}" for option in _OPTIONS),
            "--",
            host,
            f"{program} relay" if program else _RELAY,
        ]
        try:
            with theirs:
                self._ssh = subprocess.Popen(
                    command, stdin=theirs.fileno(), stdout=theirs.fileno(), stderr=self._errors
                )
        except OSError as error:
            raise HostDown(f"{host}: cannot run ssh: {error.strerror}") from None

    def sendall(self, data: bytes, /) -> None:
        self._socket.sendall(data)

    def recv(self, size: int, /) -> bytes:
        """The answer's next bytes, without whatever the remote shell printed as it started."""
        while not self._has_begun:
            try:
                chunk = self._socket.recv(size)
            except ConnectionError:
                chunk = b""
            if not chunk:
                raise HostDown(f"{self._host}: {self._reason()}")
            _, opening, rest = (held := self._greeting + chunk).partition(_OPENING)
            self._greeting, self._has_begun = held[-_GREETING:], bool(opening)
            if opening:
                return opening + rest
        return self._socket.recv(size)

    def _reason(self) -> str:
        self._errors.seek(0)
        said = (
            (self._errors.read(1 << 16).strip() or self._greeting).decode(errors="replace").strip().rpartition("\n")[2]
        )
        if "slatectl" in said and "not found" in said:
            return "slatectl is not on its PATH; install it there, or set SLATED_REMOTE_PROGRAM"
        return shown(said.removeprefix("slatectl: "), 160) or "the link closed with no answer"

    def close(self) -> None:
        self._ssh.kill()
        self._ssh.wait()
        self._socket.close()
        self._errors.close()
