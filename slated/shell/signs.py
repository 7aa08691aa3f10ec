"""What trouble and success look like in any tool's output, for all that the table of runners does not know."""

import re
from collections.abc import Sequence

from slated.base.patterns import matches

_TROUBLE_WORD = re.compile(
    r"(?<![\w./-])(?:\w*(?:error|exception)s?|err!|fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|traceback|killed"
    r"|abort(?:ed|ing)?|terminated|interrupted|cancell?ed|timed out|crash(?:ed)?|segmentation fault|core dumped"
    r"|unhandled|uncaught|not ok|not (?:met|reached)|does not meet|below the|cannot|could not|unable to"
    r"|exit(?:ed with)? (?:code|status) [1-9])(?![\w/-]|\.\w)|[✗✘✖]|^\S+\.\w+:\d+:\d+: |^\[warn\] "
)
_NONE_OF_IT = re.compile(
    r"\b(?:0|no|without) (?:\w+ ){0,3}?(?:errors?|fail\w*)|(?:errors?|fail\w*|cancell?ed)[:= ] *0\b|expected fail\w*"
)
_SUCCESS_WORD = re.compile(r"(?i)(?<!\b0 )\b(?:pass(?:ed|ing)?|ok|valid|succe(?:ss|ssful|eded))\b|[✓✔✅]|\[100%\]")
# A passing test's name, a row of a coverage table, a warning, and the command that a task runner repeats.
_HARMLESS = re.compile(
    r" *(?:[✓✔√>$+]|ok\b|pass\b|\(pass\)|\? |# subtest|npm (?:warn|notice))|.*(?:warning\b|\d \|.*\|| \.\.\. ok$)"
)

# A line that announces an error.
ERROR_LINE = (
    r"^ *error(\[[\w-]+\])?: |^ *Error: |^ *ERROR\b|^\[error\] |^\[ERROR\] |^fatal: |^FATAL\b|^level=error "
    r"|^\S+:\d+(:\d+)?:? (- )?(fatal )?error\b|^\S+\([\d,]+\): error |^ +\d+:\d+ +error +\S"
    r"|: No such file or directory|\(No such file or directory\)$"
)
# How compilers and linters point to a finding.
FINDING = r"^ *--> \S+:\d+:\d+$"
# The program, or the code under test, could not be loaded or compiled.
_CANNOT_START = (
    r"^(E +)?(ModuleNotFound|Import|Syntax|Indentation|Tab)Error: |Error( \[\w+\])?: Cannot find (module|package) "
    r"|^(PHP )?(Fatal|Parse) error: |\((LoadError|SyntaxError)\)$|^\S+:\d+:\d+: (fatal )?error: "
    r"|^Error: Could not find or load main class|^Can't locate \S+ in @INC|^# \S+.*\n\S+\.go:\d+:\d+: "
)
# The last words of a program that died.
_DIED = re.compile(
    r"Node\.js v\d|(?:[\w.]*(?:Error|Exception))(?: \[\w+\])?: | +at .*:\d+(?::\d+)?\)?(?: \{)?$|\s+from \S+:\d+:in "
    r"| +thrown in \S+ on line|.*(?:Segmentation fault|core dumped|[Bb]us error)|.*\((?:Load|Syntax|Name)Error\)$"
)
_ERROR_FIELDS = re.compile(r"^  (?:code: '[A-Z_]+'|requireStack: |errno: -?\d).*\n(?:  .*\n){0,12}\}\Z", re.M)
# Tools that wrap a test run and fail it after its summary.
BELOW_THRESHOLD = (
    r"^SimpleCov failed with exit|is below the expected minimum coverage|^Coverage failure: |^FAIL Required test cov"
    r"|^ERROR: Coverage (for|failure)|coverage does not meet threshold|[cC]overage threshold for .* not met"
)
_REFUSAL = re.compile(
    r"(?:(?:unexpected|unrecognized|unrecognised|unknown|invalid|illegal|bad|no such) (?:\w+[ -]){0,2}"
    r"(?:argument|option|flag|switch|parameter|phase|subcommand)s?\b|flag provided but not defined|invalid value"
    r"|error: (?:the )?argument |found argument|^switch:)(.*)",
    re.M,
)
_NOT_LAUNCHED = (
    r"could not determine executable to run|npx canceled due to missing packages|^npm (error|ERR!) code E404"
    r'|ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\W+Command "\S+" not found|^error: Failed to spawn: `'
    r"|\A\S*python[\d.]*: No module named \w+$"
)
_UNPARSED = re.compile(
    r"(?:\(eval\)|\S*zsh):\d+: (?:parse error|unmatched )"
    r"|\S*bash: (?:eval|-c): line (\d+): (?:syntax error|unexpected EOF)"
)
_FROM_A_LAUNCHER = re.compile(
    r"\s*(?:$|npm |(?:\[|Error: )?ERR_PNPM|× Command |undefined$|/.*:$|Did you mean|error: Failed to spawn|Caused by"
    r"|\S+: No module named )"
)
COUNTS_TESTS = r"\d passed\b|\d failed\b|\d passing\b|\d failing\b|\d failures?\b|^--- FAIL|^FAILED|^not ok"
_STRICT = re.compile(
    r"--max-warnings[= ](\d{1,9})|--(?:error-on|deny|fail-on|fatal)-warnings?\b|--warnings(?:-as-errors)?(?![\w=-])"
    r"|(?:-D|--deny)[= ]?warnings|-warnaserror|--fail-on-(?:risky|skipped|incomplete|deprecation|notice|all)"
)
_WARNINGS = re.compile(r"\b([1-9]\d{0,8}) (?:warnings?|WARNINGS)\b|^ *warning[:\[]|:\d+:? +warning\b|^OK, but ", re.M)
_OPENING = 10  # lines


