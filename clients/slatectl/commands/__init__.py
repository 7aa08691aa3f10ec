"""The commands and their arguments. Each imports what it needs only when it runs."""

import argparse

from slatectl.commands import acting, following, judging, looking, setting_up
from slatectl.commands.parts import Command, Group
from slated import __version__

_GROUPS = {"look": looking, "judge": judging, "follow": following, "act": acting, "set up": setting_up}
_EXAMPLES = """examples:
  slatectl                       who needs you, and where each session stands
  slatectl show 726b --why       one session, with the evidence behind each step
  slatectl audit --land          whether it is really done, committed and pushed
  slatectl jump                  go to the session that has waited longest
  slatectl wait --until landed   return once this checkout's session is on main

`slatectl COMMAND --help` lists a command's options."""


def run(arguments: list[str]) -> int:
    options = build_parser().parse_args(arguments)
    command: Command = options.command
    return command(options)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="slatectl",
        description="See which coding agents need you, how far each has got, and whether done is true.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        usage="slatectl [COMMAND] [OPTIONS]",
    )
    parser.add_argument("--version", action="version", version=f"slatectl {__version__}")
    commands = parser.add_subparsers(prog="slatectl", metavar="COMMAND", required=True, help=argparse.SUPPRESS)
    sections = []
    for title, module in _GROUPS.items():
        module.register(group := Group(commands.add_parser))
        sections.append("\n".join([f"{title}:", *(f"  {name:<12}{words}" for name, words in group.summaries.items())]))
    parser.epilog = "\n\n".join([*sections, _EXAMPLES])
    return parser
