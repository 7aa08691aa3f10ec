"""What the end of a reply wants from the person."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from slated.prose.language import Language
from slated.prose.languages import languages_of, says
from slated.prose.sentences import FENCES, Sentence, sentences_of

_ENDING = 1500  # characters that are read
_REMARK = 280  # characters of prose that may follow a request
_ANSWER = re.compile(r"(?:yes|no|nope|not really|because|probably not)\b(?! [a-z])|because ")
_CHOICE = re.compile(r"option|[a-d1-9]\b")
_OPENS_CHOICES = re.compile(r"\b(?:me to|should (?:i|we)|want to|like to):$")
_OPTION = re.compile(r"(?:\*\*)?(?:Option )?([1-9A-Da-d])[.):]")
_RHETORICAL = re.compile(r"^why |\bshould you\b")
_GOES_ON = re.compile(r"(?:or|and)\b")


class Request(NamedTuple):
    text: str
    is_offer: bool = False
    proceeds: bool = False  # it offers to do the work that it has described
    remains: bool = False  # it offers to do the rest


def request_of(reply: str) -> Request | None:
    return _request_in(reply[-_ENDING:])


def only_inquires(prompt: str) -> bool:
    """Whether a prompt wants an answer, and no change."""
    return says(languages_of(prompt), "inquires", prompt[:200].lower())


@lru_cache(maxsize=512)
def _request_in(ending: str) -> Request | None:
    if len(ending) == _ENDING and sum(line.lstrip().startswith(FENCES) for line in ending.splitlines()) % 2:
        ending = f"```\n{ending}"  # it was cut inside a code block
    languages, found = languages_of(ending), list(sentences_of(ending))
    requests, remark = [], 0
    for number in reversed(range(len(found))):
        sentence = found[number]
        if _is_request(sentence, found[number + 1 : number + 2], languages):
            requests.append(sentence)
            continue
        if sentence.form == "prose":
            remark += len(sentence.text)
        is_new_section = sentence.form == "heading" and not _CHOICE.match(sentence.words)
        if requests or is_new_section or remark > _REMARK:
            break
    if not requests:
        return _question_with_options(ending)
    request, choices = _joined(requests[::-1], languages), _choices_around(found, requests[0])
    return request._replace(text=choices) if choices else request


def _question_with_options(ending: str) -> Request | None:
    """However long the options are. A numbered list may also be the agent's own answer, so it needs another sign."""
    lines = [line for line in map(str.strip, ending.splitlines()) if line]
    marks = {number: found[1] for number, line in enumerate(lines) if (found := _OPTION.match(line))}
    first, last = max((number for number, mark in marks.items() if mark in "1Aa"), default=0), max(marks, default=0)
    if not 0 < first < last or sum(map(len, lines[last + 1 :])) > _REMARK:
        return None
    lead = [*sentences_of("\n".join(lines[max(first - 2, 0) : first]))][-3:]
    are_options = not lines[first].lstrip("*")[0].isdigit() or any(one.words.endswith("options:") for one in lead[-1:])
    for one in takewhile(lambda one: not _ANSWER.match(one.words), reversed(lead)):
        asks = _is_question(one) and one.form == "prose" and not _RHETORICAL.search(one.words)
        if asks and (are_options or "should" in one.words.split()):
            return Request(one.text)
    return None


def _choices_around(found: list[Sentence], last: Sentence) -> str:
    """A list that finishes a sentence, as "Want me to:" and then "…?", "both?". Its end alone would say nothing."""
    at = found.index(last)
    while at and found[at].form == "item":
        at -= 1
    lead, items = found[at], [*takewhile(lambda one: one.form == "item", found[at + 1 :])]
    opens = lead.text.endswith(":") if lead == last else _OPENS_CHOICES.search(lead.words)
    return f"{lead.text} {' / '.join(one.text for one in items)}" if items and opens else ""


def _is_question(sentence: Sentence) -> bool:
    return sentence.words.rstrip("*_) ").endswith(
        ("?", "？", "؟", "ますか。", "ましょうか。", "いですか。", "でしょうか。")
    )


def _is_request(sentence: Sentence, after: list[Sentence], languages: tuple[Language, ...]) -> bool:
    words = sentence.words
    if not _is_question(sentence):
        return sentence.form == "prose" and says(languages, "asks", words) and not says(languages, "courtesy", words)
    if says(languages, "greets", words):
        return False
    if says(languages, "courtesy", words.partition(", or ")[0]) and not says(languages, "offers", words[:30]):
        return words.startswith("if ")
    if not after or (_is_question(after[0]) and _GOES_ON.match(after[0].words)):
        return True
    if sentence.form in ("heading", "table") or _ANSWER.match(after[0].words):
        return False
    return says(languages, "addresses", words)


def _joined(requests: list[Sentence], languages: tuple[Language, ...]) -> Request:
    """Requests that follow one another, as one. It is an offer only if none of them asks for something else."""
    shown = requests[-2:]
    words = " ".join(one.words for one in shown)
    is_offer = all(
        _is_question(one) and says(languages, "offers", one.words) and not says(languages, "chooses", one.words)
        for one in requests
        if one is requests[0] or not _GOES_ON.match(one.words)
    )
    text = " ".join(one.text for one in shown).lstrip("(")
    return Request(text, is_offer, says(languages, "proceeds", words), says(languages, "remains", words))
