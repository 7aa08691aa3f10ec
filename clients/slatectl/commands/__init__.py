"""The commands and their arguments. Each imports what it needs only when it runs."""

import argparse
import re
from typing import NoReturn

from slatectl.commands import acting, following, judging, looking, setting_up
from slatectl.commands.parts import Command, Group
from slatectl.connection import HOSTS, LOCAL, Failure
from slated import __version__

_GROUPS = {"look": looking, "judge": judging, "follow": following, "act": acting, "set up": setting_up}
_WITH_HOSTS = ("status", "watch", "notify")
_WITH_A_HOST = ("show", "wait", "events", "audit", "map", "crumb", "today")
_EXAMPLES = """examples:
  slatectl                        who needs you, and where each session stands
  slatectl show 726b --why        one session, with the evidence behind each step
  slatectl audit --land           whether it is really done, committed and pushed
  slatectl jump                   go to the session that has waited longest
  slatectl --host a --host local  another machine's sessions beside these
  slatectl wait --until landed    return once this checkout's session is on main

`slatectl COMMAND --help` lists a command's options."""


class _Parser(argparse.ArgumentParser):
    """Wrong usage reads like every other failure: one line, and where to look next."""

    def error(self, message: str) -> NoReturn:
        if unknown := re.match(r"argument COMMAND: invalid choice: '?(.*?)'? \(choose from (.*)\)", message):
            from difflib import get_close_matches

            close = get_close_matches(unknown[1], re.findall(r"\w+", unknown[2]), 1)
            message = f'no command "{unknown[1]}"'
            if close:
                raise Failure(f"{message}; did you mean {close[0]}?")
        raise Failure(f"{message.removeprefix('argument ')}; see `{self.prog} --help`")


def run(arguments: list[str]) -> int:
    options = (parser := build_parser()).parse_args(arguments)
    if options.name is None:
        options = parser.parse_args([*arguments, "status"])
    _choose_hosts(options)
    command: Command = options.command
    return command(options)


def _choose_hosts(options: argparse.Namespace) -> None:
    HOSTS[:] = dict.fromkeys(options.host)
    if wrong := [host for host in HOSTS if not re.fullmatch(r"[\w\[][\w.@:%/\[\]-]*", host)]:
        raise Failure(f"{wrong[0]!r} is not a host's name")
    allowed = _WITH_HOSTS if len(HOSTS) > 1 else (*_WITH_HOSTS, *_WITH_A_HOST)
    if HOSTS and options.name not in allowed:
        raise Failure(f"{'more than one ' * (len(HOSTS) > 1)}--host goes only with {', '.join(allowed)}")
    if set(HOSTS) - {LOCAL} and (getattr(options, "here", False) or getattr(options, "ci", False)):
        raise Failure("--here and --ci mean this machine, so they do not go with --host")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="slatectl",
        description="See which coding agents need you, how far each has got, and whether done is true.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        usage="slatectl [--host NAME]... [COMMAND] [OPTIONS]",
    )
    parser.add_argument("--version", action="version", version=f"slatectl {__version__}")
    parser.add_argument("--host", action="append", default=[], metavar="NAME", help="ask this ssh host, or `local`")
    commands = parser.add_subparsers(prog="slatectl", dest="name", metavar="COMMAND", help=argparse.SUPPRESS)
    sections = []
    for title, module in _GROUPS.items():
        module.register(group := Group(commands.add_parser))
        sections.append("\n".join([f"{title}:", *(f"  {name:<12}{words}" for name, words in group.summaries.items())]))
    parser.epilog = "\n\n".join([*sections, _EXAMPLES])
    return parser
