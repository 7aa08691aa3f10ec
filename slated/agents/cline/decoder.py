"""Cline's messages to events."""

from msgspec.structs import replace

from slated.agents.cline import tools
from slated.agents.cline.records import Message, Metadata, Result, decode_message, results_of, typed_in
from slated.agents.cline.tools import Operation
from slated.agents.jsonl import text_at
from slated.agents.outputs import OutputFiles
from slated.agents.texts import keeps_result
from slated.events import Call, Command, Delegation, Edit, PlanApproved, Read, Todos
from slated.log import Log

_BLOCKS = {"text", "tool_use", "tool_result", "thinking", "redacted_thinking", "file", "image", "media"}


class ClineDecoder:
    def __init__(self, folder: str, began: float = 0) -> None:
        self.log = Log(at=began)
        if folder:
            self.log.move(folder)
        self.opening = ""  # the id of its first message
        self._open: dict[str, list[tuple[Call, Operation]]] = {}  # by the id of their call
        self._outputs = OutputFiles(self.log)

    def feed(self, line: bytes) -> None:
        self.read(decode_message(line))

    def read(self, message: Message) -> None:
        log = self.log
        if message.role not in ("user", "assistant"):
            log.not_understood(message.role or "no role")
            return
        for block in message.blocks:
            if block.type not in _BLOCKS:
                log.not_understood(f"{message.role}/{block.type}")
        if message.ts and 0 < message.ts < 1e14:
            log.at = message.ts / 1000
        self.opening = self.opening or message.id or ""
        if message.role == "assistant":
            self._speak(message)
        else:
            self._take_results(message)
            self._hear(message)

    def _hear(self, message: Message) -> None:
        log = self.log
        if typed := typed_in(message):
            log.active()
            self._drop_calls()
            for run in list(log.running):  # a teammate's, which the lead's turn does not end without
                log.settle(run, "ok" if log.turn.state == "completed" else "stopped")
            log.prompt(typed.text, typed.command)
            if typed.mode:
                log.plan_mode(typed.mode == "plan")
        elif message.text.startswith("[SYSTEM]"):  # the reply before it was not accepted as the last
            log.open_turn()

    def _speak(self, message: Message) -> None:
        log, metadata = self.log, message.metadata or Metadata()
        if metadata.display_role == "error":
            log.active()
            self._drop_calls()
            log.end_turn("error", message.text)
        elif not metadata.display_only:
            log.active()
            self._drop_calls()
            if message.metrics and message.metrics.input_tokens:
                log.context_tokens = int(min(message.metrics.input_tokens, 1e12))
            operations = tools.operations_in(message)
            for part, operation in enumerate(operations):
                self._begin(operation, part)
            if not operations and message.text.strip():
                log.end_turn("completed", message.text)

    def _drop_calls(self) -> None:
        """Every result comes before the next message, unless the process was killed."""
        self._open.clear()
        self.log.stop_open_calls()

    def _begin(self, operation: Operation, part: int) -> None:
        log = self.log
        log.open_turn()
        is_first = operation.call_id not in self._open
        log.begin(call := tools.call_for(operation, log), counts=is_first)
        call.record = log.reference(part)
        self._open.setdefault(operation.call_id, []).append((call, operation))
        if operation.tool == "skills" and (skill := text_at(operation.arguments, "skill")):
            log.use_skill(skill)

    def _take_results(self, message: Message) -> None:
        first = 0  # the number of a block's first result within the message
        for block in message.blocks:
            if block.type != "tool_result":
                continue
            self.log.active()
            calls, results = self._open.pop(block.tool_use_id, []), results_of(block)
            for index, (call, operation) in enumerate(calls):
                if results[0].is_whole_call:
                    self.log.settle(call, "refused" if _never_ran(call, results[0]) else "failed")
                elif len(results) != len(calls):
                    self.log.settle(call, "stopped")
                else:
                    if keeps_result(call):
                        call.results = (self.log.reference(first + index),)
                    self._complete(call, operation, results[index])
            first += len(results)

    def _complete(self, call: Call, operation: Operation, result: Result) -> None:
        log = self.log
        if isinstance(call, Command):
            self._finish(call, result)
        elif result.error:
            log.settle(call, "failed")
        elif isinstance(call, Delegation) and result.fields.get("finishReason") == "aborted":
            log.settle(call, "stopped")
        elif isinstance(call, Delegation) and operation.arguments.get("runMode") == "async":
            log.settle(call, "background")
        else:
            self._take_result(call, operation, result)
            log.settle(call, "ok")

    def _finish(self, command: Command, result: Result) -> None:
        printed = tools.printed_by(result)
        if printed.code is None:
            self.log.settle(command, "stopped")
            return
        self.log.finish(command, printed.code, printed.output, complete=printed.is_whole)
        self._outputs.expect(command)
        if printed.is_whole:
            self._outputs.seen(command, printed.output)

    def _take_result(self, call: Call, operation: Operation, result: Result) -> None:
        log = self.log
        if isinstance(call, Read):
            call.whole = call.whole and not tools.is_paged(result)
            if self._outputs.awaits(call):
                self._outputs.seen(call, tools.content_read(result))
        elif isinstance(call, Edit) and operation.tool == "editor":
            call.changes = (tools.change_by(call.changes[0].path, operation, result),)
        elif isinstance(call, Todos) and call.plans:
            call.items = (replace(call.items[0], id=text_at(result.fields, "taskId")[:80]),)
        elif operation.tool == "switch_to_act_mode":
            log.add(PlanApproved())
            log.plan_mode(False)
        elif operation.tool == "submit_and_exit":
            log.end_turn("completed", text_at(operation.arguments, "summary"))
            log.turn.record = call.record


def _never_ran(call: Call, result: Result) -> bool:
    """A command's own failure is in its result, so an error of the whole call came before it could run."""
    return isinstance(call, Command) or "NOT a tool or system failure" in result.error
