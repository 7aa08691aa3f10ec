"""`slatectl send`: paste a message into a session's tmux pane, if that session is at an empty prompt there."""

import os
import re
import time
from argparse import ArgumentParser, Namespace
from typing import Any, NamedTuple

from slatectl import Failure
from slatectl.arguments import add_id, session_request
from slatectl.panes import output_of, panes_of, tmux, where, whereabouts
from slatectl.screen import Box, input_box
from slatectl.transport import Client, session_route
from slated.agents.catalogue import BY_NAME
from slated.text import short_id, visible

MAX_LENGTH = 20_000
_PATIENCE = 3  # seconds for an agent to draw a paste
_PAUSE = 0.2  # seconds; an Enter that follows a paste at once counts as part of it
_SHORTEST_ID = 4  # characters; fewer are likelier an answer, such as "1" or "b"
_RECOGNISED = 40  # letters of a prompt or a reply
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_FOLDED_PASTE = re.compile(r"\[Pasted[^\[\]]*\]")
_PANE_STATE = "#{pane_tty} #{pane_in_mode} #{pane_synchronized} #{pane_input_off}"


class _Doubt(Exception):
    """Why the session may not be at its prompt."""


class _NoPane(_Doubt):
    """There is none for `jump` to go to either."""


class _Prompt(NamedTuple):
    pane: str
    name: str
    box: Box
    session: dict[str, Any]


def add_arguments(parser: ArgumentParser) -> None:
    add_id(parser)
    parser.add_argument("text", nargs="?", metavar="TEXT", help="the message")
    parser.add_argument("--open", action="store_true", help="send the audit's Open list")


def run(options: Namespace, client: Client) -> int:
    name, text = options.id, options.text
    if text is None and not options.open:
        name, text = None, name
        if text and _names_a_session(client, text):
            raise Failure(f"not sent: {visible(text)} names a session; the message comes after it, in quotes")
    if options.open == (text is not None):
        raise Failure("give either a message or --open; see `slatectl send --help`")
    session_id = client.ask(*session_request(client, name), hint=False).json()["id"]
    pane = send(client, session_id, open_list(client, session_id) if options.open else text)
    print(f"Sent to {short_id(session_id)} in the tmux pane {visible(pane)}.")
    return 0


def _names_a_session(client: Client, word: str) -> bool:
    """If so the message was forgotten, and the name would go to whichever session is here."""
    word = word.strip().casefold()
    for session in client.ask("/v1/sessions", {}, hint=False).json()["sessions"]:
        names = (session["branch"], session["title"], os.path.basename(session["checkout"] or ""))
        is_id = len(word) >= _SHORTEST_ID and session["id"].casefold().startswith(word)
        if is_id or word in (name.casefold() for name in names if name):
            return True
    return False


def open_list(client: Client, session_id: str) -> str:
    """The audit's Open list as a message. Its first and last lines are ours, so no transcript's text is a command."""
    points = client.ask(f"{session_route(session_id)}/audit", {}, hint=False).json()["open"]
    if not points:
        raise Failure("not sent: the audit has nothing open")
    # After white space, an @ would make the agent attach the file that it names.
    lines = [re.sub(r"(?<!\S)@", r"\\@", visible(" ".join(point["text"].split()))) for point in points]
    return "\n".join(["These are still open:", *(f"- {line}" for line in lines), "Finish each, or say why not."])


def send(client: Client, session_id: str, text: str) -> str:
    """Submit `text` to the session with this full id, and return its pane's name. A refusal raises Failure."""
    if client.is_remote:
        raise Failure("not sent: `send` works only on the session's own machine")
    text, outcome = _message(text), "not sent"
    try:
        prompt = _look(client, session_id)
        if prompt.box.typed:
            raise _Doubt("its input box holds a draft")
        _check_identity(client, prompt)
        _paste(prompt.pane, text)
        outcome = "pasted, but Enter was not pressed"
        _await_paste(client, session_id, prompt.pane, text)
        tmux("send-keys", "-t", prompt.pane, "Enter")
        outcome = "pasted, but Enter did not send it"
        _await_departure(prompt)
    except _NoPane as doubt:
        raise Failure(f"{outcome}: {doubt}") from None
    except _Doubt as doubt:
        raise Failure(f"{outcome}: {doubt}; `slatectl jump {short_id(session_id)}` goes there") from None
    return prompt.name


