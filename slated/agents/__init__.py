"""One package an agent. Only these know where an agent keeps its files and what its records look like."""

from slated.agents.claude.source import ClaudeSource
from slated.agents.codex.source import CodexSource
from slated.agents.gemini.source import GeminiSource
from slated.agents.opencode.source import OpenCodeSource
from slated.agents.source import Source

AGENTS: tuple[type[Source], ...] = (ClaudeSource, CodexSource, GeminiSource, OpenCodeSource)
