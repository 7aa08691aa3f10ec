"""Commands that take the person to their work."""

from argparse import SUPPRESS, Namespace

from slatectl.commands.parts import Group, add_id, session_request


def register(group: Group) -> None:
    add_id(group.add("jump", _jump, "go to a session's tmux pane"), "the one that has waited longest")

    resume = group.add("resume", _resume, "start the agent's own resume in the right folder")
    add_id(resume, "the newest here")
    resume.add_argument("--print", action="store_true", help="print the command instead")

    study = group.add("study", _study, "validate and survey a study workspace, or record in it", json=True)
    study.usage = "slatectl study [DIR | activity KIND [DETAIL] | end [NOTE] | done UNIT | unflag CARD] [OPTIONS]"
    study.add_argument("words", nargs="*", help=SUPPRESS)
    study.add_argument("--apply", action="store_true", help="append the idle `end` and the `correct` lines")
    study.add_argument("--dir", default=".", help="the workspace, or a topic in it (default: here)")
    study.add_argument("--topic", metavar="SLUG", help="only this topic")
    study.add_argument("--next", metavar="UNIT", help="with done: the unit that follows, if status.md does not list it")


def _study(options: Namespace) -> int:
    from slatectl.studying import study

    return study(options.words, options.dir, options.topic, options.next, apply=options.apply, as_json=options.json)


def _jump(options: Namespace) -> int:
    from slatectl.places import jump

    return jump(None if options.id is None else session_request(options.id)[0])


def _resume(options: Namespace) -> int:
    from slatectl.places import resume

    return resume(*session_request(options.id), only_print=options.print)
