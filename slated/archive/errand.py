"""What passes between the daemon and a worker process."""

from msgspec import Struct

from slated.archive.entry import Entry
from slated.base.looks import Memo
from slated.rules.across.population import Population
from slated.rules.now import Now

Name = tuple[str, str, str]  # a session's agent, the agent's folder, and its id


class Terms(Struct, frozen=True):
    """The first message, which holds for all that follow. Each of those is a list of names."""

    at: float
    deadline: float
    population: Population


class Grounds(Struct, frozen=True):
    """What an entry rests on, besides its transcripts and the settings."""

    looks: Memo
    now: Now
    minds_population: bool


Found = dict[Name, tuple[Entry, Grounds | None]]  # the answer to a list of names; None where it cannot be kept
