"""From a snapshot to its review: what the disk has to add, and then the rules."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from slated.agents.source import Source
from slated.base.looks import Files, WouldBlock
from slated.base.worker import is_in_a_job
from slated.engine.snapshot import Snapshot
from slated.events import Event
from slated.facts import Delivery
from slated.git.merging.crossings import Overlaps
from slated.rules.across.heirs import later_passes, with_passes
from slated.rules.across.meetings import meetings_of
from slated.rules.checks import Check
from slated.rules.reports.audit.report import Context
from slated.rules.review.cautions import cautions_of
from slated.rules.review.ci import ci_flags, ci_of
from slated.rules.review.core import review_of
from slated.rules.review.tidying import tidyings_since_a_pass
from slated.rules.review.words import CiState, Flag, Meeting
from slated.workspace.audit import with_documents
from slated.workspace.unfinished import marked_by_a_stash, unfinished_in


class Findings(Struct, frozen=True):
    context: Context | None  # for the audit, which a working session does not get
    cautions: tuple[Flag, ...] = ()
    ci: CiState | None = None


class Company(Struct, frozen=True):
    """What the default branch and the other sessions mean for one."""

    meetings: tuple[Meeting, ...] = ()
    passes: tuple[Check, ...] = ()


class _Texts(Struct, frozen=True):
    """A source's `text_of`, which raises WouldBlock on the event loop."""

    source: Source

    def __call__(self, event: Event) -> str | None:
        if not is_in_a_job():
            raise WouldBlock
        return self.source.text_of(event)


def company_of(snapshot: Snapshot, listed: Sequence[Snapshot], overlaps: Overlaps) -> Company:
    """`listed` are the default list's sessions in its repository."""
    story, tree = snapshot.story, snapshot.workspace.checkout.tree.path
    passes = later_passes(story, tree, ((one.story, one.workspace.checkout.tree.path) for one in listed))
    return Company(meetings_of(story, (one.story for one in listed), overlaps), passes)


def findings_for(files: Files, snapshot: Snapshot) -> Findings:
    """For a session that has stopped. This blocks on the disk."""
    context = audit_context(files, snapshot)
    return Findings(context, context.cautions, context.seen_ci)


def told_findings(snapshot: Snapshot) -> Findings:
    """What its transcripts have to add, which is all for a session that works."""
    reading = snapshot.story, _Texts(snapshot.source), snapshot.memos
    seen = ci_of(*reading)
    return Findings(None, (*ci_flags(seen), *cautions_of(*reading)), seen[0] if seen else None)


def flags_for_the_day(snapshot: Snapshot) -> Sequence[Flag]:
    """An old session has no review. Its failed CI counts until it lands, as others may have mended the branch since."""
    if snapshot.review:
        return snapshot.review.flags
    if snapshot.story.git.landing.landed or not snapshot.is_reachable:
        return ()
    return [*ci_flags(ci_of(snapshot.story, _Texts(snapshot.source), snapshot.memos))]


def unread_findings(snapshot: Snapshot) -> Findings:
    """For a session whose checkout does not answer."""
    is_working = snapshot.story.situation.status.name == "working"
    return Findings(None if is_working else replace(bare_context(snapshot), is_reachable=False))


def reviewed_at_work(snapshot: Snapshot, company: Company) -> Snapshot:
    return reviewed(snapshot, told_findings(snapshot), company)


def reviewed(snapshot: Snapshot, findings: Findings, company: Company) -> Snapshot:
    story = with_passes(snapshot.story, company.passes)
    review = review_of(story, findings.context, findings.cautions, findings.ci, company.meetings)
    return replace(snapshot, story=story, review=review)


def bare_context(snapshot: Snapshot) -> Context:
    """What an audit is given without a look at the disk."""
    story, workspace = snapshot.story, snapshot.workspace
    return Context(
        reply=story.closing_reply,
        checkout=workspace.checkout.tree.path,
        delivery=story.git.delivery or Delivery(),
        other_trees=workspace.checkout.nested,
        foreign=workspace.checkout.foreign,
        has_ci=workspace.settings.ci != "none",
        has_test_hook=bool((hook := workspace.hooks.commit) and "tests" in (hook.check.covers or ())),
        is_gone=workspace.checkout.missing,
        is_reachable=snapshot.is_reachable,
    )


def audit_context(files: Files, snapshot: Snapshot, thread: str = "") -> Context:
    """This blocks on the disk. `thread` is the slug of the one to audit."""
    checkout = snapshot.workspace.checkout
    unfinished = unfinished_in(files, (*checkout.trees, *checkout.nested.values()))
    told, bare = told_findings(snapshot), bare_context(snapshot)
    context = replace(
        bare,
        unfinished=unfinished,
        marked_by_a_stash=marked_by_a_stash(files, checkout.trees, bare.delivery.uncommitted or ()),
        seen_ci=told.ci,
        cautions=told.cautions,
        tidyings=tidyings_since_a_pass(snapshot.story, _Texts(snapshot.source)),
    )
    return with_documents(files, context, snapshot.story, checkout, snapshot.source, thread)
