"""Merge Codex's direct calls, script text and items into one event for each thing that was done.

A call makes the event. Its item, where the release writes one, completes it and is believed over all else.
Without one, the call's own output and later polls complete it.
"""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from slated.agents.asking import question_from, todos_from
from slated.agents.codex.javascript import nested_calls
from slated.agents.codex.outputs import (
    YIELDED,
    Chunk,
    direct_chunk,
    parts_of,
    script_chunks,
    script_output,
    script_part,
)
from slated.agents.jsonl import Json, loose, number_at, object_of, text_at
from slated.agents.outputs import OutputFiles
from slated.base.changes import Change, deleted, patched_by, written
from slated.base.paths import absolute, basename
from slated.base.references import Reference, with_part
from slated.events import Call, CallState, Command, Delegation, Edit, Poll, Question, ToolUse, Wait
from slated.log import Log
from slated.shell.effects import WATCHING_CI
from slated.shell.patches import edit_by_patch
from slated.shell.summaries import MAX_OUTPUT
from slated.shell.wrappers import SHELLS

_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "local_shell", "container.exec")
_REFUSALS = (
    "exec command rejected",
    "rejected by user",
    "Rejected(",
    "approval policy",
    "failed to parse",
    "failed for `",
)
_REMEMBERED = 64
_MOST_RESULTS = 1000  # records of one command's output that can be read again


@dataclass(eq=False)
class _Process:
    """A command that its item has not completed yet."""

    command: Command
    text: str
    call_id: str = ""
    session: str | None = None
    output: str = ""


@dataclass(eq=False)
class _Cell:
    """What one call, or one script, has set going."""

    is_script: bool
    calls: list[Call] = field(default_factory=list)
    printers: list[_Process | None] = field(default_factory=list)  # in order; None where it cannot be told
    parts: list[str] = field(default_factory=list)
    yields: list[Reference] = field(default_factory=list)  # the records of the parts that came while it ran


def command_text(command: object) -> str:
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = [str(word) for word in command]
    plain_shell = len(words) == 3 and basename(words[0]) in SHELLS and words[1] in ("-lc", "-c")
    return words[2] if plain_shell else shlex.join(words)


