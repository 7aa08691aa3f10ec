"""Teams, background sessions and subagents, as the real Claude Code and Codex wrote them."""

import json
import os
import time
from pathlib import Path
from unittest import mock

import pytest

from slated.agents.claude import teams
from tests.support.product import compare

RECORDINGS = Path(__file__).parents[1] / "recordings"


@pytest.fixture
def replay(s):
    """Plays a scenario on to a moment, with a process for each registry entry. Gives the rows by id."""
    played, processes = set(), []

    def to(scenario, name, agent="claude"):
        for moment in map(json.loads, (RECORDINGS / f"{agent}.jsonl").read_text().splitlines()):
            if moment["scenario"] != scenario or moment["moment"] in played:
                continue
            played.add(moment["moment"])
            for path, rows in moment["appended"].items():
                file = s.product.home / f".{agent}" / path
                file.parent.mkdir(parents=True, exist_ok=True)
                with file.open("a") as stream:
                    stream.writelines(json.dumps(row) + "\n" for row in rows)
            if moment["moment"] == name:
                register(moment["registry"])
                s.product.stop_clock_at(moment["at"] + 10)
                assert s.product.unknown_records() == []
                return {row["id"][:4]: row for row in s.product.sessions()}
        raise LookupError(name)

    def register(entries):
        while processes:
            processes.pop().exit()
        for entry in entries:
            processes.append(process := s.another())
            process.report("idle")
            process.entry_path().write_text(json.dumps(process.entry | entry))

    return to


def test_teammate_in_the_leads_process(replay):
    (lead,) = replay("teammate", "working").values()
    compare(lead, {"status": "working", "subagents": ["running"]})
    (lead,) = replay("teammate", "reported").values()
    compare(lead, {"status": "finished", "subagents": ["finished"], "latest_prompt": None})


def test_teammate_in_a_pane(replay):
    """It has no registry entry, and the lead's stays busy after the report."""
    rows = replay("teammate-in-pane", "working")
    compare(rows["a399"], {"status": "working", "subagents": ["running"]})
    compare(rows["47cd"], {"status": "working", "live": None, "goal": "PORT the cart now"})
    rows = replay("teammate-in-pane", "reported")
    compare(rows["a399"], {"status": "finished", "subagents": ["finished"], "latest_prompt": None})
    compare(rows["47cd"], {"status": "finished", "plan": None})


def test_task_that_a_teammate_takes_from_the_list_reads_as_its_subject():
    task = '{"type":"task_assignment","taskId":"7","subject":"Port the cart","description":"All of it."}'
    assert (
        teams.task_in(f'<teammate-message teammate_id="lead">\n{task}\n</teammate-message>')
        == "Port the cart\nAll of it."
    )


def test_most_urgent_of_two_processes(replay):
    (row,) = replay("two-processes", "both").values()
    compare(row, {"status": "needs_you", "needs": "permission", "needs_text": "git push origin main"})


@pytest.mark.parametrize(
    ("scenario", "old", "new"), [("background-command", "1cb5", "b651"), ("background-key", "b500", "607a")]
)
def test_sent_to_the_background(replay, scenario, old, new):
    """The left arrow leaves the first process with a busy entry, and starts a spare one."""
    compare(replay(scenario, "working")[old], {"status": "working"})
    rows = replay(scenario, "sent")
    assert rows.keys() == {old, new}
    compare(rows[old], {"status": "ended", "outcome": "completed"})
    compare(rows[new], {"status": "finished", "goal": "Run the job"})


def test_subagent_whose_command_overruns(replay):
    (row,) = replay("subagent-overruns", "moved").values()
    compare(row, {"status": "working", "subagents": ["running"]})
    (row,) = replay("subagent-overruns", "end").values()
    compare(row, {"status": "finished", "subagents": ["finished"]})


@pytest.mark.parametrize("zone", ["Etc/GMT+12", "UTC", "Etc/GMT-14"])
def test_codex_child_spawned_by_a_script_whatever_the_daemons_zone(replay, zone, request):
    request.addfinalizer(time.tzset)
    with mock.patch.dict(os.environ, TZ=zone):
        time.tzset()
        (row,) = replay("spawned-by-a-script", "end", "codex").values()
    compare(row, {"subagents": ["finished"]})
