"""One session's way from its log to its answer. Each stage is kept until its inputs change."""

from collections.abc import Mapping

from msgspec.structs import replace

from slated.agents.source import Source
from slated.base.memo import Files, Memo
from slated.engine.git_worker import GitWorker, Job
from slated.events import Command
from slated.facts import GitFacts, Settings
from slated.git.inquiry import Inquiry
from slated.log import Conversation
from slated.rules.acts import Acts, acts_of
from slated.rules.checks import checks_of
from slated.rules.flow import progress_of
from slated.rules.goal import goal_of
from slated.rules.skills import skill_of
from slated.rules.status import Situation, situation_of
from slated.views import present, wire
from slated.views.present import Reading, Work
from slated.workspace.documents import plan_doc
from slated.workspace.gather import Workspace, gather


class Row:
    def __init__(self, source: Source, conversation: Conversation) -> None:
        self.source, self.conversation = source, conversation
        self._acts = Acts()
        self._acts_from: object = None
        self._project = Memo()
        self._project_from: object = None
        self._inquiry: Inquiry | None = None
        self._asked: Inquiry | None = None
        self._job: Job | None = None
        self._git: GitFacts | None = None
        self._work_from: object = None
        self._view_from: object = None
        self.reading: Reading
        self.view: wire.Session

    @property
    def workspace(self) -> Workspace:
        project: Workspace = self._project.value
        return project

    def gather(self, files: Files, settings: Settings) -> None:
        log = self.conversation.log
        revisions = [log.revision for log in self.conversation.logs]
        if revisions != self._acts_from:
            self._acts, self._acts_from = acts_of(self.conversation), revisions
        inputs = (self._acts, settings, log.start_folder, log.original_folder, log.branch)
        if inputs != self._project_from or not files.holds(self._project):
            self._project = files.compute(gather, log, self._acts, self.source, settings)
            self._project_from = inputs
            checkout, acts = self.workspace.checkout, self._acts
            edits = [edit for edit in acts.edits if edit.change.path in checkout.located]
            git = [act for act in acts.git if act.folder not in checkout.foreign]
            inquiry = Inquiry(checkout, edits, git, self.workspace.settings.default_branch)
            if self._inquiry is None or inquiry != replace(self._inquiry, known=()):
                self._inquiry = inquiry

    def ask_git(self, files: Files, worker: GitWorker, known: tuple[str, ...]) -> Job | None:
        """Start git work if the last answer no longer holds. Gives the job that is worth waiting for."""
        assert self._inquiry
        checkout, job = self._inquiry.checkout, self._job
        if checkout.missing and not checkout.tree.git_dir and known != self._inquiry.known:
            self._inquiry = replace(self._inquiry, known=known)
        if job and job.memo is None:
            return job  # one at a time
        if self._asked is self._inquiry and (job is None or job.holds(files)):
            return None
        self._git, self._asked = self._git_facts() if self._asked else None, self._inquiry
        self._job = worker.start(self._inquiry) if self._inquiry.needs_git else None
        if self._job is None:
            self._git = self._inquiry.without_git("No repository was found for its folder.")
        return self._job

    def _git_facts(self) -> GitFacts:
        assert self._inquiry
        job = self._job
        if job and job.memo:
            facts: GitFacts = job.memo.value
            return facts
        if self._git and not (job and job.awaited_in_vain):
            return self._git  # a job that runs now is a later request's
        slow = f"{self._inquiry.checkout.tree.path}: git is slow to answer, so landing is not known yet"
        facts = self._inquiry.without_git("Git has not answered yet.", slow)
        return replace(facts, ignored=self._git.ignored) if self._git else facts

    def answer(self, files: Files, now: float, plans_taken: Mapping[str, float]) -> None:
        conversation, project = self.conversation, self.workspace
        situation = situation_of(conversation, now, self._is_check, plans_taken)
        work, log, checkout = self._work(situation), conversation.log, project.checkout
        head = checkout.head or work.git.branch
        # Once it has ended, the checkout may move on to other branches without it.
        at_work = situation.status.name != "ended" and checkout.tree.git_dir is not None
        branch = head if at_work or checkout.left_its_folder else log.branch
        plan = files.cached(plan_doc, checkout.tree, branch) if branch else None
        inputs = (
            (id(work), situation, branch, plan, conversation.title, conversation.liveness),
            (conversation.last_active, log.context_tokens, log.context_window, log.file),
        )
        if inputs != self._view_from:
            goal = goal_of(log.first_prompt, branch, project.brief, plan)
            self.reading = Reading(conversation, situation, work, branch, goal, plan)
            self.view, self._view_from = present.session(self.reading), inputs

    def _is_check(self, command: Command) -> bool:
        runs = (act for act in reversed(self._acts.runs) if act.event is command)
        return any((act.run, act.folder) in self.workspace.checks for act in runs)

    def _work(self, situation: Situation) -> Work:
        acts, project, git = self._acts, self.workspace, self._git_facts()
        running = [call for call in situation.running if isinstance(call, Command) and call.script.links]
        counting = self._work_from is None or not (self.reading.work.edits or acts.plans)
        looks = [(len(log.looks), len(log.running)) for log in self.conversation.logs] if counting else None
        inputs = (self._project, git, running, situation.status.held, looks)
        if inputs == self._work_from:
            return self.reading.work
        assert self._inquiry
        edits = [edit for edit in acts.edits if edit.change.path in project.checkout.located]
        edits = [edit for edit in edits if edit.change.path not in git.ignored]
        trees = tuple(tree.path for tree in project.checkout.trees)
        checks = checks_of(acts, project.checks, project.hook, trees, running, situation.status.held)
        skill, problems = skill_of(acts, project.skills, project.skills_by_path)
        progress = progress_of(self.conversation, acts, edits, checks, git, skill, project.brief, project.settings)
        warnings = [*problems, *project.settings.problems, *filter(None, [git.problem])]
        self._work_from = inputs
        return Work(acts, project, git, edits, checks, skill, progress, warnings)
