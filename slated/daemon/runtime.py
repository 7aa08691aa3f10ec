"""The only files that the daemon writes: its socket, its lock and its token."""

import contextlib
import fcntl
import os
import secrets
import socket
import stat
import time

from slated import beside
from slated.base.files import read_bytes

_BACKLOG = 1024


class StartError(Exception):
    """The message is for the person."""


def private_folder(socket_path: str) -> None:
    folder = os.path.dirname(socket_path)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    info = os.stat(folder)
    if info.st_uid != os.getuid() or os.lstat(folder).st_uid not in (os.getuid(), 0):
        raise StartError(f"{folder} belongs to another user; set SLATED_SOCKET to a path in a folder of your own")
    if info.st_mode & 0o077:
        raise StartError(f"others can enter {folder}; run `chmod 700` on it, or set SLATED_SOCKET to a private place")


def take_lock(socket_path: str) -> int:
    """One daemon a socket. The lock is held until the process ends, however it ends."""
    descriptor = os.open(beside(socket_path, "lock"), os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    for _ in range(5):  # a client that asks who holds it has it for a moment
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        time.sleep(0.02)
    else:
        pid = os.read(descriptor, 20).decode(errors="replace").strip()
        os.close(descriptor)
        raise StartError(f"another slated (pid {pid or 'unknown'}) already serves {socket_path}")
    os.ftruncate(descriptor, 0)
    os.write(descriptor, b"%d\n" % os.getpid())
    return descriptor


def token(socket_path: str) -> str:
    """It outlives a restart, so that an open web page stays signed in."""
    path = beside(socket_path, "token")
    kept = (read_bytes(path, 200) or b"").decode(errors="replace").strip()
    if len(kept) >= 32 and not os.stat(path).st_mode & 0o077:
        return kept
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)
    fresh = secrets.token_urlsafe(32)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(fresh + "\n")
    return fresh


def listen_unix(path: str) -> socket.socket:
    """Call with the lock held: only its holder may replace a stale socket."""
    if os.path.lexists(path):
        if not stat.S_ISSOCK(os.lstat(path).st_mode):
            raise StartError(f"{path} exists and is not a socket; move it, or set SLATED_SOCKET")
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            try:
                probe.connect(path)
            except ConnectionRefusedError:
                os.unlink(path)
            else:
                raise StartError(f"something already listens on {path}; if it is the service, see `slatectl service`")
    listener = socket.socket(socket.AF_UNIX)
    previous = os.umask(0o177)
    try:
        listener.bind(path)
    finally:
        os.umask(previous)
    listener.listen(_BACKLOG)
    return listener


def listen_tcp(port: int) -> socket.socket:
    return socket.create_server(("127.0.0.1", port), backlog=_BACKLOG)
