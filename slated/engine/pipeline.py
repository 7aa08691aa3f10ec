"""One session's way from its logs to its snapshot: conversation, acts, workspace, git's facts, story."""

from collections.abc import Hashable, Mapping
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from slated.agents.source import Source
from slated.base.fold import Matching
from slated.base.memo import Files, Memos
from slated.base.warnings import TypedWarning
from slated.engine.frozen import Freezer
from slated.engine.merged import Merged
from slated.engine.snapshot import Snapshot, lane_of
from slated.events import Command, Event
from slated.facts import Checkout, Document, Doubt, GitFacts, Landing, Settings, Tree
from slated.git.inquiry import Inquiry
from slated.git.question import Question, divided
from slated.log import Child, Conversation, Log
from slated.rules.across.population import has_lost_its_folder
from slated.rules.acts import Acts, GitAct, RunAct
from slated.rules.baselines import baselines_of
from slated.rules.checks import Classes, checks_of
from slated.rules.flow import progress_of
from slated.rules.goal import goal_of
from slated.rules.now import Now
from slated.rules.skills import skill_of
from slated.rules.status import Situation, has_ended, is_listed, situation_of
from slated.rules.story import Story
from slated.workspace.checkout import Origin
from slated.workspace.documents import plan_doc
from slated.workspace.gather import Workspace, gather
from slated.workspace.rewrites import doubts_about, rewritten_among

MANY_EVENTS = 1000  # rules over more than these run off the event loop
_NO_EVENTS = Merged()


class Draft(Struct, frozen=True, eq=False):
    """A session as its transcripts give it. It is the same object for as long as the rules would say the same."""

    source: Source
    memos: Memos
    now: Now
    conversation: Conversation
    events: list[Event]  # its own and its subagents', in one order
    is_listed: bool
    is_reviewed: bool

    @property
    def is_heavy(self) -> bool:
        """Whether folding its new events would hold up the event loop."""
        return len(self.events) - self.memos.folded_so_far(Acts) > MANY_EVENTS

    def acts(self) -> Acts:
        return self.memos.folded(Acts, self.events)

    def lane(self) -> Hashable:
        return self.memos.pure(lane_of, self.conversation.log.start_folder, self.acts().folders)


class Survey(Struct, frozen=True, eq=False):
    """A draft, with what the disk says of it."""

    draft: Draft
    acts: Acts
    workspace: Workspace
    checkout: Checkout  # the workspace's, which each request reads of every listed session
    branch: str | None
    plan: Document | None
    doubts: tuple[Doubt, ...]  # about its brief and its plan doc
    git: GitFacts | None = None  # None until git has answered
    is_reachable: bool = True  # False where the disk did not answer, or refused


class Pipeline:
    """All that is kept of one session between requests. None of it changes an answer."""

    __slots__ = ("_children", "_draft", "_freezers", "_given", "_memos", "_merged", "_source")

    def __init__(self, source: Source) -> None:
        self._source, self._memos, self._merged = source, Memos(), _NO_EVENTS
        self._freezers: dict[Log, Freezer] = {}
        self._given: tuple[Child, ...] | None = None  # the subagents that `_children` are frozen from
        self._children: tuple[Child, ...] = ()
        self._draft: Draft | None = None

    def freeze(self, live: Conversation) -> Conversation:
        """A copy that later reads leave alone: the same object as last time, if nothing has changed."""
        is_another_log = bool(self._freezers) and live.log not in self._freezers  # it may share amended events
        if self._source.reuses_children and live.children is self._given and not is_another_log:
            freezers = [self._freezers[live.log]]
        else:
            self._freezers = {log: self._freezers.get(log) or Freezer(log) for log in live.logs}
            self._children = tuple(replace(one, log=self._freezers[one.log].freeze()) for one in live.children)
            self._given, freezers = live.children, list(self._freezers.values())
        log, children = freezers[0].freeze(), self._children
        if is_another_log or any(freezer.is_unsure for freezer in freezers):
            self.close()
            self._memos, self._merged = Memos(), _NO_EVENTS
        return self._memos.pure(
            Conversation, live.id, live.agent, log, live.liveness, children, live.title, live.warnings, live.is_named
        )

    def close(self) -> None:
        self._memos.clear()

    def draft(self, frozen: Conversation, at: float, *, review_old: bool) -> Draft:
        """`frozen` is the last that `freeze` gave."""
        last = self._draft
        if last and last.conversation is frozen and last.now.move_to(at):
            if last.is_reviewed != (last.is_listed or review_old):
                self._draft = last = replace(last, is_reviewed=not last.is_reviewed)
            return last
        self._merged = self._merged.following([log.events for log in frozen.logs]) if frozen.children else _NO_EVENTS
        events = self._merged.events if frozen.children else frozen.log.events
        listed = is_listed(frozen, now := Now(at))
        self._draft = Draft(self._source, self._memos, now, frozen, events, listed, listed or review_old)
        return self._draft


