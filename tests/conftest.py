import os
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_configure():
    """The tests run where it is one in the afternoon, so that no midnight falls in them or in the last twelve hours."""
    os.environ["TZ"] = f"Etc/GMT{time.gmtime().tm_hour - 13:+d}"
    time.tzset()


def pytest_unconfigure():
    """As the daemon does at its exit, since some tests make git hang."""
    from slated.git.child import kill_all

    kill_all()


@pytest.fixture(scope="session", autouse=True)
def _no_real_home(tmp_path_factory):
    """Nothing, libgit2 included, may see the real home or the real agents' folders."""
    for name in [
        name for name in os.environ if name.startswith(("CLAUDE", "CODEX", "GEMINI", "XDG_", "SLATED_", "GIT_"))
    ]:
        del os.environ[name]
    os.environ["HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture
def product():
    from tests.support.product import Product

    with tempfile.TemporaryDirectory(prefix="slated-") as home:  # pytest's own paths are too long for a socket
        product = Product(Path(home).resolve())
        yield product
        product.close()


@pytest.fixture
def s(request, product):
    """A session in a new project; Claude Code's, unless the test is marked with `on`."""
    from tests.support.claude import Claude
    from tests.support.project import Project

    agent, options = getattr(request, "param", (Claude, {}))
    with ExitStack() as cleanup:
        yield agent(Project(product, **options), cleanup)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", f"skipped, but FAIL_ON_SKIP is set: {report.longrepr}"
    return report
