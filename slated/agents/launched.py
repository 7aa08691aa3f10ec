"""What an agent's child processes tell of its calls, where it records nothing once you have allowed one."""

import re

from slated.agents import processes
from slated.agents.blocking import off_loop
from slated.agents.occupancy import SLACK
from slated.events import Command, Delegation
from slated.log import Log

_SANDBOXES = {"docker", "podman", "lxc", "runsc", "sandbox-exec"}
_WORD = re.compile(r"[\w.+-]+")
_NAME_LENGTH = 15  # Linux keeps no more of a process's name


async def runs_nothing(pid: int, since: float) -> bool:
    """A command that was allowed is a process below the agent's, unless a sandbox hides it."""
    below = await _below(pid)
    return below is not None and not any(name in _SANDBOXES or started > since - SLACK for name, started in below)


async def runs_its_command(pid: int, log: Log) -> bool:
    """Whether a program that an open command names has begun since, unlike a hook. No prompt is up while one runs."""
    calls = [call for call in log.running if call.state == "open"]
    commands = [call for call in calls if isinstance(call, Command)]
    if not commands or any(isinstance(call, Delegation) for call in calls):  # a subagent asks for itself
        return False
    begun = (name for name, started in await _below(pid) or () if started > commands[0].at - SLACK)
    named = {word[:_NAME_LENGTH] for command in commands for word in _WORD.findall(command.text)}
    return any(name.partition(" ")[0][:_NAME_LENGTH] in named for name in begun)


async def _below(pid: int) -> list[tuple[str, float]] | None:
    try:
        return await off_loop(pid, processes.descendants, pid)
    except TimeoutError:
        return None
