"""The turns and calls of one agent in a pi session: the main one, or a subagent."""

from slated.agents.jsonl import loose, object_of, text_at
from slated.agents.outputs import OutputFiles
from slated.agents.pi import tools
from slated.agents.pi.prompts import is_mistyped_command, typed_in
from slated.agents.pi.records import Block, Message
from slated.agents.texts import keeps_result
from slated.base.changes import diffed
from slated.events import Call, Command, Edit, Read, Todos
from slated.log import Log


class Worker:
    """Each `part` is the number of a message or a call within the entry being read."""

    def __init__(self) -> None:
        self.log = Log()
        self.open: dict[str, tuple[Call, Block]] = {}  # by id
        self._outputs = OutputFiles(self.log)

    def hear(self, message: Message, part: int) -> None:
        log, typed = self.log, typed_in(message.text)
        self.drop_calls()
        if log.first_prompt is None and is_mistyped_command(typed.text):
            log.open_turn()
            return
        log.prompt(typed.text, typed.skill and f"/skill:{typed.skill}").record = log.reference(part)
        if typed.skill:
            log.use_skill(typed.skill, typed.skill_file)

    def speak(self, message: Message, part: int) -> None:
        log = self.log
        self.drop_calls()
        if message.usage:
            log.context_tokens = message.usage.context or log.context_tokens
        if message.was_interrupted:
            log.end_turn("interrupted")
        elif message.stop_reason == "error":
            log.end_turn("error", _reason(message.error_message or ""))
        elif message.calls or message.stop_reason == "deferred":
            log.open_turn()
        else:
            log.end_turn("completed", message.text)
            log.turn.record = log.reference(part)

    def drop_calls(self) -> None:
        """Every result comes before the next message, unless the process was killed."""
        self.open.clear()
        self.log.stop_open_calls()

    def begin(self, block: Block, part: int) -> None:
        call = tools.call_for(block, self.log)
        self.log.begin(call, counts=block.name != "tool_search")
        call.record = self.log.reference(part)
        self.open[block.id] = call, block

    def complete(self, result: Message, part: int) -> None:
        if result.tool_call_id not in self.open:
            return
        call, _ = self.open.pop(result.tool_call_id)
        if keeps_result(call):
            call.results = (self.log.reference(part),)
        if isinstance(call, Command):
            self._finish(call, result)
        elif result.is_error:
            self.log.settle(call, "failed")
        else:
            self._take_result(call, result)
            self.log.settle(call, "ok")

    def _finish(self, command: Command, result: Message) -> None:
        printed = tools.printed_by(result)
        if printed.code is None:
            self.log.settle(command, "refused" if tools.never_ran(result) else "stopped")
            return
        self.log.finish(command, printed.code, printed.output, complete=printed.is_whole)
        self._outputs.expect(command, printed.saved_in)
        if printed.is_whole:
            self._outputs.seen(command, printed.output)

    def _take_result(self, call: Call, result: Message) -> None:
        if isinstance(call, Read) and (text := result.text):
            call.whole = call.whole and not tools.is_paged(text)
            self._outputs.seen(call, text)
        elif isinstance(call, Edit) and (patch := tools.patch_in(result)):
            call.changes = (diffed(call.changes[0].path, patch),)
        elif isinstance(call, Todos):
            call.items = tools.todos_in(result)


def _reason(error: str) -> str:
    """Most providers' errors are a status, and then the body of the answer as JSON."""
    body = loose("{" + error.partition("{")[2])
    return text_at(object_of(body.get("error")) or body, "message", "detail") or error
