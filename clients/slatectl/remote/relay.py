"""`slatectl relay`, the far end of `--host`: one request on standard input, and its answer on standard output."""

import sys
from urllib.parse import parse_qsl, unquote

from slatectl.ask import ask_here
from slatectl.connection import Failure, NoDaemon, send_request

_PATIENCE = 300.0
_LONGEST_REQUEST = 32 << 10
_STAY_HERE = ("/v1/token", "/v1/ticket")


def relay() -> int:
    words = sys.stdin.buffer.readline(_LONGEST_REQUEST).decode(errors="replace").split()
    target, _, query = "".join(words[1:2]).partition("?")
    path, parameters, out = unquote(target), dict(parse_qsl(query, keep_blank_values=True)), sys.stdout.buffer
    if words[:1] != ["GET"] or path in _STAY_HERE:
        raise Failure("relay is the far end of `slatectl --host`, and answers only what that asks")
    try:
        channel = send_request(path, parameters, _PATIENCE)
    except NoDaemon:
        if path == "/v1/events":
            raise Failure("no daemon runs there; start it with `slatectl service start`") from None
        reply = ask_here(path, parameters)
        out.write(f"HTTP/1.0 {reply.status} -\r\nSlated-Version: {reply.version}\r\n\r\n".encode() + reply.body)
        return 0
    while chunk := channel.recv(1 << 18):
        out.write(chunk)
        out.flush()
    return 0
