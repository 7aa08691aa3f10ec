"""What a session's builds mean for its work: tests that ran on an old one, and a last one that failed."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from slated.base.fold import Matching
from slated.base.memo import Memos
from slated.base.paths import inside
from slated.rules.acts import Acts, EditAct, GitAct, RunAct, after, between, last_before
from slated.rules.restoring import shift_in
from slated.shell.builds import compiles, runs_what_was_built
from slated.shell.verdict import DID_NOT_COMPILE

_COMPILED = re.compile(r"\.(?:[ch](?:c|h|pp|xx|\+\+)?|cuh?|f90|java|mm?|inl|[it]pp)$")


def runs_of_an_old_build(memos: Memos, acts: Acts, edits: list[EditAct]) -> Iterator[RunAct]:
    """Nothing that could build lies between them and the last edit. Between turns, the person may have built.

    Those that failed are left out, as an old build may hold the session's earlier edits.
    """
    for run in memos.folded(Matching, acts.attempts, _needs_a_build, name="prebuilt").items:
        edit = last_before(memos.folded(Matching, edits, _is_compiled, name="compiled").items, run.position)
        if edit and run.verdict.result != "failed" and not between(acts.prompts, edit.position, run.position):
            since = (one for one in between(acts.attempts, edit.position, run.position) if isinstance(one, RunAct))
            if all(_needs_a_build(one) or one.verdict.basis == DID_NOT_COMPILE for one in since):
                yield run


def broken_build(acts: Acts, since: int, checkout: str) -> RunAct | None:
    """Its last build after a position, if that did not compile and nothing since could have mended it."""
    runs = (act for act in reversed(after(acts.attempts, since)) if isinstance(act, RunAct) and not _cleans(act))
    last = next(filterfalse(_needs_a_build, runs), None)
    if last is None or last.verdict.basis != DID_NOT_COMPILE or compiles(last.run):
        return None
    is_scratch = not inside(last.folder, checkout) or any(target.startswith("/") for target in last.run.scope.targets)
    has_shifted = any(map(_changes_files, after(acts.git, since)))
    return None if is_scratch or has_shifted else last


def _cleans(act: RunAct) -> bool:
    return (act.run.tasks or act.run.words[1:]) == ("clean",)


def _changes_files(act: GitAct) -> bool:
    return shift_in(act) is not None or (act.action.verb == "commit" and act.subcommand != "commit")


def _needs_a_build(act: RunAct | GitAct) -> bool:
    return isinstance(act, RunAct) and runs_what_was_built(act.run)


def _is_compiled(edit: EditAct) -> bool:
    return bool(_COMPILED.search(edit.change.path))
