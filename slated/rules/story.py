"""All that the rules know of one session. The list, the audit, the map, the breadcrumb and the day read it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from slated.base.fold import Matching
from slated.base.memo import Memos
from slated.base.sittings import Span, merged
from slated.events import PlanProposal, Prompt, Question
from slated.facts import Delivery, Document, GitFacts
from slated.log import Conversation
from slated.rules.acts import Acts, EditAct, GitAct, RunAct, after
from slated.rules.checks import Check, Checks
from slated.rules.code_files import is_code, is_of_ci
from slated.rules.flow import CHECK_FAILED, Progress, word_of
from slated.rules.goal import Goal
from slated.rules.landing.requests import requests_opened
from slated.rules.skills import SkillInUse
from slated.rules.status import Situation
from slated.rules.todos import Task, tasks_of
from slated.shell.verdict import PUSH_REJECTED


class Story(Struct, frozen=True, eq=False, dict=True):
    memos: Memos
    conversation: Conversation
    situation: Situation
    acts: Acts
    edits: list[EditAct]  # those that count as Build
    checks: Checks
    git: GitFacts
    skill: SkillInUse | None
    progress: Progress
    goal: Goal | None
    branch: str | None
    documents: tuple[Document, ...]  # its brief and its plan doc
    rewritten: tuple[str, ...] = ()  # the paths of those left out, as they now describe other work
    asked_by_itself: bool = False  # so its open turn, and the call that asks, are not held against it
    later_passes: tuple[Check, ...] = ()  # other sessions', which settle failures of its own

    @property
    def settled(self) -> "Story":
        """The story for judging what is left to do. Its flow stays what the session itself did."""
        return self._with_later_passes if self.later_passes else self  # one that kept itself would outlive its use

    @cached_property
    def _with_later_passes(self) -> "Story":
        return replace(self, checks=self.checks.followed_by(self.later_passes), later_passes=())

    @property
    def is_settled(self) -> bool:
        return bool(self.later_passes) and not self.settled.checks.standing

    @cached_property
    def word(self) -> str:
        return word_of(self.progress, self.situation.status, asked=self.conversation.log.first_prompt is not None)

    @property
    def stopped_on_failure(self) -> bool:
        return self.word == CHECK_FAILED

    @property
    def has_unlanded_work(self) -> bool:
        return self.progress.has_work and self.git.landing.landed is False

    @property
    def is_folded(self) -> bool:
        """Whether the session ended with no failed or unlanded work, so that a list may just count it."""
        status, retries = self.situation.status, self.checks.standing and not self.git.landing.landed
        if status.name != "ended" or self._has_work_left:
            return False
        if self.git.delivery and self.git.delivery.is_given_up:
            return not (status.outcome == "error" and self.was_asked_for_more)
        broke_off = status.outcome == "error" and not self.was_carried_on
        failed = broke_off or ((self.stopped_on_failure or retries) and not self.is_settled)
        return not failed and not self.has_unlanded_work

    @property
    def was_carried_on(self) -> bool:
        """Whether it has ended, and somebody else has landed its last edits."""
        if self.situation.status.name != "ended" or not (self.edits and self.git.landing.landed):
            return False
        return not (after(self.commits, self.edits[-1].position) or self.was_asked_for_more)

    @property
    def was_landed_for_it(self) -> bool:
        """Whether the work of its last turn landed after it had stopped, which answers what that turn left open."""
        landing = self.git.landing
        if not landing.landed or self.was_asked_for_more:
            return False
        if not self.commits:
            return True
        last, is_local = self.commits[-1], landing.on == "local"
        since = {edit.change.path: edit.change.how for edit in after(self.edits, last.position)}
        if any(how != "delete" for how in since.values()):
            return True
        if last.committed_on in (None, landing.branch) and (is_local or self.pushed_after_committing):
            return False
        later = after(self.acts.git, last.position)
        return not any(act.delivers_to(landing.branch) or (is_local and act.action.verb == "merge") for act in later)

    @property
    def was_asked_for_more(self) -> bool:
        """Whether its last turn began after all of its work, so that what became of the work does not end that turn."""
        work = [*self.edits[-1:], *self.commits[-1:]]
        return bool(self.acts.prompts) and all(act.position < self.acts.prompts[-1].position for act in work)

    @property
    def _has_work_left(self) -> bool:
        """Though the rest has landed, or whether it has cannot be told."""
        if (delivery := self.git.delivery) is None:
            return False
        is_unsure = self.git.landing.landed is None and self.git.committed
        is_unpushed = is_unsure and delivery.pushed is False and delivery.can_go_further
        return bool(delivery.branches_left or self.files_left(delivery) or is_unpushed or self.held_up(delivery))

    def held_up(self, delivery: Delivery) -> Literal["rejected", "proposed"] | None:
        """What keeps its work on the local default branch, where that is not its last stop."""
        landing, acts = self.git.landing, self.acts.git
        if not (landing.landed and landing.on == "local" and delivery.has_remote):
            return None
        arrival = next((act for act in reversed(acts) if _moves_the_trunk(act, landing.branch)), None)
        if arrival is None:
            return "rejected" if self._was_refused_on_the_trunk and not delivery.pushed else None
        later = (act for act in reversed(after(acts, arrival.position)) if act.folder == arrival.folder)
        last = next((act for act in later if act.action.verb in ("push", "pr_merge", "pr_close")), None)
        if last is None or last.action.verb != "push" or last.delivers_to(landing.branch):
            return None
        if not delivery.pushed:
            return "rejected" if last.was_refused else None
        # With neither, a push to another branch may be a deployment.
        needs_a_merge = requests_opened(acts) or any(act.outcome and act.outcome.git.push_failed for act in acts)
        return "proposed" if needs_a_merge else None

    @property
    def _was_refused_on_the_trunk(self) -> bool:
        """Whether it never left the default branch, and its last push failed. A script may have made the commit."""
        has_left = any(act.action.verb in ("checkout", "worktree") for act in self.acts.git)
        if has_left or not self.edits or self.conversation.log.branch != self.git.landing.branch:
            return False
        return self.refused_push is not None

    @property
    def refused_push(self) -> GitAct | RunAct | None:
        """Its last push since its last edit, if that was refused. A script or a task may have made it."""
        for act in reversed(after(self.acts.attempts, self.edits[-1].position if self.edits else -1)):
            if isinstance(act, GitAct) and act.action.verb == "push":
                return act if act.was_refused else None
            if act.verdict.basis == PUSH_REJECTED:
                return act
        return None

    def files_left(self, delivery: Delivery) -> tuple[str, ...]:
        """Those that are not committed. Once its work has landed, a file may be dirty by somebody else's change."""
        landing = self.git.landing
        return () if landing.landed and not landing.left_out else delivery.uncommitted or ()

    @property
    def closing_reply(self) -> str:
        turn = self.conversation.log.turn
        return turn.text if turn.state in ("completed", "replied") else ""

    @cached_property
    def prompts(self) -> list[tuple[int, Prompt]]:
        return [(act.position, act.event) for act in self.acts.prompts if isinstance(act.event, Prompt)]

    def prompts_that(self, test: Callable[[Prompt], object], start: int = 0) -> list[tuple[int, Prompt]]:
        """Each is tested once, though the session is audited after every turn."""
        return self.memos.folded(Matching, self.prompts[start:], _holds_of_the_prompt, test, name=test).items

    @property
    def tasks(self) -> list[Task]:
        return self.memos.pure(tasks_of, self.acts.todos)

    @property
    def code_edits(self) -> list[EditAct]:
        """The edits that a passed check no longer vouches for."""
        return [*filter(is_code, self.edits)]

    @property
    def has_code_edits(self) -> bool:
        return any(map(is_code, reversed(self.edits)))

    @property
    def needs_no_check(self) -> bool:
        """Whether all that it edited is documents."""
        return bool(self.edits) and not (self.has_code_edits or any(map(is_of_ci, self.edits)))

    @cached_property
    def commits(self) -> list[GitAct]:
        return [act for act in self.acts.git if act.surely_committed]

    @cached_property
    def pushes(self) -> list[GitAct]:
        return [act for act in self.acts.git if act.surely_pushed]

    @property
    def pushed_after_committing(self) -> bool:
        """Whether it has pushed, and made no commit since."""
        return bool(self.pushes) and not after(self.commits, self.pushes[-1].position)

    def waits(self) -> list[Span]:
        """The times in the past when the session waited for the person, or lay dead until they came back."""
        return merged(self._waits())

    def _waits(self) -> Iterator[Span]:
        for event in self.conversation.log.events:
            if isinstance(event, Prompt) and event.follows and 0 < event.follows.at < event.at:
                yield event.follows.at, event.at
            elif isinstance(event, Question | PlanProposal) and event.ended > event.at:
                yield event.at, event.ended
        sittings = merged(span for log in self.conversation.logs for span in log.sittings)
        returns = {prompt.at for _, prompt in self.prompts}
        yield from ((earlier[1], later[0]) for earlier, later in pairwise(sittings) if later[0] in returns)


def _moves_the_trunk(act: GitAct, trunk: str | None) -> bool:
    """As far as the transcript shows: a commit there, or the merge of another branch."""
    if act.action.verb == "merge":
        return (act.action.subject or "").rpartition("/")[2] != trunk
    return act.surely_committed and act.committed_on in (None, trunk)


def _holds_of_the_prompt(placed: tuple[int, Prompt], test: Callable[[Prompt], object]) -> bool:
    return bool(test(placed[1]))
