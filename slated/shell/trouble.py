"""A fingerprint of how a command failed, to tell whether it later failed in the same way."""

import re

from slated.base.changes import pack_lines

_WORDS = ("fail", "error", "panic", "assert", "expected", "not ok", *"✗✘✕×●")
_OPENING = re.compile(r"e  |\S+\.\w+[:(]\d+")
# What differs between two runs of one failure: times, places in a file, addresses, and how much else passed.
_VARIES = re.compile(
    r"(?<![\d.])[\d.]++ ?m?s\b|[:(]\d+(?:[:,]\d+)*|0x[\da-f]+"
    r"|(?:, )?(?<!\d)\d++ (?:passed|passing|total|skipped|ignored|filtered out|warnings?(?= in ))|line \d+|/tmp/\S+"
    r"|===++"
)
_PASSING_TEST = re.compile(r" *(?:[✓✔√]|--- pass: |=== run |\(pass\) |test \S+ \.\.\. ok$|\S+::\S+ passed\b)")
_MOST = 60
_END = 16_000


def trouble_in(output: str) -> bytes:
    text = output[-_END:].lower().strip()
    lines, words = text.split("\n"), [word for word in _WORDS if word in text]
    telling = {*filter(_OPENING.match, lines), *(line for word in words for line in lines if word in line)}
    kept = [line for line in lines if line in telling and not _PASSING_TEST.match(line)] or lines[-3:]
    return pack_lines(_VARIES.sub("", "\n".join(kept[-_MOST:])))
