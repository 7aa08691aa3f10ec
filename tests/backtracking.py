"""Feed every pattern long inputs: `python -m tests.backtracking`. Exits 1 if one is not linear."""

import gc
import importlib
import inspect
import pkgutil
import re
import signal
import sys
import time

import slated

LENGTH, NOTICEABLE, PATIENCE = 20_000, 0.05, 3  # characters, and seconds of CPU
UNITS = (" ", "a", "1", "1 ", "1, ", "a ", "\n", "-", "a/", ".", "a.", '"', "(", "[", "`", "\t", "#", "a=")


def patterns():
    """Each module's patterns, with whether it only ever tries them at a text's start."""
    for found in pkgutil.walk_packages(slated.__path__, "slated."):
        if found.name.endswith("__main__"):
            continue
        module = importlib.import_module(found.name)
        for name, value in vars(module).items():
            if isinstance(value, re.Pattern):
                uses = set(re.findall(rf"\b{name}\.(\w+)", inspect.getsource(module)))
                yield f"{found.name}.{name}", value, bool(uses) and uses <= {"match", "fullmatch"}


def inputs(source):
    words = re.findall(r"(?<![\\\w])[A-Za-z][A-Za-z -]{2,}", source)[:2]
    yield from (("", unit) for unit in (*UNITS, *(f"{word} " for word in words)))
    yield from ((word, unit) for word in words for unit in UNITS[:6])


def seconds(attempt, text):
    began = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        attempt(text if isinstance(attempt.__self__.pattern, str) else text.encode())
    except TimeoutError:
        return float("inf")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - began


def grows_too_fast(attempt, short, long):
    """A shared core can halve its speed between two runs and hide the growth, so both are timed again."""
    for _ in range(4):
        if (taken := seconds(attempt, long)) <= NOTICEABLE:
            return False
        if taken >= 9 * seconds(attempt, short):
            return True
    return False


def stalling_input(pattern, is_anchored):
    """One that takes over nine times as long at four times the length, thrice running, which no noise does."""
    attempt = pattern.match if is_anchored else pattern.search
    for opening, unit in inputs(str(pattern.pattern)):
        short, long = (f"{opening}{unit * (length // len(unit))}\0" for length in (LENGTH // 4, LENGTH))
        if all(grows_too_fast(attempt, short, long) for _ in range(3)):
            return f"{opening!r} then many of {unit!r}"
    return None


def give_up(*_):
    raise TimeoutError


def main():
    gc.disable()  # a collection would be counted against a pattern
    signal.signal(signal.SIGVTALRM, give_up)
    tried = {name: stalling_input(pattern, is_anchored) for name, pattern, is_anchored in patterns()}
    stalled = [f"{name}: {text}" for name, text in tried.items() if text]
    print(*stalled, f"{len(stalled)} of {len(tried)} patterns stall", sep="\n")
    sys.exit(bool(stalled))


if __name__ == "__main__":
    main()
