"""`slatectl relay`, the far end of `--host`: one request on standard input, and its answer on standard output."""

import sys
from urllib.parse import parse_qsl, unquote

from slatectl import Failure, NoDaemon
from slatectl.transport import PATIENCE, Client, ask_in_process
from slated import LONGEST_REQUEST

_STAY_HERE = ("/v1/token", "/v1/ticket")


def relay() -> int:
    words = sys.stdin.buffer.readline(LONGEST_REQUEST).decode(errors="replace").split()
    target, _, query = "".join(words[1:2]).partition("?")
    path, parameters, out = target, dict(parse_qsl(query, keep_blank_values=True)), sys.stdout.buffer
    if words[:1] != ["GET"] or unquote(path) in _STAY_HERE:
        raise Failure("relay is the far end of `slatectl --host`, and answers only what that asks")
    try:
        channel = Client().send(path, parameters, PATIENCE)
    except NoDaemon:
        if path == "/v1/events":
            raise Failure("no daemon runs there; start it with `slatectl service start`") from None
        reply = ask_in_process(path, parameters)
        headers = "".join(f"{name}: {value}\r\n" for name, value in reply.headers.items())
        out.write(f"HTTP/1.0 {reply.status} -\r\n{headers}\r\n".encode() + reply.body)
        return 0
    while chunk := channel.recv(1 << 18):
        out.write(chunk)
        out.flush()
    return 0
