"""What a runner's own words say about a run whose exit code is hidden. A pass has to account for all that shows."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from slated.base.patterns import matches
from slated.shell import astray, signs
from slated.shell.barred import bar_in
from slated.shell.links import Link
from slated.shell.rivals import is_a_rivals_failure, passing_with
from slated.shell.runners import RUNNERS, TASK_RUNNERS, Kind, Runner
from slated.shell.runs import Run
from slated.shell.script import parse
from slated.shell.views import View

MAX_OUTPUT = 128_000  # characters, from the end
SILENCE = "no findings"
_LONGEST_LINE = re.compile(r"^(.{400}).+$", re.M)
_ANSI = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\(B)")
# mise's `[test] `, turbo's `web:test: `, pnpm's `packages/web test: `. pnpm's error codes are in brackets too.
TASK_PREFIX = re.compile(
    r"^(?:\[(?!INFO|ERR|ELIFECYCLE|WARN|OK|warn|error|info|success)[\w:.-]+\]:? "
    r"|[@\w./-]+[: ](?:test|lint|check|type)[\w:-]*: )",
    re.M,
)
_CLIENT_NOTES = re.compile(r"^(\(Bash completed with no output\)|Shell cwd was reset to .*)$", re.M)
# A package script's body, as its manager repeats it.
_SCRIPT_LINE = re.compile(r"^(?:[>$]|npm notice run) (?!\S+@\S* |npx$)(.+)", re.M)
_CHATTER = re.compile(r"^(?:[>$] |npm (?:warn|WARN|notice)|yarn run v).*\n?", re.M)
_REST_OF_A_SUMMARY = re.compile(r"^(?:[ #ℹ]|Snapshots: |Time: |Ran |Finished in ).*", re.M)
_TELL_OF_FAILURE = ("make", "just", "task", "mise")  # task runners, in a last line of their own
_MUTE_MANAGERS = ("npm", "yarn", "node", "pixi")
_COVERAGE = re.compile(r"(?:^| )--(?:cov|coverage|experimental-test-coverage)\b")
_COVERAGE_TOTAL = re.compile(r"^(?:TOTAL |Required test coverage|-+\|-|(?:[#ℹ] )?[Aa]ll files|=+$)", re.M)
_FITS: dict[Kind, tuple[Kind, ...]] = {"tests": ("tests",), "lint": ("lint", "types"), "types": ("types",)}

_Found = list[tuple[Runner, re.Match[str]]]


class Summary(Struct, frozen=True, gc=False):
    verdict: Literal["passed", "failed"]
    line: str  # the words that say so
    failed_kinds: tuple[Kind, ...] = ()
    blamed: tuple[str, ...] = ()
    found_nothing: bool = False  # it failed only for want of something to run
    was_barred: bool = False  # it failed before it came to the code
    did_not_compile: bool = False  # so a linter never came to its own work
    is_of_format: bool | None = None  # only formatters failed; None where no known tool says that it did


def clean(output: str) -> str:
    text = output[-MAX_OUTPUT:].replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _ANSI.sub("", text)
    if "(Bash completed" in text or "Shell cwd" in text:
        text = _CLIENT_NOTES.sub("", text)
    has_long_line = len(text) > 400 and max(map(len, text.split("\n"))) > 400
    return _LONGEST_LINE.sub(r"\1", text) if has_long_line else text


def read_summary(run: Run, link: Link, rivals: Sequence[Run], view: View) -> Summary | None:
    """`rivals` are the command line's other runs that print in the view too."""
    reading = _Reading(run, link, rivals, view)
    found = reading.summary()
    is_the_failure = found.verdict == "failed" if found else not any(rival.named_kind for rival in rivals)
    is_one_task = not link.in_loop and (run.runner or run.package or not run.workspace)
    if is_the_failure and run.named_kind and is_one_task and (bar := bar_in(reading.text)):
        return Summary("failed", line_at(bar), was_barred=True)
    if found is None or found.verdict == "passed":
        return found
    if reading.twins and view.last and view.window and not view.drops_errors:
        # The failure may be that of the same runner's earlier run. What this one printed is within the last lines.
        end = "\n".join(view.text.rstrip("\n").split("\n")[-view.window :])
        own = _Reading(run, link, (), replace(view, text=end)).summary()
        if own is None or own.verdict == "passed":
            return own
    is_a_rivals = reading.known and is_a_rivals_failure(run, reading.known, rivals, reading.text)
    return None if is_a_rivals or reading.may_be_anothers() else found


