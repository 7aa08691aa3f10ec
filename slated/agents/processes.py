"""Questions about other processes: through /proc on Linux, psutil elsewhere. A probe that fails says None."""

import os
import stat
import sys
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from psutil import Process

USE_PROC = sys.platform == "linux"
_START_SLACK = 2.0  # seconds
_LAUNCH_TIME = 120.0  # the longest that a program may take from its start to its first record


class Holder(Struct, frozen=True):
    """A process that has a file open for writing, or locked."""

    pid: int
    start: str
    descriptor: int | None = None


class Running(Struct, frozen=True):
    pid: int
    words: list[str]
    folder: str
    started: float = 0


def _failures() -> tuple[type[Exception], ...]:
    """What a probe raises. On macOS, psutil lets the last two out when a process exits meanwhile."""
    import psutil

    return psutil.Error, OSError, ValueError, OverflowError, SystemError, RuntimeError


def _started(process: "Process") -> float:
    """On macOS, `create_time` moves when the boot time is corrected, as after sleep. psutil's own identity does not."""
    import psutil

    kernel_time: float | None = vars(process).get("_ident", (0, None))[1] if psutil.MACOS else None
    return kernel_time or process.create_time()


def _forget_terminals() -> None:
    """psutil lists the terminals once, and so would miss each that is opened later."""
    from psutil import _psposix

    getattr(_psposix.get_terminal_map, "cache_clear", lambda: None)()


@cache
def pid_namespace() -> str | None:
    try:
        return os.readlink("/proc/self/ns/pid") if USE_PROC else None
    except OSError:
        return None


@cache
def machine_id() -> str:
    try:
        with open("/etc/machine-id") as file:
            return file.read().strip()
    except (OSError, ValueError):
        return ""


def start_of(pid: int) -> str | None:
    """What tells this process from another with its pid. Empty if it is gone or a zombie."""
    if not USE_PROC:
        import psutil

        try:
            process = psutil.Process(pid)
            return "" if process.status() == psutil.STATUS_ZOMBIE else str(_started(process))
        except psutil.NoSuchProcess:
            return ""
        except _failures():
            return None
    try:
        descriptor = os.open(f"/proc/{pid}/stat", os.O_RDONLY)
        try:
            fields = os.read(descriptor, 1024).rpartition(b")")[2].split(maxsplit=20)
        finally:
            os.close(descriptor)
        return "" if fields[0] in b"ZX" else fields[19].decode()
    except (FileNotFoundError, ProcessLookupError):
        return "" if _is_gone(pid) else None  # `hidepid` hides processes that exist
    except (OSError, IndexError):
        return None


def _is_gone(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, OverflowError):
        return True
    except OSError:
        pass
    return False


def is_running(pid: int, recorded_start: str, launched: float) -> bool | None:
    """Whether `pid` is still the process that recorded its start like this, and the time `launched`."""
    start = start_of(pid)
    if not start:
        return None if start is None else False
    if USE_PROC:
        return start == recorded_start if recorded_start.isdecimal() else None
    if _clock_matches(recorded_start, float(start)) or -_START_SLACK <= launched - float(start) <= _LAUNCH_TIME:
        return True
    return False if launched and float(start) > launched else None


def has_run_since(pid: int, at: float) -> bool | None:
    """Whether `pid` is still the process that had it at that time, as when it wrote a pid file."""
    if not (start := start_of(pid)):
        return None if start is None else False
    return _began_by(pid, start, at)


@lru_cache(maxsize=256)
def _began_by(pid: int, start: str, at: float) -> bool | None:
    """Asked once for each process, as on Linux the time of its start moves whenever the clock is set."""
    import psutil

    try:
        return _started(psutil.Process(pid)) <= at + _START_SLACK
    except _failures():
        return None


def _clock_matches(recorded: str, start: float) -> bool:
    """`recorded` as `ps -o lstart` writes it, in local time or UTC."""
    try:
        when = datetime.strptime(recorded.strip(), "%a %b %d %H:%M:%S %Y")
    except ValueError:
        return False
    return any(abs(at.timestamp() - start) <= _START_SLACK for at in (when, when.replace(tzinfo=UTC)))


def ancestors(pid: int) -> list[int]:
    """The nearest first."""
    import psutil

    try:
        return [parent.pid for parent in psutil.Process(pid).parents()]
    except _failures():
        return []


def command_line(pid: int) -> list[str]:
    import psutil

    try:
        return psutil.Process(pid).cmdline()
    except _failures():
        return []


def terminal_of(pid: int) -> str | None:
    import psutil

    _forget_terminals()
    try:
        return psutil.Process(pid).terminal()
    except _failures():
        return None


