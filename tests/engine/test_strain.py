"""One source's fault stays its own, and a large input costs no more than its size."""

import asyncio
import time
import tracemalloc
from unittest import mock

import pytest

from slated.agents.opencode.source import OpenCodeSource
from slated.agents.opencode_family import database
from slated.base.changes import line_count, pack_lines
from slated.engine import sources
from slated.git.libgit import LibGit
from slated.shell.patches import changes_in_patch
from slated.shell.syntax import cut_heredocs
from tests.support.opencode import OpenCode
from tests.support.product import Has
from tests.support.project import on


@pytest.mark.parametrize("method", ["__init__", "refresh", "ids", "warnings"])
def test_fault_in_one_source_spares_the_others(s, method):
    (s.product.home / ".local/share/opencode").mkdir(parents=True)
    s.prompt("Fix the total")
    with mock.patch.object(OpenCodeSource, method, side_effect=RuntimeError):
        answer = s.product.get("/v1/sessions")
    assert [row["id"] for row in answer["sessions"]] == [s.id]
    assert answer["warnings"] == [Has("RuntimeError")]
    assert s.product.get("/v1/sessions")["warnings"] == []


def test_fault_in_listing_ids_spares_the_text_for_no_sessions_and_the_day(product):
    with mock.patch.object(OpenCodeSource, "ids", side_effect=RuntimeError):
        assert product.text("/v1/sessions") == Has("no sessions")
        assert product.answer("/v1/today").status == 200


@pytest.mark.parametrize("method", ["refresh", "read"])
def test_source_that_never_finishes_is_stopped_and_left_alone_for_a_while(s, method):
    endless = [OpenCode(s.project, s.cleanup) for _ in range(2)]
    for session in (s, *endless):
        session.prompt("Fix the total")
    real, ahead, calls = time.monotonic, 0, 0

    async def always_more(*_, **__):
        nonlocal ahead, calls
        calls += 1
        for _ in range(10 * sources.PATIENCE):
            ahead += 1
            await asyncio.sleep(0)
        pytest.fail("it was never stopped")

    with mock.patch.object(time, "monotonic", lambda: real() + ahead):
        with mock.patch.object(OpenCodeSource, method, always_more):
            for _ in range(3):
                answer = s.product.get("/v1/sessions")
                assert [row["id"] for row in answer["sessions"]] == [s.id]
                assert answer["warnings"] == [Has("took over 30 s")]
        assert calls == 1
        ahead += sources.REST
        answer = s.product.get("/v1/sessions")
    assert (len(answer["sessions"]), answer["warnings"]) == (3, [])


@on(OpenCode)
def test_messages_out_of_order_are_read_a_few_times_only(s):
    s.prompt("Fix the total")
    s.database.execute("UPDATE message SET time_created = -5")
    with mock.patch.object(database, "messages", side_effect=database.messages) as reads:
        assert s.product.get("/v1/sessions")["warnings"] == [Has("out of order")]
    assert reads.call_count < 10


def test_nul_in_a_setting_is_a_warning(s):
    s.prompt("Fix the total")
    s.project.write(s.product.home / ".config/slated/config.toml", r'codex_dirs = ["/a\u0000b"]')
    answer = s.product.get("/v1/sessions")
    assert [row["id"] for row in answer["sessions"]] == [s.id]
    assert answer["warnings"] == [Has("NUL")]


def with_peak(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_patch_of_short_lines_takes_little_memory():
    patch = "*** Add File: table.csv\n" + "+1,2,3\n" * 200_000
    (change,), peak = with_peak(lambda: changes_in_patch(patch))
    assert line_count(change.added) == 200_000
    assert peak < 4 * len(patch)


def test_huge_file_in_git_is_measured_and_not_read(s):
    s.branch("model")
    s.prompt("Update the model")
    s.run("head -c 9000000 /dev/zero > model.bin")
    s.commit()
    s.project.run("echo other > model.bin && git add model.bin && git commit -qm Other")
    huge = s.project.run("git rev-parse model:model.bin")
    with (
        mock.patch.object(LibGit, "read", autospec=True, side_effect=LibGit.read) as read,
        mock.patch.object(LibGit, "size", autospec=True, side_effect=LibGit.size) as size,
    ):
        s.product.get("/v1/sessions")
    assert huge in {call.args[1] for call in size.call_args_list}
    assert huge not in {call.args[1] for call in read.call_args_list}


def test_here_document_of_short_lines_takes_little_memory():
    command, bodies = "cat > table.csv <<EOF\n" + "1,2,3\n" * 200_000 + "EOF\nls", []
    (rest, packed), peak = with_peak(lambda: (cut_heredocs(command, bodies), pack_lines(bodies[0])))
    assert (rest, line_count(packed)) == ("cat > table.csv <slated_heredoc_0_\nls", 200_000)
    assert peak < 4 * len(command)


def test_long_diff_header_is_passed_over():
    """A pattern that backtracks would need hours for this."""
    patch = f"--- {'a' * 4_000_000}\n\n--- a/cart.py\n+++ b/cart.py\n+total\n"
    assert [change.path for change in changes_in_patch(patch)] == ["cart.py"]