def survey(files: Files, draft: Draft, user: Settings, head: str | None = None) -> Survey:
    """This blocks on the disk. `head` is the branch checked out, where only git could tell it."""
    memos, log, acts = draft.memos, draft.conversation.log, draft.acts()
    origin = Origin(log.start_folder, log.original_folder, log.branch)
    workspace = memos.traced(files, gather, memos, origin, log.first_prompt, acts, draft.source, user)
    checkout = workspace.checkout
    if workspace.refusal:
        landing = Landing(None, "slated is not allowed to read a folder that it works in.")
        git = GitFacts(landing, committed=any(act.surely_committed for act in acts.git), problem=workspace.refusal)
        return Survey(draft, acts, workspace, checkout, log.branch, None, (), git, is_reachable=False)
    # Once it has ended, the checkout may move on to other branches without it.
    is_over = has_ended(draft.conversation, draft.now)
    at_work = not is_over and checkout.tree.git_dir is not None
    branch = checkout.head or head if at_work or checkout.left_its_folder else log.branch
    plan = files.cached(plan_doc, checkout.tree, branch) if branch else None
    doubts: tuple[Doubt, ...] = ()
    if is_over and (workspace.brief or plan):
        paths = tuple(document.path for document in (workspace.brief, plan) if document)
        doubts = memos.reading(files, doubts_about, paths, draft.conversation, draft.source)
    return Survey(draft, acts, workspace, checkout, branch, plan, doubts)


def question_of(surveyed: Survey, repositories: tuple[str, ...] = ()) -> Question:
    """What git is asked. `repositories` are those of the default list."""
    memos, checkout, acts = surveyed.draft.memos, surveyed.checkout, surveyed.acts
    edits = acts.edited.without(checkout.outside, memos, "in the checkout")
    git = memos.folded(Matching, acts.git, _ran_at_home, checkout.foreign).items if checkout.foreign else acts.git
    known = repositories if has_lost_its_folder(checkout) else ()
    settings = surveyed.workspace.settings
    inquiry = Inquiry(checkout, edits, git, settings.default_branch, known, settings.repository_dirs)
    if unseen := tuple(doubt.path for doubt in surveyed.doubts if not doubt.is_contradicted):
        inquiry = replace(inquiry, documents=unseen, stopped=surveyed.draft.conversation.last_active)
    question = Question(memos, inquiry, surveyed.draft.is_reviewed, surveyed.branch)
    return memos.pure(divided, question, acts, surveyed.workspace.default_branches) if checkout.nested else question


def _ran_at_home(act: GitAct, foreign: frozenset[str]) -> bool:
    return act.folder not in foreign


def snapshot_of(surveyed: Survey, git: GitFacts, plans_taken: Mapping[str, float]) -> Snapshot:
    draft, acts, workspace = surveyed.draft, surveyed.acts, surveyed.workspace
    situation = situation_of(draft.conversation, draft.now, partial(_is_check, acts, workspace.checks), plans_taken)
    inputs = (
        draft.conversation,
        situation,
        acts,
        workspace,
        git,
        surveyed.branch,
        surveyed.plan,
        surveyed.doubts,
        surveyed.is_reachable,
        draft.is_reviewed,
    )
    return draft.memos.pure(_snapshot, draft.memos, draft.source, *inputs)


def is_heavy(surveyed: Survey) -> bool:
    """Whether its snapshot takes rules over so many new events that they would hold up the event loop."""
    earlier: Snapshot | None = surveyed.draft.memos.last(_snapshot)
    return surveyed.acts.events - (earlier.story.acts.events if earlier else 0) > MANY_EVENTS


def _is_check(acts: Acts, classes: Classes, command: Command) -> bool:
    runs = (act for act in acts.unsettled if isinstance(act, RunAct) and act.event is command)
    return any(classes[act.run, act.folder] for act in runs)


def _every_tree(checkout: Checkout) -> tuple[Tree, ...]:
    """With those where it only ran something."""
    return tuple(sorted({*checkout.trees, *filter(None, checkout.by_folder.values())}, key=lambda tree: tree.path))


def _snapshot(
    memos: Memos,
    source: Source,
    conversation: Conversation,
    situation: Situation,
    acts: Acts,
    workspace: Workspace,
    git: GitFacts,
    branch: str | None,
    plan: Document | None,
    doubts: tuple[Doubt, ...],
    is_reachable: bool,
    wants_review: bool,
) -> Snapshot:
    checkout, settings = workspace.checkout, workspace.settings
    rewritten = rewritten_among(doubts, git.documents)
    brief, plan = (None if one and one.path in rewritten else one for one in (workspace.brief, plan))
    built = acts.edited.without(checkout.outside, memos, "in the checkout").without(git.ignored, memos, "built")
    trees = memos.pure(_every_tree, checkout)
    baselines = baselines_of(memos, acts, built, trees, bool(git.landing.landed))
    paths = tuple(tree.path for tree in trees)
    classes, hooks, dropped_from = workspace.checks, workspace.hooks, git.landing.dropped_from
    checks = checks_of(
        memos, acts, built.all, classes, hooks, paths, checkout.beside, baselines, situation, dropped_from
    )
    skill, problems = memos.pure(skill_of, acts.skills, acts.prompts, workspace.skills, workspace.skills_by_path)
    progress = progress_of(memos, conversation, acts, built, checks, git, skill, brief, settings, source.is_private)
    goal = memos.pure(goal_of, conversation.log.first_prompt, branch, brief, plan)
    edits, documents = built.all, tuple(filter(None, (brief, plan)))
    story = Story(
        memos, conversation, situation, acts, edits, checks, git, skill, progress, goal, branch, documents, rewritten
    )
    warnings = (*conversation.warnings, *problems, *settings.problems, *filter(None, [git.problem]))
    if git.landing.has_no_branch and settings.default_branch and not checkout.nested:
        lacks = f'the setting default_branch is "{settings.default_branch}", and the repository has no such branch'
        warnings += (TypedWarning("settings", f"{checkout.tree.home}: {lacks}"),)
    return Snapshot(conversation.id, source, workspace, story, warnings, is_reachable, memos, wants_review)
