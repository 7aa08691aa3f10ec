"""The JSON that clients get. Fields are only ever added."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from slated.base.warnings import WarningKind
from slated.facts import Size, StepId
from slated.rules.checks import CheckResult
from slated.rules.flow import StepState, Tone
from slated.rules.goal import GoalSource
from slated.rules.reports.notices import NoticeKind
from slated.rules.reports.pending import PendingKind
from slated.rules.reports.words import Mark, Phase
from slated.rules.review.words import CheckState, CiState, DeliveryState, Group
from slated.rules.status import NeedKind, Outcome, StatusName
from slated.rules.subagents import Subagent
from slated.shell.runners import Kind

Time = str  # RFC 3339, in UTC


class Evidence(Struct, frozen=True):
    text: str
    at: Time | None = None
    file: str | None = None
    line: int | None = None
    commit: str | None = None


class Step(Struct, frozen=True):
    id: StepId
    state: StepState
    tone: Tone
    detail: str
    why: str | UnsetType = UNSET
    evidence: list[Evidence] | UnsetType = UNSET


class Flow(Struct, frozen=True):
    skill: str | None
    current: StepId
    word: str
    bar: bool
    waiting_on: str | None
    retries: int
    check: CheckResult | None
    stale: bool
    has_work: bool  # it has edited or committed something
    landed: bool | None
    landed_on: Literal["origin", "local"] | None
    steps: list[Step]
    stopped_on_failure: bool = False  # the word is "Check failed"


class DoneWhen(Struct, frozen=True):
    text: str
    done: bool


class Goal(Struct, frozen=True):
    text: str
    source: GoalSource
    issue: int | None
    done_when: list[DoneWhen]
    path: str | None


class Needs(Struct, frozen=True):
    kind: NeedKind
    text: str
    closing: bool  # asked at the end of a reply, so no dialog is up
    is_shortened: bool = False  # `text` is not all of it, or not as it was written; `details.request` is


class Notice(Struct, frozen=True):
    kind: NoticeKind
    mark: str  # tells one occasion of its kind from the next
    title: str
    body: str
    covered_by: list[NoticeKind]  # a client that tells one of these leaves this one out


class Context(Struct, frozen=True):
    tokens: int
    window: int | None  # null where the agent does not record it


class Moment(Struct, frozen=True):
    step: StepId
    text: str
    at: Time | None
    result: CheckResult | None = None


class Flag(Struct, frozen=True):
    kind: str  # more may come, so show the text of one that you do not know
    text: str
    is_grave: bool  # it asks for a fix, and not just a look
    evidence: list[Evidence] | UnsetType = UNSET


class Review(Struct, frozen=True):
    group: Group
    verdict: Literal["yes", "no"] | None  # the plain audit's; null while it works
    checks: CheckState
    delivery: DeliveryState | None  # null with no work
    ci: CiState | None
    changes: Size | None
    flags: list[Flag]  # the gravest first
    next: str | None
    line: str  # the checks, the delivery and the size, in a few words


class FailedCheck(Struct, frozen=True):
    label: str
    tests: list[str]  # the names of those that failed
    output: str  # its end, with its line breaks


class Clash(Struct, frozen=True):
    line: int  # where `text` starts, from 1
    text: str  # the session's own lines; empty where it removed them
    other_line: int
    other_text: str


class Overlap(Struct, frozen=True):
    path: str
    conflicts: bool | None  # null where that cannot be told
    why: str
    clashes: list[Clash]


class Meeting(Struct, frozen=True):
    """What a session's unlanded work has in common with one other side."""

    name: str
    session: str | None  # null for the default branch
    files: list[Overlap]  # that both have changed
    shared: list[str]  # the files that both have edited and not committed, in one checkout


class Details(Struct, frozen=True):
    """What only the answer for one session has."""

    why: str
    evidence: list[Evidence]
    landing: str
    background: list[str]
    timeline: list[Moment]
    transcript: str | None
    reply: str | None = None  # the last one, whole and with its line breaks, as is `request`
    request: str | None = None  # the command, question or plan that waits for the person
    options: list[str] = []  # of that question
    failures: list[FailedCheck] = []
    meetings: list[Meeting] = []


