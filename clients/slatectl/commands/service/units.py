"""The shipped unit files, filled in for this person: a service inherits no shell settings."""

import os
import plistlib
import re
from pathlib import Path

from slatectl import Failure
from slated.agents.catalogue import FOLDER_VARIABLES, VERBATIM_VARIABLES
from slated.base.bundled import bundled
from slated.base.locations import socket_path

_FOLDERS = (*FOLDER_VARIABLES, "XDG_CONFIG_HOME", "SLATED_SOCKET")


def environment() -> dict[str, str]:
    folders = {
        name: value if name in VERBATIM_VARIABLES else os.path.abspath(os.path.expanduser(value))
        for name in _FOLDERS
        if (value := os.environ.get(name))
    }
    return {**folders, "PATH": os.environ.get("PATH", os.defpath)}


def _escaped(value: str) -> str:
    if not value.isprintable():
        raise Failure(f"{value!r} holds a character that a unit file cannot")
    return value.replace("%", "%%")


def _quoted(value: str) -> str:
    return '"' + _escaped(value).replace("\\", "\\\\").replace('"', '\\"') + '"'


def systemd_unit(name: str, command: list[str]) -> bytes:
    settings = "".join(f"\nEnvironment={_quoted(f'{key}={value}')}" for key, value in environment().items())
    # systemd expands `$` in the arguments, but not in the program's own path.
    start = " ".join(map(_quoted, [command[0], *(word.replace("$", "$$") for word in command[1:])]))
    filled = {"ExecStart": start + settings, "ListenStream": _escaped(socket_path())}
    text = bundled(f"systemd/{name}").read_text()
    return re.sub(r"^(ExecStart|ListenStream)=.*", lambda key: f"{key[1]}={filled[key[1]]}", text, flags=re.M).encode()


def launch_agent(label: str, command: list[str], log: Path) -> bytes:
    agent = plistlib.loads(bundled("launchd/slated.plist").read_bytes())
    agent |= {"Label": label, "ProgramArguments": command, "EnvironmentVariables": environment()}
    return plistlib.dumps({**agent, "StandardErrorPath": str(log)})
