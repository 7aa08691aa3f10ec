"""Further readings of sessions: the audit, the map, the breadcrumb and the day. Their rules run off the event loop."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from slated.engine.board import Board
from slated.engine.disk import Unresponsive
from slated.engine.lookup import Asker, NotFound
from slated.engine.reader import Key
from slated.engine.reviews import audit_context, bare_context, flags_for_the_day
from slated.engine.snapshot import Listing, Snapshot, listing_of
from slated.facts import TAKT
from slated.rules.across import projects
from slated.rules.reports.asking import asks_of_itself, runs_slatectl
from slated.rules.reports.audit import audit_of
from slated.rules.reports.audit.report import Audit
from slated.rules.reports.crumb import Crumb, crumb_of, trail_of
from slated.rules.reports.session_map import SessionMap, map_of
from slated.rules.reports.words import MapMode
from slated.rules.story import Story
from slated.text import shown, visible


class AuditRequest(Struct, frozen=True):
    land: bool
    thread: str
    ci: str
    reply: str  # the closing one, where the transcript may not have it yet


class Today(Struct, frozen=True):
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
    story, context = await _story_for(board, snapshot, asker), bare_context(snapshot)
    if snapshot.is_reachable:
        context = await board.look(context.checkout, audit_context, snapshot, request.thread)
        if request.thread and not context.threads:
            raise NotFound(f"no thread {shown(request.thread, 80)} in {visible(context.checkout)}/.session")
    context = replace(context, reply=request.reply or context.reply, land=request.land, ci=request.ci)
    return await board.compute(audit_of, story.settled, context)


async def session_map(board: Board, snapshot: Snapshot, asker: Asker, mode: MapMode) -> SessionMap:
    return await board.compute(map_of, await _story_for(board, snapshot, asker), mode, snapshot.review)


async def crumb(board: Board, snapshot: Snapshot, asker: Asker, now: float) -> Crumb:
    """A statusline may ask for this every second, so the pass over the session is made once for each snapshot."""
    trail = await board.compute(snapshot.memos.pure, trail_of, snapshot.story)
    return crumb_of(await _story_for(board, snapshot, asker), trail, TAKT | snapshot.workspace.settings.takt, now)


async def today(board: Board, keys: list[Key], warnings: list[str], since: float, now: float) -> Today:
    """From these sessions. It needs a `refresh` first."""
    earliest = projects.earliest_to_read(since, now)
    listing = await board.answer(keys, review_old=False)
    ids = {key for _, key in board.matching("")} | {one.id for one in listing.sessions}
    recent = [
        one for one in listing.sessions if one.story.conversation.last_active >= earliest or one.story.situation.live
    ]
    merged = await board.merged_since({one.story: one.landed_commits() for one in recent}, since)
    wanted = [one for one in recent if one.story in merged or projects.is_of_interest(one.story, since, now)]
    doubted = [one for one in wanted if projects.may_have_undelivered_work(one.story)]
    deliveries = dict(zip((one.story for one in doubted), await board.deliveries(doubted), strict=True))
    sessions = [(one.story, one.workspace.checkout) for one in wanted]
    flags = await board.compute(lambda: {one.story: flags_for_the_day(one) for one in wanted})
    found = await board.compute(projects.projects_of, sessions, deliveries, flags, merged, since, now)
    return Today(since, now, found, listing_of(wanted, (*listing.warnings, *warnings)), list(ids))
