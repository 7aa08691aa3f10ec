"""What a runner's own words say about a run whose exit code is hidden."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

from msgspec import Struct

from slated.shell.links import Link, split_links
from slated.shell.runners import RUNNERS, TASK_RUNNERS, Kind, Runner
from slated.shell.runs import Run
from slated.shell.wrappers import program

MAX_OUTPUT = 128_000  # characters, from the end
_LONGEST_LINE = re.compile(r"^(.{400}).+$", re.M)
_ANSI = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# mise's `[test] `, turbo's `web:test: `, pnpm's `packages/web test: `
_TASK_PREFIX = re.compile(
    r"^(?:\[(?!INFO|ERROR|OK|warn|error)[\w:.-]+\] |[@\w./-]+[: ](?:test|lint|check|type)[\w:-]*: )", re.M
)
_TROUBLE = re.compile(r"(?<!\b0 )(?<!\bno )\b(?:error|fail(?:ed|ure)?|fatal|panic|traceback|killed)s?\b(?!:? 0)", re.I)
_CLIENT_NOTES = re.compile(r"^(\(Bash completed with no output\)|Shell cwd was reset to .*)$", re.M)
_FITS: dict[Kind, tuple[Kind, ...]] = {"tests": ("tests",), "lint": ("lint", "types"), "types": ("types",)}


class Summary(Struct, frozen=True, gc=False):
    verdict: Literal["passed", "failed"]
    line: str  # the words that say so
    failed_kinds: tuple[Kind, ...] = ()
    blamed: tuple[str, ...] = ()


def clean(output: str) -> str:
    text = output[-MAX_OUTPUT:].replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _ANSI.sub("", text)
    return _CLIENT_NOTES.sub("", _LONGEST_LINE.sub(r"\1", text))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern or "(?!)", re.M)


def _line_at(match: re.Match[str]) -> str:
    text = match.string
    end = text.find("\n", match.end())
    return " ".join(text[text.rfind("\n", 0, match.start()) + 1 : end if end >= 0 else None].split()).strip("= ")[:160]


def read_summary(run: Run, link: Link, rivals: Sequence[Run], output: str, complete: bool) -> Summary | None:
    """`rivals` are the command line's other runs that print here too; `complete` says that nothing was cut off."""
    known = run.runner is not None and run.runner.kind != "gate"
    text = output if known else _TASK_PREFIX.sub("", output)
    runners = _runners_behind(run, rivals)
    if failure := _failure(runners, text):
        return failure
    end_seen = complete and _shows_end(link, text)
    vouching = runners if known else [runner for runner in runners if _vouches_for(runner, run)]
    passes = [(runner, match) for runner in vouching for match in _compiled(runner.passed).finditer(text)]
    if not passes:
        unfiltered = all(words and program(words[0]) in ("head", "tail", "cat", "tee") for words in link.filters)
        seen = complete and unfiltered and link.stdout is None and not (link.hides_errors or link.timed)
        quiet = run.runner is not None and run.runner.silent and not text.strip()
        return Summary("passed", "no findings") if quiet and seen and not link.conditional else None
    runner, match = max(passes, key=lambda found: found[1].end())
    twins = [rival for rival in rivals if (rival.runner, rival.named_kind) == (run.runner, run.named_kind)]
    if len(passes) <= len(twins) or (link.in_loop and not end_seen):
        return None
    if (runner.partial or not known) and (not end_seen or link.timed):
        return None
    if not known and _TROUBLE.search(text[match.end() :].partition("\n")[2]):
        return None  # a later step of the task may have failed in words that are not in the table
    return Summary("passed", _line_at(match))


def _runners_behind(run: Run, rivals: Sequence[Run]) -> list[Runner]:
    """Whose summaries may speak for a run. A task can hide any runner."""
    if run.runner and run.runner.kind != "gate":
        return [run.runner]
    kind = run.named_kind
    checks = [rival for rival in rivals if rival.named_kind]
    if kind is None and checks:
        return []
    taken = {rival.runner for rival in rivals}
    fitting = _FITS.get(kind) if kind and checks else None
    found = [
        runner
        for runner in RUNNERS
        if runner not in taken and not runner.always_exits_zero and (fitting is None or runner.kind in fitting)
    ]
    if not any(rival.family and rival.family == run.family for rival in rivals):
        found += TASK_RUNNERS.values()
    return found


def _vouches_for(runner: Runner, run: Run) -> bool:
    """A linter's pass, or an installer's "Done", says nothing of a task named `test`."""
    if runner.kind == "other":
        return runner is TASK_RUNNERS.get(run.family or "")
    return run.named_kind not in _FITS or runner.kind in _FITS[run.named_kind]


def _failure(runners: Sequence[Runner], text: str) -> Summary | None:
    failures = [(runner, found[-1]) for runner in runners if (found := [*_compiled(runner.failed).finditer(text)])]
    if not failures:
        return None
    kinds: dict[str, Kind] = {}
    for runner, match in failures:
        if runner.kind not in ("other", "gate"):
            kinds.setdefault(match[0], runner.kind)  # several runners share some words; the first has them
    blamed = [path for runner, _ in failures if runner.blames for path in _compiled(runner.blames).findall(text)]
    return Summary("failed", _line_at(failures[0][1]), tuple(sorted(set(kinds.values()))), tuple(dict.fromkeys(blamed)))


def _shows_end(link: Link, text: str) -> bool:
    """Whether a failure would have come through the link's filters."""
    for words in link.filters:
        name, arguments = program(words[0]), " ".join(words[1:])
        if name == "head":
            count = re.search(r"\d{1,9}", arguments)
            if "-c" in words or text.rstrip("\n").count("\n") + 1 >= (int(count[0]) if count else 10):
                return False
        elif name in ("grep", "egrep", "rg"):
            inverted = any(re.fullmatch(r"-[a-zA-Z]*v[a-zA-Z]*", word) for word in words)
            if inverted == bool(re.search(r"fail|falha|test result", arguments, re.I)):
                return False
        elif name not in ("tail", "cat", "tee", "sort", "uniq", "cut", "tr"):
            return False
    return True


def shows_end_of_file(command: str, output: str) -> bool:
    """Whether a command that looks at a log would have shown a failure at its end."""
    links = [link for link in split_links(command)[0] if program(link.words[0]) not in ("echo", "cd", "sleep")]
    return _shows_end(Link((), filters=tuple(link.words for link in links)), output)
