"""Commands that read one session more closely."""

from argparse import Namespace

from slatectl.ask import ask, show
from slatectl.commands.parts import Group, add_id, output, session_request


def register(group: Group) -> None:
    audit = group.add("audit", _audit, "say whether a session is really done, and what is open", json=True)
    add_id(audit)
    audit.add_argument("--land", action="store_true", help="also require it committed, pushed, and CI looked at")
    audit.add_argument("--ci", action="store_true", help="look at CI now, with gh; implies --land")

    story = group.add("map", _map, "show how a session unfolded, in a few stages", json=True)
    add_id(story)
    modes = story.add_mutually_exclusive_group()
    for mode, words in (
        ("short", "only the goal, the current stage and what needs you"),
        ("tasks", "print the changes that make its [S<n>] Tasks match the map"),
        ("reset", "print the deletes that remove those Tasks"),
    ):
        modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, default="full", help=words)

    add_id(group.add("crumb", _crumb, "show a session's phase, takt and waste", json=True))

    thread = group.add("thread", _thread, "close a thread under .session/, if the audit says yes")
    thread.add_argument("verb", choices=["done"])
    thread.add_argument("slug", metavar="SLUG", help="as in .session/thread.SLUG")
    thread.add_argument("--session", metavar="ID", help="the session to audit (default: as for `audit`)")
    thread.add_argument("--land", action="store_true", help="as for `audit`")


def _audit(options: Namespace) -> int:
    from slatectl.auditing import audit

    return audit(*session_request(options.id), output(options), land=options.land or options.ci, ci=options.ci)


def _map(options: Namespace) -> int:
    route, parameters = session_request(options.id)
    return show(ask(f"{route}/map", {**output(options), **parameters, "mode": options.mode}))


def _crumb(options: Namespace) -> int:
    route, parameters = session_request(options.id)
    return show(ask(f"{route}/crumb", {**output(options), **parameters}))


def _thread(options: Namespace) -> int:
    from slatectl.threads import close_thread

    return close_thread(options.slug, *session_request(options.session), land=options.land)
