"""What every adapter owes the engine: text that can be read again, and events that do not change unannounced."""

import os
from unittest import mock

from msgspec.structs import astuple

from slated.agents import lines
from slated.base.streams import zstd
from slated.events import Command, Edit, Prompt
from tests.agents.test_contract import EVERY
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.gemini import Gemini
from tests.support.opencode import OpenCode
from tests.support.project import on, token

PROMPT, REPLY = "Fix the total. " * 3000 + "Danke schön.", "It adds up. " * 3000 + "Fertig."
COMMAND, OUTPUT = "pytest " + "tests/test_cart.py " * 50 + "-q", "test_cart.py .\n" * 5000 + "3 passed in 0.1s"


def tell(s):
    s.prompt(PROMPT)
    s.edit(text="total = 1\n")
    s.edit("new.py", "fresh = 2\n")
    s.pretend(COMMAND, OUTPUT)
    s.reply(REPLY)


def told(log):
    return [*(event for event in log.events if isinstance(event, Prompt | Edit | Command)), log.turn]


def assert_whole(source, log, output=OUTPUT):
    prompt, edit, new_file, command, reply = map(source.text_of, told(log))
    assert (prompt, command, reply) == (PROMPT, f"$ {COMMAND}\n{output}", REPLY)
    assert "+total = 1\n" in edit
    assert "fresh = 2\n" in new_file


@on(*EVERY)
def test_whole_text_is_read_again(s):
    tell(s)
    assert_whole(*s.log(), OUTPUT if s.has("results") else "")


@on(*EVERY)
def test_command_that_still_runs(s):
    s.prompt("Fix the total")
    s.start(COMMAND)
    source, log = s.log()
    assert source.text_of(log.running[0]) == f"$ {COMMAND}\n"


@on(*EVERY)
def test_turn_with_no_reply_has_no_text(s):
    s.prompt("Fix the total")
    s.interrupt()
    s.expect(status="idle", now="interrupted")
    source, log = s.log()
    assert source.text_of(log.turn) is None


@on(Claude, Codex, Gemini)
def test_offset_is_where_the_line_begins(s):
    tell(s)
    data = s.path.read_bytes()
    for event in told(s.log()[1])[:-1]:
        before = data[: event.offset].split(b"\n")
        assert (len(before), before[-1]) == (event.line, b"")


@on(*EVERY)
def test_another_records_text_is_never_given(s):
    tell(s)
    source, log = s.log()
    if isinstance(s, OpenCode):  # its row numbers are given out again
        s.database.executescript("DELETE FROM part; DELETE FROM message")
        tell(s)
    else:
        data = s.path.read_bytes()
        for old, new in ((b"Danke", b"Merci"), (b"total =", b"taxes ="), (b"fresh", b"stale"), (b"3 pa", b"4 pa")):
            data = data.replace(old, new)
        data = data if s.has("results") else data.replace(b"pytest", b"pylint")
        s.path.write_bytes(data.replace(b"Fertig", b"Finito"))
    assert list(map(source.text_of, told(log))) == [None] * 5


@on(Codex)
def test_history_in_a_compressed_base(s):
    tell(s)
    fork = s.fork()
    s.path.with_name(f"{s.path.name}.zst").write_bytes(zstd().compress(s.path.read_bytes()))
    os.remove(s.path)
    assert_whole(*fork.log())


@on(Claude)
def test_several_calls_and_results_in_one_row(s):
    s.prompt("Fix the total")
    calls = [{"type": "tool_use", "id": name, "name": "Bash", "input": {"command": f"make {name}"}} for name in "ab"]
    s.line({"type": "assistant", "message": {"content": calls}})
    results = [{"type": "tool_result", "tool_use_id": name, "content": f"made {name}"} for name in "ba"]
    s.line({"type": "user", "message": {"content": results}})
    source, log = s.log()
    assert [source.text_of(event) for event in told(log)[1:3]] == ["$ make a\nmade a", "$ make b\nmade b"]


@on(Claude, Codex)
def test_arguments_of_a_skill(s):
    s.skill("mend", "flow: edit")
    s.invoke("mend", PROMPT)
    s.reply()
    source, log = s.log()
    assert source.text_of(log.first_prompt) == PROMPT


@on(Claude, Codex, Gemini)
def test_settled_events_change_only_with_a_touch(s):
    s.prompt("Fix the total")
    s.pretend("pytest > out.log", "", 1)
    s.pretend("cat out.log", "1 failed in 0.1s")
    child = s.subagent("Mend the cart")
    child.reply()
    s.collect(child)
    if isinstance(s, Claude):
        s.line({"type": "assistant", "message": {"content": [{"type": "tool_use", "id": (late := token())}]}})
        s.interrupt()
        s.line({"type": "call-started", "toolUseId": late})
    tell(s)
    feed, unannounced, touched = lines.feed_record, [], []

    def checked(decoder, offset, line):
        log = decoder.log
        before = {event: astuple(event) for event in (*log.events, *log.looks, log.turn) if event not in log.running}
        known = len(log.amendments)
        feed(decoder, offset, line)
        changed = [event for event, fields in before.items() if astuple(event) != fields]
        touched.extend(changed)
        unannounced.extend(event for event in changed if not {event, None} & {*log.amendments[known:]})

    with mock.patch.object(lines, "feed_record", checked):
        s.log()
    assert touched
    assert unannounced == []