def _message(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise Failure("not sent: the message is empty")
    if len(text) > MAX_LENGTH:
        raise Failure(f"not sent: the message has more than {MAX_LENGTH} characters")
    if control := _CONTROL.search(text):
        raise Failure(f"not sent: the message holds {control[0]!a}, which is not text")
    if text[0] in "/!":
        raise Failure(f"not sent: an agent takes a leading {text[0]} as a command; start with a word")
    if text.endswith("\\") or text.split()[-1][0] in "@$/:":
        return f"{text} "  # or Enter would continue the line, or choose from a list of completions
    return text


def _paste(pane: str, text: str) -> None:
    buffer = f"slatectl-{os.getpid()}"
    tmux("load-buffer", "-b", buffer, "-", ";", "paste-buffer", "-d", "-p", "-b", buffer, "-t", pane, given=text)


def _await_paste(client: Client, session_id: str, pane: str, text: str) -> None:
    """Return once the same prompt holds the message and nothing else."""
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        time.sleep(_PAUSE)
        prompt = _look(client, session_id)
        shown = "".join(prompt.box.shown.split())
        # A tall message scrolls in the box, and a long one is folded.
        is_message = prompt.box.typed and "".join(text.split()).endswith(shown)
        if prompt.pane == pane and (is_message or _FOLDED_PASTE.fullmatch(shown)):
            return
    raise _Doubt("its input box does not show just the message")


def _await_departure(prompt: _Prompt) -> None:
    """Return once the box has let go of the message. Enter may have chosen from a list of completions instead."""
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        time.sleep(_PAUSE)
        if not ((box := _box_in(prompt.pane, prompt.session)) and box.typed):
            return
    raise _Doubt("its input box still holds text")


def _box_in(pane: str, session: dict[str, Any]) -> Box | None:
    return input_box(tmux("capture-pane", "-e", "-p", "-t", pane), BY_NAME[session["agent"]].input_box)


def _look(client: Client, session_id: str) -> _Prompt:
    """The session's prompt as it is now. The screen is read last, since it changes first."""
    route = session_route(session_id)
    session = client.ask(route, {}, hint=False).json()
    if session["status"] == "working":
        raise _Doubt("it is working")
    needs = session["needs"]
    dialog = f"a {needs['kind']} dialog is open" if needs and not needs["closing"] and needs["kind"] != "error" else ""
    if dialog and needs["kind"] == "permission":  # a question or a plan can outlast its dialog, so the screen decides
        raise _Doubt(dialog)
    found = whereabouts(client, route, {})
    if len(panes := panes_of(found)) != 1:
        raise _NoPane(f"{'which pane is its own cannot be told' if panes else 'it has no pane'}. {where(found, panes)}")
    if session["status"] == "ended" or not session["live"]:
        raise _Doubt("it is not known to be running")
    agent = BY_NAME.get(session["agent"])
    if not agent or not agent.input_box:
        raise _Doubt(f"slated does not know what the prompt of {session['agent']} looks like")
    pane, name = panes.popitem()
    _check_pane(pane, [chain[0] for chain in found["processes"]])
    if not (box := _box_in(pane, session)):
        raise _Doubt(dialog or f"its pane does not show {agent.title} at its input box")
    return _Prompt(pane, name, box, session)


def _check_identity(client: Client, prompt: _Prompt) -> None:
    """Where a session outlives its time in a pane, that pane must still show it."""
    session = prompt.session
    if not (banner := BY_NAME[session["agent"]].banner):
        return
    shown = _letters(prompt.box.above.rpartition(banner)[2])
    ending = _letters(session["details"]["reply"] or "")[-_RECOGNISED:]
    opening = _letters(session["latest_prompt"] or (session["goal"] or {}).get("text", ""))[:_RECOGNISED]
    if not any(words and words in shown for words in (ending, opening)):
        raise _Doubt("its pane shows neither its last prompt nor its last reply, so may hold another session")
    for other in client.ask("/v1/sessions", {"agent": session["agent"]}, hint=False).json()["sessions"]:
        is_newer = other["id"] != session["id"] and (other["last_active"] or "") >= (session["last_active"] or "")
        if is_newer and prompt.pane in panes_of(whereabouts(client, session_route(other["id"]), {})):
            raise _Doubt(f"its pane may hold the newer session {short_id(other['id'])}")


def _letters(text: str) -> str:
    """What is left of a text however it is wrapped and its Markdown is drawn."""
    return "".join(filter(str.isalpha, text))


def _check_pane(pane: str, pids: list[int]) -> None:
    """Keys sent to the pane must reach the agent, and only it."""
    state = tmux("display-message", "-p", "-t", pane, _PANE_STATE).split()
    obstacles = ("its pane is in copy mode", "synchronize-panes is on", "its pane's input is off")
    if len(state) != 1 + len(obstacles):
        raise _Doubt("tmux does not answer")
    for flag, obstacle in zip(state[1:], obstacles, strict=True):
        if flag != "0":
            raise _Doubt(obstacle)
    for pid in pids:
        terminal, _, status = output_of(["ps", "-o", "tty=", "-o", "stat=", "-p", str(pid)]).strip().partition(" ")
        if f"/dev/{terminal}" != state[0] or "+" not in status or "T" in status:
            raise _Doubt(f"`ps` does not show process {pid} in the foreground of its pane")
