"""Run a module of this package in private namespaces: loopback only, an empty environment, and no real home."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

HOME = Path("/home/dev")
_REPOSITORY = Path(__file__).resolve().parents[2]
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"


def run_isolated(module, name, prefix):
    """Run `module NAME PREFIX`, which calls `enter`. It is process 1, so all that it starts ends with it."""
    flags = ["--net", "--mount", "--uts", "--pid", "--fork", "--mount-proc", "--kill-child"]
    if os.geteuid() != 0:
        flags.append("--map-root-user")
    node = Path(shutil.which("node")).resolve().parent
    command = ["unshare", *flags, sys.executable, "-B", "-m", module, name, prefix, Path.home()]
    environment = {"PATH": f"{node}:{_SYSTEM_PATH}", "LANG": "C.UTF-8"}
    return subprocess.call(command, env=environment, cwd=_REPOSITORY, stdin=subprocess.DEVNULL)


def enter():
    """Hide the caller's files, but for the programs needed, which stay read-only. Gives the name and the prefix."""
    if os.getpid() != 1 or [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("refusing to run outside the isolation; start it with `python -m tests.live`")
    name, prefix, real_home = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    node = Path(shutil.which("node")).parents[1]
    hidden = {real_home, *map(Path, ("/home", "/root", "/tmp", "/run"))} - {Path("/")}
    needed = {
        _REPOSITORY,
        prefix,
        node,
        Path(sys.prefix),
        Path(sys.base_prefix),
        Path(sys.executable).resolve().parents[1],
        *(Path(one) for one in sys.path if one.endswith("site-packages")),  # a `.pth` file may name another's
    }
    kept = {one: os.open(one, os.O_RDONLY) for one in sorted(needed) if not hidden.isdisjoint(one.parents)}
    _run("ip", "link", "set", "lo", "up")
    for folder in sorted(hidden):
        if folder.is_dir():
            _run("mount", "-t", "tmpfs", "tmpfs", folder)
    for folder, descriptor in kept.items():
        folder.mkdir(parents=True, exist_ok=True)
        _run("mount", "--no-canonicalize", "--bind", "-o", "ro", f"/proc/1/fd/{descriptor}", folder)
        os.close(descriptor)
    HOME.mkdir(exist_ok=True)
    os.environ["HOME"] = str(HOME)
    os.chdir(HOME)
    return name, prefix


def _run(*command):
    subprocess.run(command, check=True)
