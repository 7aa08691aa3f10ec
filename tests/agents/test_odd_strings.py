"""Escapes and stray bytes in the parts of a record that an adapter decodes for itself."""

import msgspec
import pytest

from slated.agents.claude.records import Block
from slated.agents.claude.results import result_text
from slated.agents.codex.javascript import nested_calls


@pytest.mark.parametrize("quote", "'\"`")
def test_escapes_in_a_script_of_codex(quote):
    (call,) = nested_calls(rf"tools.exec_command({{cmd: {quote}cat caf\u00e9 \x41\ud83d\ude00\n\\n{quote}}})")
    assert call.argument == {"cmd": "cat café A😀\n\\n"}


@pytest.mark.parametrize("content", [b'"a\xff"', b'[{"text":"a\xff"}]', rb'[{"text":"a\ud83d"}]'])
def test_a_stray_byte_does_not_cost_a_result_of_claude_code(content):
    assert result_text(Block("tool_result", content=msgspec.Raw(content))) == "a\ufffd"
