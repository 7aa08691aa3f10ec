"""What a session's builds mean for its work: tests that ran on an old one, and a last one that failed."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from slated.base.fold import Matching
from slated.base.memo import Memos
from slated.base.paths import inside
from slated.rules.acts import Acts, EditAct, GitAct, RunAct, after, between, last_before
from slated.shell.builds import compiles, runs_what_was_built
from slated.shell.verdict import AFTER_A_BROKEN_BUILD, DID_NOT_COMPILE, UNKNOWN

_COMPILED = re.compile(r"\.(?:[ch](?:c|h|pp|xx|\+\+)?|cuh?|f90|java|mm?|inl|[it]pp)$")


def runs_of_an_old_build(memos: Memos, acts: Acts, edits: list[EditAct]) -> Iterator[RunAct]:
    """Nothing that could build lies between them and the last edit. Between turns, the person may have built."""
    for run in memos.folded(Matching, acts.attempts, _needs_a_build, name="prebuilt").items:
        sources = memos.folded(Matching, edits, _is_compiled, name="compiled").items
        if (edit := last_before(sources, run.position)) and not between(acts.prompts, edit.position, run.position):
            since = (one for one in between(acts.attempts, edit.position, run.position) if isinstance(one, RunAct))
            if all(_needs_a_build(one) or _has_failed(one, DID_NOT_COMPILE) for one in since):
                yield run


def broken_build(acts: Acts, edits: list[EditAct], checkout: str) -> RunAct | None:
    """Its last build, if that failed and nothing that it has done since could have mended it."""
    since = after(acts.attempts, edits[-1].position) if edits else []
    last = next(filterfalse(_needs_a_build, reversed(since)), None)
    if not (isinstance(last, RunAct) and _has_failed(last, DID_NOT_COMPILE)) or compiles(last.run):
        return None
    is_scratch = not inside(last.folder, checkout) or any(target.startswith("/") for target in last.run.targets)
    has_shifted = any(act.action.verb == "checkout" for act in after(acts.git, edits[-1].position))
    return None if is_scratch or has_shifted else last


def _needs_a_build(act: RunAct | GitAct) -> bool:
    return isinstance(act, RunAct) and runs_what_was_built(act.run) and not _has_failed(act, AFTER_A_BROKEN_BUILD)


def _is_compiled(edit: EditAct) -> bool:
    return bool(_COMPILED.search(edit.change.path))


def _has_failed(act: RunAct, basis: str) -> bool:
    verdict = act.event.outcome.verdicts[act.run.link] if act.event.outcome else UNKNOWN
    return (verdict.result, verdict.basis) == ("failed", basis)
