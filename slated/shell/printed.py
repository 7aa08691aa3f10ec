"""What a command's output shows of each of its links. `outcome` weighs that with the exit code."""

import re
from functools import cached_property

from slated.shell import builds, signs
from slated.shell.git_output import GitReport, git_report
from slated.shell.rivals import explains_more
from slated.shell.runs import Run
from slated.shell.script import Script
from slated.shell.summaries import Summary, clean, read_summary
from slated.shell.views import Marks, View, marks_in, view_of
from slated.shell.words import program

_CANNOT_FAIL = {"echo", "printf", "true", ":", "sleep", "export", "set", "unset", "exit", "pwd", "date"}
# These name themselves when they fail, so silence clears them.
_COMPLAIN = {"cd", "pushd", "popd", "source", ".", "sed", "cat", "mkdir", "cp", "mv", "rm", "ls", "touch", "chmod"}
_COMPLAIN |= {"tee", "head", "tail", "wc", "sort", "ln"}
_GREPS = {"grep", "egrep", "rg"}
_IGNORED_PATHS = "The following paths are ignored by one of your .gitignore files"
_NO_REPORT = GitReport()


class Printed:
    def __init__(self, script: Script, output: str, complete: bool) -> None:
        self.script, self.links, self.complete = script, script.links, complete
        self._output, self._text = output, ""
        self.runs = {run.link: run for run in script.runs}
        self.git = git_report(script.git, self.text) if script.git else _NO_REPORT
        self._summaries: dict[int, Summary | None] = {}
        self._views: dict[int, View] = {}

    @property
    def rough_text(self) -> str:
        """For a quick look, which is not worth cleaning it for."""
        return self._output or self._text

    @property
    def text(self) -> str:
        if self._output:
            self._text, self._output = clean(self._output), ""
        return self._text

    @cached_property
    def marks(self) -> Marks:
        return marks_in(self.script, self.text)

    def view(self, index: int) -> View:
        if index not in self._views:
            self._views[index] = view_of(self.script, index, self.text, self.complete, self.marks)
        return self._views[index]

    def is_heard(self, index: int) -> bool:
        """Whether a link's output can be in the command's."""
        file = self.links[index].stdout
        return file is None or any(file in later.words for later in self.links[index + 1 :])

    def summary(self, index: int) -> Summary | None:
        if index not in self._summaries:
            link, run = self.links[index], self.runs.get(index)
            if run is None and self.git.hook_refused and self.verb(index) == "push":
                run = Run(index, link.words, link.folder)
            found = None
            if run and self.is_heard(index):
                view = self.view(index)
                near = [other for other in self.script.runs if other is not run and other.link in view.links]
                found = read_summary(run, link, [other for other in near if self.is_heard(other.link)], view)
            self._summaries[index] = found
        return self._summaries[index]

    def summary_of_hook(self, index: int) -> Summary | None:
        """What a commit that failed has printed is its hook's."""
        link = self.links[index]
        if self.verb(index) != "commit":
            return None
        return read_summary(Run(index, link.words, link.folder), link, self.script.runs, self.view(index))

    def verb(self, index: int) -> str | None:
        return next((action.verb for action in self.script.git if action.link == index), None)

    def has_run(self, index: int) -> bool:
        verb = self.verb(index)
        if verb == "commit":
            return bool(self.git.commits)
        if verb == "push":
            return self.git.reached_remote
        return self.summary(index) is not None and bool(self.view(index).text.strip())

    def gave_way_to(self, index: int, later: int) -> bool:
        """Whether what reads as a tool's failure is that of one which it let run."""
        first, second = (run.runner if (run := self.runs.get(link)) else None for link in (index, later))
        view = self.view(index)
        return bool(first and second and later in view.links and explains_more(second, first, view.text))

    def can_fail_silently(self, index: int) -> bool:
        link = self.links[index]
        name = program(link.words[0])
        if self.verb(index) == "commit" and self.git.commits:
            return False
        is_in_full = self.complete and not (link.hides_errors or link.stdout or link.filters)
        if is_in_full and (run := self.runs.get(index)) and builds.went_well(run, self.text):
            return False
        if link.words[:2] in (("git", "add"), ("git", "status"), ("git", "log")):
            return "fatal:" in self.text
        return name not in _CANNOT_FAIL and (name not in _COMPLAIN or link.hides_errors)

    def complains(self, index: int) -> bool:
        link, verb = self.links[index], self.verb(index)
        name = program(link.words[0])
        if verb == "commit":
            return self.git.nothing_to_commit and not self.git.commits
        if verb == "push":
            has_no_access = self.git.had_no_access and not self.git.reached_remote
            return "failed to push some refs" in self.text or has_no_access or self.git.push_failed
        if link.words[:2] == ("git", "add"):
            is_the_only_one = sum(one.words[:2] == ("git", "add") for one in self.links) == 1
            return is_the_only_one and not self.git.commits and _IGNORED_PATHS in self.text
        if (run := self.runs.get(index)) and builds.builds(run) and builds.compile_error_in(self.view(index).text):
            return not any(self.has_run(one.link) for one in self.script.runs if one.link > index and one.named_kind)
        if name == "python" and index not in self.runs:
            return bool(re.search(r'^  File "<(stdin|string)>", line', self.text, re.M))
        if link.stdout and re.search(rf"{re.escape(link.stdout)}: (No such|Permission|Read-only)", self.text):
            return True
        return name in _COMPLAIN and bool(re.search(rf"(^|: ?){re.escape(name)}:(\d+:)? ", self.text, re.M))

    def refused(self, index: int) -> bool:
        if self.unexpanded(index):
            return True
        if not ((run := self.runs.get(index)) and run.named_kind):
            return False
        view = self.view(index)
        is_a_tool = run.runner is not None and run.runner.kind != "gate"  # a task may get far before one is missing
        return signs.refuses_arguments(run.words, view.text) or (
            is_a_tool and view.alone and signs.was_not_launched(view.text)
        )

    def unexpanded(self, index: int) -> bool:
        return signs.is_unexpanded(self.links[index].words, self.text)

    def not_found(self, index: int) -> bool:
        if "not found" not in self.text and "No " not in self.text:
            return False
        name = re.escape(self.links[index].words[0])
        missing = rf"{name}: (command not found|not found|No such file)|not found: {name}$|: No module named {name}$"
        return bool(re.search(missing, self.text, re.M))

    def found_lines(self, index: int, code: int | None) -> bool:
        """Whether a link is a `grep` behind a pipe that did not fail, as it does with 1 where nothing matches."""
        link = self.links[index]
        if not link.piped or program(link.words[0]) not in _GREPS or "grep: " in self.text:
            return False
        source = next(before for before in range(index, -1, -1) if not self.links[before].piped or not before)
        view = self.view(source)
        return code not in (1, None) or (view.alone and view.text.strip() not in ("", "0"))

    def may_have_been_stopped(self, index: int, code: int | None) -> bool:
        """Whether a failing status may only mean that `head` closed the pipe, or that time ran out."""
        link = self.links[index]
        stopped = (code is None and link.timed) or (bool(link.filters) and self.view(index).end_cut)
        return stopped and not ((summary := self.summary(index)) and summary.verdict == "failed")
