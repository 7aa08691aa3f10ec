"""One package an agent. Only these know where an agent keeps its files and what its records look like."""

from importlib import import_module
from typing import TYPE_CHECKING

from slated.agents.catalogue import CATALOGUE

if TYPE_CHECKING:
    from slated.agents.source import Source

AGENTS: "tuple[type[Source], ...]"


def __getattr__(name: str) -> "tuple[type[Source], ...]":
    """`AGENTS` is made at its first use, so that reading the catalogue loads no adapter."""
    global AGENTS
    if name != "AGENTS":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    classes = (agent.source.partition(":") for agent in CATALOGUE)
    AGENTS = tuple(getattr(import_module(module), source) for module, _, source in classes)
    return AGENTS
