"""Every parameter of the API: how it is read, and how OpenAPI describes it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, get_args

from slated.agents.catalogue import BY_NAME
from slated.agents.kinds import kinds
from slated.api.errors import bad_parameter
from slated.rules.reports.words import MapMode
from slated.rules.status import StatusName
from slated.text import visible

T = TypeVar("T")
W = TypeVar("W", bound=str)

Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Parameter(ABC, Generic[T]):
    name: str
    description: str
    is_required: bool = field(default=False, kw_only=True)

    def schema(self) -> Json:
        return {"type": "string"}

    def read(self, given: Sequence[str]) -> T:
        """The value, from all that was given under this name."""
        return self.parse(given[0] if given else "")

    @abstractmethod
    def parse(self, text: str) -> T: ...


class Text(Parameter[str]):
    def parse(self, text: str) -> str:
        if self.is_required and not text.strip():
            raise bad_parameter(f"{self.name} is needed")
        return text


class Texts(Parameter[list[str]]):
    """A parameter that may be given several times."""

    def schema(self) -> Json:
        return {"type": "array", "items": {"type": "string"}}

    def read(self, given: Sequence[str]) -> list[str]:
        return [one for text in given for one in self.parse(text)]

    def parse(self, text: str) -> list[str]:
        return [text] if text else []


class Lines(Texts):
    """The same, or given once with one on each line."""

    def parse(self, text: str) -> list[str]:
        return [*filter(None, text.split("\n"))]


class Offset(Text):
    """Seconds east of UTC. It stays text, as it is only read where the zone's name is unknown."""

    def schema(self) -> Json:
        return {"type": "integer"}


class Flag(Parameter[bool]):
    def schema(self) -> Json:
        return {"type": "string", "enum": ["0", "1"]}

    def read(self, given: Sequence[str]) -> bool:
        return bool(given) and self.parse(given[0])

    def parse(self, text: str) -> bool:
        if text.lower() not in ("", "0", "1", "true", "false"):
            raise bad_parameter(f"{self.name} must be 1 or 0")
        return text.lower() not in ("0", "false")


class Number(Parameter[int | None]):
    def schema(self) -> Json:
        return {"type": "integer", "minimum": 0, "maximum": 999_999_999}

    def parse(self, text: str) -> int | None:
        if text and not (text.isascii() and text.isdecimal() and len(text) < 10):
            raise bad_parameter(f"{self.name} must be a whole number")
        return int(text) if text else None


@dataclass(frozen=True, eq=False)
class Words(Parameter[list[str]]):
    """Any of some words, with commas."""

    allowed: Callable[[], Sequence[str]]

    def parse(self, text: str) -> list[str]:
        return _chosen(self.name, text, self.allowed())


@dataclass(frozen=True, eq=False)
class Choice(Parameter[W | None]):
    """One of some words."""

    allowed: tuple[W, ...]

    def schema(self) -> Json:
        return {"type": "string", "enum": list(self.allowed)}

    def parse(self, text: str) -> W | None:
        return next(iter(_chosen(self.name, text, self.allowed)), None)


def _chosen(name: str, text: str, allowed: Sequence[W]) -> list[W]:
    known: dict[str, W] = {word: word for word in allowed}
    words = [word.replace("-", "_") for word in map(str.strip, text.lower().split(",")) if word]
    if wrong := [word for word in words if word not in known]:
        raise bad_parameter(f'no {name} "{visible(wrong[0])}"; choose from {", ".join(allowed)}')
    return [known[word] for word in words]


ID = Text("id", "A session's id or name, its start, or `current`", is_required=True)
ALL = Flag("all", "Also the sessions that ended over a day ago")
AGENT = Words("agent", "Only these agents, with commas", lambda: [kind.name for kind in kinds()])
STATUS = Words("status", "Only these statuses, with commas", lambda: get_args(StatusName))
CWD = Text("cwd", "A folder in the checkout that is meant")
HERE = Texts("here", "The asker's folders: the answer's `here` is then the session to show for them")
PID = Number("pid", "The asker's process: the agent above it is `current`")
HINT = Text("hint", "Ids from the asker's environment, with commas")
WHY = Flag("why", "In text, the rule and the record behind each answer")
LAND = Flag("land", "Also require it committed, pushed, and CI looked at")
THREAD = Text("thread", "The slug of the thread to audit")
CI = Choice("ci", "What the asker has just seen of CI", ("passed", "failed", "pending", "none", "cancelled"))
REPLY = Text("reply", "The closing reply, where the transcript may not have it yet")
MODE = Choice[MapMode]("mode", "`tasks` and `reset` fill `tasks`", get_args(MapMode))
TURN = Flag("turn", "Only what changed since the last prompt")
STAT = Flag("stat", "Only the files and their counts")
RAW = Flag("raw", "In text, the exact bytes of the patch, with nothing masked")
SIDES = Text("sides", "The path of one file, whose whole text before and after is wanted")
WORDS = Text("words", "All of them must be there, in any letter case", is_required=True)
PATH = Lines("path", "Absolute paths of files or folders: the answer is then who else is changing them")
SINCE = Text("since", "yesterday, monday, 9:30, 2026-03-02, 4h or 3d; midnight if left out")
TZ = Text("tz", "The asker's time zone, if not the daemon's")
OFFSET = Offset("offset", "Seconds east of UTC, for a `tz` that names no zone")
MARKDOWN = Flag("markdown", "In text, a stand-up note")
SESSION = Text("session", "A session's whole id")
PANE = Number("pane", "The pid of a tmux pane")
STYLE = Choice("style", "What will show the line; an agent if left out", (*BY_NAME, "tmux", "prompt"))
TEMPLATE = Text("template", "As for `slatectl statusline --format`")
COMMAND = Text("command", "A shell command line", is_required=True)
FORMAT = Choice("format", "`text` gives what `slatectl` prints", ("json", "text"))
WIDTH = Number("width", "Of text, in cells")
COLOR = Flag("color", "Whether text has colour")
