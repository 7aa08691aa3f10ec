"""The agents that the engine looks for. A catalogued one's adapter is imported only once its folder exists."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from slated import agents
from slated.agents.catalogue import CATALOGUE, Agent
from slated.agents.source import Source


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    variable: str
    default_root: Callable[[], str]
    entry: Agent | None = None
    own_class: type[Source] | None = None  # of one that a program has added to `AGENTS`

    def signs(self, root: str) -> tuple[str, ...] | None:
        """The paths of which one exists if the agent has ever run with this root. None where that cannot be told."""
        if self.entry is None or any(map(os.environ.get, self.entry.verbatim_variables)):
            return None
        homes = dict.fromkeys(map(os.path.dirname, (root, self.default_root()))) if self.entry.other_roots else ()
        return root, *(f"{home}/{other}" for home in homes for other in self.entry.other_roots)

    def load(self) -> type[Source]:
        if self.own_class:
            return self.own_class
        assert self.entry
        module, _, name = self.entry.source.partition(":")
        found: type[Source] = getattr(import_module(module), name)
        return found


_CATALOGUED = {agent.source: Kind(agent.name, agent.variable, agent.default_root, agent) for agent in CATALOGUE}


def kinds() -> list[Kind]:
    if "AGENTS" not in vars(agents):  # nobody has looked at it, so nobody has changed it
        return list(_CATALOGUED.values())
    return [*map(_kind_of, agents.AGENTS)]


@cache
def _kind_of(source: type[Source]) -> Kind:
    catalogued = _CATALOGUED.get(f"{source.__module__}:{source.__name__}")
    return catalogued or Kind(source.agent, source.variable, source.default_root, None, source)
