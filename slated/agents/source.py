"""The seam between an agent and everything else."""

import asyncio
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Iterable
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from slated.agents.catalogue import BY_NAME, CATALOGUE, Agent, root_by
from slated.agents.lines import Decoder
from slated.base.memo import Files
from slated.base.paths import inside
from slated.events import Event
from slated.log import Conversation

Spawn = Callable[[Coroutine[Any, Any, Any]], "asyncio.Task[Any]"]

_PRIVATE = [(f"/{folder}/", agent.worktree_folder) for agent in CATALOGUE for folder in agent.private_folders]


class Transcripts(NamedTuple):
    """The JSON Lines files that hold all that a session said, the one with its first prompt first."""

    paths: list[str]
    new_decoder: Callable[[], Decoder]
    title: str = ""  # where it is kept apart from them


class Source(ABC):
    """One agent's folder, such as `~/.claude`."""

    agent: ClassVar[str]
    variable: ClassVar[str]  # the environment variable that moves the folder
    within_variable: ClassVar[str] = ""  # its name there, where the variable names the folder around it
    usual_root: ClassVar[str]
    project_skills: ClassVar[tuple[str, ...]]  # where a checkout keeps this agent's skills
    worktree_folder: ClassVar[str] = "worktrees"
    # True where `refresh` and `read` rest only on what they note in `files`, and on `other_signs`. They are then
    # skipped while all that holds.
    notes_its_looks: ClassVar[bool] = False
    reuses_children: ClassVar[bool] = False  # it gives one tuple of subagents again only while their logs are unchanged

    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        """`on_change` is for news that no file event would bring."""
        self.root, self.files, self.on_change, self.clock = root, files, on_change, clock
        self.spawn: Spawn = asyncio.create_task  # the daemon puts its task group's here, before the first refresh
        self.asks_daemon = True  # whether it may connect to a server of the agent's own

    @classmethod
    def default_root(cls) -> str:
        return root_by(cls.variable, cls.within_variable, cls.usual_root)

    def environment(self) -> dict[str, str]:
        """What the agent needs to find this root."""
        if self.root == os.path.realpath(os.path.expanduser(self.usual_root)):
            return {}
        return {self.variable: os.path.dirname(self.root) if self.within_variable else self.root}

    @abstractmethod
    async def refresh(self, *, sweep: bool) -> None:
        """Find new sessions and see which are live. A sweep also looks at every dormant transcript."""

    @abstractmethod
    def ids(self, active_since: float = 0) -> Iterable[str]:
        """The sessions that are live, or whose files were written since then. Reads no transcript."""

    @abstractmethod
    def knows(self, session_id: str) -> bool:
        """Whether it had files for this id at the last refresh."""

    @abstractmethod
    async def read(self, session_id: str) -> Conversation | None:
        """Catch up with a session's files. None where it has no row of its own."""

    @abstractmethod
    def forget(self, session_id: str) -> None:
        """Let go of what was read for a session or a subagent. The next `read` begins anew."""

    @abstractmethod
    def notice(self, path: str) -> None:
        """A file event named this path."""

    @abstractmethod
    def watched(self) -> list[str]:
        """The folders whose events should drive push."""

    @abstractmethod
    def user_skills(self, files: Files) -> list[str]:
        """The folders of skills outside any checkout, the weakest first."""

    @abstractmethod
    def liveness_note(self) -> str:
        """How liveness is known here, or why it is not."""

    @abstractmethod
    def resume_command(self, session_id: str) -> list[str]: ...

    def other_signs(self) -> object:
        """What a refresh or a read rests on that no file shows, as a value to compare. Each request asks."""
        return None

    def register_state(self) -> tuple[bool, ...]:
        """All that the liveness of a session with no process rests on, besides its records. Empty if it takes more."""
        return ()

    def attach_command(self, session_id: str) -> list[str] | None:
        """What shows a session that runs in the background, with no terminal of its own. None for any other."""
        return None

    def resume_folders(self, conversation: Conversation) -> list[str]:
        """Where the agent would find the session again, the best first."""
        return [conversation.log.start_folder]

    def terminal_pids(self, conversation: Conversation) -> list[int]:
        """The processes that may be showing a session. May block."""
        return [conversation.liveness.pid] if conversation.liveness.pid else []

    def parent_of(self, session_id: str) -> str | None:
        """The session whose row holds this one, for agents whose subagents have ids of their own."""
        return None

    def is_private(self, path: str) -> bool:
        """Whether a file is an agent's own, such as a plan or its memory. It does no I/O."""
        in_root = [(f"{self.root}/", self.worktree_folder)] if inside(path, self.root) else []
        # The innermost folder decides: a worktree kept in one may hold another.
        rests = [(path.rpartition(folder)[2], worktrees) for folder, worktrees in in_root + _PRIVATE if folder in path]
        if not rests:
            return False
        rest, worktrees = min(rests, key=lambda found: len(found[0]))
        return not rest.startswith((f"{worktrees}/", "worktrees/"))

    def transcripts_of(self, session_id: str) -> Transcripts | None:
        """What lets a search pass over a session by its bytes. None has it read."""
        return None

    def text_of(self, event: Event) -> str | None:
        """The whole text behind an event, read again. None where it has none, or its record has changed. May block."""
        return None

    def warnings(self) -> list[str]:
        """Problems that belong to no one session."""
        return []

    async def close(self) -> None:  # noqa: B027 - most sources hold nothing
        pass


class CataloguedSource(Source):
    """A source that takes what it can from the entry that its class names with `name=`."""

    entry: ClassVar[Agent]

    def __init_subclass__(cls, name: str | None = None) -> None:
        if name:
            cls.entry = entry = BY_NAME[name]
            cls.agent, cls.variable, cls.within_variable = entry.name, entry.variable, entry.within_variable
            cls.usual_root, cls.project_skills = entry.usual_root, entry.project_skills
            cls.worktree_folder = entry.worktree_folder

    @property
    def has_default_root(self) -> bool:
        """Only then do the agent's other variables in this environment speak of it."""
        return os.path.realpath(self.default_root()) == os.path.realpath(self.root)

    def user_skills(self, files: Files) -> list[str]:
        return [self.entry.skill_folder(pattern, self.root) for pattern in self.entry.user_skills]

    def resume_command(self, session_id: str) -> list[str]:
        return [*self.entry.resume, session_id]


@lru_cache(maxsize=256)
def version_tuple(version: str) -> tuple[int, ...]:
    parts = version.partition("-")[0].split(".")[:3]
    return tuple(int(part) for part in parts if part.isdecimal() and len(part) < 9)