def folder_of(pid: int) -> str | None:
    import psutil

    try:
        return psutil.Process(pid).cwd()
    except _failures():
        return None


@lru_cache(maxsize=64)
def variable_of(pid: int, _started: float, name: str) -> str | None:
    """As it was when that process began; "" if it was not set."""
    import psutil

    try:
        return psutil.Process(pid).environ().get(name, "")
    except _failures():
        return None


def in_terminals(name: str) -> list[Running]:
    """This user's processes of that name that have a terminal."""
    import psutil

    found = []
    _forget_terminals()
    for process in psutil.process_iter():
        try:
            if process.name() == name and process.uids().real == os.getuid() and process.terminal():
                found.append(Running(process.pid, process.cmdline(), process.cwd()))
        except _failures():
            continue
    return found


def find(is_wanted: Callable[[list[str]], bool], with_parents: bool = False) -> list[Running] | None:
    """This user's processes with such a command line, without the launchers above them. Slow: run it in a thread."""
    import psutil

    found, launchers = [], set()
    try:
        for process in psutil.process_iter():
            try:
                if (words := process.cmdline()) and is_wanted(words) and process.uids().real == os.getuid():
                    found.append(Running(process.pid, words, process.cwd(), _started(process)))
                    launchers.add(process.ppid())
            except _failures():
                continue
    except _failures():
        return None
    return [one for one in found if with_parents or one.pid not in launchers]


def descendants(pid: int) -> list[tuple[str, float]] | None:
    """Each one's name and start."""
    import psutil

    try:
        return [(child.name(), _started(child)) for child in psutil.Process(pid).children(recursive=True)]
    except _failures():
        return None


def is_connected(pid: int) -> bool | None:
    """Whether it has a TCP connection, or is making one."""
    import psutil

    try:
        return any(one.status != psutil.CONN_LISTEN for one in psutil.Process(pid).net_connections("tcp"))
    except _failures():
        return None


def find_holders(folder: str, locks: Collection[str], writer: str) -> dict[str, Holder] | None:
    """Who writes to the files under `folder` or holds `locks`. Slow: run it in a thread. It takes no lock itself.

    macOS does not say how a file was opened, so there only a program with `writer` in its name counts.
    """
    try:
        return _holders_from_proc(folder, locks) if USE_PROC else _holders_from_psutil(folder, writer)
    except OSError:
        return None


def _holders_from_proc(folder: str, locks: Collection[str]) -> dict[str, Holder]:
    found, prefix = {}, folder + "/"
    for pid in filter(str.isdecimal, os.listdir("/proc")):
        try:
            descriptors = os.listdir(f"/proc/{pid}/fd")
        except OSError:
            continue  # gone, or another user's
        for descriptor in descriptors:
            link = f"/proc/{pid}/fd/{descriptor}"
            try:
                target = os.readlink(link)
                if target.startswith(prefix) and target not in locks and os.lstat(link).st_mode & stat.S_IWUSR:
                    found[target] = Holder(int(pid), start_of(int(pid)) or "", int(descriptor))
            except OSError:
                continue
    return found | _flock_holders(locks) if locks else found


def _flock_holders(locks: Collection[str]) -> dict[str, Holder]:
    # By inode alone: on overlay and btrfs file systems /proc/locks gives another device than `stat` does.
    inodes = {}
    for path in locks:
        try:
            inodes[str(os.stat(path).st_ino)] = path
        except OSError:
            continue
    found = {}
    with open("/proc/locks") as table:
        for fields in map(str.split, table):
            if len(fields) > 5 and fields[1] == "FLOCK" and (path := inodes.get(fields[5].rpartition(":")[2], "")):
                pid = int(fields[4])
                found[path] = Holder(pid, start_of(pid) or "")
    return found


def _holders_from_psutil(folder: str, writer: str) -> dict[str, Holder] | None:
    import psutil

    found: dict[str, Holder] = {}
    asked = 0
    for process in psutil.process_iter():
        try:
            if process.pid == os.getpid() or process.uids().real != os.getuid():
                continue
            mode = "w" if writer in process.name().lower() else "r"
            files = [file for file in process.open_files() if getattr(file, "mode", mode) != "r"]
            paths = [file.path for file in files if file.path.startswith(folder + "/")]
            found |= dict.fromkeys(paths, Holder(process.pid, str(_started(process))))
            asked += 1
        except _failures():
            continue
    return found if asked else None


def still_holds(holder: Holder, path: str) -> bool:
    """A quick look, in place of another search."""
    if holder.descriptor is None:
        return bool(holder.start) and start_of(holder.pid) == holder.start and os.path.exists(path)
    try:
        return os.readlink(f"/proc/{holder.pid}/fd/{holder.descriptor}") == path
    except OSError:
        return False
