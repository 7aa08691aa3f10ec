"""One spelling for all the ways to write a word, by which a search compares."""

import re
from unicodedata import normalize

_BASIC_PLANE = re.compile("[\0-\uffff]+")  # the sieve knows the spellings of no other characters
DOT_ABOVE = "\u0307"


def folded(text: str) -> str:
    """Without letter case, with accents joined to their letters, and with the Turkish dotted and dotless I as i."""
    text = text.casefold()
    if text.isascii():
        return text
    text = text.replace("ı", "i").replace(f"i{DOT_ABOVE}", "i")
    return _BASIC_PLANE.sub(lambda run: normalize("NFC", run[0]), text)
