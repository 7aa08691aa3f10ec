"""OpenCode: its SQLite database."""
