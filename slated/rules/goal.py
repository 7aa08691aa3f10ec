"""A session's goal: its brief, else its issue, else its branch's plan doc, else its first prompt."""

import re
from typing import Literal

from msgspec import Struct

from slated.events import Prompt
from slated.facts import Document, Item

GoalSource = Literal["brief", "issue", "plan", "prompt"]

_BRANCH = re.compile(r"fix/([1-9]\d{0,8})-(.*)")
_ISSUE_URL = re.compile(r"(?:https?://|\b)[\w.-]{1,100}(?:/[\w.-]{1,100}){1,8}/issues/([1-9]\d{0,8})\b[^\s)\]]*")
_NUMBER = re.compile(r"(?<![^\s(\[,*`])#([1-9]\d{0,4})(?![\w-]|\.\d)")
_COUNTS = re.compile(
    r"\b(step|item|point|option|number|no\.|line|row|image|figure|attempt|try|phase|part|rule|question|example|case"
    r"|task|tasklist:|finding|suggestion|comment|approach|round|priority|colou?r:?|background:?|fill:?|solid|text)s? $",
    re.I,
)
_OPENING = 300  # characters; further into a prompt, a number is mostly a task's or an earlier pull request's
_LABEL = re.compile(r"\n[^\w\n]*(?:fix(?:es)?|closes|resolves|issue)[^\w\n]*$", re.I)
_MARKDOWN_PATH = re.compile(
    r"""(["'`“])@?([^"'`“”\n]{1,300}\.(?:md|markdown))["'`”]|((?:\\[ ()]|[^\s"'`()<>\[\],;])+)""", re.I
)


class Goal(Struct, frozen=True):
    text: str
    source: GoalSource
    issue: int | None = None
    done_when: tuple[Item, ...] = ()
    path: str | None = None


def named_markdown(prompt: str) -> list[str]:
    """The Markdown files that a prompt names: plain, quoted, with `@`, or escaped as a terminal does on a drop."""
    found: list[str] = []
    for _, quoted, plain in _MARKDOWN_PATH.findall(prompt) if re.search(r"\.m(ark)?d", prompt, re.I) else ():
        bare = re.sub(r"\\([ ()])", r"\1", plain.rstrip(".:!?*").lstrip("*@"))
        words = [quoted, quoted.rpartition(" ")[2]] if quoted else [bare]
        found += [word for word in words if word.lower().endswith((".md", ".markdown")) and "://" not in word]
    return list(dict.fromkeys(found))[:16]


def goal_of(prompt: Prompt | None, branch: str | None, brief: Document | None, plan: Document | None) -> Goal | None:
    if prompt is None:
        return None
    issue, words = _issue(prompt, branch)
    if brief:
        return Goal(brief.goal, "brief", issue, brief.items, brief.path)
    if issue:
        return Goal(f"#{issue} {words}".strip(), "issue", issue, plan.items if plan else ())
    if plan:
        return Goal(plan.goal, "plan", None, plan.items, plan.path)
    return Goal(prompt.text or prompt.command or "", "prompt")


def _issue(prompt: Prompt, branch: str | None) -> tuple[int | None, str]:
    """The issue's number, and the best words at hand."""
    if named := _BRANCH.fullmatch(branch or ""):
        return int(named[1]), re.sub(r"[-_/]+", " ", named[2]) or prompt.text
    text = prompt.text
    numbers = filter(_is_its_issue, _NUMBER.finditer(text))
    if match := (_ISSUE_URL.search(text) if "/issues/" in text else None) or next(numbers, None):
        # The number leads the goal, so it is dropped where the sentence can do without it.
        before, after = text[: match.start()], text[match.end() :]
        at_an_end = not before.strip() or not after.strip(" .)\n")
        loose = at_an_end and not re.search(r"\b(see|in|for|of|to|on|at|fix|do|issue)\W*$", before[-12:], re.I)
        return int(match[1]), (before.rstrip(" (,") + after.lstrip(":) ")).strip() if loose else text
    return None, ""


def _is_its_issue(number: re.Match[str]) -> bool:
    before = number.string[max(0, number.start() - 20) : number.start()]
    return not _COUNTS.search(before) if number.start() < _OPENING else bool(_LABEL.search(before))
