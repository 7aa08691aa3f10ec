"""Test `send` and the tmux keys with the real Claude Code and Codex, in isolation."""

import sys

from tests.live.command import tell

sys.exit(tell("tests.live.send_story", ["claude", "codex"], __doc__))
