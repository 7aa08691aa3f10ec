"""What the programs are made to do while they are measured."""

import itertools
import json
import random
import threading
import time
from contextlib import ExitStack, contextmanager

from tests.bench.filler import Text
from tests.bench.history import carried_on

TEXT = Text(random.Random(2))
BUSY, STEPS_A_SECOND, STEPS_A_TURN = 10, 5, 10
SAMPLE = 20  # seconds for which CPU use is measured


@contextmanager
def busy(specs):
    """Ten sessions, the giant among them, that together read, edit or test five times a second."""
    stop = threading.Event()

    def work(agents):
        for steps in itertools.cycle([_turns(agent, number + 1) for number, agent in enumerate(agents)]):
            if stop.wait(1 / STEPS_A_SECOND):
                return
            next(steps)

    with ExitStack() as cleanup:
        agents = [cleanup.enter_context(carried_on(spec, TEXT)) for spec in (specs[0], *specs[2 : BUSY + 1])]
        thread = threading.Thread(target=work, args=(agents,))
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()


def _turns(agent, first: int):
    """Yields after each step. The first turn has `first` steps, so that the sessions' turns do not end together."""
    for steps in itertools.chain([first], itertools.repeat(STEPS_A_TURN)):
        agent.log.prompt(TEXT.prose(2))
        for left in reversed(range(steps)):
            TEXT.rng.choice((agent.read, agent.search, agent.shell, agent.edit, agent.test_passes))()
            if not left:
                agent.log.end_turn(TEXT.prose(5))
            yield


def rest():
    time.sleep(SAMPLE)


def statusline_input(spec) -> bytes:
    model = {"id": "claude-sonnet-4-5-20250929", "display_name": "Sonnet"}
    workspace = {"current_dir": spec.cwd, "project_dir": spec.cwd}
    given = {"session_id": spec.id, "transcript_path": str(spec.path), "cwd": spec.cwd}
    return json.dumps({**given, "model": model, "workspace": workspace, "version": "2.1.358"}).encode()
