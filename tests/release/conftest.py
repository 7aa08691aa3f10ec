"""The first release, installed from this repository's history beside today's code."""

import subprocess
import sys
import venv
from dataclasses import dataclass
from pathlib import Path

import pytest

RELEASE = "2f906974e27bbdfe7b2ceac73b7e54b18e304bf4"
_ENTRY_POINTS = {"slated": "slated.daemon.main", "slatectl": "slatectl.main"}


@dataclass(frozen=True)
class Release:
    source: Path
    programs: Path

    def ctl(self, product, *arguments, **options):
        return product.ctl(*arguments, programs=self.programs, **options)


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """An environment of its own, so that what it writes names its own programs. It borrows today's libraries."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=Path(__file__).parents[2], capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs the released commit {RELEASE[:7]}, which this copy's git history lacks")
    source, environment = tmp_path_factory.mktemp("release"), tmp_path_factory.mktemp("release-environment")
    subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
    venv.create(environment, symlinks=True)
    (libraries,) = environment.glob("lib/*/site-packages")
    borrowed = [folder for folder in sys.path if folder.endswith("-packages")]
    (libraries / "release.pth").write_text("\n".join([str(source), str(source / "clients"), *borrowed]))
    for name, module in _ENTRY_POINTS.items():
        script = environment / "bin" / name
        script.write_text(f"#!{environment}/bin/python\nfrom {module} import main\nraise SystemExit(main())\n")
        script.chmod(0o755)
    return Release(source, environment / "bin")
