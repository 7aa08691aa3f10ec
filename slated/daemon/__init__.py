"""The running service: the board of sessions, its watcher and its lifecycle."""