class Session(Struct, frozen=True):
    id: str
    agent: str
    project: str
    checkout: str | None
    branch: str | None
    title: str | None
    status: StatusName
    live: bool | None
    pid: int | None
    outcome: Outcome | None
    needs: Needs | None
    now: str  # what it needs, does or last said, in a line
    since: Time | None  # when its status began
    last_active: Time | None
    folded: bool  # ended with no failed or unlanded work, so a list may just count it
    goal: Goal | None
    latest_prompt: str | None
    flow: Flow
    row: str
    header: str
    subagents: list[Subagent]
    context: Context | None
    details: Details | UnsetType = UNSET
    notices: list[Notice] = []
    status_mark: str = ""  # with `status_label`, how `header` shows the status
    status_label: str = ""
    headline: str = ""  # what the session is about now
    review: Review | None = None  # null only in `all=1`, for sessions that the default list no longer has


class SessionList(Struct, frozen=True):
    sessions: list[Session]
    warnings: list[str]
    here: str | UnsetType | None = UNSET  # with `here=`: the id of the session to show for those folders


class Changes(Struct, frozen=True):
    changed: list[Session]
    removed: list[str]
    order: list[str]
    warnings: list[str]


class FileDiff(Struct, frozen=True):
    path: str
    change: Literal["added", "modified", "deleted"]
    added: int
    removed: int
    omitted: Literal["binary", "huge", "unknown"] | None  # why it is only named
    patch: str  # empty with `stat=1`
    before: str | None = None  # only with `sides=`, as is `after`
    after: str | None = None


class Diff(Struct, frozen=True):
    id: str
    source: Literal["checkout", "commits", "transcript"]
    files: list[FileDiff]
    notes: list[str]


class Work(Struct, frozen=True):
    """A session, by the name that its work goes by."""

    id: str
    project: str
    name: str
    status: StatusName
    group: Group
    uncommitted: bool
    headline: str


class Conflict(Struct, frozen=True):
    work: Work
    other: Meeting  # with only the files that conflict, or are shared


class HeldBack(Struct, frozen=True):
    work: Work
    why: str


class Changing(Struct, frozen=True):
    work: Work
    files: list[str]
    same_checkout: bool


class Conflicts(Struct, frozen=True):
    conflicts: list[Conflict]  # each pair once
    order: list[Work]  # in which the finished branches merge cleanly, project by project
    held_back: list[HeldBack]  # the other finished branches
    changing: list[Changing]  # only with `path=`: the other sessions that have unlanded changes there
    warnings: list[str]


class Point(Struct, frozen=True):
    text: str
    inferred: bool  # it rests on a guess at wording
    at: Time | None
    file: str | None
    line: int | None


class PushedCommit(Struct, frozen=True):
    checkout: str
    commit: str


class Audit(Struct, frozen=True):
    id: str
    verdict: Literal["yes", "no"]
    request_judged: bool  # False where no list says what was to be done
    claims_done: bool  # the closing reply seems to say so
    done: list[Point]
    open: list[Point]
    missed_value: list[Point]
    evidence: list[Point]
    next: str
    commits: list[str]  # those whose hashes it printed, oldest first
    last_commit: str | None
    checkout: str | None
    pushed_head: str | None = None  # of its branch on the remote, while its work there has not landed
    pushed_commits: list[PushedCommit] = []  # one for each repository, where it worked outside its own


class Stage(Struct, frozen=True):
    number: int
    last_number: int | None  # where one line stands for several stages
    mark: Mark
    title: str
    outcome: str
    evidence: Evidence
    inferred: bool


class TaskChange(Struct, frozen=True):
    action: Literal["create", "update", "delete"]
    id: str | None
    subject: str
    description: str | None
    status: str | None


class SessionMap(Struct, frozen=True):
    id: str
    goal: str
    goal_change: str | None
    stages: list[Stage]
    needs: str | None
    next: str | None
    tasks: list[TaskChange]  # only with `mode=tasks` or `mode=reset`


