"""Ask the daemon over its socket. Start-up time is most of a request, so this imports next to nothing."""

import _socket
import os

from slated.base.locations import socket_path

LOCAL = "local"
HOSTS: list[str] = []  # from `--host`; with none, this machine
TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from slatectl.remote.link import Link

_LARGEST_ANSWER = 256 << 20
_UNRESERVED = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~")


class Failure(Exception):
    """Something that the person should be told; the exit code is 2."""


class HostDown(Failure):
    """It names the host and the cause."""


class NoDaemon(Exception):
    pass


class Reply:
    def __init__(self, status: int, body: bytes, version: str = "") -> None:
        self.status, self.body, self.version = status, body, version


def quoted(text: str) -> str:
    return "".join([chr(byte) if byte in _UNRESERVED else f"%{byte:02X}" for byte in os.fsencode(text)])


def remote_host(host: str | None = None) -> str | None:
    """The host that a request goes to, unless that is this machine."""
    chosen = host or (HOSTS[0] if HOSTS else LOCAL)
    return None if chosen == LOCAL else chosen


def connect(timeout: float) -> _socket.socket:
    path = socket_path()
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        if os.stat(path).st_uid != os.getuid():
            raise Failure(f"{path} belongs to another user; set SLATED_SOCKET to a path in a folder of your own")
        channel.settimeout(timeout)
        channel.connect(path)
    except OSError:
        channel.close()
        raise NoDaemon from None
    return channel


def send_request(
    path: str, parameters: dict[str, str], timeout: float, host: str | None = None
) -> "_socket.socket | Link":
    """HTTP/1.0, so that the answer is simply all that comes before the connection closes."""
    if host := remote_host(host):
        from slatectl.remote.link import Link
    channel = Link(host, timeout) if host else connect(timeout)
    target = "/".join(map(quoted, path.split("/")))
    query = "&".join([f"{name}={quoted(value)}" for name, value in parameters.items()])
    try:
        channel.sendall(f"GET {target}?{query} HTTP/1.0\r\n\r\n".encode())
    except OSError:
        channel.close()
        raise NoDaemon from None
    return channel


def ask_daemon(path: str, parameters: dict[str, str], timeout: float, host: str | None = None) -> Reply:
    if (remote := remote_host(host)) is None:
        return _exchange(path, parameters, timeout, LOCAL)
    from slatectl.remote.checking import checked_reply

    try:
        return checked_reply(remote, path, parameters, _exchange(path, parameters, timeout, remote))
    except NoDaemon:
        raise HostDown(f"{remote}: the link was cut") from None


def _exchange(path: str, parameters: dict[str, str], timeout: float, host: str) -> Reply:
    channel, received = send_request(path, parameters, timeout, host), bytearray()
    try:
        while chunk := channel.recv(1 << 18):
            received += chunk
            check_size(received, host)
    except TimeoutError:
        raise Failure(f"the daemon gave no answer in {timeout:g} s; try `slatectl service restart`") from None
    except OSError:
        raise NoDaemon from None
    finally:
        channel.close()
    return parse_reply(bytes(received))


def check_size(received: bytearray, host: str) -> None:
    if len(received) > _LARGEST_ANSWER:
        raise HostDown(f"{host}: its answer is over {_LARGEST_ANSWER >> 20} MB")


def parse_reply(data: bytes) -> Reply:
    head, found, body = data.partition(b"\r\n\r\n")
    if not found or not head[9:12].isdigit():
        raise NoDaemon  # it stopped in mid-request
    version = head.partition(b"Slated-Version: ")[2].partition(b"\r")[0]
    return Reply(int(head[9:12]), body, version.decode(errors="replace"))
