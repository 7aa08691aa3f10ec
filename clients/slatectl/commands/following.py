"""Commands that keep up with the sessions."""

from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable

from slatectl import statusline
from slatectl.commands.parts import Group, add_filters, add_id, filters, seconds, session_request

_CONDITIONS = ("needs-you", "finished", "landed", "ended")
_EXTRA_NOTICES = ("question", "check-failed", "finished", "landed")


def register(group: Group) -> None:
    watch = group.add("watch", _watch, "keep the list and its details live in the terminal")
    add_filters(watch)
    watch.add_argument("--popup", action="store_true", help="quit after a jump")

    page = group.add("open", _open, "open the web page, signed in")
    add_id(page, "the list")
    page.add_argument("--print", action="store_true", help="print the address instead")

    line = group.add("statusline", _statusline, "print one line for Claude Code, tmux or a shell prompt")
    for name, words in statusline.OPTIONS.items():
        line.add_argument(f"--{name}", help=words, choices=statusline.STYLES if name == "style" else None)

    notify = group.add("notify", _notify, "give a notice when a dialog or an error needs you")
    add_filters(notify)
    _add_words(notify.add_argument, "--on", _EXTRA_NOTICES, "also on", default=[])
    notify.add_argument(
        "--via", action="append", default=[], choices=["desktop", "bell", "osc"], help="how to tell you"
    )
    notify.add_argument("--command", dest="run", help="run this for each notice, with the event as JSON on its input")
    notify.add_argument("--settle", type=seconds, default=2.0, help="how long a state must last (default: 2s)")

    wait = group.add("wait", _wait, "return when a session reaches a state", json=True)
    add_id(wait)
    _add_words(wait.add_argument, "--until", _CONDITIONS, "any of", required=True)
    wait.add_argument("--timeout", type=seconds, help="give up after this long, such as 90s or 10m")

    add_filters(group.add("events", _events, "print each change as a line of JSON"))


def _add_words(add: Callable[..., object], flag: str, allowed: tuple[str, ...], lead: str, **more: object) -> None:
    """An option that takes some of `allowed`, repeated or with commas."""

    def words(text: str) -> list[str]:
        chosen = text.lower().replace("_", "-").split(",")
        if wrong := [word for word in chosen if word not in allowed]:
            raise ArgumentTypeError(f"{wrong[0]!r} is not one of {', '.join(allowed)}")
        return chosen

    add(flag, type=words, action="extend", metavar="|".join(allowed), help=f"{lead} these, with commas", **more)


def _watch(options: Namespace) -> int:
    from slatectl.watch import watch

    return watch(filters(options), popup=options.popup)


def _open(options: Namespace) -> int:
    from slatectl.browser import open_page

    return open_page(session_request(options.id) if options.id else None, only_print=options.print)


def _statusline(options: Namespace) -> int:
    given = {name: getattr(options, name) for name in statusline.OPTIONS}
    return statusline.print_line({name: value for name, value in given.items() if value is not None})


def _notify(options: Namespace) -> int:
    from slatectl.notify import notify

    return notify(filters(options), options.on, options.via, options.run, options.settle)


def _wait(options: Namespace) -> int:
    from slatectl.waiting import wait

    return wait(session_request(options.id), options.until, options.timeout, as_json=options.json)


def _events(options: Namespace) -> int:
    from slatectl.feed import print_events

    return print_events(filters(options))
