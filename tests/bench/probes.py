"""Ways of measuring, the same for every program."""

import http.client
import json
import os
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def timed(action) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def median(action, times, before=lambda: None) -> float:
    def once():
        before()
        return timed(action)

    return statistics.median(once() for _ in range(times))


def in_turn(times, *measures) -> list[float]:
    """The median of each. They take turns, so that a drift in the machine's speed stays out of their ratio."""
    rounds = [[measure() for measure in measures] for _ in range(times)]
    return [statistics.median(taken) for taken in zip(*rounds, strict=True)]


def in_pairs(times, measure, floor) -> tuple[float, float]:
    """Of an odd number of turns, the one with the middle ratio. Two medians could come from times of unlike speed."""
    return sorted(((measure(), floor()) for _ in range(times)), key=lambda pair: pair[0] / pair[1])[times // 2]


@contextmanager
def on_one_core():
    """For the processes that are started meanwhile. Two that take turns would each keep a core, of unlike speed."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def whole_process(command, env, times, given=b"", before=lambda: None) -> float:
    return median(lambda: subprocess.run(command, env=env, input=given, check=True, **QUIET), times, before)


def get(address, target) -> bytes:
    """On a new connection. `address` is a socket's path, or a loopback port."""
    with socket.socket(socket.AF_INET if isinstance(address, int) else socket.AF_UNIX) as channel:
        is_port = isinstance(address, int)
        channel.connect(("127.0.0.1", address) if is_port else str(address))
        channel.sendall(f"GET {target} HTTP/1.0\r\nHost: 127.0.0.1:{address if is_port else 80}\r\n\r\n".encode())
        head, _, body = b"".join(iter(lambda: channel.recv(1 << 20), b"")).partition(b"\r\n\r\n")
    if head[9:12] != b"200":
        raise http.client.HTTPException(head)
    return body


def first_answer(address, target, patience=900):
    deadline = time.monotonic() + patience
    while True:
        try:
            return json.loads(get(address, target))
        except (OSError, http.client.HTTPException):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.005)


@contextmanager
def serving(command, env):
    process = psutil.Popen(command, env=env, cwd=env["HOME"], **QUIET)
    try:
        yield process
    finally:
        family = _family(process)
        for one in family:
            one.terminate()
        psutil.wait_procs(family, 30)


def _family(process):
    return [process, *process.children(recursive=True)]


def megabytes(process) -> float:
    return sum(one.memory_info().rss for one in _family(process)) / 1e6


def megabytes_stored(home) -> float:
    """In all of a home's files but the transcripts and repositories, which the benchmark itself adds to."""
    files = (path for top in home.iterdir() if top.name != "src" for path in (top, *top.rglob("*")))
    return sum(path.stat().st_size for path in files if path.is_file() and path.suffix != ".jsonl") / 1e6


def shares_of_a_core(processes, action) -> list[float]:
    """In percent, while `action` runs."""

    def used():
        return [sum(sum(one.cpu_times()[:4]) for one in _family(process)) for process in processes]

    before, seconds = used(), timed(action)
    return [100 * (now - then) / seconds for then, now in zip(before, used(), strict=True)]
