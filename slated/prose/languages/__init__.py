"""The table of languages, and which of them a text is in."""

import re
from itertools import filterfalse

from slated.prose.language import Language, Meaning
from slated.prose.languages.asian import CHINESE, JAPANESE, KOREAN
from slated.prose.languages.english import ENGLISH
from slated.prose.languages.european import FRENCH, GERMAN, PORTUGUESE, RUSSIAN, SPANISH

_BY_SCRIPT = (JAPANESE, KOREAN, CHINESE, RUSSIAN)  # Japanese uses Chinese letters too, so it comes first
_BY_WORDS = [(frozenset(one.common_words.split()), one) for one in (ENGLISH, SPANISH, PORTUGUESE, GERMAN, FRENCH)]


def languages_of(text: str) -> tuple[Language, ...]:
    """English, which turns up in any reply, and then the text's own language if that is another."""
    sample = (text if len(text) <= 1200 else f"{text[:600]} {text[-600:]}").lower()
    words = set(re.findall(r"\w+", sample))
    _, own = max(_BY_WORDS, key=lambda entry: len(words & entry[0]))
    if letters := "".join(filterfalse(str.isascii, words)):
        own = next((language for language in _BY_SCRIPT if re.search(language.script, letters)), own)
    return (ENGLISH,) if own is ENGLISH else (ENGLISH, own)


def says(languages: tuple[Language, ...], meaning: Meaning, words: str) -> bool:
    return any(language.says(meaning, words) for language in languages)
