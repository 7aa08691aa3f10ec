"""What the story needs to know of an agent: how to set it up, what its screen says, and what its tools are called."""

import importlib
import json
import pkgutil
from abc import ABC, abstractmethod

from tests.live import agents
from tests.live.isolation import HOME


class Driver(ABC):
    package: str  # on npm
    program: str  # a glob under node_modules; install scripts are not run, so it may have to name the native file
    arguments = ()
    ready: str  # a pattern on its screen once it takes a prompt
    dialog = None  # a pattern on its screen while it asks for permission; None if it never asks
    allow = ("Enter",)  # the keys that allow a call once
    refuse = ("Escape",)  # and that refuse it
    interrupt = ("Escape",)  # the keys that stop a turn
    quit = "/exit"

    def __init__(self, url, folder):
        self.url, self.folder = url, folder  # the model's, with no path; and the project's

    @abstractmethod
    def configure(self):
        """Write its settings, and give the variables that it needs."""

    @abstractmethod
    def read(self, file):
        """The `Call` that reads a file."""

    @abstractmethod
    def edit(self, file, old, new):
        """The `Call` that replaces one whole line, given without its newline."""

    @abstractmethod
    def shell(self, command):
        """The `Call` that runs a command. The story allows whatever the agent asks about."""

    def guarded(self, command):
        """The `Call` for an `rm`, which the agent must ask about."""
        return self.shell(command)

    def reply(self, text):
        return text

    def aside(self, request):
        """The answer to a request that is no part of the conversation, as for a title. None for any other."""
        return None if request.get("tools") else "Mend the total"

    def write(self, path, content):
        """Put text, or anything else as JSON, in a file of the scratch home."""
        file = HOME / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))


def names():
    return [module.name for module in pkgutil.iter_modules(agents.__path__)]


def driver_of(name):
    """The one `Driver` that `agents/NAME.py` defines."""
    module = importlib.import_module(f"{agents.__name__}.{name}")
    classes = (one for one in vars(module).values() if isinstance(one, type) and issubclass(one, Driver))
    (driver,) = (one for one in classes if one.__module__ == module.__name__)
    return driver
