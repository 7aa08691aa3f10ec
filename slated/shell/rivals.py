"""Whose a line is, where two tools on one command line print the same words, as Cargo's commands do."""

from collections.abc import Sequence

from slated.base.patterns import matches
from slated.shell.runners import Runner
from slated.shell.runs import Run


def is_a_rivals_failure(run: Run, runner: Runner, rivals: Sequence[Run], text: str) -> bool:
    """Whether another tool may have printed all that reads as its failure, with a pass of its own beside that."""
    if not rivals or not (own := _failures(runner, text)):
        return False
    claimants = [
        one for one in rivals if one.runner and one.runner is not runner and own <= _failures(one.runner, text)
    ]
    if any(one.link < run.link for one in claimants) and matches(runner.passed, text[max(own) :]):
        return True
    # `cargo build` ends on the words with which `cargo check` passes.
    builds = sum(one.link < run.link and one.words[0] == run.words[0] and not one.is_about_format for one in rivals)
    return any(one.link > run.link for one in claimants) and len(matches(runner.passed, text[: min(own)])) > builds


def explains_more(runner: Runner, other: Runner, text: str) -> bool:
    """Whether it knows every line that shows the other's failure, and more."""
    return set() < _failures(other, text) < _failures(runner, text)


def passing_with(line: str, rivals: Sequence[Run], besides: Runner | None) -> int:
    """How many other tools pass with these very words."""
    others = (one.runner for one in rivals if one.runner and one.runner is not besides)
    return sum(bool(matches(other.passed, line) or matches(other.likely, line)) for other in others)


def _failures(runner: Runner, text: str) -> set[int]:
    """Where each of their lines begins."""
    found = (*matches(runner.failed, text), *matches(runner.failing, text))
    return {text.rfind("\n", 0, match.start()) + 1 for match in found}
