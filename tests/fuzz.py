"""Fuzz a parser, outside CI: `pip install atheris`, then `python -m tests.fuzz TARGET -max_total_time=120`.

TARGET is claude, codex, gemini, opencode, shell or frontmatter. What it finds belongs in `test_properties.py`.
"""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["slated"]):
    from slated.agents.claude.decoder import ClaudeDecoder
    from slated.agents.codex.decoder import CodexDecoder
    from slated.agents.gemini.decoder import GeminiDecoder
    from slated.agents.jsonl import BadLine, loose
    from slated.agents.opencode import database
    from slated.agents.opencode.decoder import OpenCodeDecoder
    from slated.base.files import decode_typed
    from slated.shell.outcome import judge
    from slated.shell.script import parse
    from slated.text import shown
    from slated.workspace.documents import outline
    from slated.workspace.skills import parse_skill
    from tests.support.claude import Claude
    from tests.support.codex import Codex
    from tests.support.gemini import Gemini
    from tests.support.opencode import OpenCode
    from tests.support.product import Product
    from tests.support.project import Project
    from tests.test_properties import VERBS
    from tests.test_shell import SUMMARIES, test_edits, test_result


def transcript(decoder):
    """Straight into the decoder, past the guard that turns a fault into a skipped line."""

    def target(data):
        reader = decoder()
        for line in data.split(b"\n"):
            with contextlib.suppress(BadLine):
                reader.feed(line)

    return target


def opencode(data):
    """A paragraph is a message: its own row's JSON, then a line for each part."""
    decoder = OpenCodeDecoder(database.SessionRow("opencode.db", "ses_1", None, "/shop", "", "1", 0, "", False))
    for number, paragraph in enumerate(data.decode(errors="replace").split("\n\n")):
        own, *parts = map(loose, paragraph.split("\n"))
        keys = {row: f"prt_{row}" for row in range(len(parts))}
        message = database.Message((number, f"msg_{number}"), number, own, [*enumerate(parts)], keys, 0)
        decoder.feed(message)
        decoder.passed(message)


def shell(data):
    command, _, output = data.decode(errors="replace").partition("\0")
    for code in (None, 0, 1):
        judge(parse(command), code, output)
    shown(command)


def frontmatter(data):
    parse_skill(decode_typed(data) or "", "/skills/a/SKILL.md")
    outline(decode_typed(data) or "")


def seeds(name, home):
    if name == "shell":
        commands = [case[0] for test in (test_result, test_edits) for case in test.pytestmark[0].args[1]]
        return [text.encode() for text in (*commands, *(f"{c} | tail\0{texts[1]}" for c, texts in SUMMARIES.items()))]
    if name == "frontmatter":
        return [b"---\nflow: [overview, edit]\nrun:\n  - 'ship it'\n---\n# Title\n## Goal\nText\n- [x] Done\n"]
    with contextlib.ExitStack() as cleanup:
        builders = {"claude": Claude, "codex": Codex, "gemini": Gemini, "opencode": OpenCode}
        s = builders[name](Project(Product(home)), cleanup)
        for verb, tell in VERBS.items():
            if verb != "background" or hasattr(s, verb):
                tell(s)
        if name == "opencode":
            _, messages = database.messages(str(s.root / "opencode.db"), s.id, (0, ""))
            rows = [(message.data, *(part for _, part in message.parts)) for message in messages]
            return ["\n".join(map(json.dumps, message)).encode() for message in rows]
        lines = s.path.read_bytes().split(b"\n")
    return [b"\n".join(lines[start : start + 3]) for start in range(len(lines))]


def main():
    targets = {"claude": transcript(ClaudeDecoder), "codex": transcript(CodexDecoder)}
    targets |= {"gemini": transcript(lambda: GeminiDecoder("/shop")), "opencode": opencode}
    targets |= {"shell": shell, "frontmatter": frontmatter}
    name, *options = sys.argv[1:]
    home, corpus = Path(tempfile.mkdtemp(prefix="slated-")), Path(tempfile.mkdtemp(prefix="slated-corpus-"))
    for number, seed in enumerate(seeds(name, home)):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), "-timeout=5", f"-artifact_prefix={corpus}/", *options], targets[name])
    atheris.Fuzz()


if __name__ == "__main__":
    main()
