"""The conflicts among sessions, and the order in which to merge."""

from collections.abc import Iterator

from slated.terminal.style import Span, Terminal, cells, wrap
from slated.views import wire

_GROUP_NOTES = {"fix": "has something to fix"}


def conflict_lines(answer: wire.Conflicts, terminal: Terminal, *, is_partial: bool) -> list[str]:
    all_clear = "No conflicts in the files that the sessions changed." if answer.held_back else "No conflicts."
    if is_partial:
        all_clear = "No conflicts in the work that could be compared."
    lines = [terminal.paint("Conflicts", "bold") if answer.conflicts else all_clear]
    for one in answer.conflicts:
        verb = "shares a checkout with" if one.other.shared else "conflicts with"
        tone = "red" if one.other.session is None else "amber"
        lines.append(terminal.line([("  ", ""), *_named(one.work), (f" {verb} {one.other.name}", tone)]))
        lines += _files([file.path for file in one.other.files] + one.other.shared, terminal)
    if answer.order:
        lines += ["", terminal.paint("These merge cleanly, in this order", "bold")]
    numbers: dict[str, int] = {}
    for work in answer.order:
        numbers[work.project] = numbers.get(work.project, 0) + 1
        notes = ", ".join(filter(None, ("commit it first" if work.uncommitted else "", _GROUP_NOTES.get(work.group))))
        lines.append(terminal.line([(f"{numbers[work.project]:3}. ", "dim"), *_named(work), (f"  {notes}", "dim")]))
    if answer.held_back:
        lines += ["", terminal.paint("Then, by hand" if answer.order else "To merge by hand", "bold")]
    lines += [terminal.line([("  ", ""), *_named(one.work), (f"  {one.why}", "dim")]) for one in answer.held_back]
    return [line.rstrip() for line in lines]


def changing_lines(others: list[wire.Changing], terminal: Terminal) -> list[str]:
    lines = []
    for one in others:
        state = one.work.status.replace("_", " ") + (", in this checkout" if one.same_checkout else "")
        lines.append(terminal.line([(one.work.name, "bold"), (f" ({state})  ", "dim"), (one.work.headline, "")]))
        lines += _files(one.files, terminal)
    return lines or ["No other session has unlanded changes there."]


def _named(work: wire.Work) -> list[Span]:
    return [(work.project, "bold"), (f" {work.name}", "")]


def _files(paths: list[str], terminal: Terminal) -> Iterator[str]:
    indent = " " * 4
    return (indent + line for line in wrap(", ".join(paths), terminal.width - cells(indent)))
