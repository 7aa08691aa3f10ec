"""Further readings of sessions: the audit, the map, the breadcrumb and the day. Their rules run off the event loop."""

from contextlib import suppress
from dataclasses import dataclass, replace

from slated.engine.board import Board, Unresponsive
from slated.engine.lookup import Asker, NotFound
from slated.engine.snapshot import Listing, Snapshot
from slated.facts import TAKT
from slated.rules.across import projects
from slated.rules.reports.asking import asks_of_itself, runs_slatectl
from slated.rules.reports.audit import audit_of
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.reports.crumb import Crumb, crumb_of, trail_of
from slated.rules.reports.session_map import MapMode, SessionMap, map_of
from slated.rules.story import Story
from slated.text import shown, visible
from slated.workspace.audit import with_documents
from slated.workspace.unfinished import unfinished_in


@dataclass(frozen=True, slots=True)
class AuditRequest:
    land: bool
    thread: str
    ci: str
    reply: str  # the closing one, where the transcript may not have it yet


@dataclass(frozen=True, slots=True)
class Today:
    since: float
    until: float
    projects: list[projects.Project]
    listing: Listing
    ids: list[str]  # of all sessions, however old


async def _story_for(board: Board, snapshot: Snapshot, asker: Asker) -> Story:
    story = snapshot.story
    pids = [*filter(None, [story.conversation.liveness.pid])]
    if not pids and asker.pid and runs_slatectl(story):
        with suppress(Unresponsive):
            pids = await board.look(story.conversation.id, lambda _: snapshot.source.terminal_pids(story.conversation))
    is_above = bool(pids and asker.pid) and not set(pids).isdisjoint(asker.ancestors)
    return replace(story, asked_by_itself=True) if asks_of_itself(story, asker.hints, is_above) else story


async def audit(board: Board, snapshot: Snapshot, asker: Asker, request: AuditRequest) -> Audit:
    story, checkout = await _story_for(board, snapshot, asker), snapshot.workspace.checkout
    (delivery,) = await board.deliveries([snapshot])
    context = Context(
        reply=request.reply or story.closing_reply,
        checkout=checkout.tree.path,
        delivery=delivery,
        land=request.land,
        ci=request.ci,
        has_ci=snapshot.workspace.settings.ci != "none",
        is_reachable=snapshot.is_reachable,
    )
    if snapshot.is_reachable:
        trees = (*checkout.trees, *checkout.nested.values())
        context = replace(context, unfinished=await board.look(context.checkout, unfinished_in, trees))
        context = await board.look(
            context.checkout, with_documents, context, story, checkout, snapshot.source, request.thread
        )
        if request.thread and not context.threads:
            raise NotFound(f"no thread {shown(request.thread, 80)} in {visible(context.checkout)}/.session")
    return await board.compute(audit_of, story, context)


async def session_map(board: Board, snapshot: Snapshot, asker: Asker, mode: MapMode) -> SessionMap:
    return await board.compute(map_of, await _story_for(board, snapshot, asker), mode)


async def crumb(board: Board, snapshot: Snapshot, asker: Asker, now: float) -> Crumb:
    """A statusline may ask for this every second, so the pass over the session is made once for each snapshot."""
    trail = await board.compute(snapshot.memos.pure, trail_of, snapshot.story)
    return crumb_of(await _story_for(board, snapshot, asker), trail, TAKT | snapshot.workspace.settings.takt, now)


async def today(board: Board, since: float, now: float) -> Today:
    await board.refresh(sweep=True)
    earliest = projects.earliest_to_read(since, now)
    listing = await board.answer((source, key) for source in board.sources for key in source.ids(earliest))
    ids = {key for source in board.sources for key in source.ids()} | {one.id for one in listing.sessions}
    recent = [
        one for one in listing.sessions if one.story.conversation.last_active >= earliest or one.story.situation.live
    ]
    merged = await board.merged_since(recent, since)
    wanted = [one for one in recent if one.story in merged or projects.is_of_interest(one.story, since, now)]
    doubted = [one for one in wanted if projects.may_have_uncommitted_work(one.story)]
    deliveries = dict(zip((one.story for one in doubted), await board.deliveries(doubted), strict=True))
    sessions = [(one.story, one.workspace.checkout) for one in wanted]
    found = await board.compute(projects.projects_of, sessions, deliveries, merged, since, now)
    return Today(since, now, found, listing, list(ids))
