"""Transcript text made fit to show: one bounded line, no control characters, no secrets."""

import re
from functools import lru_cache

MASK = "•••"

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SECRET_NAME = (
    r"[\w.-]{0,40}(?:key|token|secret|passw(?:or)?d|passphrase|credentials?|_pwd|_pass|_pat)(?:[_-]\w{0,30})?"
)
_TOKEN = r"(?=[\w+/=.~-]{0,200}\d)(?=[\d_.-]{0,200}[A-Za-z])[\w+/=~-]{8,}+(?![(\[]|\.\w)"  # no word, number or code
_QUOTE = r"""(?:\\{0,3}["'])?"""  # escaped where it lies within other quotes
_AUTHORIZATION = rf"(?i:authorization){_QUOTE} ?: ?{_QUOTE}"
_SECRET_OPTION = r"[\w-]{0,30}(?:passw(?:or)?d|passphrase|token|secret|(?:api|secret|access|auth|license)[_-]?key)"
_VALUE = r"""(?:\\{0,3}"[^"]*"?|'[^']*'?|[^\s"'&;]+)"""
_SECRETS = re.compile(
    "|".join(
        (
            r"(?P<url>://[^\s/:]{0,100}:)[^\s/]+(?=@)",
            r"(?P<slashed>://[\w.%+-]{0,100}:)(?!\d{1,5}[/?#]|[$/{<])[^\s@]{1,200}+(?<!/)(?=@)",
            r"(?P<lone>://)[\w-]{20,}(?=@)",
            r"(?P<mysql>\b(?:mysql\w*|mariadb)\b[^|;]{0,200}? -p)\S+",
            r"(?P<told>\b(?i:password|passphrase|token|secret|key) is )(?=\S{0,200}\d)\S{6,}",
            rf"(?P<assigned>\b(?i:{_SECRET_NAME})=)(?![$=]){_VALUE}",
            rf"""(?P<quoted>\b(?i:{_SECRET_NAME}){_QUOTE} ?[:=] ?)(?:\\{{0,3}}"[^"]+"|'[^']+')""",
            rf"(?P<spaced>\b(?i:{_SECRET_NAME}) :?= ?){_TOKEN}",
            rf"(?P<set>\bset(?:env|x)? (?:-\w{{1,3}} )?(?i:{_SECRET_NAME}) {_QUOTE}){_TOKEN}",
            r"(?P<labelled>\b(?i:" + _SECRET_NAME + r"): )(?=\S{0,200}\d)[\w+/=.-]{8,}",
            rf"(?P<option>--(?i:{_SECRET_OPTION}) (?:\\ )?+)(?![$-]){_VALUE}",
            r"(?P<user>\bcurl\b[^|;]{0,200}? (?:-u|--user) ?['\"]?[^\s:]+:)[^\s'\"]+",
            rf"(?P<header>\b(?:Bearer|{_AUTHORIZATION}(?i:basic|bearer|token|api-?key)) )[\w+/=.~-]{{8,}}",
            rf"(?P<any_scheme>\b{_AUTHORIZATION}(?:[A-Za-z-]{{2,20}} )?){_TOKEN}",
            r"\b(?:sk|rk|pk)[-_](?=[\w-]{0,200}\d)[\w-]{20,}",
            r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|pypi-|AIza)(?=[\w-]{0,200}[A-Z\d])[\w-]{20,}",
            r"\b(?:AKIA|ASIA)[A-Z\d]{16}\b",
            r"\beyJ[\w-]{8,2000}+\.[\w-]{8,}[\w.-]*",
            r"(?P<pem>-----BEGIN [A-Z ]*PRIVATE KEY-----)[^-]*",
        )
    )
)


def mask_secrets(text: str) -> str:
    return _SECRETS.sub(lambda match: (match[match.lastgroup] if match.lastgroup else "") + MASK, text)


def visible(text: str) -> str:
    """Control characters as their pictures, so that an escape sequence is seen and not obeyed."""
    return _CONTROL.sub(lambda match: chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd", text)


def visible_json(text: str) -> str:
    """One line of JSON with its control characters escaped. Its value stays the same."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def shown(text: str, limit: int = 300) -> str:
    return _shown(text[: limit * 4], limit)


@lru_cache(maxsize=4096)
def _shown(text: str, limit: int) -> str:
    line = visible(mask_secrets(" ".join(text.split())))
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def counted(number: int, one: str, several: str = "") -> str:
    return f"{number} {one if number == 1 else several or one + 's'}"


def first_heading(markdown: str) -> str:
    """A plan's title: its first heading, else its first line."""
    heading = re.search(r"^#{1,3} +(.+)", markdown, re.M)
    return (heading[1] if heading else markdown.strip().partition("\n")[0]).strip()[:300]
