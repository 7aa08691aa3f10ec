"""A model on loopback that holds each request until the story answers it, so that each moment can be looked at."""

import json
import queue
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.live import protocols


class Refusal(NamedTuple):
    """An error of the API, in place of an answer."""

    status: int
    message: str


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.aside = lambda request: None  # the answer to a request that is no part of the conversation
        self.waiting = []  # a queue for each request that has no answer yet
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, step):
        """Give the newest request some words, a `Call` or a `Refusal`. Older ones were given up by the agent."""
        newest, self.waiting = self.waiting[-1], []
        newest.put(step)

    def step_for(self, request):
        if (step := self.aside(request)) is not None:
            return step
        self.waiting.append(answer := queue.SimpleQueue())
        return answer.get()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.endswith("/models"):
            self._send(json.dumps({"object": "list", "data": [{"id": "scripted", "object": "model"}]}))
        else:
            self.send_error(404)

    def do_POST(self):
        path, body = self.path.partition("?")[0], self._body()
        if path.endswith(("count_tokens", "countTokens")):
            return self._send(json.dumps({"input_tokens": protocols.TOKENS, "totalTokens": protocols.TOKENS}))
        if (protocol := protocols.at(path)) is None:
            return self.send_error(404)
        request = json.loads(body)
        if isinstance(step := self.server.step_for(request), Refusal):
            error = {"type": "invalid_request_error", "code": step.status, "message": step.message}
            return self._send(json.dumps({"type": "error", "error": error}), status=step.status)
        whole, events = protocol(step, request.get("model", "scripted"))
        if request.get("stream") or path.endswith("streamGenerateContent"):
            return self._send("".join(map(_event, events)), "text/event-stream")
        return self._send(json.dumps(whole))

    def _body(self):
        if "content-length" in self.headers:
            return self.rfile.read(int(self.headers["content-length"]))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def _send(self, text, kind="application/json", status=200):
        with suppress(ConnectionError):  # an interrupted turn hangs up
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
