"""A session in one bounded line, safe for what will show it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from slated.terminal import style
from slated.terminal.style import LIGHT_TONES, STATUS_TONES, Span, Terminal, cells, cut, span_cells
from slated.text import visible
from slated.views import wire
from slated.views.present import STATUS_LABELS, goal_words

FIELDS = ("mark", "status", "bar", "word", "goal", "now", "project", "branch", "context", "crumb", "others")
_ELASTIC = ("goal", "now")  # these give way, so that what follows them still shows
_FIELD = re.compile(r"\{(\w+)\}")
_SEPARATOR = " · "
_WIDEST = 1000
_TMUX = {"accent": "fg=blue", "red": "fg=red", "amber": "fg=yellow", "green": "fg=green", "dim": "dim", "bold": "bold"}
# Look-alikes, since how to escape these depends on the shell and its options.
_INERT = str.maketrans({"$": "＄", "`": "ˋ", "\\": "⧵", "%": "％", "!": "ǃ"})


def _for_tmux(text: str, styles: str) -> str:
    """Text in tmux's markup. Colour goes on black, as it is lost on the status line's own green."""
    text = text.replace("#", "##")
    loud = {"red", "amber"} & set(styles.split())
    return f"#[{_TMUX[loud.pop()]},bg=black,bold]{text}#[default]" if loud and text else text


@dataclass(frozen=True, slots=True)
class Style:
    template: str
    width: int
    paint: Callable[[str, str], str]
    inert: bool = False


_FOR_AN_AGENT = Style("{bar} {word} · {goal} · {others}", 100, Terminal(0, True, 0).paint)
_STYLES = {
    "tmux": Style("{mark} {bar} {word} · {others}", 60, _for_tmux),
    "prompt": Style("{mark} {bar} {word} · {others}", 40, lambda text, _: text, inert=True),
}


def style_named(name: str | None) -> Style:
    return _STYLES.get(name or "", _FOR_AN_AGENT)


def unknown_fields(template: str) -> list[str]:
    return [name for name in _FIELD.findall(template) if name not in FIELDS]


def line(
    values: dict[str, list[Span]], others: int, template: str, how: Style, width: int | None, *, color: bool
) -> str:
    width = how.width if width is None else min(width, _WIDEST)
    if others:
        values = {**values, "others": [(f"◆ {others} {'needs' if others == 1 else 'need'} you", "amber")]}
    if how.inert:
        values = {name: [(text.translate(_INERT), tone) for text, tone in spans] for name, spans in values.items()}
    template = visible(template)
    elastic = [name for name in _FIELD.findall(template) if name in _ELASTIC and values.get(name)]
    if elastic and (excess := span_cells(_filled(template, values)) - width) > 0:
        room = (sum(span_cells(values[name]) for name in elastic) - excess) // len(elastic)
        values |= {name: [(cut(text, room), tone) for text, tone in values[name] if room > 3] for name in elastic}
    parts = []
    for text, tone in _filled(template, values):
        kept = cut(text, width)
        parts.append(how.paint(kept, tone if color else ""))
        width = width - cells(kept) if kept == text else 0
    return "".join(parts)


def values_of(session: wire.Session) -> dict[str, list[Span]]:
    status, tone, context = STATUS_LABELS[session.status], STATUS_TONES[session.status], session.context
    fill = ""
    if context:
        fill = f"{context.tokens / context.window:.0%}" if context.window else f"{context.tokens // 1000}k"
    texts = {
        "mark": (status[0], tone),
        "status": (status, tone),
        "word": style.word(session.flow),
        "goal": (goal_words(session), "dim"),
        "now": (session.now, "amber" if session.needs else "dim"),
        "project": (session.project, ""),
        "branch": (session.branch or "", ""),
        "context": (fill, "dim"),
    }
    return {"bar": style.bar(session.flow)} | {name: [span] for name, span in texts.items() if span[0]}


def crumb_value(crumb: wire.Crumb) -> list[Span]:
    return [(crumb.light, LIGHT_TONES[crumb.light]), (crumb.header.removeprefix(crumb.light), "")]


def _filled(template: str, values: dict[str, list[Span]]) -> list[Span]:
    """A template's spans. An empty field takes the next space along, and an empty part its separator."""
    spans: list[Span] = []
    for part in template.split(_SEPARATOR):
        opening, *rest = _FIELD.split(part)
        filled: list[Span] = [(opening, "")]
        for name, after in zip(rest[::2], rest[1::2], strict=True):
            filled += [*values.get(name, ()), (after if values.get(name) else after.removeprefix(" "), "")]
        if not rest or any(map(values.get, rest[::2])):
            if spans:
                spans.append((_SEPARATOR, "dim"))
            spans += [span for span in filled if span[0]]
    return spans
