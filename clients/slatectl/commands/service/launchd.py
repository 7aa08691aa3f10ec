"""The daemon and the notifier as launchd's agents."""

import os
from pathlib import Path

from slatectl.commands.service import units
from slatectl.commands.service.detached import Detached
from slatectl.commands.service.manager import Manager
from slatectl.commands.service.steps import Step, remove_unit, retried, run, tail, write_unit
from slatectl.installed import program


class Launchd(Manager):
    name = "launchd"

    @property
    def _file(self) -> Path:
        return Path.home() / "Library/LaunchAgents/slated.plist"

    @property
    def _notifier(self) -> Path:
        return self._file.with_stem("slated.notify")

    @staticmethod
    def _load(file: Path, *, may_be_loaded: bool = False) -> Step:
        """`bootstrap` fails if the job is loaded, which it still is for some seconds after `bootout` has returned."""
        domain = f"gui/{os.getuid()}"
        load = run("launchctl", "bootstrap", domain, str(file), may_fail=may_be_loaded)
        return retried(load, run("launchctl", "kickstart", f"{domain}/{file.stem}"))

    @staticmethod
    def _unload(file: Path) -> Step:
        return run("launchctl", "bootout", f"gui/{os.getuid()}/{file.stem}", may_fail=True)

    @property
    def _log(self) -> Path:
        return Path.home() / "Library/Logs/slated.log"

    def is_installed(self) -> bool:
        return self._file.exists()

    def install(self) -> list[Step]:
        agent = units.launch_agent("slated", program("slated"), self._log)
        return [write_unit(self._file, agent), *self.stop(), self._load(self._file)]

    def uninstall(self) -> list[Step]:
        return [*self.stop(), remove_unit(self._file)]

    def start(self) -> list[Step]:
        return [self._load(self._file, may_be_loaded=True)]

    def stop(self) -> list[Step]:
        return [self._unload(self._file), *Detached().stop()]

    def restart(self) -> list[Step]:
        notifier = [self._load(self._notifier)] if self._notifier.exists() else []
        return [*self.stop_notifier(), *self.stop(), self._load(self._file), *notifier]

    def logs(self, follow: bool) -> list[Step]:
        return tail(self._log, follow)

    def add_notifier(self, command: list[str]) -> list[Step]:
        agent = units.launch_agent(self._notifier.stem, command, self._log)
        return [write_unit(self._notifier, agent), self._load(self._notifier)]

    def remove_notifier(self) -> list[Step]:
        return [self._unload(self._notifier), remove_unit(self._notifier)] if self._notifier.exists() else []

    def start_notifier(self) -> list[Step]:
        return [self._load(self._notifier, may_be_loaded=True)] if self._notifier.exists() else []

    def stop_notifier(self) -> list[Step]:
        return [self._unload(self._notifier)] if self._notifier.exists() else []
