"""What a reply states outright about its work."""

import re
from typing import NamedTuple

from slated.prose.language import Language, Meaning
from slated.prose.languages import languages_of, says
from slated.prose.sentences import Sentence, sentences_of

_PUNCTUATION = re.compile(r";| [—–] ")
_TRUNK = re.compile(r"`((?:origin/)?(?:main|master))`")
_TEST_COMMAND = re.compile(
    r"`(?:[\w./=-]{1,80} ){0,4}(?:(?<= )(?:test(?::[\w:-]{1,40})?|unittest)|pytest|jest|vitest|rspec)"
    r"(?: [^`]{1,200})?`(?: [—–](?= \d| all | pass))?"
)


class Claims(NamedTuple):
    """For each claim, the last sentence that makes it."""

    tests_pass: str | None
    works: str | None
    pushed: str | None
    on_trunk: str | None
    done: bool  # it says so in any way, and admits to no failure
    admits_failure: bool


def claims_of(reply: str) -> Claims:
    languages = languages_of(reply)
    stated: dict[Meaning, str] = {}
    admits = is_meant_to_fail = False
    for sentence in sentences_of(_TRUNK.sub(r"\1", reply)):
        if "?" in sentence.words or "？" in sentence.words:
            continue
        words = _without("no_failures", _naming_tests(sentence), languages)
        found = _stated(words, languages)
        admits |= any(_admits(clause, languages) for clause in _clauses(words, languages))
        is_meant_to_fail |= says(languages, "meant_to_fail", words) or says(languages, "saw_it_fail", words)
        if "pushed" in found and says(languages, "pushed_elsewhere", words):
            found.remove("pushed")
        if says(languages, "failure", _without("meant_to_fail", words, languages)):
            found -= {"tests_pass", "works"}
        stated |= dict.fromkeys(found, sentence.text)
    said = stated.get
    passes = said("tests_pass") or said("works")
    admits |= is_meant_to_fail and (not passes or _leaves_out_the_new_test(passes))
    return Claims(
        said("tests_pass"), said("works"), said("pushed"), said("on_trunk"), bool(stated) and not admits, admits
    )


def is_about_some_tests(claim: str) -> bool:
    """As "the 6 new tests pass" is, and "all tests pass" is not."""
    return any(says(languages_of(claim), "some_tests", sentence.words) for sentence in sentences_of(claim))


def is_about_other_tests(claim: str) -> bool:
    return says(languages_of(claim), "other_tests", claim.lower())


def _naming_tests(sentence: Sentence) -> str:
    """Its words, in which a cited command that runs tests stands for some tests."""
    if not _TEST_COMMAND.search(sentence.text):
        return sentence.words
    return " ".join(one.words for one in sentences_of(_TEST_COMMAND.sub("… tests", sentence.text)))


def _without(meaning: Meaning, words: str, languages: tuple[Language, ...]) -> str:
    for language in languages:
        words = language.without(meaning, words)
    return words


def _leaves_out_the_new_test(claim: str) -> bool:
    return is_about_other_tests(claim) or bool(re.search(r"\d", claim) and "all " not in claim.lower())


def _admits(clause: str, languages: tuple[Language, ...]) -> bool:
    """Neither "fixed the 2 failing tests" nor "I confirmed that the test fails" tells of a failure that stands."""
    if not says(languages, "admits", clause):
        return False
    return not says(languages, "saw_it_fail", clause) and "done" not in _stated(clause, languages)


def _clauses(words: str, languages: tuple[Language, ...]) -> list[str]:
    return _PUNCTUATION.split(languages[-1].without("contrast", words, ";"))


def _stated(words: str, languages: tuple[Language, ...]) -> set[Meaning]:
    meanings: tuple[Meaning, ...] = ("tests_pass", "works", "pushed", "on_trunk", "done")
    return {
        meaning
        for clause in _clauses(words, languages)
        for language in languages
        for meaning in meanings
        if language.says(meaning, clause) and not says((language, languages[-1]), "doubt", clause)
    }
