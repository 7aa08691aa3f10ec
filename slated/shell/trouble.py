"""A fingerprint of how a command failed, to tell whether it later failed in the same way."""

import re

from slated.base.changes import pack_lines

_TELLING = re.compile(r"fail|error|panic|assert|expected|not ok|^e  |[✗✘✕×●]|^\S+\.\w+[:(]\d+")
# What differs between two runs of one failure: times, places in a file, addresses, and how much else passed.
_VARIES = re.compile(
    r"(?<![\d.])[\d.]++ ?m?s\b|[:(]\d+(?:[:,]\d+)*|0x[\da-f]+"
    r"|(?<!\d)\d++ (?:passed|passing|total|skipped)|line \d+|/tmp/\S+"
)
_MOST = 60
_END = 16_000


def trouble_in(output: str) -> bytes:
    lines = output[-_END:].lower().strip().split("\n")
    telling = [line for line in lines if _TELLING.search(line)] or lines[-3:]
    return pack_lines(_VARIES.sub("", "\n".join(telling[-_MOST:])))
