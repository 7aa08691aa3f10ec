"""The command line that the live tests share: install each agent, and tell it a story in isolation."""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.live.driver import driver_of
from tests.live.isolation import run_isolated


def tell(story, known, description):
    """Gives the exit code."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=f"{', '.join(known)}; all unless named")
    parser.add_argument("--prefix", type=Path, metavar="FOLDER", help="keep each agent in FOLDER/AGENT, and reuse it")
    options = parser.parse_args()
    if unknown := [name for name in options.agents if name not in known]:
        parser.error(f"no driver for {', '.join(unknown)}; there are {', '.join(known)}")
    if missing := [one for one in ("node", "npm", "tmux", "git", "unshare") if shutil.which(one) is None]:
        parser.error(f"needs {', '.join(missing)} on the PATH")
    failed = False
    for name in options.agents or known:
        with tempfile.TemporaryDirectory(prefix="slated-live-") as scratch:
            prefix = (options.prefix or Path(scratch)).resolve() / name
            if not _install(name, prefix) or run_isolated(story, name, prefix) != 0:
                failed = True
    return int(failed)


def _install(name, prefix):
    package = driver_of(name).package
    if (prefix / "node_modules" / package).is_dir():
        return True
    # With no install scripts, nothing of the agent's runs outside the isolation.
    command = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", prefix, f"{package}@latest"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        print(f"FAIL {name}: npm could not install {package}\n{done.stderr}", flush=True)
    return done.returncode == 0
