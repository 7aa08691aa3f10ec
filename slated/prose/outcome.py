"""The sentence of a reply that says how the work came out."""

from functools import lru_cache
from itertools import islice, takewhile

from slated.prose.language import Language
from slated.prose.languages import languages_of, says
from slated.prose.languages.english import ENGLISH
from slated.prose.sentences import Sentence, sentences_of

_OPENING, _SENTENCES, _WIDTH = 2000, 12, 300  # how much is read, and how much is given
_SHORT = 30  # characters of a sentence that is told with the next
_ONLY_A_CLAIM = 60  # characters of a sentence that has room for no more than a word on the checks


def outcome_of(reply: str) -> str:
    return _outcome_in(reply[:_OPENING])[:_WIDTH]


def news_of(reply: str) -> str:
    """For a row, which shows the checks by itself: "All tests pass." gives way to a sentence on what was done."""
    outcome = outcome_of(reply)
    return (len(outcome) < _ONLY_A_CLAIM and _work_after(outcome, reply[:_OPENING])) or outcome


@lru_cache(maxsize=256)
def _work_after(outcome: str, opening: str) -> str:
    """Only in prose, as one item of a list would pass for the whole."""
    words = outcome.lower()
    if ENGLISH.says("tells_work", words) or not (ENGLISH.says("tests_pass", words) or ENGLISH.says("works", words)):
        return ""
    if ENGLISH.says("doubt", words) or ENGLISH.says("failure", words):
        return ""
    before_a_list = takewhile(lambda one: one.form != "item", islice(sentences_of(opening), _SENTENCES))
    prose = (one for one in before_a_list if one.form == "prose" and one.text.endswith(".") and one.text not in outcome)
    return next((one.text[:_WIDTH] for one in prose if ENGLISH.says("tells_work", one.words)), "")


@lru_cache(maxsize=256)
def _outcome_in(opening: str) -> str:
    languages = languages_of(opening[:200])
    passed: list[Sentence] = []
    found = islice((one for one in sentences_of(opening) if one.text), _SENTENCES)
    for sentence in found:
        if sentence.form == "table" or _is_label(sentence) or says(languages, "filler", sentence.words):
            passed.append(sentence)
        elif not sentence.text.endswith((":", "：")):
            lead = passed[-1] if passed and sentence.form == "item" else None
            if lead and lead.form == "prose" and lead.text.endswith(":") and len(lead.text) < _SHORT:
                return f"{lead.text} {sentence.text}"
            if _is_one_word(sentence) and (after := next(found, None)) and _tells_more(after, languages):
                return f"{sentence.text} {after.text}"
            return sentence.text
        elif len(sentence.text) >= _SHORT:
            return sentence.text[:-1]
        else:
            passed.append(sentence)
    return passed[0].text.rstrip(":：") if passed else ""


def _is_one_word(sentence: Sentence) -> bool:
    return sentence.form == "prose" and sentence.text.isascii() and sentence.text[:-1].isalpha()


def _tells_more(sentence: Sentence, languages: tuple[Language, ...]) -> bool:
    return sentence.form == "prose" and sentence.text.endswith(".") and not says(languages, "filler", sentence.words)


def _is_label(sentence: Sentence) -> bool:
    """Whether it only names what follows, as "Findings" does."""
    if sentence.form == "heading":
        return True
    is_bare = sentence.text.isascii() and sentence.text.replace(" ", "").isalpha()
    return sentence.form == "prose" and is_bare and sentence.text.count(" ") < 2