class Waste(Struct, frozen=True):
    duration: int  # minutes, as is `waiting`
    loops: int
    rework: int
    waiting: int
    red: int
    escalations: int


class Crumb(Struct, frozen=True):
    id: str
    light: Literal["G", "Y", "R"]
    phase: Phase
    header: str
    footer: str
    takt: int
    jidoka: bool
    inferred: bool
    metrics: Waste


class Sitting(Struct, frozen=True):
    start: Time
    end: Time  # its last evidence
    open: bool
    active: list[list[Time]]  # the stretches in which some session worked, each a start and an end


class Landed(Struct, frozen=True):
    id: str
    goal: str
    on: str
    reverted: bool = False


class ChecklistItem(Struct, frozen=True):
    step: Literal["check", "commit", "land"]
    done: bool | None
    next: bool


class Reason(Struct, frozen=True):
    kind: PendingKind
    text: str


class Pending(Struct, frozen=True):
    id: str
    goal: str
    branch: str | None
    last_active: Time | None
    reasons: list[Reason]
    checklist: list[ChecklistItem]  # empty where it changed nothing
    command: str


class DaySession(Struct, frozen=True):
    id: str
    headline: str
    agent: str
    branch: str | None
    start: Time  # its first evidence of the day
    end: Time


class ProjectDay(Struct, frozen=True):
    project: str
    path: str | None
    sittings: list[Sitting]
    active: int  # seconds, as is `waiting`
    waiting: int
    files: list[str]
    commits: list[str]
    landed: list[Landed]
    pending: list[Pending]
    sessions: list[DaySession] = []  # all that took part in the sittings, earliest first


class Today(Struct, frozen=True):
    since: Time
    until: Time
    active: int
    projects: list[ProjectDay]
    warnings: list[str]


class ExplainedLink(Struct, frozen=True):
    command: str
    check: Kind | None
    notes: list[str]


class Explanation(Struct, frozen=True):
    check: bool
    waiting_on: str | None
    links: list[ExplainedLink]
    settings: str  # the file where a miss can be fixed
    suggestion: str
    warnings: list[str]


class Whereabouts(Struct, frozen=True):
    id: str
    live: bool | None
    processes: list[list[int]]  # each process that may be its terminal program, followed by its ancestors
    terminal: str | None
    folder: str | None  # where to resume it
    resume: list[str]
    environment: dict[str, str]
    attach: list[str] | None = None  # the command that shows it, while it runs in the background


class Visitor(Struct, frozen=True):
    id: str
    agent: str
    folders: list[str]  # where it, or a subagent that has not finished, has been, read, edited or run something


class Visits(Struct, frozen=True):
    sessions: list[Visitor]  # those that have not ended
    unread: list[str] = []  # a warning for each transcript or agent's folder that may hide more


class Statusline(Struct, frozen=True):
    line: str
    session: str | None
    others: int  # that need the person
    queue: dict[str, int] = {}  # how many sessions wait in each of the groups answer, fix and review


class Ticket(Struct, frozen=True):
    ticket: str
    port: int


class Token(Struct, frozen=True):
    token: str


class Folder(Struct, frozen=True):
    agent: str
    path: str
    variable: str  # the environment variable that moves it
    exists: bool
    sessions: int
    skipped_lines: int
    versions: list[str]
    liveness: str
    unknown_records: dict[str, int] = {}  # kinds of record that slated does not know, and in how many transcripts


class Finding(Struct, frozen=True):
    problem: str
    fix: str
    kind: WarningKind = "fault"


class Diagnosis(Struct, frozen=True):
    folders: list[Folder]
    watcher: str
    settings: str
    problems: list[Finding]


class Configuration(Struct, frozen=True):
    files: list[str]
    settings: dict[str, list[str | float] | str | None]
    problems: list[str]


class Health(Struct, frozen=True):
    status: Literal["ok"]
    version: str
    pid: int
    port: int | None
    loading: list[int] | None  # during a long request: sessions read, and in all


class Problem(Struct, frozen=True):
    code: str
    message: str


class Error(Struct, frozen=True):
    error: Problem
