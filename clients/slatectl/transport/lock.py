"""Who holds a lock beside the socket."""

import fcntl

from slated import beside, socket_path


def running_pid(lock_name: str = "lock") -> int | None:
    """The pid in a held lock. It finds a daemon that hangs too, and starts none behind a socket that systemd holds."""
    try:
        with open(beside(socket_path(), lock_name)) as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return int(lock.read())
    except (OSError, ValueError):
        pass
    return None
