"""Commands that take the person somewhere."""

from argparse import Namespace

from slatectl.commands.parts import Group, add_id, session_request


def register(group: Group) -> None:
    add_id(group.add("jump", _jump, "go to a session's tmux pane"), "the one that has waited longest")

    resume = group.add("resume", _resume, "start the agent's own resume in the right folder")
    add_id(resume, "the newest here")
    resume.add_argument("--print", action="store_true", help="print the command instead")


def _jump(options: Namespace) -> int:
    from slatectl.places import jump

    return jump(None if options.id is None else session_request(options.id)[0])


def _resume(options: Namespace) -> int:
    from slatectl.places import resume

    return resume(*session_request(options.id), only_print=options.print)
