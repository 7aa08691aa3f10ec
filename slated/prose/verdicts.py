"""Replies that judge numbered items: `1-3 OK, 4 DIG`, or `OK #1 #2, KO #3`."""

import re
from collections.abc import Iterator

_NUMBER = r"#?(?<![\w.])\d{1,2}(?![\w]|\.\d)"
_NUMBERS = rf"{_NUMBER}(?:[ ,&/]*+(?:-|and )?[ ]*+{_NUMBER}){{0,40}}"
_WORD = r"\b(?:OK|KO|DIG)\b"
_AFTER = rf"(?P<numbers>{_NUMBERS})[ .:)=>-]*(?P<word>{_WORD})"
_BEFORE = rf"(?P<word>{_WORD})[ :=]*(?:for |on )?(?P<numbers>{_NUMBERS})"
_ANY_WORD = re.compile(_WORD, re.I)
_NOTHING_ELSE = re.compile(r"(?:[\W\d]|ok|ko|dig|and)*", re.I)


def may_give_verdicts(prompt: str) -> bool:
    return bool(_ANY_WORD.search(prompt[:400]))


def verdicts_in(prompt: str) -> Iterator[tuple[int, str]]:
    """Each judged item's number and word. In a sentence, only capitals count: "ok 2 more things" judges nothing."""
    text = prompt[:400].upper().replace("AND ", "and ") if _NOTHING_ELSE.fullmatch(prompt[:400]) else prompt[:400]
    readings = [found for pattern in (_AFTER, _BEFORE) if (found := list(re.finditer(pattern, text)))]
    for match in min(readings, key=lambda found: found[0].start(), default=[]):
        for first, last in re.findall(r"(\d+)(?: *- *#?(\d+))?", match["numbers"]):
            yield from ((number, match["word"]) for number in range(max(1, int(first)), int(last or first) + 1))