class Calls:
    def __init__(self, log: Log) -> None:
        self._log = log
        self.has_items = False  # this release writes an item for every command
        self.goal_is_blocked = False  # as marked in this turn
        self._open: dict[str, tuple[_Cell, Poll | None]] = {}  # by call id; a `wait` continues another's cell
        self._cells: dict[str, _Cell] = {}  # scripts that have yielded, by cell id
        self._processes: list[_Process] = []
        self._ended: tuple[str, ...] = ()  # sessions, which may still be polled once more
        self._outputs = OutputFiles(log)

    # Calls and their outputs.

    def begin(self, call_id: str, name: str, argument: object) -> None:
        if name == "wait" and (cell := self._cells.pop(text_at(object_of(argument), "cell_id"), None)):
            poll = Poll(tuple(process.command for process in cell.printers if process))
            self._log.begin(poll, counts=False)
            self._open[call_id] = (cell, poll)
            return
        cell = _Cell(is_script=name == "exec" and isinstance(argument, str))
        if cell.is_script:
            for part, nested in enumerate(nested_calls(str(argument))):
                self._add(cell, "", nested.name, nested.argument, part)
        else:
            self._add(cell, call_id, name, argument)
        self._open[call_id] = (cell, None)

    def _add(self, cell: _Cell, call_id: str, name: str, argument: object, part: int = 0) -> None:
        arguments = object_of(argument)
        call: Call
        if name in _SHELL_TOOLS:
            text = command_text(arguments.get("cmd") or arguments.get("command"))
            if not text:
                cell.printers.append(None)
                return
            call = self._log.command(text, text_at(arguments, "workdir"))
            call.escalated = arguments.get("sandbox_permissions") == "require_escalated"
            self._give_up(partial(_is_repeated_by, call))
            self._processes.append(process := _Process(call, text, call_id))
            cell.printers.append(process)
            if len(self._processes) > _REMEMBERED:
                self._processes.remove(min(self._processes, key=lambda old: old.command.state == "background"))
        elif name == "write_stdin":
            polled = self._polled(str(arguments.get("session_id")))
            call = Poll((polled.command,) if polled else ())
            cell.printers.append(polled)
        else:
            call = self._other_call(name, argument)
        cell.calls.append(call)
        self._log.begin(call, counts=not isinstance(call, Poll))
        call.record = self._log.reference(part)

    def _other_call(self, name: str, argument: object) -> Call:
        arguments = object_of(argument)
        if name == "apply_patch":
            patch = argument if isinstance(argument, str) else text_at(arguments, "input")
            return Edit(edit_by_patch(patch, self._log.folder))
        if name == "update_plan":
            return todos_from(arguments.get("plan"), "step")
        if name.endswith("request_user_input"):
            return question_from(arguments)
        if name in ("sleep", "clock__sleep"):
            return Wait("sleeping")
        if name == "spawn_agent":
            return Delegation(text_at(arguments, "task_name", "message")[:200])
        if name in ("wait", "wait_agent"):
            return Poll()
        if name.endswith("update_goal"):
            self.goal_is_blocked = arguments.get("status") == "blocked"
        return ToolUse(name[:120], text_at(arguments, "title")[:200])

    def _polled(self, session: str) -> _Process | None:
        known = next((process for process in reversed(self._processes) if process.session == session), None)
        return known or (None if self.has_items or session in self._ended else self._adopt(session))

    def _adopt(self, session: str) -> _Process | None:
        """A session that no output named belongs to the latest command whose end was never seen."""
        for process in reversed(self._processes[-4:]):
            if process.session is None and process.command.state in ("ok", "refused", "stopped"):
                process.session, process.command.outcome = session, None
                self._log.settle(process.command, "background")
                return process
        return None

    def output(self, call_id: str, output: object) -> None:
        if call_id not in self._open:
            return
        cell, poll = self._open.pop(call_id)
        parts = parts_of(output)
        if poll:
            self._log.settle(poll, "ok")
        if parts and parts[0].startswith("aborted"):
            self._settle_rest(cell, "stopped")
        elif cell.is_script:
            self._script_output(cell, parts)
        else:
            self._direct_output(cell, "\n".join(parts))

    def _direct_output(self, cell: _Cell, text: str) -> None:
        chunk = direct_chunk(text)
        call = cell.calls[0] if cell.calls else None
        unanswered = chunk.code is None and chunk.session is None
        if isinstance(call, Command) and unanswered and call.state == "open":
            self._log.settle(call, "refused" if any(words in text[:300] for words in _REFUSALS) else "stopped")
        elif cell.printers and cell.printers[0] and not unanswered:
            self._take(cell.printers[0], chunk, [self._log.reference()])
        elif isinstance(call, Delegation):
            call.agent_id = call.agent_id or text_at(loose(text), "agent_id")
            if call.state == "open":
                self._log.settle(call, "background" if text.startswith("{") else "failed")
            else:
                self._log.touch(call)
        applied = not isinstance(call, Edit) or chunk.code == 0 or text.startswith("Success")
        understood = not text.startswith(("unsupported", "failed", "update_plan is"))
        self._settle_rest(cell, "ok" if applied and understood else "failed")

    def _script_output(self, cell: _Cell, parts: list[str]) -> None:
        result = script_output(parts)
        cell.parts += result.parts if result else []
        if result and result.cell:
            self._cells[result.cell] = cell
            if result.parts:
                cell.yields.append(with_part(self._log.reference(), YIELDED))
            for call in cell.calls:
                if call.state == "open" and not isinstance(call, Question):
                    self._log.settle(call, "background")
            return
        succeeded = result is not None and result.succeeded
        chunks = script_chunks(cell.parts, len(cell.printers)) if cell.printers else []
        for number, process in enumerate(cell.printers):
            if process is None or process not in self._processes:
                continue
            chunk = chunks[number] if chunks else Chunk("")
            records = [*cell.yields, self._log.reference(script_part(number, len(cell.printers)))] if chunks else []
            if chunk.code is not None or chunk.session:
                self._take(process, chunk, records)
            elif self.has_items:
                if process.session is None:  # no item, so it was dead code, unless word comes that it runs
                    self._log.settle(process.command, "refused")
            elif succeeded:
                self._take(process, chunk, records, seen=chunks is not None)
            elif process.session is None:
                self._log.settle(process.command, "stopped")
        for call in cell.calls:
            if not isinstance(call, Command) and call.state in ("open", "background"):
                # A patch that applies has an item of its own in every release that has scripts.
                self._log.settle(call, "ok" if succeeded and not isinstance(call, Edit) else "failed")

    def _take(self, process: _Process, chunk: Chunk, records: list[Reference], *, seen: bool = True) -> None:
        if process not in self._processes:
            return
        command = process.command
        if chunk.output and len(command.results) < _MOST_RESULTS:
            command.results += tuple(records)
        if command.script.links or self._outputs.awaits(command):
            process.output = (process.output + chunk.output)[-MAX_OUTPUT - 1 :]
        if chunk.session:
            process.session = chunk.session
            self._log.settle(command, "background")
            return
        # With no exit code it may still run, so silence is no pass and a later poll can take it up again.
        self._finish(
            command, chunk.code, process.output, complete=seen and bool(chunk.code is not None or process.output)
        )
        if chunk.code is not None:
            process.output = ""
            if not process.call_id and not self.has_items:
                self._processes.remove(process)

    def _finish(self, command: Command, code: int | None, output: str, *, complete: bool = True) -> None:
        self._log.finish(command, code, output, complete=complete)
        self._outputs.seen(command, output)
        self._outputs.expect(command)

    def _settle_rest(self, cell: _Cell, state: CallState) -> None:
        for call in cell.calls:
            if call.state == "open":
                self._log.settle(call, state)

    # Items.

    def command_item(self, item: Json, item_id: str) -> None:
        if item.get("source") == "user_shell":
            return
        text, session = command_text(item.get("command")), text_at(item, "process_id")
        self._ended = (session, *self._ended[:_REMEMBERED])
        matches = [process for process in self._processes if process.call_id == item_id]
        matches = matches or [p for p in self._processes if session and p.session == session and not p.call_id]
        same_text = [process for process in self._processes if process.text == text and not process.call_id]
        matches = matches or [p for p in same_text if p.command.state in ("open", "background")] or same_text[-1:]
        if matches:
            self._processes.remove(matches[0])
        if matches and (matches[0].text == text or matches[0].call_id):
            command = matches[0].command
        else:
            if matches:  # the script computed part of the command
                self._log.settle(matches[0].command, "refused")
            self._log.begin(command := self._log.command(text))
        if folder := text_at(item, "cwd"):
            command.folder = absolute(folder)
        command.results = (self._log.reference(),)
        code = number_at(item, "exit_code")
        if code is None or item.get("status") == "declined" or (code == -1 and not session):
            self._log.settle(command, "refused")
        else:
            self._finish(command, code, text_at(item, "aggregated_output"))

    def patch_item(self, item: Json, *, applied: bool) -> None:
        changes: list[Change] = []
        for name, entry in object_of(item.get("changes")).items():
            path, change = absolute(name, self._log.folder), object_of(entry)
            moved = text_at(change, "move_path")
            if change.get("type") == "delete" or moved:
                changes.append(deleted(path))
            if change.get("type") == "add":
                changes.append(written(path, text_at(change, "content")))
            elif change.get("type") != "delete":
                changes.append(patched_by(absolute(moved) if moved else path, text_at(change, "unified_diff")))
        edit = next((call for call in self._log.running if isinstance(call, Edit)), None)
        if edit is None:
            self._log.begin(edit := Edit(()), counts=False)
        edit.changes, edit.results = tuple(changes), (self._log.reference(),)
        self._log.settle(edit, "ok" if applied else "failed")

    def tool_item(self, name: str, *, succeeded: bool) -> None:
        tool = name.rpartition("__")[2]
        call = next((c for c in self._log.running if isinstance(c, ToolUse) and c.name.endswith(tool)), None)
        if call is None:
            self._log.begin(call := ToolUse(name[:120]), counts=False)
        self._log.settle(call, "ok" if succeeded else "failed")

    def sessions_running(self, sessions: list[str], exited: list[str]) -> None:
        """Codex's own list of the commands that still run, and of those whose output awaits a poll."""
        for process in self._processes:
            if (
                process.session
                and (not sessions or process.session in exited)
                and process.command.state == "background"
            ):
                self._log.settle(process.command, "stopped")
        for session in sessions:
            if all(process.session != session for process in self._processes):
                self._adopt(session)

    def end_turn(self) -> None:
        self._log.stop_open_calls()
        self._open.clear()
        self._give_up(lambda command: command.script.waiting_on == WATCHING_CI)

    def begin_turn(self) -> None:
        self.end_turn()  # a killed turn never ends
        self._give_up(lambda _: True)

    def _give_up(self, is_left: Callable[[Command], bool]) -> None:
        """Without items, a command's end shows only in a poll, so one that is left running may be long over."""
        for process in () if self.has_items else self._processes:
            if process.command.state == "background" and is_left(process.command):
                self._log.settle(process.command, "stopped")


def _is_repeated_by(later: Command, earlier: Command) -> bool:
    return (earlier.text, earlier.folder) == (later.text, later.folder)
