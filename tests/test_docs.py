"""The commands that the docs show, and their links."""

import os
import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import psutil
import pytest

from slatectl.commands.demo.stories import tell_stories
from slatectl.parser import DESCRIPTIONS, build_parser, command_parser
from slated.agents.catalogue import CATALOGUE
from tests.support.product import until
from tests.support.programs import kill_with_children, needs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("clients/skills/*/SKILL.md")]
BLOCKS = [block for page in PAGES for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)]
LINES = sorted({line for block in BLOCKS for line in block.replace("\\\n", "").splitlines()})
ON_THE_DEMO = [
    "README",
    *(f"docs/{name}" for name in ("flow", "review", "audit", "merging", "catching-up", "terminal")),
]


@needs("curl")
def test_commands_run(product):
    """Those that would go on for ever, or reach the service manager, tmux or another machine, are only parsed."""
    tell_stories(product.home, os.getpid())
    del product.env["SLATED_SOCKET"]
    product.socket = product.home / ".local/state/slated/slated.sock"
    with product.daemon() as daemon:
        for line in (line for line in LINES if line.startswith(("slatectl", "curl"))):
            if line.startswith("slatectl"):
                options = build_parser().parse_args(shlex.split(line, comments=True)[1:])
                if options.host or options.name in ("service", "watch", "notify", "send", "jump"):
                    continue
            command = line.replace("7528", str(daemon.port))
            done = subprocess.run(command, shell=True, env=product.env, cwd=product.home / "shop", capture_output=True)
            assert done.stdout and not done.stdout.startswith(b'{"error"') and done.returncode != 2, (line, done)


def steady_lines(text):
    """Without what differs from run to run: ages, commit ids and the width of columns."""
    text = re.sub(r"\b\d+[smh]\b|\b[0-9a-f]{7}\b|\b[0-9a-f]{40}\b", "_", text)
    return [" ".join(line.split()) for line in text.splitlines() if line not in ("", "…")]


def test_examples_show_what_the_demo_prints(product):
    """The README comes last, since its morning merges a branch. A line `…` stands for lines left out."""
    home = product.home / "morning"
    assert product.ctl("demo", "--keep", home).returncode == 0
    product.env |= {"HOME": str(home), "COLUMNS": "100"}
    pages = "".join((ROOT / f"{name}.md").read_text() for name in reversed(ON_THE_DEMO))
    blocks = re.findall(r"```console\n(.*?)```", pages.replace("/tmp/morning", str(home)), re.S)
    examples = [example.partition("\n") for block in blocks for example in re.split(r"^\$ ", block, flags=re.M)[1:]]
    assert examples

    def run(command):
        return subprocess.run(command, shell=True, env=product.env, cwd=home / "shop", capture_output=True, text=True)

    with product.daemon():
        for command, _, shown in examples:
            done = run(command)
            printed = iter(steady_lines(done.stdout + done.stderr))
            assert all(line in printed for line in steady_lines(shown)), (command, done.stdout, done.stderr)
            for restore in re.findall(r"restore: (.+)", done.stdout):
                assert run(restore).returncode == 0
        assert "waits for permission" in run("slatectl audit coupons").stdout  # the asker is not taken for the agent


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
            kill_with_children(client)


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


def test_every_agent_is_named():
    keywords = " ".join(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["keywords"])
    opening = (ROOT / "README.md").read_text().partition("![")[0].lower()
    for text in (keywords, opening):
        assert {agent.name for agent in CATALOGUE} <= set(re.findall(r"\w+", text))
