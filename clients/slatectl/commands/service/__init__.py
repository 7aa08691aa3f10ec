"""`slatectl service`: run the daemon under systemd or launchd, or detached where there is neither."""

import json
import shlex
import sys
from argparse import ArgumentParser, Namespace

from slatectl import Failure, note
from slatectl.arguments import Parser, add_json, filters
from slatectl.commands import notify
from slatectl.commands.notify.delivery import channels
from slatectl.commands.service.manager import Manager
from slatectl.commands.service.managers import MANAGERS, detect
from slatectl.commands.service.probe import await_start
from slatectl.commands.service.report import describe, state
from slatectl.commands.service.steps import Step
from slatectl.installed import program
from slatectl.transport import Client, version_advice
from slated import __version__

_ANOTHER_INSTALLATION = "the service runs another installation, and `slatectl service install` points it at this one"


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("verb", choices=["install", "uninstall", "start", "stop", "restart", "status", "logs"])
    parser.add_argument("--dry-run", action="store_true", help="print the files and commands, and change nothing")
    parser.add_argument("--manager", choices=["systemd", "launchd", "none"], help="default: the one that is in use")
    parser.add_argument("-f", "--follow", action="store_true", help="with logs: keep printing")
    parser.add_argument(
        "--notify",
        nargs="?",
        const=[],
        type=shlex.split,
        metavar="OPTIONS",
        help="with install: keep `slatectl notify` running too, as in --notify='--on finished'",
    )


def run(options: Namespace, client: Client) -> int:
    verb, chosen, dry_run = options.verb, options.manager, options.dry_run
    if options.notify is not None:
        _check_notifier(options.notify, dry_run)
    if options.notify is not None and verb != "install":
        raise Failure("--notify goes with `install`")
    if verb == "status":
        return _status(MANAGERS[chosen] if chosen else detect(), as_json=options.json)
    manager = _manager_for(verb, chosen, dry_run=dry_run)
    for step in [*_steps(manager, verb, options.follow), *_notifier_steps(manager, verb, options.notify)]:
        if dry_run:
            sys.stdout.write(f"# {step.description}\n{step.content.decode()}")
        else:
            step.perform()
    if not dry_run and verb != "logs":
        _report(manager, verb)
    return 0


def _status(manager: Manager, *, as_json: bool) -> int:
    found = state(manager)
    print(json.dumps(found) if as_json else f"slated: {describe(found)}")
    if found["version"] not in (None, __version__):
        note("; ".join(version_advice(found["version"])))
    return 0 if found["running"] else 1


def _manager_for(verb: str, chosen: str | None, *, dry_run: bool) -> Manager:
    manager = MANAGERS[chosen] if chosen else detect()
    if verb != "install":
        return manager if chosen or manager.is_installed() else MANAGERS["none"]
    if manager.name == "none":
        note("no service manager is in use here, so the daemon runs detached, and a reboot ends it")
        note("to have it back after one, put `slatectl service start >/dev/null` in your ~/.profile")
        if dry_run and not chosen:
            note("under systemd, it would be installed like this:")
            return MANAGERS["systemd"]
    return manager


def _notifier_steps(manager: Manager, verb: str, arguments: list[str] | None) -> list[Step]:
    removal = manager.remove_notifier() if verb in ("install", "uninstall") else []
    if arguments is not None:
        return [*removal, *manager.add_notifier([*program("slatectl"), "notify", *arguments])]
    if removal and verb == "install":
        note("without --notify, `install` removes the notifier that is there")
    return removal


def _report(manager: Manager, verb: str) -> None:
    if verb in ("install", "start", "restart") and not await_start():
        raise Failure("the daemon did not start; `slatectl service logs` may say why")
    found = state(manager)
    print(f"slated: {describe(found)}")
    if found["version"] not in (None, __version__):
        problem, fix = version_advice(found["version"])
        note(f"{problem}; {_ANOTHER_INSTALLATION if verb == 'restart' else fix}")


def _check_notifier(arguments: list[str], dry_run: bool) -> None:
    """Refuse what `slatectl notify` would refuse, so that a mistake shows now and not in a log."""
    parser = Parser(prog="slatectl")
    notify.add_arguments(parser.add_subparsers().add_parser("notify"))
    options = parser.parse_args(["notify", *arguments])
    if options.here:
        raise Failure("--here cannot go with --notify, as a service runs in no project")
    if options.run and options.run.lstrip().startswith(("./", "../")):
        raise Failure("give --command a full path, as a service runs in no project")
    _check_filters(filters(options))
    if not dry_run:
        has_no_way = not options.via and options.run is None  # and a service has no terminal to fall back on
        channels(["desktop"] if has_no_way else options.via, options.run)


def _check_filters(given: dict[str, str]) -> None:
    from slated.api.errors import ApiError  # only now, as they bring the daemon's libraries along
    from slated.api.parameters import AGENT, STATUS

    try:
        for parameter in (AGENT, STATUS):
            parameter.parse(given[parameter.name])
    except ApiError as error:
        raise Failure(str(error)) from None


def _steps(manager: Manager, verb: str, follow: bool) -> list[Step]:
    if verb == "logs":
        return manager.logs(follow)
    if verb == "start":
        return [*manager.start(), *manager.start_notifier()]
    if verb == "stop":
        return [*manager.stop_notifier(), *manager.stop()]
    verbs = {"install": manager.install, "uninstall": manager.uninstall, "restart": manager.restart}
    return verbs[verb]()
