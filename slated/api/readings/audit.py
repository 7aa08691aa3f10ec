"""`/v1/sessions/{id}/audit`."""

from collections.abc import Iterator
from dataclasses import replace

from slated.api.query import Answer, ApiError, Query
from slated.api.readings.story import story_of
from slated.base.memo import Files
from slated.base.paths import basename
from slated.engine.board import Board
from slated.engine.snapshot import Snapshot
from slated.events import Command, Read
from slated.facts import Delivery, Document
from slated.rules.goal import named_markdown
from slated.rules.reports.audit import audit_of
from slated.rules.reports.audit.report import Context
from slated.rules.story import Point, Story
from slated.terminal.style import Terminal
from slated.text import shown, visible
from slated.views import present, wire
from slated.views.present import timestamp
from slated.workspace.documents import brief_at
from slated.workspace.gather import Workspace
from slated.workspace.threads import read_within, threads_of

_NOTE_FILES = 40


async def audit(board: Board, row: Snapshot, query: Query) -> Answer:
    story = story_of(row, query)
    (delivery,) = await board.deliveries([row])
    context = await board.look(row.workspace.checkout.tree.path, _context, story, row.workspace, delivery, query)
    found = audit_of(story, context)
    answer = wire.Audit(
        id=row.id,
        verdict="no" if found.open else "yes",
        request_judged=found.request_judged,
        claims_done=found.claims_done,
        done=_points(found.done),
        open=_points(found.open),
        missed_value=_points(found.missed),
        evidence=_points(found.evidence),
        next=shown(found.next),
        commits=[commit.sha for act in story.commits if act.outcome for commit in act.outcome.git.commits],
        last_commit=story.git.landing.commit,
        checkout=present.session(row).checkout,
    )
    reply = query.answer(answer, lambda terminal: _lines(answer, terminal))
    return replace(reply, headers={"Slated-Verdict": answer.verdict})


def _context(files: Files, story: Story, project: Workspace, delivery: Delivery, query: Query) -> Context:
    checkout, turn = project.checkout, story.conversation.log.turn
    threads, others = threads_of(files, checkout.tree, _mentions(story), query.text("thread"))
    if query.text("thread") and not threads:
        raise ApiError(
            404, "not_found", f"no thread {shown(query.text('thread'), 80)} in {visible(checkout.tree.path)}/.session"
        )
    lasting = [f"{checkout.tree.path}/.session/SESSION.md", *(document.path for document in story.documents)]
    lasting += [f"{thread.path}/{name}" for thread in threads for name in files.names(thread.path)]
    lasting += [
        edit.change.path for edit in reversed(story.acts.edits) if edit.change.path.lower().endswith((".md", ".txt"))
    ]
    notes = {path: read_within(files, path, checkout.tree) or "" for path in list(dict.fromkeys(lasting))[:_NOTE_FILES]}
    return Context(
        reply=query.text("reply") or (turn.text if turn.state in ("completed", "replied") else ""),
        checkout=checkout.tree.path,
        later_briefs=_later_briefs(files, story, project),
        threads=tuple(threads),
        other_threads=tuple(others),
        notes=notes,
        delivery=delivery,
        land=query.flag("land"),
        ci="".join(query.choices("ci", ["passed", "failed", "pending", "none"])[:1]),
        has_ci=project.settings.ci != "none",
    )


def _mentions(story: Story) -> Iterator[str]:
    """Where it may have named a thread. Reading one is not taking it on, unless it took on none."""
    taken = [edit.change.path for edit in story.acts.edits] + [prompt.text for _, prompt in story.prompts]
    yield from taken
    if not any("thread." in text for text in taken):
        looks = story.conversation.log.looks
        read = {call.path for call in looks if isinstance(call, Read)}
        read |= {path for call in looks if isinstance(call, Command) for path in call.script.reads}
        tasks = [path for path in read if "/thread." in path and basename(path) == "tasks.md"]
        yield from tasks if len(tasks) == 1 else ()


def _later_briefs(files: Files, story: Story, project: Workspace) -> tuple[Document, ...]:
    names = dict.fromkeys(name for _, prompt in story.prompts[1:] for name in named_markdown(prompt.text))
    briefs = (brief_at(files, name, story.conversation.log.start_folder, project.checkout.trees) for name in names)
    return tuple(brief for brief in briefs if brief and brief not in story.documents)


def _points(points: list[Point]) -> list[wire.Point]:
    def convert(point: Point) -> wire.Point:
        event, file = point.event, point.file or (point.event.file if point.event else "")
        at, line = (timestamp(event.at), event.line or None) if event else (None, None)
        return wire.Point(shown(point.text, 400), point.inferred, at, visible(file) or None, line)

    return list(map(convert, points))


def _lines(audit: wire.Audit, terminal: Terminal) -> list[str]:
    lines = [terminal.paint(f"Done verdict: {audit.verdict}", "bold green" if audit.verdict == "yes" else "bold red")]
    sections = {"Done": audit.done, "Open": audit.open, "Missed Value": audit.missed_value, "Evidence": audit.evidence}
    for title, points in sections.items():
        items = [point.text + terminal.paint(" (inferred)" * point.inferred, "dim") for point in points]
        lines += ["", terminal.paint(title, "bold"), *(f"- {item}" for item in items or ["none"])]
    return [*lines, "", terminal.paint("Next", "bold"), f"- {audit.next}"]
