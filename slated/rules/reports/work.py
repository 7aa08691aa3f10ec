"""What was done in a stage of the map, and how to say it."""

from dataclasses import dataclass, field

from slated.base.changes import name_of_changed
from slated.events import Event
from slated.rules.acts import GitAct
from slated.rules.checks import Check
from slated.rules.points import quote, quote_command
from slated.text import counted

_NAMED_FILES = 2


@dataclass(eq=False, slots=True)
class Work:
    files: dict[str, Event] = field(default_factory=dict)
    check: Check | None = None  # the one that says most
    later_pass: Check | None = None  # of another check, after the failure of that one
    commits: list[GitAct] = field(default_factory=list)
    push: GitAct | None = None
    request: GitAct | None = None  # that opened or merged a pull request

    def __bool__(self) -> bool:
        return self.changes or self.check is not None

    @property
    def changes(self) -> bool:
        return bool(self.files or self.commits or self.push or self.request)

    @property
    def fails(self) -> bool:
        return self.check is not None and self.check.stands

    @property
    def subject(self) -> str:
        return next((act.action.subject for act in self.commits if act.action.subject), "")

    def checked(self, check: Check) -> None:
        if self.check is None or _rank(check) >= _rank(self.check):
            self.check, self.later_pass = check, None
        elif self.fails and check.result == "passed":
            self.later_pass = check

    def include(self, later: "Work") -> None:
        self.files |= later.files
        self.commits += later.commits
        self.push, self.request = later.push or self.push, later.request or self.request
        if later.check:
            self.checked(later.check)
        if later.later_pass:
            self.checked(later.later_pass)

    def file_names(self) -> str:
        names = list(dict.fromkeys(map(name_of_changed, self.files)))
        if len(self.files) <= _NAMED_FILES:
            return " and ".join(names)
        return f"{len(self.files)} files ({', '.join(names[:_NAMED_FILES])}, …)"

    def told(self, title: str, *, names_files: bool = True) -> str:
        """A commit's subject is left out where it is the `title`."""
        parts = [f"edited {self.file_names()}"] if self.files and names_files else []
        if check := self.check:
            result = "ran" if check.result == "unknown" else check.result
            later = "" if check.cleared is None else " (mended later)" if check.is_mended else " (run again later)"
            parts.append(f"{check.label} {result}{later}")
            if other := self.later_pass:
                parts.append(f"{'a different run of it' if other.label == check.label else other.label} then passed")
        if len(self.commits) > 1:
            parts.append(counted(len(self.commits), "commit"))
        elif self.commits:
            is_news = self.subject and self.subject[:40] != title[:40]
            parts.append(f"committed {quote(self.subject, 80)}" if is_news else "committed")
        if self.push:
            parts.append("pushed")
        if act := self.request:
            number = act.outcome.git.pull_request if act.outcome else None
            name = f"PR #{number}" if number else "a PR"
            parts.append(f"{'opened' if act.action.verb == 'pr_create' else 'merged'} {name}")
        return ", ".join(parts)

    def pointer(self) -> tuple[str, Event] | None:
        if self.commits and not self.fails:
            sha = hash_of(self.commits[-1])
            return f"commit {sha[:8]}" if sha else "git commit", self.commits[-1].event
        if check := self.check:
            if summary := check.verdict.summary:
                return quote(summary.line, 60), check.event
            basis = "" if check.result == "unknown" else check.verdict.basis
            return basis or quote_command(check.event), check.event
        if self.files:
            path, event = next(iter(self.files.items()))
            return name_of_changed(path), event
        if act := self.push or self.request:
            return quote_command(act.event), act.event
        return None


def hash_of(commit: GitAct) -> str:
    return commit.outcome.git.commits[-1].sha if commit.outcome and commit.outcome.git.commits else ""


def _rank(check: Check) -> tuple[bool, bool, bool]:
    return check.stands or check.result == "running", check.result == "passed", check.runs_tests
