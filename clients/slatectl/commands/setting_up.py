"""Commands that install slated and check on it."""

import shlex
from argparse import Namespace

from slatectl.commands.parts import Group, here

_TARGETS = ("claude", "skills", "tmux", "starship", "bash", "zsh", "fish", "flow")


def register(group: Group) -> None:
    service = group.add("service", _service, "run the daemon as a user service", json=True)
    service.add_argument("verb", choices=["install", "uninstall", "start", "stop", "restart", "status", "logs"])
    service.add_argument("--dry-run", action="store_true", help="print the files and commands, and change nothing")
    service.add_argument("--manager", choices=["systemd", "launchd", "none"], help="default: the one that is in use")
    service.add_argument("-f", "--follow", action="store_true", help="with logs: keep printing")
    service.add_argument(
        "--notify",
        nargs="?",
        const=[],
        type=shlex.split,
        metavar="OPTIONS",
        help="with install: keep `slatectl notify` running too, as in --notify='--on finished'",
    )

    setup = group.add("setup", _setup, "wire slated into an agent, tmux, a prompt or a shell's completion")
    setup.add_argument("target", choices=_TARGETS, help="`flow` gives sessions with no skill the five-step bar")
    setup.add_argument("--guard", action="store_true", help="with claude: the Stop hook that audits a claim to be done")
    setup.add_argument("--undo", action="store_true", help="take it out again")
    setup.add_argument("--dry-run", action="store_true", help="show the change, and make none")

    group.add("doctor", _doctor, "check the set-up, and give each problem's fix", json=True)
    group.add("config", _config, "show the settings in force here", json=True)


def _service(options: Namespace) -> int:
    from slatectl.commands import build_parser
    from slatectl.notify.delivery import channels
    from slatectl.service import service

    if options.notify is not None:
        notifier = build_parser().parse_args(["notify", *options.notify])  # a mistake shows now, and not in a log
        if not options.dry_run:
            channels(notifier.via or ["desktop"] * (notifier.run is None), notifier.run)
    return service(
        options.verb,
        options.manager,
        options.notify,
        dry_run=options.dry_run,
        follow=options.follow,
        as_json=options.json,
    )


def _setup(options: Namespace) -> int:
    from slatectl.setup import setup

    return setup(options.target, guard=options.guard, undo=options.undo, dry_run=options.dry_run)


def _doctor(options: Namespace) -> int:
    from slatectl.doctor import doctor

    return doctor(as_json=options.json)


def _config(options: Namespace) -> int:
    from slatectl.doctor import config

    return config(here(), as_json=options.json)
