"""The list of all sessions. Old ones are read by worker processes, and only their rows are kept."""
