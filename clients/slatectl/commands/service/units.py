"""The shipped unit files, filled in for this person: a service inherits no shell settings."""

import os
import plistlib
import re
import shlex
from pathlib import Path
from xml.parsers.expat import ExpatError

from slatectl import Failure
from slated import socket_path
from slated.agents.catalogue import FOLDER_VARIABLES, VERBATIM_VARIABLES
from slated.base.bundled import bundled

_FOLDERS = (*FOLDER_VARIABLES, "XDG_CONFIG_HOME", "SLATED_SOCKET")
_VARIABLES = (*_FOLDERS, "SLATED_PORT", "PATH")


def environment() -> dict[str, str]:
    chosen = {
        name: value if name in VERBATIM_VARIABLES else os.path.abspath(os.path.expanduser(value))
        for name in _FOLDERS
        if (value := os.environ.get(name))
    }
    if port := os.environ.get("SLATED_PORT"):
        if not port.isdecimal() or int(port) > 65535:
            raise Failure(f"SLATED_PORT must be a number from 0 to 65535, not {port!r}")
        chosen["SLATED_PORT"] = port
    return {**chosen, "PATH": os.environ.get("PATH", os.defpath)}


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


def is_edited(file: Path) -> bool:
    """Whether an installed file differs from the shipped one in more than `install` fills in."""
    try:
        return _is_edited_agent(file) if file.suffix == ".plist" else _is_edited_unit(file)
    except FileNotFoundError:
        return False
    except (ValueError, LookupError, TypeError, ExpatError):  # `install` writes nothing that cannot be parsed
        return True


def _is_edited_unit(file: Path) -> bool:
    filled = ("ExecStart=", "ListenStream=", *(f'Environment="{name}=' for name in _VARIABLES))
    found, shipped = (one.read_text().splitlines() for one in (file, bundled(f"systemd/{file.name}")))
    commands = [shlex.split(line) for line in found if line.startswith("ExecStart=")]
    found, shipped = ([line for line in lines if not line.startswith(filled)] for lines in (found, shipped))
    return found != shipped or any(map(_has_own_options, commands))


def _is_edited_agent(file: Path) -> bool:
    found, shipped = (plistlib.loads(one.read_bytes()) for one in (file, bundled("launchd/slated.plist")))
    filled = dict.fromkeys(("Label", "ProgramArguments", "EnvironmentVariables", "StandardErrorPath"))
    has_own_variables = not {*found["EnvironmentVariables"]} <= {*_VARIABLES}
    return found | filled != shipped | filled or has_own_variables or _has_own_options(found["ProgramArguments"])


def _has_own_options(command: list[str]) -> bool:
    """`install` gives the daemon no options, and the notifier those of `--notify`."""
    return "notify" not in command and command[1:] not in ([], ["-m", "slated"])
