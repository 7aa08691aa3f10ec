"""What lights each step, and the words and evidence that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from slated.base.paths import absolute, basename
from slated.events import Command, Event, HandOff, PlanApproved, Read, Search, Todos, ToolUse
from slated.facts import Document, GitFacts
from slated.log import Log
from slated.rules.acts import Act, Acts, EditAct
from slated.rules.checks import Check, Checks
from slated.text import counted

PUBLISH_TOOLS = ("create_doc", "publish_artifact", "publish_app", "publish_widget")
START = -1  # the position of what is lit from the outset
_REPORTS = (".md", ".markdown", ".html", ".htm")
_EVIDENCE = 5  # the most recent pieces are enough


@dataclass(frozen=True, slots=True)
class Clue:
    text: str
    event: Event | None = None
    commit: str | None = None
    file: str | None = None


@dataclass(slots=True)
class Light:
    why: str
    lit: bool = False
    position: int | None = None  # where it last made its step current
    detail: str = ""
    clues: list[Clue] = field(default_factory=list)


def overview(logs: Sequence[Log], until: Event | None, brief: Document | None) -> Light:
    files, searches = set(), 0
    for log in logs:
        for events in (log.looks, log.events):
            for event in events:
                if until and (event.line >= until.line if event.file == until.file else event.at >= until.at):
                    break
                if isinstance(event, Read) and event.state in ("open", "ok"):
                    files.add(event.path)
                elif isinstance(event, Search) and event.state in ("open", "ok"):
                    searches += 1
                elif isinstance(event, Command) and event.state != "refused":
                    files.update(absolute(path, event.folder) for path in event.script.reads)
                    searches += event.script.searches
    words = ["read the brief"] if brief and brief.approved else []
    words += [f"{'' if words else 'read '}{counted(len(files), 'file')}"] if files else []
    words += [counted(searches, "search", "searches")] if searches else []
    prompt = logs[0].first_prompt
    clues = [Clue("the first prompt", prompt)] if prompt else []
    why = "The session started. It counts what was read and searched before the first plan or edit."
    return Light(why, True, START, ", ".join(words), clues)


def plan(acts: Acts, brief: Document | None, work_began: int | None) -> Light:
    light = Light("An approved plan or brief, a todo list or a hand-off lights it.")
    words, hand_offs = {}, 0
    if brief and brief.approved:
        light.lit, light.position, words["brief"] = True, START + 1, "approved brief"
        light.clues.append(Clue("an approved brief opened the session", file=brief.path))
    for act in acts.plans:
        event, light.lit = act.event, True
        if isinstance(event, PlanApproved) or work_began is None or act.position < work_began:
            light.position = act.position
        if isinstance(event, PlanApproved):
            words["approved"] = "plan approved"
        elif isinstance(event, HandOff):
            hand_offs += 1
            words["hand-offs"] = counted(hand_offs, "hand-off")
        else:
            words["todos"] = "todo list"
    light.clues += [Clue(_plan_words(act.event), act.event) for act in acts.plans[-_EVIDENCE:]]
    light.detail, light.clues = ", ".join(words.values()), light.clues[-_EVIDENCE:]
    return light


def _plan_words(event: Event) -> str:
    if isinstance(event, PlanApproved):
        return f"plan approved: {event.title}"
    if isinstance(event, HandOff):
        return f"scheduled {event.to}" if event.scheduled else f"message to {event.to}"
    assert isinstance(event, Todos)
    return "todo: " + "; ".join(item.text for item in event.items[:6])


def build(edits: Sequence[EditAct], git: GitFacts, retries: int) -> Light:
    light = Light("A successful change to a file in the session's own checkout lights it.")
    latest = {edit.change.path: edit for edit in edits}
    words = [counted(len(latest), "file")] if edits else []
    words += ["committed"] * git.committed + [f"retry {retries}"] * bool(retries and edits)
    light.detail = ", ".join(words)
    if edits:
        light.lit, light.position = True, edits[-1].position
        for edit in sorted(latest.values(), key=lambda edit: edit.position)[-_EVIDENCE:]:
            verb = "removed" if edit.change.how == "delete" else "edited"
            light.clues.append(Clue(f"{verb} {basename(edit.change.path)}", edit.event))
    if git.committed and git.landing.commit:
        light.clues.append(Clue("committed", commit=git.landing.commit))
    return light


def check(checks: Checks, stale: bool) -> Light:
    light = Light(
        "A test, linter, type checker or gate lights it. Its own exit code or summary gives the result,"
        " and a failure stands until a check of its kind passes."
    )
    if checks.all:
        shown = checks.running or (checks.standing or checks.all)[-1]
        words = [f"{shown.label} {'result unknown' if shown.result == 'unknown' else shown.result}"]
        words += ["partly re-run"] * (checks.partly and shown.result == "passed")
        words += ["edited since"] * (stale and not checks.running)
        light.lit, light.position, light.detail = True, checks.all[-1].position, ", ".join(words)
        recent = {one.position: one for one in (*checks.standing[-_EVIDENCE:], *checks.all[-_EVIDENCE:])}
        light.clues = [Clue(check_words(recent[position]), recent[position].event) for position in sorted(recent)]
    return light


def check_words(check: Check) -> str:
    summary = check.verdict.summary.line if check.verdict.summary else ""
    basis = "; ".join(dict.fromkeys(filter(None, (check.verdict.basis, summary))))
    if check.result == "unknown":
        basis = "its exit code is hidden and it printed no summary" if check.ran_to_its_end else "it did not finish"
    return f"{check.label} {check.result}" + (f" ({basis})" if basis and check.result != "running" else "")


def land(acts: Acts, git: GitFacts) -> Light:
    landing = git.landing
    light = Light(landing.why, lit=landing.position is not None)
    event = next((act.event for act in (*acts.git, *acts.edits) if act.position == landing.position), None)
    if landing.landed and landing.position is not None:
        words = [f"on origin/{landing.branch}" if landing.on == "origin" else f"on {landing.branch}, local only"]
        light.clues.append(Clue(words[0], event, landing.commit))
        words += [f"{counted(landing.left_out, 'file')} left uncommitted"] if landing.left_out else []
        if card := _card(acts, landing.position):
            words.append("card sent")
            light.clues.append(Clue("card sent", card.event))
        light.detail = ", ".join(words)
    elif landing.merge_unseen:
        light.detail = "pull request merged, not fetched yet"
    else:
        earlier = ["earlier work landed"] * light.lit
        light.detail = ", ".join([*earlier, *_pushed(acts, landing.position)])
        light.clues = [Clue(words, event) for words in earlier]
    return light


def _card(acts: Acts, landed_at: int) -> Act | None:
    messages = [act for act in acts.plans if isinstance(act.event, HandOff) and not act.event.scheduled]
    cards = [act for act in acts.tools if isinstance(act.event, ToolUse) and act.event.name.endswith("_card")]
    return next((act for act in (*messages, *cards) if act.position > landed_at), None)


def _pushed(acts: Acts, after: int | None) -> list[str]:
    """A push since the last commit, with its pull request."""
    pushed, request = "", None
    for act in acts.git:
        if act.outcome is None or (after is not None and act.position <= after):
            continue
        report = act.outcome.git
        if act.action.verb == "commit" and act.verdict.result != "failed":
            pushed = ""
        elif act.surely_pushed:
            branch = report.pushed[-1].branch if report.pushed else act.action.subject
            pushed = f"pushed {branch}" if branch else "pushed"
        request = report.pull_request or request
    return [pushed] * bool(pushed) + [f"pull request #{request}"] * bool(request)


def asked(prompt: Event | None) -> Light:
    return Light("Research was asked for.", True, START, "", [Clue("research was asked for", prompt)])


def published(acts: Acts, since: int, tools: Sequence[str]) -> tuple[Light, Light]:
    """Published, and Decided."""
    endings = (*PUBLISH_TOOLS, *tools)
    docs: list[tuple[Act, str]] = [
        (act, act.event.detail or act.event.name)
        for act in acts.tools
        if isinstance(act.event, ToolUse) and (act.event.publishes or act.event.name.endswith(endings))
    ]
    docs += [
        (edit, basename(edit.change.path))
        for edit in acts.edits
        if edit.change.how != "delete" and edit.change.path.lower().endswith(_REPORTS)
        if "/.claude/" not in edit.change.path.replace("/.claude/worktrees/", "/")  # plans and memory are no reports
    ]
    docs = sorted((doc for doc in docs if doc[0].position > since), key=lambda doc: doc[0].position)
    light = Light("A doc tool that succeeded, or a Markdown or HTML file written, lights it.")
    decided = Light("A prompt from the person after it published lights it.")
    if docs:
        light.lit, light.position, light.detail = True, docs[-1][0].position, docs[-1][1]
        light.clues = [Clue(f"published {name}", act.event) for act, name in docs[-_EVIDENCE:]]
        if replies := [act for act in acts.prompts if act.position > docs[0][0].position]:
            decided.lit, decided.position, decided.detail = True, replies[-1].position, "you replied"
            decided.clues = [Clue("you replied", replies[0].event)]
    return light, decided
