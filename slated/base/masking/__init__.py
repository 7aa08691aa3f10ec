"""Secrets, found by their shape or by the name before them, and masked.

A mask never covers a line break, nor reaches into the next command. Each pattern opens with a literal and looks a
bounded way ahead, so the cost stays low on any text. A secret that was cut short is still one.
"""

from slated.base.masking.named import after_names
from slated.base.masking.shaped import by_shape

MASK = "•••"


def mask_secrets(text: str) -> str:
    plain = text.replace("⏎", "\n").replace("İ", "I")  # so that it keeps its length in lower case
    lower = plain.lower()
    parts, done = list[str](), 0
    for start, end in sorted((*after_names(plain, lower), *by_shape(plain, lower))):
        if start > done or not parts:
            parts += text[done:start], MASK
        done = max(done, end)
    return "".join(parts) + text[done:]
