"""The service's state, as fields and as a sentence."""

from typing import Any

from slatectl.commands.service.manager import Manager
from slatectl.commands.service.probe import health
from slatectl.transport.lock import running_pid
from slated import socket_path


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
