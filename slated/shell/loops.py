"""A command in a `for` loop, as each turn runs it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product

from msgspec.structs import replace

from slated.shell.links import Link

_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_SKIPS = ("continue", "break")  # which mostly guard a removal or a move, and spare `sed` only what it would not change
_MOST_TURNS, _MOST_TEXT = 1000, 200_000  # over all links of a command line; the text in characters


def turns_of(links: Sequence[Link], index: int) -> Iterator[Link]:
    """One link with the loops' variables filled in. If it names none, it is given once."""
    link = links[index]
    texts = (*link.words, link.stdout or "", link.stdin or "") if link.loops_over else ()
    named = {bare or braced for text in texts for bare, braced in _VARIABLE.findall(text)}
    loops = {name: words for name, words in link.loops_over if name in named and words and "{" not in words[0]}
    if not loops or (link.words[0] != "sed" and any(one.words[0] in _SKIPS for one in links[:index])):
        yield link
        return
    most = 1 + min(_MOST_TURNS, _MOST_TEXT // len(" ".join(texts))) // len(links)
    for words in islice(product(*loops.values()), most):
        values = dict(zip(loops, words, strict=True))
        filled = tuple(_filled(word, values) for word in link.words)
        stdout, stdin = (text and _filled(text, values) for text in (link.stdout, link.stdin))
        # What `echo` writes stays unknown, as a value may be a pattern.
        yield replace(link, words=link.words if filled[0] == "echo" else filled, stdout=stdout, stdin=stdin)


def _filled(text: str, values: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda found: values.get(found[1] or found[2], found[0]), text)
