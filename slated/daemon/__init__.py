"""The process: its socket, lock and token, its signals, and systemd."""
