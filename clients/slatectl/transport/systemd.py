"""What the person's systemd says of itself and of the daemon."""

import re
import subprocess

_CANNOT_EXECUTE = "203"  # EXIT_EXEC in systemd.exec(5)


def property_of(name: str, *unit: str) -> str:
    """A property of a unit, or with no unit of the manager. It is empty if systemd does not answer."""
    command = ["systemctl", "--user", "show", "--value", f"--property={name}", *unit]
    try:
        return subprocess.run(
            command, capture_output=True, text=True, errors="surrogateescape", timeout=2
        ).stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        return ""


def why_not_started() -> str:
    last_start = re.search(r"path=(.*?) ; argv.* status=(\d+)", property_of("ExecStart", "slated.service"))
    if last_start and last_start[2] == _CANNOT_EXECUTE:
        return f"systemd cannot run {last_start[1]}; `slatectl service install` points it at this installation"
    return "systemd holds the socket, but the daemon has not started; `slatectl service logs` may say why"
