"""The daemon and the notifier as systemd's user units."""

import os
import shlex
from functools import cached_property
from pathlib import Path

from slatectl.commands.service import units
from slatectl.commands.service.detached import Detached
from slatectl.commands.service.manager import Manager
from slatectl.commands.service.steps import Step, remove_unit, run, write_unit
from slatectl.installed import program
from slatectl.transport.systemd import property_of


class Systemd(Manager):
    name = "systemd"
    _UNITS = ("slated.socket", "slated.service")
    _NOTIFIER = "slated-notify.service"

    @property
    def _shells_folder(self) -> Path:
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user"

    @cached_property
    def _folder(self) -> Path:
        """Where systemd looks. It started before any shell, so its XDG_CONFIG_HOME may not be ours."""
        searched = map(Path, shlex.split(property_of("UnitPath")))
        return next((path.with_name("user") for path in searched if path.name == "user.control"), self._shells_folder)

    def _strays(self, *names: str) -> list[Path]:
        """Units that an earlier version wrote to the shell's folder."""
        if self._shells_folder.resolve() == self._folder.resolve():
            return []
        return [file for name in names if (file := self._shells_folder / name).exists()]

    def _written(self, *names: str) -> list[Path]:
        return [file for name in names if (file := self._folder / name).exists()] + self._strays(*names)

    @staticmethod
    def _control(*arguments: str, may_fail: bool = False) -> Step:
        return run("systemctl", "--user", *arguments, may_fail=may_fail)

    def is_installed(self) -> bool:
        return bool(self._written("slated.service"))

    def install(self) -> list[Step]:
        files = [write_unit(self._folder / name, units.systemd_unit(name, program("slated"))) for name in self._UNITS]
        files += map(remove_unit, self._strays(*self._UNITS))
        return [*files, self._control("daemon-reload"), *self.stop(), self._control("enable", "--now", *self._UNITS)]

    def uninstall(self) -> list[Step]:
        files = map(remove_unit, self._written(*self._UNITS))
        return [self._control("disable", "--now", *self._UNITS, may_fail=True), *files, self._control("daemon-reload")]

    def start(self) -> list[Step]:
        return [self._control("start", *self._UNITS)]

    def stop(self) -> list[Step]:
        # The socket too, or the next statusline would start it again.
        return [self._control("stop", *self._UNITS), *Detached().stop()]

    def logs(self, follow: bool) -> list[Step]:
        # `--user` reads only the person's own journal file, and a volatile journal has none.
        chosen = [f"--user-unit={name}" for name in ("slated.service", self._NOTIFIER)]
        return [run("journalctl", "--no-pager", "-n", "100", *chosen, *(["-f"] if follow else []))]

    def add_notifier(self, command: list[str]) -> list[Step]:
        unit = write_unit(self._folder / self._NOTIFIER, units.systemd_unit(self._NOTIFIER, command))
        return [unit, self._control("daemon-reload"), self._control("enable", "--now", self._NOTIFIER)]

    def remove_notifier(self) -> list[Step]:
        files = self._written(self._NOTIFIER)
        return (
            [self._control("disable", "--now", self._NOTIFIER, may_fail=True), *map(remove_unit, files)]
            if files
            else []
        )

    def start_notifier(self) -> list[Step]:
        return [self._control("start", self._NOTIFIER)] if (self._folder / self._NOTIFIER).exists() else []

    def stop_notifier(self) -> list[Step]:
        return [self._control("stop", self._NOTIFIER)] if (self._folder / self._NOTIFIER).exists() else []
