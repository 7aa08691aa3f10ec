"""The commands that the docs show, and their links."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import psutil
import pytest

from slatectl.commands.demo.stories import tell_stories
from slatectl.parser import DESCRIPTIONS, build_parser, command_parser
from tests.support.product import until
from tests.support.programs import needs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("clients/skills/*/SKILL.md")]
BLOCKS = [block for page in PAGES for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)]
LINES = sorted({line for block in BLOCKS for line in block.replace("\\\n", "").splitlines()})


@needs("curl")
def test_commands_run(product):
    """Those that would go on for ever, or reach the service manager or another machine, are only parsed."""
    tell_stories(product.home, os.getpid())
    del product.env["SLATED_SOCKET"]
    product.socket = product.home / ".local/state/slated/slated.sock"
    with product.daemon() as daemon:
        for line in (line for line in LINES if line.startswith(("slatectl", "curl"))):
            if line.startswith("slatectl"):
                options = build_parser().parse_args(shlex.split(line, comments=True)[1:])
                if options.host or options.name in ("service", "watch", "notify"):
                    continue
            command = line.replace("7528", str(daemon.port))
            done = subprocess.run(command, shell=True, env=product.env, cwd=product.home / "shop", capture_output=True)
            assert done.stdout and not done.stdout.startswith(b'{"error"') and done.returncode != 2, (line, done)


@needs("curl")
def test_the_client_in_the_api_page_follows_changes(s):
    script = next(block for block in BLOCKS if block.startswith("get()"))
    script, output = script.replace("~/.local/state/slated/slated.sock", str(s.product.socket)), s.cwd.parent / "out"
    s.prompt("Fix the total")
    with (
        s.product.daemon(),
        output.open("w") as file,
        psutil.Popen(["sh", "-c", script], env=s.product.env, stdout=file) as client,
    ):
        try:
            until(output.read_text)
            s.ask("Round up?")
            until(lambda: "Round up?" in output.read_text())
        finally:
            for process in (*client.children(recursive=True), client):
                process.kill()


def test_every_command_and_option_that_is_named_exists():
    commands = {name: command_parser(name) for name in DESCRIPTIONS}
    hidden = {"relay", "guard"}
    for page in PAGES:
        for name, rest in re.findall(r"`slatectl ([a-z]+)([^`]*)`", page.read_text()):
            flags = set(re.findall(r"(?<!\S)--[a-z-]+", rest))
            assert name in hidden or flags <= commands[name]._option_string_actions.keys(), (page, name, rest)
    assert [name for name in commands if f"`{name}" not in (ROOT / "docs/commands.md").read_text()] == []


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.+)", target.read_text(), re.M) if anchor else []
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings], (file, anchor)
