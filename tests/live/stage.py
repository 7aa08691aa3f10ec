"""A real agent in tmux, with a project, the scripted model and a real daemon, inside the isolation."""

import json
import re
import shlex
import sys
import time
from contextlib import contextmanager

from tests.live import isolation
from tests.live.driver import driver_of
from tests.live.model import Model
from tests.support.product import Product, facts
from tests.support.project import Project
from tests.support.tmux import Tmux

PATIENCE = 90  # seconds; an agent starts slowly on a busy machine
_SETTLE = 0.8  # a key that follows text at once counts as pasted, and a dialog ignores those pressed as it opens
_DOUBLE_PRESS = 0.25
_FILES = {
    ".gitignore": "__pycache__/\n.*/\n",
    "test_cart.py": (
        "import unittest\n\nfrom cart import total\n\n\nclass Total(unittest.TestCase):\n"
        "    def test_sum(self):\n        self.assertEqual(total([1, 2]), 3)\n"
    ),
}


class Stage:
    def __init__(self, name, prefix):
        self.name, self.moment = name, "start"
        self.product, self.model = Product(isolation.HOME), Model()
        self.project = Project(self.product)
        self.project.add(_FILES)
        self.project.run("git switch -qc total")
        self.driver = driver = driver_of(name)(self.model.url, self.project.path)
        self.model.aside = driver.aside
        modules = prefix / "node_modules"
        self.version = json.loads((modules / driver.package / "package.json").read_text())["version"]
        variables = [f"{key}={value}" for key, value in driver.configure().items()]
        self.command = shlex.join(["env", *variables, str(min(modules.glob(driver.program))), *driver.arguments])
        self.daemon = self.terminal = None
        self.set_aside = set()  # the sessions that the story has done with

    def wait(self, what, condition, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting for {what}"
            time.sleep(0.2)

    def shows(self, pattern):
        return re.search(pattern, self.terminal.screen())

    def see(self, pattern):
        self.wait(f"{pattern!r} on the screen", lambda: self.shows(pattern))
        time.sleep(_SETTLE)

    def press(self, *keys):
        for key in keys:
            self.terminal.press(key)
            time.sleep(_SETTLE)

    def interrupt(self):
        for key in self.driver.interrupt:
            self.terminal.press(key)
            time.sleep(_DOUBLE_PRESS)
        time.sleep(_SETTLE)

    def launch(self):
        self.terminal.press("-l", f"clear; {self.command}\n")
        self.see(self.driver.ready)

    def submit(self, text):
        self.terminal.press("-l", text)
        time.sleep(_SETTLE)
        self.press("Enter")

    def begin_turn(self, prompt):
        self.model.waiting = []  # what an interrupted turn left
        self.submit(prompt)
        self.await_request()

    def await_request(self):
        self.allow_until("a request to the model", lambda: self.model.waiting)

    def allow_until(self, what, condition):
        """Allow whatever the agent asks meanwhile."""

        def has_come():
            if not condition() and self.driver.dialog and self.shows(self.driver.dialog):
                time.sleep(_SETTLE)
                self.press(*self.driver.allow)
            return condition()

        self.wait(what, has_come)

    def play(self, *calls):
        """Have the model make each call, and hold the request that brings the last one's result."""
        for call in calls:
            self.model.answer(call)
            self.await_request()

    def rows(self):
        listed = self.daemon.get("/v1/sessions?all=1")["sessions"]
        return [facts(row) for row in listed if row["id"] not in self.set_aside]

    def expect(self, moment, **expected):
        """Wait until the daemon lists one session, which is as expected."""
        self.moment = moment
        self.wait(expected, lambda: [expected] == [{key: row.get(key) for key in expected} for row in self.rows()], 30)
        return self.rows()[0]

    def report(self, error):
        print(f"FAIL {self.name} {self.version} at or after {self.moment!r}: {error}")
        print(re.sub(r"\n{3,}", "\n\n", self.terminal.screen()))
        for row in self.rows() or ["no session is listed"]:
            print(row)
        print(self.daemon.log.read_text(), end="")


@contextmanager
def staged():
    """The agent that `run_isolated` named, ready for a prompt. Prints how the story went, and exits 1 if it failed."""
    stage = Stage(*isolation.enter())
    with stage.product.daemon() as stage.daemon:
        # Under a shell, as a person runs it; which also keeps the screen of one that has died.
        stage.terminal = Tmux(stage.product, "tmux", "sh", columns=140, lines=45, cwd=stage.project.path)
        try:
            stage.launch()
            yield stage
        except AssertionError as error:
            stage.report(error)
            sys.exit(1)
    print(f"ok   {stage.name} {stage.version}")
