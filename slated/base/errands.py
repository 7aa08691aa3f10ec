"""A worker process's side of `crew`. It imports next to nothing, as each process pays for that."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn


def run_errands(begin: Callable[[Any], Callable[[Any], object]]) -> NoReturn:
    """`begin(terms)` gives the function that answers a batch. The process ends with its input."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()
    gc.set_threshold(200_000)
    with suppress(EOFError, BrokenPipeError):
        answer_to = begin(pickle.load(sys.stdin.buffer))
        while True:
            answer = pickle.dumps(answer_to(pickle.load(sys.stdin.buffer)))
            sys.stdout.buffer.write(b"%d\n%b" % (len(answer), answer))
            sys.stdout.buffer.flush()
    os._exit(0)  # a thread may be stuck in a slow repository
