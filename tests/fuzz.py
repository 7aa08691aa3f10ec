"""Fuzz a parser, outside CI: `pip install atheris`, then `python -m tests.fuzz TARGET -max_total_time=120`.

TARGET is an agent's name, shell or frontmatter. What it finds belongs in `test_properties.py`.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["slated"]):
    from slated.agents.jsonl import BadLine
    from slated.base.files import decode_typed
    from slated.shell.outcome import judge
    from slated.shell.script import parse
    from slated.text import shown
    from slated.workspace.outline import outline
    from slated.workspace.skills import parse_skill
    from tests.support.product import Product
    from tests.support.project import Project
    from tests.test_properties import DECODERS, told
    from tests.test_shell import SUMMARIES, test_edits, test_result


def transcript(decoder):
    """Straight into the decoder, past the guard that turns a fault into a skipped line."""

    def target(data):
        reader = decoder()
        for line in data.split(b"\n"):
            with contextlib.suppress(BadLine):
                reader.feed(line)

    return target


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
        (writer,) = (writer for writer in DECODERS if writer.agent == name)
        lines = told(writer(Project(Product(home)), cleanup)).split(b"\n")
    return [b"\n".join(lines[start : start + 3]) for start in range(len(lines))]


def main():
    targets = {writer.agent: transcript(decoder) for writer, decoder in DECODERS.items()}
    targets |= {"shell": shell, "frontmatter": frontmatter}
    name, *options = sys.argv[1:]
    home, corpus = Path(tempfile.mkdtemp(prefix="slated-")), Path(tempfile.mkdtemp(prefix="slated-corpus-"))
    for number, seed in enumerate(seeds(name, home)):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), "-timeout=5", f"-artifact_prefix={corpus}/", *options], targets[name])
    atheris.Fuzz()


if __name__ == "__main__":
    main()
