"""`slatectl complete WORD…`: what the last word could become. The shells' scripts only pass this on."""

from typing import Any

from slatectl import Failure, NoDaemon
from slatectl.parser import DESCRIPTIONS, build_parser, command_parser
from slatectl.transport import Client

_PATIENCE = 1.0


def complete(words: list[str]) -> int:
    """Print the candidates, one a line: the word, a tab and what it means."""
    *before, typed = words or [""]
    for word, meaning in _candidates(before, typed).items():
        if word.startswith(typed):
            print(f"{word}\t{meaning}")
    return 0


def _candidates(before: list[str], typed: str) -> dict[str, str]:
    named = next((word for word in before if word in DESCRIPTIONS), None)
    if named is None and not typed.startswith("-"):
        return DESCRIPTIONS
    # argparse has no public way to list what a parser takes.
    actions = (command_parser(named) if named else build_parser())._actions
    if option := next(
        (one for one in actions if before[-1:] and before[-1] in one.option_strings and one.nargs != 0), None
    ):
        listed = str(option.metavar).split("|") if "|" in str(option.metavar) else ()
        return dict.fromkeys(option.choices or listed, "")
    if typed.startswith("-"):
        return {flag: action.help or "" for action in actions for flag in action.option_strings if flag[:2] == "--"}
    positional = next((action for action in actions if not action.option_strings), None)
    if positional is None:
        return {}
    return _sessions() if positional.dest == "id" else dict.fromkeys(positional.choices or (), "")


def _sessions() -> dict[str, str]:
    try:
        sessions = Client().ask_daemon("/v1/sessions", {}, _PATIENCE).json()["sessions"]
    except (NoDaemon, Failure):
        return {}
    # An id is a file's name, and a shell may put it on the command line as it is.
    plain = [one for one in sessions if one["id"].replace("-", "").replace("_", "").isalnum()]
    found = {one["id"]: _meaning(one) for one in plain}
    for one in sessions:
        folder = (one["checkout"] or "").rpartition("/")[2]
        for name in (one["branch"], folder if folder != one["project"] else "", one["title"]):
            if name and not name.startswith("-"):  # the shells' scripts quote it
                found.setdefault(name, _meaning(one))
    return found


def _meaning(session: dict[str, Any]) -> str:
    words = session.get("headline") or (session["goal"] or {}).get("text", "")  # an older daemon gives no headline
    return f"{session['project']}: {words[:50]}"
