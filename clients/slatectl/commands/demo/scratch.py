"""The scratch home that the samples are written to and read from."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from slatectl import Failure, note
from slatectl.commands.demo.stories import tell_stories
from slatectl.console import show
from slatectl.transport import ask_in_process, session_route
from slated.agents.catalogue import FOLDER_VARIABLES

_VARIABLES = tuple(dict.fromkeys((*FOLDER_VARIABLES, "XDG_CONFIG_HOME", "SLATED_SOCKET")))


def show_demo(session_id: str | None, keep: str | None, parameters: dict[str, str]) -> int:
    if keep is None:
        with tempfile.TemporaryDirectory(prefix="slated-demo-") as folder:
            code = _show(Path(folder).resolve(), os.getpid(), session_id, parameters)
        note("these are samples" + ("" if session_id else "; `slatectl demo ID` shows one in full"))
        return code
    home, moved = Path(keep).resolve(), set(os.environ)
    try:
        home.mkdir(parents=True)
    except OSError as error:
        raise Failure(f"cannot make {home}: {error.strerror}; --keep needs a folder that does not exist yet") from None
    code = _show(home, _stand_in(os.getppid()), session_id, parameters)
    unset = "".join(f"-u {name} " for name in _VARIABLES if name in moved)
    note(f"to explore them: env {unset}HOME={shlex.quote(str(home))} slatectl status")
    return code


def _stand_in(shell: int) -> int:
    """A process that keeps the samples live until `shell` exits.

    The shell itself will not do: slated takes a command that runs under an agent's process for that agent's own.
    """
    wait = ["sh", "-c", f"while kill -0 {shell}; do sleep 2; done"]
    nothing = subprocess.DEVNULL
    return subprocess.Popen(wait, cwd="/", stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True).pid


def _show(home: Path, pid: int, session_id: str | None, parameters: dict[str, str]) -> int:
    tell_stories(home, pid)
    for name in _VARIABLES:
        os.environ.pop(name, None)
    os.environ["HOME"] = str(home)
    return show(ask_in_process(session_route(session_id) if session_id else "/v1/sessions", parameters))
