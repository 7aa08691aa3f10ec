"""systemd's two protocols: sockets that it passes in, and word that the service is ready."""

import contextlib
import os
import socket

_FIRST_DESCRIPTOR = 3


def inherited_socket() -> socket.socket | None:
    count = os.environ.pop("LISTEN_FDS", "")
    if os.environ.pop("LISTEN_PID", "") != str(os.getpid()) or not count.isdecimal():
        return None
    passed = [socket.socket(fileno=_FIRST_DESCRIPTOR + number) for number in range(int(count))]
    for one in passed:
        one.set_inheritable(False)
    return next((one for one in passed if one.family == socket.AF_UNIX), None)


def notify(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(state.encode(), "\0" + address[1:] if address[0] == "@" else address)
