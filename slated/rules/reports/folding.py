"""Fit a long session's stages into a few lines, keeping each piece of work together."""

from dataclasses import dataclass
from heapq import heapify, heappop, heappush, nlargest

from slated.rules.points import quote
from slated.rules.reports.stage import LONGEST_TITLE, Piece, Stage
from slated.rules.reports.words import Mark
from slated.rules.reports.work import Work
from slated.text import counted, shown

MOST_STAGES = 8
_NAMED = 2  # of the other stages in a line
_ORDER: tuple[Mark, ...] = ("current", "planned", "completed", "pivoted", "dropped")


@dataclass(slots=True)
class _Group:
    marks: set[Mark]
    piece: Piece | None  # whose list all its stages come from
    weight: int


def _weight(stage: Stage) -> int:
    work = stage.work
    return 1 + min(len(work.files), 3) + 2 * bool(work.files) + 2 * bool(work.commits) + stage.is_planned


def _leads_to(stage: Stage, following: Stage) -> bool:
    """Whether the next stage looks like more of the same work."""
    if stage.piece is following.piece or not stage.work.files.keys().isdisjoint(following.work.files):
        return True
    return not stage.work.commits and not stage.work.push


def folded(stages: list[Stage]) -> list[Stage]:
    """At most `MOST_STAGES` lines. A list's items join first, then the slightest neighbours, and open stages last."""
    end = len(stages)
    # A group goes by the index of its first stage.
    groups = {
        first: _Group(
            {"completed" if stage.note else stage.mark}, stage.piece if stage.is_planned else None, _weight(stage)
        )
        for first, stage in enumerate(stages)
    }
    following = [*range(1, end + 1), end]
    related = [False, *map(_leads_to, stages, stages[1:])]

    def cost(first: int) -> tuple[int, int]:
        """The cost of joining a group to the next. No other join makes it fall."""
        second = following[first]
        one, other = groups[first], groups[second]
        both = one.marks | other.marks
        if both == {"planned"}:
            return (1, -first)
        if both & {"current", "planned"}:
            return (3 + len(both), first)
        if one.piece and one.piece is other.piece:
            return (0, first)
        weight = (one.weight + other.weight) * (1 if related[second] else 3)
        return (3 if following[second] == end or both != {"completed"} else 2, weight)

    joins = [(cost(first), first) for first in range(end - 1)]
    heapify(joins)
    while len(groups) > MOST_STAGES:
        noted, first = heappop(joins)
        if first not in groups or following[first] == end:
            continue
        if noted == cost(first):
            one, other = groups[first], groups.pop(following[first])
            piece = one.piece if one.piece is other.piece else None
            groups[first] = _Group(one.marks | other.marks, piece, one.weight + other.weight)
            following[first] = following[following[first]]
        if following[first] != end:
            heappush(joins, (cost(first), first))
    runs = [stages[first : following[first]] for first in groups]
    return [run[0] if len(run) == 1 else _joined(run) for run in runs]


def _joined(run: list[Stage]) -> Stage:
    """One line under the title of its weightiest stage, or of the request whose list it is."""
    work = Work()
    for stage in run:
        work.include(stage.work)
    first, lead = run[0], max(run, key=lambda stage: (not stage.is_vague, _weight(stage)))
    is_a_list = all(stage.is_planned and stage.piece is first.piece for stage in run)
    title = (lead.piece.title if lead.is_planned else "") or lead.title
    others = [stage for stage in run if stage.title != title and not stage.is_vague]
    named = sorted(nlargest(_NAMED, others, key=_weight), key=lambda stage: stage.number)
    also = ", ".join(quote(stage.title, 90) for stage in named)
    if len(others) > len(named):
        also += f" and {len(others) - len(named)} more"
    marks = {stage.mark for stage in run if not stage.note} or {stage.mark for stage in run}
    mark = next(mark for mark in _ORDER if mark in marks)
    unfinished = sum(stage.mark != "completed" for stage in run) if mark == "completed" else 0
    parts = [(run[-1] if is_a_list else lead).quoted(title), work.told(title)]
    if unfinished:
        parts.append(f"{counted(unfinished, 'stage')} not finished")
    if also:
        parts.append(f"{'steps:' if is_a_list and title != lead.title else 'also'} {also}")
    evidence, event = work.pointer() or (lead.evidence, lead.event)
    outcome, inferred = "; ".join(filter(None, parts)), any(stage.inferred for stage in run)
    return Stage(
        first.number, shown(title, LONGEST_TITLE), mark, evidence, event, lead.file, outcome, inferred, run[-1].number
    )
