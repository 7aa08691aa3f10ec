"""Write a session as the Codex CLI 0.177 does, less its instructions and token counts."""

import fcntl
import json
import random
import re
import shlex
import time
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from tests.support.product import Json
from tests.support.project import SKILLS, FullSession, Project, stamp, todo, token

VERSION, MODEL = "0.177.3", "gpt-6.3-astra"
PLAN = "# Fix the total\n\n1. Drop the extra 1.\n2. Run the tests.\n"


class Codex(FullSession):
    agent, skills = "codex", ".agents/skills"
    lacks = frozenset({"permission"})  # only its daemon knows of one

    def __init__(self, project: Project, cleanup: ExitStack) -> None:
        super().__init__(project, cleanup)
        self.direct = False  # True: plain tool calls, as older models get, in place of code mode
        self.meta: Json = {}  # what sets a fork, a rewind or a subagent apart in line 1
        self.rollout = self.id  # the last uuid in the file's name
        self.ordinal = 0
        self.turn, self.in_turn = "", False
        self.open_call: Json = {}
        self.command: Json = {}  # the item of the command that is running, as far as it is known
        self.shells: list[Json] = []

    # Rows and the lock.

    def open(self) -> None:
        """Begin a rollout, and have a child process hold it and the writer lock."""
        created = time.localtime(self.now())
        name = self.id if self.rollout == self.id else f"{self.id}_{self.rollout}"
        self.path = self.root / time.strftime(f"sessions/%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S-{name}.jsonl", created)
        self.started_in = self.cwd
        if self.live:
            self.append(b"")
            with self.project.write(self.lock_path(), "").open() as lock, self.path.open("ab") as rollout:
                self.spawn(
                    pass_fds=(lock.fileno(), rollout.fileno()), preexec_fn=lambda: fcntl.flock(lock, fcntl.LOCK_EX)
                )
        asked = {
            "commit_hash": "rev-parse HEAD",
            "branch": "branch --show-current",
            "repository_url": "remote get-url origin",
        }
        git = {key: value for key, args in asked.items() if (value := self.git(args))}
        self.row(
            "session_meta",
            {
                "session_id": self.id,
                "id": self.id,
                "timestamp": stamp(self.now()),
                "cwd": str(self.cwd),
                "runtime_workspace_roots": [str(self.cwd)],
                "originator": "codex-tui",
                "cli_version": VERSION,
                "source": "vscode",
                "thread_source": "user",
                "model_provider": "openai",
                "history_mode": "paginated",
                **({"git": git} if git else {}),
                **self.meta,
            },
        )

    def lock_path(self) -> Path:
        return self.root / "thread-writer-locks" / f"{self.id}.lock"

    def row(self, kind: str, payload: Json) -> None:
        if not self.path.name:
            self.open()
        self.line({"timestamp": stamp(self.now()), "ordinal": self.ordinal, "type": kind, "payload": payload})
        self.ordinal += 1

    def event(self, kind: str, **fields: Any) -> None:
        self.row("event_msg", {"type": kind, "turn_id": self.turn, **fields})

    def item(self, kind: str, /, started: float = 0, **fields: Any) -> None:
        now = self.now()
        times = {"started_at_ms": int((started or now) * 1000), "completed_at_ms": int(now * 1000)}
        self.event("item_completed", thread_id=self.id, item={"type": kind, "id": str(uuid.uuid4()), **fields}, **times)

    def response(self, payload: Json, **passthrough: Any) -> None:
        self.row(
            "response_item",
            {**payload, "internal_chat_message_metadata_passthrough": {"turn_id": self.turn, **passthrough}},
        )

    def message(self, role: str, text: str, kind: str, **fields: Any) -> None:
        content = [{"type": "output_text" if role == "assistant" else "input_text", "text": text}]
        message = {"type": "message", "id": token("msg_"), "role": role, "content": content, **fields}
        self.response(message, content_item_kinds=[kind])

    def begin(self, trigger: str | None = "user") -> None:
        first = not self.turn
        self.turn, self.in_turn = str(uuid.uuid4()), True
        self.event(
            "task_started",
            turn_attribution={"turn_id": self.turn, "turn_trigger": trigger},
            started_at=int(self.now()),
            collaboration_mode_kind="plan" if self.plan_mode else "default",
        )
        if first:
            listed = "".join(
                f"- {name}: One way to work. (file: {self.cwd / self.skills / name}/SKILL.md)\n" for name in SKILLS
            )
            self.message(
                "developer", f"<skills_instructions>\n{listed}</skills_instructions>", "host_skills.instructions"
            )
            agents = (
                f"# AGENTS.md instructions for {self.cwd}\n\n<INSTRUCTIONS>\nRun `pytest`, see #77.\n</INSTRUCTIONS>"
            )
            self.message("user", agents, "agents_md.instructions")
            context = f"<environment_context>\n  <cwd>{self.cwd}</cwd>\n</environment_context>"
            self.message("user", context, "environments.environment_context")
        self.row(
            "turn_context",
            {
                "turn_id": self.turn,
                "cwd": str(self.started_in),
                "approval_policy": "on-request",
                "approvals_reviewer": "user",
                "model": MODEL,
                "sandbox_policy": {"type": "danger-full-access"},
            },
        )

    def end(self, kind: str, **fields: Any) -> None:
        self.event(kind, **fields, completed_at=int(self.now()), duration_ms=3606)
        self.in_turn = False

    def call(self, name: str, arguments: Json | str, direct: bool = False, **fields: Any) -> str:
        """Open a call: from a script in code mode, or `direct`ly. Gives the id that its item will have."""
        call: Json = {"type": "custom_tool_call", "name": name, "input": arguments}
        if not (direct or self.direct):
            call.update(name="exec", input=f"text(await tools.{name}({json.dumps(arguments)}));")
        elif isinstance(arguments, dict):
            call = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
        self.open_call = {**call, "id": token("fc_"), "call_id": token("call_"), **fields}
        self.response(self.open_call)
        return f"exec-{uuid.uuid4()}" if call["name"] == "exec" else str(self.open_call["call_id"])

    def output(self, text: str, script: str = "Script completed") -> None:
        call, self.open_call = self.open_call, {}
        parts = [{"type": "input_text", "text": part} for part in (f"{script}\nWall time 0.2 seconds\nOutput:\n", text)]
        output = parts if script and call["name"] == "exec" else text
        self.response(
            {"type": f"{call['type']}_output", "id": token("fco_"), "call_id": call["call_id"], "output": output}
        )

    def chunk(self, state: str, output: str, **fields: int) -> None:
        """Close an `exec_command` call: in words for a direct one, in JSON for a script's."""
        if self.direct:
            self.output(f"Chunk ID: {token(length=6)}\nWall time: 0.2000 seconds\n{state}\nOutput:\n{output}")
        else:
            self.output(json.dumps({"chunk_id": token(length=6), "wall_time_seconds": 0.2, **fields, "output": output}))

    def command_item(self, command: Json, output: str, code: int) -> None:
        self.item(
            "CommandExecution",
            **command,
            status="failed" if code else "completed",
            aggregated_output=output,
            exit_code=code,
        )

    # The shared verbs.

    def unknown_record(self, kind: str) -> None:
        self.row(kind, {"sky": "clear"})

    def prompt(self, text: str) -> None:
        if not self.in_turn:
            self.begin()
        self.message("user", text, "user.text")
        self.item("UserMessage", content=[{"type": "text", "text": text, "text_elements": []}])

    def invoke(self, skill: str, args: str = "", folder: Path | None = None) -> None:
        self.prompt(f"${skill} {args}".strip())
        file = (folder or self.cwd / self.skills / skill) / "SKILL.md"
        text = f"<skill>\n<name>{skill}</name>\n<path>{file}</path>\n{file.read_bytes().decode()}\n</skill>"
        self.message("user", text, "skills.selected_skill_instructions")

    def reply(self, text: str = "That is all.") -> None:
        self.item("AgentMessage", content=[{"type": "Text", "text": text}], phase="final_answer")
        self.message("assistant", text, "unknown", phase="final_answer")
        self.end("task_complete", last_agent_message=text)

    def read(self, path: str | Path) -> None:
        self.run(f"sed -n '1,200p' {shlex.quote(str(path))}")

    def change(self, file: Path, old: str | None, added: str) -> None:
        name = file.relative_to(self.cwd) if file.is_relative_to(self.cwd) else file
        plus = "".join(f"+{line}\n" for line in added.splitlines())
        if old is None:
            patch, change = f"*** Add File: {name}\n{plus}", {"type": "add", "content": added}
        else:
            lines = old.splitlines()
            hunk = f"@@ -{len(lines)} +{len(lines)},{1 + len(added.splitlines())} @@\n {lines[-1]}\n{plus}"
            patch, change = (
                f"*** Update File: {name}\n@@\n {lines[-1]}\n{plus}",
                {"type": "update", "unified_diff": hunk},
            )
        item = self.call("apply_patch", f"*** Begin Patch\n{patch}*** End Patch\n")
        self.project.write(file, (old or "") + added)
        report = f"Success. Updated the following files:\n{'A' if old is None else 'M'} {name}\n"
        self.item("FileChange", id=item, changes={str(file): change}, status="completed", stdout=report, stderr="")
        self.output(f"Exit code: 0\nWall time: 0 seconds\nOutput:\n{report}" if self.direct else "{}")

    def failed_edit(self, path: str) -> None:
        self.call("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n-absent\n+present\n*** End Patch\n")
        text = f"apply_patch verification failed: Failed to find expected lines in {self.cwd / path}:\nabsent"
        self.output(text if self.direct else f"Script error:\n{text}", "Script failed")

    def start(self, command: str, **arguments: Any) -> None:
        item = self.call("exec_command", {"cmd": command, "workdir": str(self.cwd), **arguments})
        self.command = {
            "id": item,
            "process_id": str(random.randrange(1000, 99999)),
            "command": ["/bin/bash", "-lc", command],
            "cwd": self.cwd.as_uri(),
            "parsed_cmd": [parse(command)],
            "source": "unified_exec_startup",
            "started": self.now(),
        }

    def finish(self, output: str = "", code: int = 0) -> None:
        self.command_item(self.command, output, code)
        self.chunk(f"Process exited with code {code}", output, exit_code=code)

    def refuse(self, command: str) -> None:
        self.start(command, sandbox_permissions="require_escalated", justification="May I run this?")
        del self.command["process_id"]
        self.item("CommandExecution", **{**self.command, "source": "agent"}, status="declined")
        self.interrupt()

    def interrupt(self) -> None:
        if self.open_call:
            self.output("aborted by user after 3.1s", script="")
        self.message(
            "developer", "<turn_aborted>\nThe user interrupted the turn.\n</turn_aborted>", "generic.turn_aborted"
        )
        self.end("turn_aborted", reason="interrupted")

    def api_error(self) -> None:
        error = {"message": "You've hit your usage limit. Try again later.", "codex_error_info": "usage_limit_exceeded"}
        self.end("task_complete", last_agent_message=None, error=error)

    def background(self, command: str) -> None:
        self.start(command, yield_time_ms=500)
        self.shells.append(self.command)
        process = int(self.command["process_id"])
        self.chunk(f"Process running with session ID {process}", "", session_id=process)
        self.message("developer", f"<command_sessions>running {process}</command_sessions>", "exec.command_sessions")

    def background_ends(self, output: str = "", code: int = 0) -> None:
        self.command_item(self.shells.pop(0), output, code)

    def todos(self, *items: str) -> None:
        self.call("update_plan", {"plan": [{"step": text, "status": status} for text, status in map(todo, items)]})
        self.output("Plan updated" if self.direct else "{}")

    def ask(self, question: str) -> None:
        options = [{"label": "Up", "description": "Round up."}, {"label": "Down", "description": "Round down."}]
        questions = [{"id": "q", "header": "Choice", "question": question, "options": options}]
        self.call("request_user_input", {"questions": questions}, direct=True)

    def answer(self) -> None:
        self.output('{"answers":{"q":{"answers":["Up"]}}}')

    def propose(self) -> None:
        self.item("Plan", text=PLAN)
        self.reply("Here is the plan.\n")

    def approve(self) -> None:
        self.plan_mode = False
        self.prompt("Implement the plan.")

    def reject(self) -> None:
        self.prompt("Think again")

    def mcp(self, server: str, tool: str, ok: bool = True) -> None:
        arguments = {"title": "Cart findings"}
        item = self.call(f"mcp__{server}__{tool}", arguments)
        result = {
            "content": [{"type": "text", "text": "done" if ok else "No access"}],
            **({} if ok else {"isError": True}),
        }
        status = "completed" if ok else "failed"
        self.item("McpToolCall", id=item, server=server, tool=tool, arguments=arguments, status=status, result=result)
        self.output(json.dumps(result))

    def subagent(self, label: str) -> Self:
        name = re.sub(r"\W+", "_", label.lower())
        child = self.another()
        child.cwd, child.live, child.age = self.cwd, self.live, self.age
        spawn = {"parent_thread_id": self.id, "agent_path": f"/root/{name}", "agent_nickname": "Franklin"}
        source = {"subagent": {"thread_spawn": {**spawn, "depth": 1}}}
        child.meta = {"session_id": self.id, "source": source, "thread_source": "subagent", **spawn}
        arguments = {"task_name": name, "message": label, "fork_turns": "none"}
        call = self.call("spawn_agent", arguments, direct=True, namespace="collaboration")
        child.begin()
        task = [{"type": "encrypted_content", "encrypted_content": "opaque"}]
        child.response({"type": "agent_message", "author": "/root", "recipient": spawn["agent_path"], "content": task})
        self.item("SubAgentActivity", id=call, kind="started", agent_thread_id=child.id, agent_path=spawn["agent_path"])
        self.output(json.dumps({"task_name": spawn["agent_path"]}))
        return child

    def collect(self, child: Self) -> None:
        self.item("SubAgentActivity", kind="completed", agent_thread_id=child.id, agent_path=child.meta["agent_path"])
        if not self.in_turn:
            self.prompt("Carry on")

    def compact(self) -> None:
        self.begin(None)
        self.message("assistant", "Summary: the cart.", "unknown")
        old = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "An earlier prompt"}]}
        self.row("compacted", {"message": "Summary: the cart.", "replacement_history": [old]})
        self.item("ContextCompaction")
        self.end("task_complete", last_agent_message=None)

    def mark(self) -> Json:
        """The history so far, as a fork or a rewind refers to it."""
        return {
            "thread_id": self.rollout,
            "end_ordinal_exclusive": self.ordinal,
            "end_byte_offset": self.path.stat().st_size,
        }

    def rewind(self, mark: Json) -> None:
        """Go back to a mark, which carries the thread on in a new file."""
        live = self.live
        self.kill()
        self.live, self.rollout = live, str(uuid.uuid4())
        self.meta, self.ordinal = {"history_base": mark}, mark["end_ordinal_exclusive"]
        self.open()

    def fork(self) -> Self:
        fork = self.another()
        fork.cwd, fork.live, fork.ordinal, fork.turn = self.cwd, self.live, self.ordinal, self.turn
        fork.meta = {
            "forked_from_id": self.id,
            "forked_from_ordinal_exclusive": self.ordinal,
            "history_base": self.mark(),
        }
        fork.open()
        return fork

    def exit(self) -> None:
        self.lock_path().unlink()
        self.kill()


def parse(command: str) -> Json:
    """Codex's own reading of a simple command."""
    if read := re.fullmatch(r"(?:cat|sed -n \S+|head(?: -n)? \S+|tail(?: -n)? \S+) ([^\s|;&<>]+)", command):
        return {"type": "read", "cmd": command, "name": Path(read[1]).name, "path": read[1]}
    if search := re.fullmatch(r"(?:rg|grep) -\w+ (\w+) (\S+)", command):
        return {"type": "search", "cmd": command, "query": search[1], "path": search[2]}
    if listing := re.fullmatch(r"ls (?:-\w+ )?(\S+)", command):
        return {"type": "list_files", "cmd": command, "path": listing[1]}
    return {"type": "unknown", "cmd": command}
