"""How a command line is classed, link by link."""

from slated.terminal.style import Terminal
from slated.views import wire


def explanation(answer: wire.Explanation, terminal: Terminal) -> list[str]:
    lines = []
    for link in answer.links:
        lines.append(terminal.paint(link.command, "bold"))
        lines += [f"  {note}" for note in link.notes]
    if answer.waiting_on:
        lines += ["", f"The whole command only waits: {answer.waiting_on}."]
    elif not answer.links:
        lines.append("No command was found in this text.")
    elif not answer.check:
        lines += ["", f"It is no check. If it is one, list its first words in {answer.settings}:"]
        lines.append(f"  checks = [{answer.suggestion}]")
    return lines
