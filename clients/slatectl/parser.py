"""The list of commands, and the parser that runs one. A command's module is imported only when it is named."""

import argparse
import re
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from slatectl import Failure
from slatectl.arguments import Parser, clients
from slatectl.console import printable
from slatectl.transport import LOCAL
from slated import __version__

_GROUPS = {
    "look": {
        "status": "list the sessions, most urgent first",
        "show": "show one session's goal and progress",
        "find": "search all sessions' goals, titles, branches, prompts and edited files",
        "today": "show the day's sittings, what landed, and what is pending",
        "worktrees": "list a repository's worktrees: live, dirty, pushed or landed",
        "explain": "say how a command is classed in this project",
        "demo": "show sample sessions in every state",
    },
    "judge": {
        "diff": "show what a session changed",
        "conflicts": "show which sessions collide, and an order in which to merge them",
        "audit": "say whether a session is really done, and what is open",
        "map": "show how a session unfolded, in a few stages",
        "crumb": "show a session's phase, takt and waste",
        "thread": "close a thread under .session/, if the audit says yes",
    },
    "follow": {
        "watch": "keep the list and its details live in the terminal",
        "open": "open the web page, signed in",
        "statusline": "print one line for Claude Code, tmux or a shell prompt",
        "notify": "give a notice when a dialog or an error needs you",
        "wait": "return when a session reaches a state",
        "events": "print each change as a line of JSON",
    },
    "act": {
        "jump": "go to a session's tmux pane",
        "send": "paste a message into a session's tmux pane, if it is at an empty prompt",
        "resume": "start the agent's own resume in the right folder",
        "prune": "remove the worktrees whose work has landed; say why others stay",
        "study": "validate and survey a study workspace, or record in it",
    },
    "set up": {
        "service": "run the daemon as a user service",
        "setup": "wire slated into an agent, tmux, a prompt or a shell's completion",
        "doctor": "check the set-up, and give each problem's fix",
        "config": "show the settings in force here",
    },
}
DESCRIPTIONS = {name: f"{words[0].upper()}{words[1:]}." for group in _GROUPS.values() for name, words in group.items()}
_WITH_HOSTS = ("status", "watch", "notify")
_WITH_A_HOST = (*_WITH_HOSTS, "show", "wait", "events", "audit", "map", "crumb", "today", "diff", "find", "conflicts")
_WITH_WORDS = ("find", "study")  # which options may stand between
_WITH_A_TEXT = {"send": "message", "explain": "command"}
_EXAMPLES = """examples:
  slatectl                        who needs you, and where each session stands
  slatectl show 726b --why        one session, with the evidence behind each step
  slatectl diff tax-rates         what the session on that branch changed
  slatectl audit --land           whether it is really done, committed and pushed
  slatectl jump                   go to the session that has waited longest
  slatectl --host a --host local  another machine's sessions beside these
  slatectl wait --until landed    return once this checkout's session is on main

`slatectl COMMAND --help` lists a command's options."""


def run(arguments: list[str]) -> int:
    if arguments[0] == "help":
        arguments = [*arguments[1:2], "--help"]
    elif _are_options_of_status(arguments[(start := _after_the_hosts(arguments)) :]):
        arguments = [*arguments[:start], "status", *arguments[start:]]
    options, extra = (parser := build_parser()).parse_known_args(arguments)
    if extra:
        raise Failure(f"unrecognized arguments: {printable(' '.join(extra))}; {_advice(options.name, extra)}")
    if options.name is None:
        options = parser.parse_args([*arguments, "status"])
    _check_hosts(options)
    code: int = options.command(options, clients(options)[0])
    return code


def _after_the_hosts(arguments: list[str]) -> int:
    start = 0
    while start < len(arguments) and arguments[start].partition("=")[0] == "--host":
        start += 1 if "=" in arguments[start] else 2
    return start


def _are_options_of_status(arguments: list[str]) -> bool:
    first = "".join(arguments[:1]).partition("=")[0]
    is_general = any(own.startswith(first) for own in ("--help", "--host", "--version"))
    return first.startswith("--") and not is_general and DESCRIPTIONS.keys().isdisjoint(arguments)


def _advice(name: str | None, extra: list[str]) -> str:
    if any(word.partition("=")[0] == "--host" for word in extra):
        return "--host goes before the command"
    if name in _WITH_A_TEXT and not extra[0].startswith("--"):
        return f"put the whole {_WITH_A_TEXT[name]} in quotes"
    if name == "status" and not extra[0].startswith("-"):
        return "`slatectl show` takes a session's name"
    return f"see `slatectl {f'{name} ' if name else ''}--help`"


def _check_hosts(options: argparse.Namespace) -> None:
    hosts = list(dict.fromkeys(options.host))
    if wrong := [host for host in hosts if not re.fullmatch(r"[\w\[][\w.@:%/\[\]-]*", host)]:
        raise Failure(f"{wrong[0]!r} is not a host's name")
    if len(hosts) > 1 and options.name not in _WITH_HOSTS:
        raise Failure(f"more than one --host goes only with {', '.join(_WITH_HOSTS)}")
    if hosts and options.name not in _WITH_A_HOST:
        raise Failure(f"--host goes only with {', '.join(_WITH_A_HOST)}")
    if set(hosts) - {LOCAL} and (getattr(options, "here", False) or getattr(options, "ci", False)):
        raise Failure("--here and --ci mean this machine, so they do not go with --host")


def build_parser() -> argparse.ArgumentParser:
    sections = [
        "\n".join([f"{title}:", *(f"  {name:<12}{words}" for name, words in group.items())])
        for title, group in _GROUPS.items()
    ]
    parser = Parser(
        prog="slatectl",
        description="See which coding agents need you, how far each has got, and whether done is true.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        usage="slatectl [--host NAME]... [COMMAND] [OPTIONS]",
        epilog="\n\n".join([*sections, _EXAMPLES]),
    )
    parser.add_argument("--version", action="version", version=f"slatectl {__version__}")
    parser.add_argument("--host", action="append", default=[], metavar="NAME", help="ask this ssh host, or `local`")
    commands = parser.add_subparsers(dest="name", metavar="COMMAND", help=argparse.SUPPRESS, parser_class=_Deferred)
    for name in DESCRIPTIONS:
        commands.add_parser(name, command=name)
    return parser


def command_parser(name: str) -> argparse.ArgumentParser:
    """One command's parser, for which its module is imported."""
    module = import_module(f"slatectl.commands.{name}")
    parser = Parser(prog=f"slatectl {name}", description=DESCRIPTIONS[name])
    parser.set_defaults(command=module.run)
    module.add_arguments(parser)
    return parser


class _Deferred(argparse.ArgumentParser):
    """A stand-in for a command's parser, which is built only if argparse comes to that command."""

    def __init__(self, command: str, **_: object) -> None:
        super().__init__(add_help=False)
        self._command = command

    def parse_known_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> Any:
        parser = command_parser(self._command)
        if self._command in _WITH_WORDS and "--" not in (args or ()):  # which Python 3.11 would then pass over
            return parser.parse_known_intermixed_args(args, namespace)
        return parser.parse_known_args(args, namespace)
