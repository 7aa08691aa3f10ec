"""What an agent's child processes tell of its calls, where it records nothing once you have allowed one."""

import re

from slated.agents import processes
from slated.agents.blocking import off_loop
from slated.agents.occupancy import SLACK
from slated.events import Command
from slated.log import Log

_SANDBOXES = {"docker", "podman", "lxc", "runsc", "sandbox-exec"}
_WORD = re.compile(r"[\w.+-]+")
_NAME_LENGTH = 15  # Linux keeps no more of a process's name


async def runs_nothing(pid: int, since: float) -> bool:
    """A command that was allowed is a process below the agent's, unless a sandbox hides it."""
    below = await _below(pid)
    return below is not None and not any(name in _SANDBOXES or started > since - SLACK for name, started in below)


async def runs_its_command(pid: int, log: Log) -> bool:
    """Whether the one open call is a command, and a program that it names has begun since, unlike a hook."""
    match [call for call in log.running if call.state == "open"]:
        case [Command(text=text, at=at)]:
            begun = (name for name, started in await _below(pid) or () if started > at - SLACK)
            named = {word[:_NAME_LENGTH] for word in _WORD.findall(text)}
            return any(name.partition(" ")[0][:_NAME_LENGTH] in named for name in begun)
    return False


async def _below(pid: int) -> list[tuple[str, float]] | None:
    try:
        return await off_loop(pid, processes.descendants, pid)
    except TimeoutError:
        return None
