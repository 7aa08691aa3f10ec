"""`slatectl service`: run the daemon under systemd or launchd, or detached where there is neither."""

import json
import sys
from typing import Any

from slatectl.ask import note, version_advice
from slatectl.connection import Failure
from slatectl.service import units
from slatectl.service.managers import MANAGERS, Manager, Step, detect
from slatectl.service.probe import await_start, health, running_pid
from slated import __version__
from slated.base.locations import socket_path


def state(manager: Manager) -> dict[str, Any]:
    answer = health() or {}
    return {
        "manager": manager.name,
        "installed": manager.is_installed(),
        "running": bool(answer),
        "pid": answer.get("pid") or running_pid(),
        "version": answer.get("version"),
        "port": answer.get("port"),
        "socket": socket_path(),
    }


def describe(found: dict[str, Any]) -> str:
    how = f"installed under {found['manager']}" if found["installed"] else "not installed as a service"
    if found["running"]:
        port = f" and port {found['port']}" if found["port"] else ""
        return f"running (pid {found['pid']}, version {found['version']}) on {found['socket']}{port}; {how}"
    return f"pid {found['pid']} holds the lock but does not answer; {how}" if found["pid"] else f"not running; {how}"


def service(
    verb: str, chosen: str | None, notify: list[str] | None, *, dry_run: bool, follow: bool, as_json: bool
) -> int:
    """`notify` holds the options of the notifier to install, if one is wanted."""
    if notify is not None and verb != "install":
        raise Failure("--notify goes with `install`")
    manager = MANAGERS[chosen] if chosen else detect()
    if verb == "status":
        found = state(manager)
        print(json.dumps(found) if as_json else f"slated: {describe(found)}")
        if found["version"] not in (None, __version__):
            note(version_advice(found["version"]))
        return 0 if found["running"] else 1
    if verb == "install" and manager.name == "none":
        note("no service manager is in use here, so the daemon runs detached, and a reboot ends it")
        if dry_run and not chosen:
            note("under systemd, it would be installed like this:")
            manager = MANAGERS["systemd"]
    elif verb != "install" and not (chosen or manager.is_installed()):
        manager = MANAGERS["none"]
    steps = _steps(manager, verb, follow)
    if verb in ("install", "uninstall"):
        steps += manager.remove_notifier()
    if notify is not None:
        steps += manager.add_notifier([*units.program("slatectl"), "notify", *notify])
    for step in steps:
        if dry_run:
            sys.stdout.write(f"# {step.description}\n{step.content.decode()}")
        else:
            step.perform()
    if not dry_run and verb != "logs":
        if verb in ("install", "start", "restart") and not await_start():
            raise Failure("the daemon did not start; `slatectl service logs` may say why")
        print(f"slated: {describe(state(manager))}")
    return 0


def _steps(manager: Manager, verb: str, follow: bool) -> list[Step]:
    if verb == "logs":
        return manager.logs(follow)
    if verb == "restart":
        return [*manager.stop(), *manager.start()]
    verbs = {"install": manager.install, "uninstall": manager.uninstall, "start": manager.start, "stop": manager.stop}
    return verbs[verb]()
