"""The command-line client. With a daemon running it imports none of the daemon's libraries."""
