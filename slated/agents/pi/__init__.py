"""pi: its session files, each a tree of entries."""