def any_pass_in(text: str, kind: Kind | None = None) -> Summary | None:
    """The first known runner's line of a pass, in what is more than a line."""
    runners = (runner for runner in RUNNERS if kind in (None, runner.kind))
    found = (match for runner in runners for match in matches(runner.passed, text)) if "\n" in text else ()
    return next((Summary("passed", line_at(match)) for match in found), None)


class _Reading:
    def __init__(self, run: Run, link: Link, rivals: Sequence[Run], view: View) -> None:
        self.run, self.link, self.view, self.rivals = run, link, view, rivals
        self.known = run.runner if run.runner and run.runner.kind != "gate" else None
        self.text = view.text if self.known else TASK_PREFIX.sub("", view.text)
        self.runners = _runners_behind(run, rivals)
        self.twins = sum((rival.runner, rival.named_kind) == (run.runner, run.named_kind) for rival in rivals)
        self.several = bool(self.twins) or link.in_loop or run.workspace == "goes on"
        self.bodies: list[str] = _SCRIPT_LINE.findall(self.text)[:8] if run.family == "npm" else []
        self.command = " ".join((*link.words, *self.bodies))

    def summary(self) -> Summary | None:
        if not self.text.strip():
            return self.silence()
        failures = [(runner, match) for runner in self.runners for match in matches(runner.failed, self.text)]
        is_its_own = self.view.alone or (self.view.is_first and self.known and failures)
        if self.run.named_kind and is_its_own and (complaint := astray.complaint_in(self.view)):
            return Summary("failed", line_at(complaint), found_nothing=True)
        passes = self.passes()
        if failures:
            if self.may_be_harmless(failures, passes):
                return None
            is_single = not (passes or self.several or self.run.workspace)
            is_astray = is_single and astray.explains_all([(one, line_at(at)) for one, at in failures], self.text)
            return replace(self.failure(failures), found_nothing=is_astray)
        passed = passes[-1][1] if passes and self.covers_every_run(passes) else None
        # A test can log what a failing one prints, but then the runner's own summary follows.
        explained = passed.end() if passed and not (self.view.sieved or self.several) else 0
        hints = [(runner, match) for runner in self.runners for match in matches(runner.failing, self.text)]
        if hints := [(runner, match) for runner, match in hints if match.start() >= explained]:
            return self.failure(hints)
        if line := self.unlisted_failure(passes):
            kinds = (self.known.kind,) if self.known else ()
            return Summary("failed", " ".join(line.split())[:160], kinds)
        if not passes:
            return self.silence()
        if not passed or self.may_hide_failure(passes[-1][0]) or self.shows_trouble(*passes[-1]):
            return None
        telling = (at for runner, at in reversed(passes) if not matches(runner.empty, line_at(at)))
        return Summary("passed", line_at(next(telling, passed)))

    def given(self, options: str) -> bool:
        return any(word.partition("=")[0] in options.split() for word in self.link.words)

    def passes(self) -> _Found:
        found: _Found = []
        for runner in self.runners:
            if self.known or _vouches_for(runner, self.run):
                own = matches(runner.passed, self.text)
                if not own and self.view.shows_all:
                    own = matches(runner.likely, self.text)
                whole = not runner.partial or (self.view.shows_all and not self.view.sieved)
                if not own and whole and (self.run.named_kind == "tests" or runner is TASK_RUNNERS["npm"]):
                    own = matches(runner.empty, self.text)
                found += [(runner, match) for match in own]
        return sorted(found, key=lambda one: one[1].end())

    def failure(self, found: _Found) -> Summary:
        latest = dict(found)
        tools: dict[str, Runner] = {}
        for runner, match in latest.items():
            if runner.kind not in ("other", "gate"):
                tools.setdefault(match[0], runner)  # several runners share some words; the first has them
        blamed = dict.fromkeys(match[1] for runner in latest for match in matches(runner.blames, self.text))
        line, formats = line_at(latest[found[0][0]]), [runner.is_formatter for runner in tools.values()]
        kinds = tuple(sorted({runner.kind for runner in tools.values()}))
        summary = Summary("failed", line, kinds, tuple(blamed), is_of_format=all(formats) if formats else None)
        return replace(summary, did_not_compile=bool(self.known and matches(self.known.uncompiled, self.text)))

    def may_be_harmless(self, failures: _Found, passes: _Found) -> bool:
        """Findings that the command forgives or causes, or a linter's words in the log of a task that went on."""
        if self.known and self.given(self.known.forgiving_with):
            return True
        names_files = any(target.endswith((".ts", ".tsx")) for target in self.run.scope.targets)
        if self.known and names_files and matches(self.known.unconfigured, self.text):
            return True
        would_tell = self.run.family in _TELL_OF_FAILURE and self.view.shows_end and not self.view.drops_errors
        may_only_log = self.run.named_kind == "tests" or would_tell
        if self.known or not may_only_log or not passes or self.view.sieved or self.twins:
            return False
        logged = all(runner.kind in ("lint", "types") and at.end() < passes[-1][1].start() for runner, at in failures)
        return logged and not (self.link.in_loop or self.run.workspace)

    def may_be_anothers(self) -> bool:
        """Whether a pass stands in its place, in a log that is added to or beside the same runner's other runs."""
        if not (self.known and (self.twins or self.link.appends)) or self.known.partial or self.link.in_loop:
            return False
        failures, passes = matches(self.known.failed, self.text), matches(self.known.passed, self.text)
        if not (failures and passes):
            return False
        if self.view.last or not self.twins:
            return failures[-1].start() < passes[-1].start()
        return self.view.is_first and passes[0].end() < failures[0].start()

    def covers_every_run(self, passes: _Found) -> bool:
        """One pass does not vouch for a loop, a workspace, or the same runner's other runs."""
        view, runner = self.view, passes[-1][0]
        count = sum(other is runner for other, _ in passes) if self.known else len({at.end() for _, at in passes})
        sharers = passing_with(passes[-1][1][0], self.rivals, self.run.runner)
        if count < (self.link.repeats or 1) * (1 + self.twins) + sharers:
            return False
        # An agent may trim more blank lines than a view allows for, so npm's opening lines have to show.
        is_whole = view.shows_all and not (view.window and self.link.words[0] == "npm" and not self.bodies)
        if self.run.workspace == "goes on" and runner.kind != "other" and not is_whole:
            return False
        if not self.link.in_loop or (self.link.repeats and self.known and not runner.partial):
            return True
        each_window = view.window is not None and self.text.rstrip().count("\n") < view.window * count
        return view.shows_end and (not view.start_cut or each_window)

    def unlisted_failure(self, passes: _Found) -> str | None:
        """A line that shows failure whatever the tool."""
        view, text, kind = self.view, self.text, self.run.named_kind
        if kind is None:
            return None
        if kind != "lint" and kind != "types" and (short := matches(signs.BELOW_THRESHOLD, text)):
            return line_at(short[-1])
        allowed = 0 if self.known and self.given(self.known.strict_with) else signs.warnings_allowed(self.command)
        if view.alone and allowed is not None and (warning := signs.warning_beyond(allowed, text)):
            is_about_tests = "--fail-on" in self.command or (self.known and self.given("--max-warnings"))
            return line_at(warning) if kind != "tests" or is_about_tests else None
        if view.last and view.complete and not (view.end_cut or view.sieved):
            words = signs.last_words(text)
            # After a pass, only a runtime's own last words are surely more than a log line.
            if words and (words.startswith("Node.js") if passes else view.alone):
                return words
        if passes or not view.alone:
            return None
        if kind in ("lint", "types") and (errors := matches(signs.ERROR_LINE, text)):
            return line_at(errors[0])
        if not (view.sieved or view.start_cut) and (error := signs.failure_to_start(text)):
            return line_at(error)
        return None

    def may_hide_failure(self, runner: Runner) -> bool:
        """Whether this run could have failed and still show just this."""
        view, link, run = self.view, self.link, self.run
        # The last word of a gate or a build tool covers all its steps.
        closing = not runner.partial and (runner is run.runner or runner.kind == "other") and run.family != "make"
        if view.end_cut and not (view.sieved and closing):
            return True
        if not closing and (runner.partial or not self.known):
            steps = run.named_kind in ("gate", "other")  # each fails in words of its own
            if link.timed or not view.shows_end or (view.sieved and steps):
                return True
            if run.family and link.hides_errors and link.stdout is None:
                return True
        if closing and run.family == "npm" and not view.shows_end:  # a script can call its manager again
            return True
        if (runner.scattered or link.interrupts) and not view.shows_all:
            return True
        if runner.errors_apart and view.drops_error_counts:
            return True
        return self.given(runner.fails_mutely_with) or self.hides_coverage(runner)

    def shows_trouble(self, runner: Runner, passed: re.Match[str]) -> bool:
        """Whether anything shows that a pass would not print. Tests may log errors, but only before their summary."""
        view, link, text = self.view, self.link, self.text
        if matches(runner.doubts, text):
            return True
        counted = self.known and not runner.partial and link.repeats
        if self.several and not counted and (matches(signs.ERROR_LINE, text) or signs.failure_to_start(text)):
            return True
        if view.alone and self.run.named_kind in ("lint", "types"):
            unexplained = "warning" not in text and matches(signs.FINDING, text)
            if unexplained or matches(signs.ERROR_LINE, text):
                return True
        after = text[passed.end() :].partition("\n")[2]
        if runner.logs_late and (self.known or self.run.named_kind == "tests"):
            return view.last and "Traceback" in after
        return (view.last or not self.known) and (signs.looks_like_trouble(after) or self.ends_on_another_step(after))

    def ends_on_another_step(self, after_a_pass: str) -> bool:
        """A gate's later step fails in words of its own, and these managers add none."""
        if self.run.named_kind != "gate" or not self.view.last or self.link.words[0] not in _MUTE_MANAGERS:
            return False
        close_by, _, rest = _CHATTER.sub("", f"\n{after_a_pass}").partition("\n\n")
        later = f"{_REST_OF_A_SUMMARY.sub('', close_by)}\n{rest}".strip()
        return bool(later) and not (signs.looks_like_success(later) or _COVERAGE_TOTAL.search(after_a_pass))

    def hides_coverage(self, runner: Runner) -> bool:
        """A coverage threshold fails a run beside its summary, so the place where it would must show."""
        if runner.kind != "tests" or not _COVERAGE.search(self.command):
            return False
        if self.view.sieved:
            return not re.search(r"[Rr]equired test coverage .* reached", self.text)
        return self.view.start_cut and not _COVERAGE_TOTAL.search(self.text)

    def silence(self) -> Summary | None:
        """The pass of a runner that prints nothing when all is well, alone or as a package script's whole body."""
        view, link = self.view, self.link
        if view.sieved or view.drops_errors or view.end_cut or not view.complete or link.timed or link.conditional:
            return None
        runners = [self.run.runner or TASK_RUNNERS.get(self.run.family or "")]
        if self.bodies and not view.start_cut and (self.run.package or not self.run.workspace):
            scripts = [parse(body) for body in self.bodies]
            if all(len(script.runs) == len(script.links) > 0 for script in scripts):
                runners = [run.runner for script in scripts for run in script.runs]
        silent = all(runner and (runner.silent or self.given(runner.silent_with)) for runner in runners)
        if not silent or _CHATTER.sub("", self.text).strip():
            return None
        # So few lines may all be the blank ones around a report, which some agents trim away.
        blanks = 2 if self.text or any(runner and runner.padded for runner in runners) else 1
        return None if view.window is not None and view.window <= blanks else Summary("passed", SILENCE)


def line_at(match: re.Match[str]) -> str:
    text = match.string
    end = text.find("\n", match.end())
    return " ".join(text[text.rfind("\n", 0, match.start()) + 1 : end if end >= 0 else None].split()).strip("= ")[:160]


def _runners_behind(run: Run, rivals: Sequence[Run]) -> list[Runner]:
    """Whose summaries may speak for a run. A task can hide any runner."""
    if run.runner and run.runner.kind != "gate":
        return [run.runner]
    kind = run.named_kind
    checks = [rival for rival in rivals if rival.named_kind]
    if kind is None and checks:
        return []
    taken = {rival.runner for rival in rivals} - {run.runner}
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
    """A linter's pass, or an installer's "Done", says nothing of a task named `test`, nor one step's of a gate."""
    if run.runner:
        return runner is run.runner
    if runner.kind == "other":
        return runner is TASK_RUNNERS.get(run.family or "")
    if run.family in ("mvn", "gradle"):  # these go on after the tests, and `-q` hides their own pass
        return False
    return run.named_kind not in _FITS or runner.kind in _FITS[run.named_kind]
