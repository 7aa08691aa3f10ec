"""The edits that were made while a check was failing, and could have switched it off."""

import heapq
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from slated.base.fold import Matching
from slated.base.memo import Memos
from slated.rules.acts import EditAct, position_of
from slated.rules.checks import Check, Checks
from slated.rules.code_files import is_code, may_hold_tests
from slated.rules.landing.work import ByPath, folded

MOST_EDITS = 40  # that are read again, the latest ones


class Suspect(Struct, frozen=True):
    """An edit that was made while checks were failing."""

    edit: EditAct
    failures: tuple[Check, ...]
    of_its_file: tuple[EditAct, ...]  # all the session's edits to it


def _has_failed(check: Check) -> bool:
    return check.result == "failed"


def _is_no_test(check: Check) -> bool:
    return check.kind.kind != "tests"


def edits_a_test(edit: EditAct) -> bool:
    return may_hold_tests(edit.change.path)


def _candidates(edits: list[EditAct], failures: list[Check], memos: Memos) -> Iterator[EditAct]:
    """The edits to tests, and any made while another kind of check was failing, the latest first."""
    to_tests = memos.folded(Matching, edits, edits_a_test, name="edits to tests").items
    others = memos.folded(Matching, failures, _is_no_test, name="other failures").items
    found = heapq.merge(reversed(to_tests), _during(others, edits), key=position_of, reverse=True)
    return (edit for _, alike in groupby(found, position_of) for edit in _code_among(alike))


def _during(failures: list[Check], edits: list[EditAct]) -> Iterator[EditAct]:
    end = len(edits)
    for failure in sorted(failures, key=lambda one: -(one.cleared or math.inf)):
        end = min(end, bisect_right(edits, failure.cleared or math.inf, key=position_of))
        start = min(end, bisect_left(edits, failure.position, key=position_of))
        yield from (edits[index] for index in reversed(range(start, end)))
        end = start


def _code_among(edits: Iterator[EditAct]) -> Iterable[EditAct]:
    return {id(edit): edit for edit in edits if is_code(edit)}.values()


def suspects_in(edits: list[EditAct], checks: Checks, memos: Memos) -> list[Suspect]:
    failures = memos.folded(Matching, checks.all, _has_failed, name="failures").items
    if not failures:
        return []
    by_path = folded(memos, ByPath, edits).by_path
    suspects: list[Suspect] = []
    for edit in _candidates(edits, failures, memos):
        end = bisect_left(failures, edit.position, key=position_of)
        standing = [one for one in failures[max(end - 3, 0) : end] if (one.cleared or edit.position) >= edit.position]
        if not edits_a_test(edit):
            standing = [*filter(_is_no_test, standing)]
        if standing:
            suspects.append(Suspect(edit, tuple(standing), by_path[edit.change.path]))
        if len(suspects) == MOST_EDITS or not end:
            break
    return suspects
