"""What must hold for any input. The examples are seeded, so every run tries the same ones."""

import json

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from slated.agents.claude.decoder import ClaudeDecoder
from slated.agents.cline.decoder import ClineDecoder
from slated.agents.codex.decoder import CodexDecoder
from slated.agents.codex.javascript import nested_calls
from slated.agents.copilot.decoder import CopilotDecoder
from slated.agents.cursor.decoder import CursorDecoder
from slated.agents.gemini.decoder import GeminiDecoder
from slated.agents.kilo.decoder import KiloDecoder
from slated.agents.pi.decoder import PiDecoder
from slated.agents.qwen.decoder import QwenDecoder
from slated.agents.tail import Lines
from slated.facts import Item
from slated.shell.outcome import judge
from slated.shell.script import parse
from slated.text import shown
from slated.workspace.outline import outline
from slated.workspace.skills import parse_skill
from tests.support.claude import Claude
from tests.support.cline import Cline
from tests.support.codex import Codex
from tests.support.copilot import Copilot
from tests.support.cursor import Cursor
from tests.support.gemini import Gemini
from tests.support.kilo import Kilo
from tests.support.opencode import MessageLines, OpenCode
from tests.support.pi import Pi
from tests.support.project import on
from tests.support.qwen import Qwen

DECODERS = {  # each agent's writer, and what makes a decoder for its `records`; `tests.fuzz` takes these too
    Claude: ClaudeDecoder,
    Codex: CodexDecoder,
    Gemini: lambda: GeminiDecoder("/shop"),
    OpenCode: MessageLines,
    Kilo: lambda: MessageLines(KiloDecoder),
    Copilot: CopilotDecoder,
    Pi: PiDecoder,
    Cursor: lambda: CursorDecoder("/shop", 1e9),
    Cline: lambda: ClineDecoder("/shop"),
    Qwen: QwenDecoder,
}
shares_a_fixture = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)

VERBS = {
    "prompt": lambda s: s.prompt("Fix the total ✓"),
    "edit": lambda s: s.edit(),
    "pass": lambda s: s.check(),
    "fail": lambda s: s.check("pytest | tail", ok=False, code=0),
    "todos": lambda s: s.todos("Fix it"),
    "commit": lambda s: (s.edit("tax.py"), s.commit()),
    "push": lambda s: s.run("git push -q origin HEAD:main"),
    "reply": lambda s: s.reply(),
    "interrupt": lambda s: s.interrupt(),
    "background": lambda s: s.background("pytest"),
}
SHELL = ["pytest", "git push", "cd a", "echo", "exit", "set -e", "sed -i", "bash -c", "for a in b; do", "done", "cat"]
SHELL += [
    *"|&;()<>{}'\"`$\\\n#=!",
    "&&",
    "||",
    "$?",
    "<<E",
    "\nE\n",
    "2>&1",
    "$(",
    "if",
    "then",
    "fi",
    "-m",
    "\x01",
    "x",
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=5,
)


def verbs_of(s):
    able = {"todos": s.has("todos"), "interrupt": s.has("interruption"), "background": hasattr(s, "background")}
    return [verb for verb in VERBS if able.get(verb, True)]


def told(s):
    for verb in verbs_of(s):
        VERBS[verb](s)
    return s.records()


def read(agent, chunks):
    decoder = DECODERS[agent]()
    lines = Lines(decoder)
    for chunk in chunks:
        lines.feed(chunk)
        lines.finish()
    return decoder.log


def described(log):
    return repr((log.events, log.looks, log.running, log.turn, log.line, log.skipped, log.last_active))


@on(*DECODERS)
def test_any_chunks_equal_the_whole(s):
    data = told(s)
    ends = [index for index in range(len(data)) if data[index] in b"}\n"]
    whole = described(read(type(s), [data]))

    @shares_a_fixture
    @given(st.lists(st.integers(0, len(data)) | st.sampled_from(ends), max_size=30).map(sorted))
    def check(cuts):
        chunks = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        assert described(read(type(s), chunks)) == whole

    check()


@on(Claude, Codex)
def test_a_restart_changes_no_answer(s):
    @settings(shares_a_fixture, max_examples=8)
    @given(st.lists(st.sampled_from(verbs_of(s)), min_size=3, max_size=8))
    def check(verbs):
        session = s.another()
        for verb in ("prompt", *verbs):
            VERBS[verb](session)
            followed = session.expect()
        s.product.restart()
        assert session.expect() == followed
        session.kill()
        session.path.unlink()

    check()


@pytest.mark.parametrize("agent", DECODERS, ids=lambda agent: agent.agent)
@given(st.binary())
def test_any_bytes_are_read_or_counted(agent, data):
    assert read(agent, [data + b"\n"]).line == data.count(b"\n") + 1


@on(*DECODERS)
def test_a_field_of_any_shape_is_no_fault(s):
    rows = [json.loads(line) for line in told(s).split(b"\n")[:-1]]

    @settings(shares_a_fixture, max_examples=300)
    @given(st.data())
    def check(data):
        changed = json.loads(json.dumps(rows))
        holder, key = changed, data.draw(st.sampled_from(range(len(rows))))
        while holder[key] and isinstance(holder[key], dict | list) and data.draw(st.integers(0, 4)):
            holder = holder[key]
            key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        holder[key] = data.draw(JSON)
        log = read(type(s), [json.dumps(row).encode() + b"\n" for row in changed])
        assert "understood" not in log.first_skipped

    check()


@settings(max_examples=600)
@given(st.lists(st.sampled_from(SHELL)).map(" ".join) | st.text(), st.none() | st.integers(-1, 130), st.text())
def test_any_command_has_a_verdict_for_each_link(command, code, output):
    script = parse(command)
    assert len(judge(script, code, output).verdicts) == len(script.links)


@given(st.lists(st.sampled_from(["---\n", "flow:", "run:", "- ", "[ ] ", "# ", "\n", "[", "'"]) | st.text(max_size=5)))
def test_any_text_is_a_document(parts):
    text = "".join(parts)
    assert parse_skill(text, "/skills/a/SKILL.md")[0].name == "a"
    assert isinstance(outline(text).title, str)


def test_a_document_may_be_nothing_but_an_indented_checklist():
    assert outline("\t- [x] Add the tax\n\t- [ ] Round it\n").items == [
        Item("Add the tax", True),
        Item("Round it", False),
    ]


@given(st.lists(st.sampled_from(["tools.a(", "const x =", "x", *"{}[](),:\"'`\\"]) | st.text(max_size=3)))
def test_any_script_has_no_more_calls_than_it_names(parts):
    assert len(nested_calls("".join(parts))) <= "".join(parts).count("tools.")


@given(st.text(st.characters()))
def test_shown_text_is_one_line_that_can_be_sent(text):
    line = shown(text)
    assert msgspec.json.encode(line)
    assert not any(ord(character) < 32 or 127 <= ord(character) < 160 for character in line)
