"""The turns and calls of one agent in a Copilot session: the main one, or a subagent."""

import re

from msgspec.structs import replace

from slated.agents.copilot import tools
from slated.agents.copilot.records import Data, Failure
from slated.agents.copilot.shells import Shells, shell_of
from slated.agents.copilot.todos import TodoTable
from slated.agents.texts import keeps_result
from slated.base.changes import diffed
from slated.events import Call, Command, Delegation, Edit, PlanApproved, PlanProposal, Poll, Read, Todos, TurnState
from slated.log import Log

SLASH_COMMAND = re.compile(r"(/\S+)\s*")
_NOT_TYPED = ("<skill-context", "<system_notification>", "<system_reminder>", "<reminder>")
_POLLS = ("read_bash", "write_bash")


class Worker:
    def __init__(self, table: TodoTable, *, is_main: bool = False) -> None:
        self.log = Log()
        self.shells = Shells(self.log)
        self.open: dict[str, tuple[Call, Data]] = {}  # by id, each with the record that began it
        self.on_autopilot = False
        self._table, self._is_main = table, is_main
        self._typed_skill: Data | None = None  # it is recorded before the prompt that names it
        self._is_held_by_hook = False
        self._objection = ""  # a hook's, which comes back as if it were typed

    @property
    def is_busy(self) -> bool:
        return self.log.turn.state in ("open", "replied")

    def hear(self, message: Data) -> None:
        log, text = self.log, message.typed
        is_typed = (message.source or "user").startswith(("user", "command")) and not text.startswith(_NOT_TYPED)
        objection, self._objection = self._objection, ""
        if message.is_autopilot_continuation or (self._is_main and not is_typed) or (objection and text == objection):
            return
        self.on_autopilot = self._is_main and message.agent_mode == "autopilot"
        skill, self._typed_skill = self._typed_skill, None
        if skill and (command := SLASH_COMMAND.match(text)):
            log.prompt(text[command.end() :], command[1])
        else:
            log.prompt(text)
        if skill:
            log.use_skill(skill.name, skill.path)

    def use_skill(self, skill: Data) -> None:
        if skill.trigger == "user-invoked":
            self._typed_skill = skill
        elif skill.trigger != "context-load":
            self.log.use_skill(skill.name, skill.path)

    def speak(self, message: Data) -> None:
        if message.tool_requests:
            self.log.open_turn()
        elif message.content or self.log.turn.state != "replied":
            self.log.end_turn("replied", message.content or "")

    def end_request(self) -> None:
        """Each request to the model is a "turn" to Copilot. The last is one whose reply asked for no tool.

        Autopilot asks again after such a reply, until it reaches a limit that leaves no record.
        """
        if not self.on_autopilot:
            self._accept_reply()

    def await_stop_hook(self) -> None:
        """It may take as long as a test run, and then send the model back to work."""
        self._is_held_by_hook = self.log.turn.state == "completed"
        if self._is_held_by_hook:
            self.log.turn = replace(self.log.turn, state="replied")

    def hear_stop_hook(self, objection: str) -> None:
        self._objection = objection
        if self._is_held_by_hook and not objection:
            self._accept_reply()

    def _accept_reply(self) -> None:
        if self.log.turn.state == "replied":
            self.log.stop_open_calls()
            self.log.turn = replace(self.log.turn, state="completed")

    def end(self, state: TurnState, text: str = "") -> None:
        self.open.clear()
        self.log.stop_open_calls()
        if self.is_busy:
            self.log.end_turn(state, text)

    def quit(self) -> None:
        """Its process has gone, and its commands with it."""
        self._accept_reply()
        self.end("interrupted")
        for call in list(self.log.running):
            self.log.settle(call, "stopped")

    def begin(self, start: Data) -> None:
        log = self.log
        if start.tool_name in _POLLS:
            command = self.shells.unread.get(shell_of(start))
            call: Call = Poll((command,) if command else ())
        else:
            call = tools.call_for(start, log)
        log.open_turn()
        log.begin(call, counts=start.tool_name != "report_intent")
        self.open[start.tool_call_id or ""] = call, start

    def complete(self, end: Data) -> None:
        """The person's own `!` commands have a result too, but were never begun."""
        call, start = self.open.pop(end.tool_call_id or "", (None, end))
        if call is None or call.state != "open":
            return
        call.started = True
        if keeps_result(call):
            call.results = (self.log.reference(),)
        failure = end.error.code if isinstance(end.error, Failure) else None
        if failure in ("denied", "rejected") or (isinstance(call, Command) and _never_ran(end)):
            self.log.settle(call, "refused")
        elif isinstance(call, Command):
            self.shells.returned(call, start, end)
        elif not end.success:
            self.log.settle(call, "failed")
        elif isinstance(call, Delegation) and end.said.startswith("Agent started in background"):
            self.log.settle(call, "background")
        else:
            self._take_result(call, start, end)
            self.log.settle(call, "ok")

    def _take_result(self, call: Call, start: Data, end: Data) -> None:
        if isinstance(call, Read):
            self.shells.outputs.seen(call, end.said)
        elif isinstance(call, Poll):
            self.shells.polled(shell_of(start), end)
        elif start.tool_name == "stop_bash":
            self.shells.stop(shell_of(start))
        elif isinstance(call, PlanProposal):
            self.log.add(PlanApproved(call.title))
        elif isinstance(call, Edit) and tools.tool_of(start) not in ("create", "apply_patch"):
            if diff := tools.diff_in(end):
                call.changes = (diffed(call.changes[0].path, diff),)
        elif query := tools.query_of(start):
            self._table.repeat(query)
            if isinstance(call, Todos):
                call.items = self._table.items or ()

    def forget_todos(self) -> None:
        for event in self.log.events:
            if isinstance(event, Todos) and event.items:
                event.items = ()
                self.log.touch(event)


def _never_ran(end: Data) -> bool:
    return not end.success and end.said.startswith(("Command not executed", "Command blocked", '"command": '))
