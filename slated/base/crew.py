"""Share work out among worker processes, which live for one request. Their side of it is in `errands`."""

import asyncio
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import Any, TypeVar

K = TypeVar("K")

_MOST_HANDS = 6  # each may hold an engine and its repositories in memory
_BYTES_A_HAND = 24 << 20  # less is read in the time that it takes to start one
_PATIENCE = 120  # seconds for one batch
_BYTES_A_BATCH, _MOST_A_BATCH = 16 << 20, 40

_Share = deque[list[K]]
_Terms = Callable[[], Awaitable[object]]


async def share_out(module: str, sizes: Mapping[K, int], terms: _Terms, on_answer: Callable[[Any], None]) -> None:
    """Have `module`, run as a program, answer the keys of `sizes` in batches. Neighbours go to one process.

    The processes start before their `terms` are known, so that they import their code meanwhile.
    A job too small for a process is left to the caller, as is whatever a process fails on.
    """
    hands = min(sum(sizes.values()) // _BYTES_A_HAND, os.cpu_count() or 1, _MOST_HANDS)
    batches = list(_batches(sizes))
    shares = [deque(batches[len(batches) * n // hands : len(batches) * (n + 1) // hands]) for n in range(hands)]
    await asyncio.gather(*(_employ(module, share, shares, terms, on_answer) for share in shares if share))


def _batches(sizes: Mapping[K, int]) -> Iterator[list[K]]:
    batch: list[K] = []
    weight = 0
    for key, size in sizes.items():
        batch.append(key)
        if (weight := weight + size) >= _BYTES_A_BATCH or len(batch) >= _MOST_A_BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


async def _employ(
    module: str, own: _Share[K], shares: list[_Share[K]], terms: _Terms, on_answer: Callable[[Any], None]
) -> None:
    with suppress(Exception):  # after an upgrade in place, a worker is of another version and may answer anything
        command = sys.executable, "-Xutf8", "-P", "-m", module  # -P keeps the current folder off its path
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, process_group=0
        )
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(pickle.dumps(await terms()))
            while any(shares):
                process.stdin.write(pickle.dumps(own.popleft() if own else max(shares, key=len).pop()))
                async with asyncio.timeout(_PATIENCE):
                    answer = await process.stdout.readexactly(int(await process.stdout.readline()))
                on_answer(pickle.loads(answer))
        finally:
            process.stdin.close()
            if process.returncode is None:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)  # with any git process of its own
            await process.wait()
