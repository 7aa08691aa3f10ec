"""Gemini CLI's records to events. A message is written again, whole, each time that it changes."""

import math
import re

from slated.agents.gemini import tools
from slated.agents.gemini_tools import ATTACHED
from slated.agents.jsonl import Json, LineDecoder, loose, number_at, object_of, objects_of, seconds, text_at
from slated.agents.outputs import OutputFiles
from slated.agents.texts import keeps_result
from slated.base.changes import Change
from slated.base.references import Reference
from slated.events import Call, Command, Edit, Turn, TurnState
from slated.log import Log, Mark

decode_record: LineDecoder[Json] = LineDecoder(dict)
_NOT_TYPED = (
    "<session_context>",
    "I ran the following shell command:",
    "Here is the user's editor context as a JSON object",
    "Here is a summary of changes in the user's editor context",
    "User has manually exited Plan Mode",
    "- **Workspace Directories:**",
    "[System: You ",
    "System: Potential loop detected",
    "System: Please continue",
)
# How the notices begin that end a turn: it was halted, or it met a limit that only the person can lift.
_HALTS = (
    "Request cancelled.",
    "User cancelled the request.",
    "A potential loop was detected",
    "Agent execution stopped",
)
_LIMITS = ("The session has reached the maximum number of turns", "Sending this message (")
_BLOCKED = "Agent execution blocked: "
_MESSAGES = ("user", "gemini", "error", "info", "warning")
_OVER = ("success", "error", "cancelled")
_CALLED_BY_THE_PERSON = ("activate_skill", "save_memory")  # a slash command's call is recorded only once it is over
_REMEMBERED = 256
_AT_ONCE = 1  # seconds


