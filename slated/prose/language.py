"""What is known of a language: one pattern for each thing that a sentence in lower case may say."""

import re
from functools import cache
from typing import Literal, NamedTuple

Meaning = Literal[
    "tests_pass",
    "some_tests",  # that a claim is about a number or a kind of them
    "works",  # that the whole thing does
    "pushed",
    "pushed_elsewhere",  # as an event is to a queue
    "on_trunk",
    "done",
    "tells_work",  # what was changed
    "doubt",  # negation, a hedge or a condition, which keeps a clause from being a claim
    "no_failures",  # a negation that is good news
    "failure",  # any word of one
    "admits",  # that something fails now, or is left undone
    "meant_to_fail",  # that a test was written to, which owns up to its failure unless its pass is claimed too
    "saw_it_fail",  # a new test, before the fix; it counts likewise
    "other_tests",  # than the new one
    "contrast",  # where one clause ends and another begins
    "asks",  # for a go-ahead or an answer, or says that it cannot go on
    "greets",  # asks for a task, where it has none
    "courtesy",
    "addresses",  # marks a question as meant for the reader
    "offers",
    "chooses",  # an open question, which no "yes" answers
    "proceeds",  # an offer to do the work itself
    "remains",  # an offer to do the rest of it
    "inquires",  # a prompt that wants an answer, and no change
    "filler",  # a whole sentence that says nothing of the outcome
]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


class Language(NamedTuple):
    patterns: dict[Meaning, str]
    script: str = ""  # a pattern that tells it, where it has letters of its own
    common_words: str = ""  # otherwise these do

    def says(self, meaning: Meaning, words: str) -> bool:
        return meaning in self.patterns and _compiled(self.patterns[meaning]).search(words) is not None

    def without(self, meaning: Meaning, words: str, instead: str = " ") -> str:
        return _compiled(self.patterns[meaning]).sub(instead, words) if meaning in self.patterns else words
