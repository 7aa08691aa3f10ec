"""A diff as text for a terminal."""

from slated.terminal.style import Terminal, cells, cut
from slated.text import OMISSIONS, counted, visible, visible_with_tabs
from slated.views import wire

_TONES = {"+": "green", "-": "red", "@": "accent", "\\": "dim"}


def patch_lines(diff: wire.Diff, terminal: Terminal) -> list[str]:
    lines = []
    for file in diff.files:
        if file.omitted:
            lines.append(terminal.paint(f"{visible(file.path)}: {file.change}, {OMISSIONS[file.omitted]}", "bold"))
        is_header = True
        for line in file.patch.split("\n")[:-1]:
            is_header = line.startswith("diff ") or (is_header and not line.startswith("@@"))
            lines.append(terminal.paint(visible_with_tabs(line), "bold" if is_header else _TONES.get(line[:1], "")))
    return lines


def stat_lines(diff: wire.Diff, terminal: Terminal) -> list[str]:
    if not diff.files:
        return []
    names = [cut(visible(file.path), max(terminal.width - 30, 20)) for file in diff.files]
    width, lines = max(map(cells, names)), []
    for name, file in zip(names, diff.files, strict=True):
        size = OMISSIONS[file.omitted] if file.omitted else _counts(file.added, file.removed, terminal)
        kind = "" if file.change == "modified" else terminal.paint(f"  {file.change}", "dim")
        lines.append(f"{name}{' ' * (width - cells(name))}  {size}{kind}")
    added, removed = sum(file.added for file in diff.files), sum(file.removed for file in diff.files)
    return [*lines, f"{counted(len(diff.files), 'file')}, {_counts(added, removed, terminal)}"]


def _counts(added: int, removed: int, terminal: Terminal) -> str:
    return f"{terminal.paint(f'+{added}', 'green')} {terminal.paint(f'−{removed}', 'red')}"