def looks_like_trouble(text: str) -> bool:
    return any(
        _TROUBLE_WORD.search(line) and not _HARMLESS.match(line) and _TROUBLE_WORD.search(_NONE_OF_IT.sub("", line))
        for line in text.lower().split("\n")
    )


def looks_like_success(text: str) -> bool:
    """Enough for an agent to believe in a pass, though never for slated to show one."""
    return _SUCCESS_WORD.search(text) is not None


def last_words(text: str) -> str | None:
    """The line with which a crash ends this output, if one does."""
    end = text[-2000:].rstrip()
    if fields := _ERROR_FIELDS.search(end):
        return fields[0].partition("\n")[0]
    line = end.rpartition("\n")[2]
    return line if _DIED.match(line) else None


def failure_to_start(text: str) -> re.Match[str] | None:
    """An import, syntax or compile error at the head of the output, before a test could have logged one."""
    opening = "\n".join(text[:4000].lstrip("\n").split("\n")[:_OPENING])
    found = matches(_CANNOT_START, opening)
    if found and not re.search(r"^ *(?:[✓✔√]|ok |PASS|std(?:out|err) \||console\.)|JSON", opening, re.M):
        return found[0]
    return None


def refuses_arguments(words: Sequence[str], text: str) -> bool:
    """Whether the output is a usage error about one of the command's own words."""
    if len(text) > 8000 or len(words) < 2 or matches(COUNTS_TESTS, text):
        return False
    given = {word.partition("=")[0].lstrip("-").lower() for word in words} - {""}
    complaints = (match[1] for match in _REFUSAL.finditer(text.lower()))
    named = {word.lstrip("-").rstrip(".") for line in complaints for word in re.findall(r"[\w./-][\w./:-]*", line)}
    return not given.isdisjoint(named)


def was_not_launched(text: str) -> bool:
    """Whether `npx` or its like found no such program. Unlike a shell, these say so with exit code 1."""
    is_all_its_own = len(text) < 2000 and all(map(_FROM_A_LAUNCHER.match, text.split("\n")))
    return is_all_its_own and bool(matches(_NOT_LAUNCHED, text))


def line_unparsed(output: str) -> int | None:
    """The line from which on the shell ran nothing, if it began by refusing the command. zsh parses all lines first."""
    refusal = _UNPARSED.match(output)
    return int(refusal[1] or 1) if refusal else None


def is_unexpanded(words: Sequence[str], text: str) -> bool:
    """Whether zsh took one of a command's words for a pattern that matches no file, and so did not run it."""
    return any(found[1] in words for found in matches(r":\d+: (?:no matches found|bad pattern): (.+)", text))


def warnings_allowed(command: str) -> int | None:
    """How many warnings the command's options allow, if they set a limit."""
    strict = _STRICT.search(command)
    return int(strict[1] or 0) if strict else None


def warning_beyond(allowed: int, text: str) -> re.Match[str] | None:
    return next((match for match in _WARNINGS.finditer(text) if int(match[1] or 1) > allowed), None)
