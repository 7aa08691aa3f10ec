"""Claude Code: its transcripts and its registry of processes."""
