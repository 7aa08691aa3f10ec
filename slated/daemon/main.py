"""`slated`: serve in the foreground until SIGTERM."""

import argparse
import asyncio
import contextlib
import gc
import logging
import os
import resource
import signal
import socket
import sys

from aiohttp import web

from slated import __version__, socket_path
from slated.api.http import Handler, Server
from slated.api.routes import Api
from slated.base.faults import describe_fault
from slated.base.heap import share_one_heap
from slated.base.vigil import keep_vigil
from slated.base.warnings import TypedWarning
from slated.daemon import runtime, systemd
from slated.engine.board import Board
from slated.engine.publisher import Publisher
from slated.git.child import kill_all

DEFAULT_PORT = 7528
_DESCRIPTORS = 4096  # a service starts with as few as 256
_GOODBYE = 0.4  # seconds for open requests at exit; aiohttp waits it out twice

logger = logging.getLogger("slated")


def main() -> None:
    parser = argparse.ArgumentParser(prog="slated", description="Serve the status and flow of coding agents.")
    parser.add_argument(
        "--port",
        type=_port,
        default=os.environ.get("SLATED_PORT") or DEFAULT_PORT,
        help=f"loopback HTTP port; 0 for any (default: SLATED_PORT, or {DEFAULT_PORT})",
    )
    parser.add_argument("--version", action="version", version=f"slated {__version__}")
    port = parser.parse_args().port
    logging.basicConfig(format="slated: %(message)s")
    logger.setLevel(logging.INFO)
    logging.getLogger("aiohttp.server").disabled = True  # it quotes the requests that it cannot parse
    inherited = systemd.inherited_socket()
    path = inherited.getsockname() if inherited else socket_path()
    try:
        runtime.private_folder(path)
        runtime.take_lock(path)
        token = runtime.token(path)
        listener = inherited or runtime.listen_unix(path)
        os.chmod(path, 0o600)
    except (runtime.StartError, OSError) as error:
        logger.error("%s", error if isinstance(error, runtime.StartError) else f"cannot listen on {path}: {error}")
        sys.exit(2)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _DESCRIPTORS:
        resource.setrlimit(resource.RLIMIT_NOFILE, (_DESCRIPTORS if hard < 0 else min(hard, _DESCRIPTORS), hard))
    _tune_interpreter()
    code = 0
    try:
        asyncio.new_event_loop().run_until_complete(_run(listener, port, token))
    except Exception as error:
        logger.error("stopped by %s", describe_fault(error))
        code = 2
    if not inherited:
        with contextlib.suppress(OSError):
            os.unlink(path)
    kill_all()
    logging.shutdown()
    os._exit(code)  # a thread may be stuck in a slow repository, and there is nothing to save


def _tune_interpreter() -> None:
    gc.set_threshold(2000, 4, 2000)  # a full collection stops everything, for longer the more has been read
    sys.setswitchinterval(0.001)  # or a git thread keeps each step of a request waiting for 5 ms
    share_one_heap()


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("must be a number from 0 to 65535")
    return int(text)


async def _run(listener: socket.socket, port: int, token: str) -> None:
    """One group owns every task. If one dies the daemon dies with it, rather than serve a stale list."""
    with contextlib.suppress(asyncio.CancelledError):
        async with asyncio.TaskGroup() as tasks:
            await _serve(Board(spawn=tasks.create_task, vigil=keep_vigil()), listener, port, token)
            raise asyncio.CancelledError  # ends the group, and whatever is left in it


async def _serve(board: Board, listener: socket.socket, port: int, token: str) -> None:
    publisher, stop = Publisher(board), asyncio.Event()
    api = Api(board, watcher=publisher.watcher.state)
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop.set)
    loop.add_signal_handler(signal.SIGHUP, board.reload)
    listeners = [listener]
    try:
        listeners.append(runtime.listen_tcp(port))
        api.port = listeners[-1].getsockname()[1]
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        problem = f"cannot listen on port {port} ({reason}), so only the socket is served; see --port or SLATED_PORT"
        board.notices.append(TypedWarning("port", problem))
        logger.warning("%s", problem)
    server = Server(Handler(api, publisher, token))
    runner = web.ServerRunner(server, shutdown_timeout=_GOODBYE)
    await runner.setup()
    for one in listeners:
        await web.SockSite(runner, one, backlog=1024).start()
    logger.info("listening on %s%s", listener.getsockname(), f" and http://127.0.0.1:{api.port}" * bool(api.port))
    systemd.notify("READY=1")
    publishing = board.spawn(publisher.run())
    await stop.wait()
    systemd.notify("STOPPING=1")
    publisher.close()
    publishing.cancel()
    await runner.cleanup()
