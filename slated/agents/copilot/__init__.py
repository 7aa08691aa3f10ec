"""GitHub Copilot CLI: its session events."""