class GeminiDecoder:
    def __init__(self, folder: str) -> None:
        self.log = Log()
        if folder:
            self.log.move(folder)
        self._records_calls_late = False  # only once they are over, as older releases do, so a reply may have some
        self._calls: dict[str, Call] = {}
        self._outputs = OutputFiles(self.log)
        self._marks: dict[str, Mark] = {}  # before each prompt
        self._unanswered = ""  # the last prompt, until the model responds
        self._before_reload: Turn | None = None  # while it writes its history out again
        self._doubted: tuple[Json, Reference] | None = None
        self._objection: str | None = None  # a hook's, until the next message
        self._after_halt: Mark | None = None  # where a rewind goes, that may not be the person's

    def feed(self, line: bytes) -> None:
        record, log = decode_record.alone(line), self.log
        doubted, self._doubted = self._doubted, None
        update = object_of(record.get("$set"))
        if self._after_halt:
            self._rewind_unless_at_once(seconds(update.get("lastUpdated"), math.inf))
        if update:
            self._update(update, doubted)
        elif "$patch" in record:
            self._before_reload = None
        elif "$rewindTo" in record:
            self._rewind(text_at(record, "$rewindTo"))
        elif "sessionId" in record:
            log.at = seconds(record.get("startTime"), log.at)
        else:
            log.at = max(log.at, seconds(record.get("timestamp"), log.at))
            self._message(record)

    def _rewind(self, message: str) -> None:
        """It also takes back a prompt whose request failed, just before it records the error. That undoes nothing."""
        has_failed = message == self._unanswered and self.log.turn.state == "open"
        if self.log.turn.state == "interrupted":
            self._after_halt = self._marks.get(message)
        elif message in self._marks and not has_failed:
            self.log.rewind(self._marks[message])

    def _rewind_unless_at_once(self, at: float) -> None:
        """On Escape it takes a first turn out of its history by itself, and leaves the work. The next record tells."""
        mark, self._after_halt = self._after_halt, None
        if mark and at > self.log.turn.at + _AT_ONCE:
            self.log.rewind(mark)

    def _revert_files(self) -> None:
        """It does not say how far back, but the last edit is among those undone."""
        edits = (event for event in reversed(self.log.events) if isinstance(event, Edit) and event.state == "ok")
        if last := next(edits, None):
            undoing = self.log.add(Edit(tuple(Change(one.path) for one in last.changes), state="ok"))
            undoing.record = 0  # it has no text

    def _update(self, update: Json, doubted: tuple[Json, Reference] | None) -> None:
        log = self.log
        log.title = text_at(update, "summary")[:300] or log.title
        self._records_calls_late |= "messages" in update  # only older releases set their whole history
        if "sessionId" in update:  # it was resumed, perhaps by another release, or is being compressed
            self._before_reload, self._records_calls_late = log.turn, False
            if log.turn.state == "open":
                self._end("interrupted")
        elif "lastUpdated" in update and self._before_reload:
            self._before_reload = None
            if doubted:  # only a new message is followed at once by this
                self._prompt(*doubted)

    def _message(self, record: Json) -> None:
        log, content = self.log, record.get("content")
        match record.get("type"):
            case "user" if self._before_reload:
                self._doubted = (record, log.reference())
                if not log.running and text_at(next(iter(objects_of(content)), {}), "text"):
                    log.turn = self._before_reload
            case "user" if self._is_a_hooks(record):
                log.active()
                log.open_turn()
            case "user" if _user_text(record):  # most hold only a tool's response
                self._prompt(record, log.reference())
            case "gemini" if isinstance(content, str):  # with a list of parts, it is a copy or a filler
                self._model(record, content)
            case "error" if log.turn.state == "open":
                self._end("error", _error_words(str(content)))
            case "info" if log.turn.state == "open" and str(content).startswith(_HALTS):
                self._end("interrupted")
            case "info" if log.turn.state == "open" and str(content).startswith(_LIMITS):
                self._end("error", str(content))
            case "warning" if str(content).startswith(_BLOCKED):
                self._objection = str(content).removeprefix(_BLOCKED)
            case "info" if content == "File changes reverted.":
                self._revert_files()
            case kind if kind not in _MESSAGES and "$set" not in record:
                log.not_understood(text_at(record, "type") or next(iter(record), "no type"))

    def _is_a_hooks(self, record: Json) -> bool:
        """A hook that sends the model back to work does so by a message, which is displayed as the one before it."""
        objection, self._objection = self._objection, None
        if objection is None:
            return False
        text = _text_in(record.get("content")).strip()
        return bool(text) and (text == objection or not _user_text(record))

    def _prompt(self, record: Json, reference: Reference) -> None:
        log, text = self.log, _user_text(record)
        if text.strip() and not text.startswith(_NOT_TYPED) and text_at(record, "id") not in self._marks:
            self._unanswered = text_at(record, "id")
            self._marks[self._unanswered] = log.mark()
            log.active()
            log.stop_open_calls()
            log.prompt(prompt_text(record)).record = reference

    def _model(self, record: Json, text: str) -> None:
        log, calls = self.log, objects_of(record.get("toolCalls"))
        self._unanswered = ""
        log.active()
        log.context_tokens = number_at(object_of(record.get("tokens")), "input") or log.context_tokens
        if not calls and text.strip():
            log.end_turn("replied" if self._records_calls_late else "completed", text)
        elif not calls:
            log.open_turn()
        for part, one in enumerate(calls):
            call = self._calls.get(text_at(one, "id")) or self._begin(one, part)
            if call.state == "open" and one.get("status") in _OVER:
                log.at = max(log.at, seconds(one.get("timestamp"), log.at))
                log.active()
                if keeps_result(call):
                    call.results = (log.reference(part),)
                self._settle(call, one)

    def _begin(self, record: Json, part: int) -> Call:
        log, name, arguments = self.log, text_at(record, "name"), object_of(record.get("args"))
        log.open_turn()
        log.begin(call := tools.call_for(name, arguments, log))
        call.record = log.reference(part)
        if record.get("status") == "scheduled":
            self._records_calls_late = False
        elif record.get("status") == "success" and name not in _CALLED_BY_THE_PERSON:
            self._records_calls_late = True
        if name == "activate_skill":
            log.use_skill(text_at(arguments, "name"))
        self._calls[text_at(record, "id")] = call
        if len(self._calls) > _REMEMBERED:
            del self._calls[next(iter(self._calls))]
        return call

    def _settle(self, call: Call, record: Json) -> None:
        said = tools.response_of(record)
        tools.settle(call, {**record, "name": text_at(record, "name")}, said, self.log)
        self._outputs.seen(call, said.removeprefix("Output: "))
        if isinstance(call, Command):
            self._outputs.expect(call, tools.background_log(record, said))
        elif record.get("name") == "read_background_output" and call.state == "ok":
            output = said.partition("\n")[2]  # after a heading
            self._outputs.holds(tools.background_log(record, said), output, complete=False)
        elif record.get("name") == "complete_task" and call.state == "ok":
            self.log.end_turn("completed")

    def _end(self, state: TurnState, text: str = "") -> None:
        self.log.stop_open_calls()
        self.log.end_turn(state, text)


def _user_text(record: Json) -> str:
    return _text_in(record.get("displayContent") or record.get("content"))


def _text_in(content: object) -> str:
    parts = [content] if isinstance(content, str) else [text_at(part, "text") for part in objects_of(content)]
    return "".join(map(_without_hook_context, parts))


def _without_hook_context(part: str) -> str:
    """A hook's words are a part of their own, or with `-p` they open the prompt's."""
    return part.partition("</hook_context>")[2].lstrip() if part.startswith("<hook_context>") else part


def prompt_text(record: Json) -> str:
    return _user_text(record).partition(ATTACHED)[0]


def _error_words(text: str) -> str:
    """It wraps the API's JSON body, or its own words, and may add advice."""
    body = re.search(r"\{.*\}", text[:4000], re.S)
    return text_at(object_of(loose(body[0] if body else "").get("error")), "message") or text.partition("]\n")[0].strip(
        "[]"
    )
