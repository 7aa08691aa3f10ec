"""One stage of the map, and the words for it."""

from dataclasses import dataclass, field

from slated.events import Event, Prompt
from slated.rules.points import quote, typed
from slated.rules.reports.titles import (
    TITLE,
    is_a_title,
    is_order,
    only_reports,
    question_in,
    reads_as_words,
    request_in,
    stands_alone,
)
from slated.rules.reports.words import Mark
from slated.rules.reports.work import Work
from slated.text import shown

LEFT = "never ticked"
LONGEST_TITLE = 160
_SUMMARY = 200
_BARE_TICK = "done, with no edit or check of its own"


@dataclass(eq=False, slots=True)
class Piece:
    """A piece of work: a request, with the prompts that carry it on. A list or several commits give it more stages."""

    prompt: Prompt | None
    plan: str = ""

    @property
    def request(self) -> str:
        return request_in(self.prompt) if self.prompt else ""

    @property
    def title(self) -> str:
        """Empty where the request cannot stand as one."""
        if self.plan:
            return self.plan.removeprefix("Plan: ")
        return request if is_a_title(request := self.request) else ""


@dataclass(eq=False, slots=True)
class Stage:
    number: int
    title: str  # empty until it is told, unless it is a list's item
    mark: Mark
    evidence: str
    event: Event | None = None
    file: str | None = None
    outcome: str = ""  # set early only by what ends it from outside
    inferred: bool = False
    last_number: int | None = None  # where it stands for several
    is_planned: bool = False  # it comes from a list
    piece: Piece = field(default_factory=lambda: Piece(None))
    work: Work = field(default_factory=Work)
    said: str = ""  # the reply's own summary
    reply: Event | None = None
    said_of_edits: bool = False
    note: str = ""
    is_vague: bool = False  # no words were found for a title
    is_sequel: bool = False  # it follows a commit or a reply, with no new request
    shares_commit: bool = False  # earlier stages' edits went into its commit

    def end(self, mark: Mark, outcome: str, evidence: str, event: Event, *, inferred: bool = False) -> None:
        self.mark, self.outcome, self.evidence, self.event, self.inferred = mark, outcome, evidence, event, inferred

    def tell(self) -> None:
        """Give it its title, outcome and evidence, once nothing more happens in it."""
        own = self.title or self._own_title()
        borrowed = own or self._borrowed_title()
        self.title, self.is_vague = shown(borrowed or self._vague_title(), LONGEST_TITLE), not borrowed
        if self.outcome:
            return
        facts = self.work.told(self.title, names_files=not self.is_vague)
        if not facts and self.piece.plan and not self.is_planned:
            facts = "plan approved"
        self.outcome = "; ".join(filter(None, (self.quoted(self.title), facts, self.note)))
        if not self.outcome and self.mark == "completed":
            self.outcome = "no check ran" if self.work.files else _BARE_TICK if self.is_planned else "answered"
        if not own and (asked := self._asked()):
            self.outcome = (
                f"in answer to {asked}" if self.outcome in ("", "answered") else f"{self.outcome}; for {asked}"
            )
        if pointer := self.work.pointer():
            self.evidence, self.event = pointer
        elif self.reply and not self.is_planned:
            self.evidence, self.event = "its reply", self.reply

    def quoted(self, title: str) -> str:
        """The reply's summary, where it adds to the title and the facts."""
        if not self.said or self.said[:40] == title[:40] or (self.work.changes and only_reports(self.said)):
            return ""
        return quote(self.said, _SUMMARY)

    def _asked(self) -> str:
        """The request, where neither the title nor the goal has it."""
        prompt = self.piece.prompt
        if prompt is None or self.is_sequel or self.number == 1 or self.title[:40] == self.piece.request[:40]:
            return ""
        return quote(typed(prompt), 110)

    def _own_title(self) -> str:
        """Its commit's subject, its plan's title, or a request that reads as a title."""
        work, piece = self.work, self.piece
        asked = "" if self.is_sequel else piece.title
        if " " in work.subject and not (asked and (self.shares_commit or piece.plan)):
            return (
                f"Amend the commit: {work.subject}"
                if self.is_sequel and work.commits[0].action.amends
                else work.subject
            )
        if asked or self.is_sequel or work.files:
            return asked
        return question_in(piece.prompt) if piece.prompt else ""

    def _borrowed_title(self) -> str:
        request = "" if self.is_sequel or not reads_as_words(self.piece.request) else self.piece.request
        is_long_order = is_order(request) and len(request) > TITLE
        return self.said if stands_alone(self.said) and not is_long_order else request

    def _vague_title(self) -> str:
        prompt = self.piece.prompt
        if self.work.files:
            return f"Edits to {self.work.file_names()}"
        if prompt and prompt.command:
            return f"Run the {prompt.command[1:]} command"
        return "Look into what you sent" if prompt else "Work with no request on record"
