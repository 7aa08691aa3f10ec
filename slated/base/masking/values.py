"""Where a value ends, and whether it looks made up or like a word."""

import re

Span = tuple[int, int]

QUOTE = r"""\\{0,3}["']"""  # escaped where it lies within other quotes
BARE = (
    r"""(?>[^\s"'`;&|<>()$\\…“”，。]|\$(?!\()|\\(?![\s"'\\n]))"""  # no character at which a shell would start a command
)
LOOK = 80  # characters of a value that it is judged by

_BARE = re.compile(rf"(?>{BARE}|(?<![$=])\((?={BARE})|\)(?={BARE}))*+")
_QUOTED = re.compile(rf"""({QUOTE})(?!\s)((?>(?!\1|\$\()(?:[^\\\n`]|\\.)){{1,4000}}+)(?:\1(?!\w)|\Z)""")
_OPERATOR = re.compile(r"[;&|<>]")
_TERM = re.compile(r"(?i)(?:int|float|utf|base|sha|md|ed|rsa|aes|oauth|bytes|x|\b[uiv])-?(?:8|16|32|64|256|512|25519)")
_RUN = re.compile(r"[A-Za-z\d+/]{12,}")
_UUID = re.compile(r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_SWITCH = re.compile(r"\d[A-Za-z]|[a-z][A-Z][A-Z\d]|[A-Za-z]\d")
_DIGIT, _LETTER = re.compile(r"\d"), re.compile(r"[A-Za-z]")


def bare_end(text: str, start: int) -> int:
    found = _BARE.match(text, start)
    return start + len(found[0].rstrip(",.:]})") if found else "")


def quoted_end(text: str, quote: int) -> int | None:
    """None where this quote may as well close a string, so that what follows it is more commands."""
    if not (found := _QUOTED.match(text, quote)):
        return None
    is_spaced, has_operator = " " in found[2], bool(_OPERATOR.search(found[2]))
    if has_operator and (is_spaced or "\\'" in found[2]):
        return None
    if is_spaced or has_operator or not found[2][0].isalnum():
        line = text[max(quote - 1000, 0) : quote].rpartition("\n")[2]
        if line.count(found[1]) % 2:
            return None
    return found.end(2)


def is_mixed(value: str, least: int = 6) -> bool:
    """With a letter and a digit, which a word, a number and a term such as `base64` lack."""
    if len(value) < least or not (_DIGIT.search(value) and _LETTER.search(value)):
        return False
    return bool(_DIGIT.search(_TERM.sub("", value)))


def is_random(value: str) -> bool:
    """Letters and digits change places too often for a name."""
    if _UUID.match(value):
        return True
    runs = _RUN.findall(value) if _DIGIT.search(value) else ()
    return any(not run.isalpha() and len(_SWITCH.findall(_TERM.sub("", run))) >= max(3, len(run) // 8) for run in runs)
