"""Write a session as Claude Code 2.1 does, less the request dumps. A live one needs Linux."""

import json
import re
import uuid
from pathlib import Path
from typing import Any, Self

from tests.support.claude_rows import ClaudeRows
from tests.support.product import Json
from tests.support.project import stamp, todo, token

REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected."
PLAN = "# Fix the total\n\n- [ ] Drop the extra 1\n- [ ] Run the tests\n"


def tagged(tags: Json, between: str = "\n") -> str:
    return between.join(f"<{tag}>{value}</{tag}>" for tag, value in tags.items())


class Claude(ClaudeRows):
    agent, skills = "claude", ".claude/skills"

    # The shared verbs.

    def prompt(self, text: str | list[Json]) -> None:
        self.report("busy")
        first = self.last is None
        mode = "plan" if self.plan_mode else "default"
        self.user(text, permissionMode=mode, origin={"kind": "human"}, promptSource="typed", turnOrigin="human")
        if first:
            listing = {"type": "skill_listing", "content": "- research: One way to work.\n- ship: One way to work."}
            self.row(
                "attachment", attachment={**listing, "skillCount": 2, "isInitial": True, "names": ["research", "ship"]}
            )

    def invoke(self, skill: str, args: str = "", folder: Path | None = None) -> None:
        self.report("busy")
        tags = {"command-message": skill, "command-name": f"/{skill}", **({"command-args": args} if args else {})}
        self.user(tagged(tags), origin={"kind": "human"}, turnOrigin="human")
        self.skill_text(folder or self.cwd / self.skills / skill)

    def reply(self, text: str = "That is all.") -> None:
        self.assistant({"type": "text", "text": text}, "end_turn")
        if not self.agent_id:
            pending = {"pendingBackgroundAgentCount": len(self.children)} if self.children else {}
            self.row("system", subtype="turn_duration", durationMs=3727, isMeta=False, **pending)
        self.report("busy" if self.children else "shell" if self.shells else "idle")

    def read(self, path: str | Path) -> None:
        file = self.cwd / path
        self.call("Read", file_path=str(file))
        text = file.read_text()
        lines = text.split("\n")
        data = {
            "filePath": str(file),
            "content": text,
            "numLines": len(lines),
            "startLine": 1,
            "totalLines": len(lines),
        }
        self.result("\n".join(f"{n}\t{line}" for n, line in enumerate(lines, 1)), {"type": "text", "file": data})

    def change(self, file: Path, old: str | None, added: str) -> None:
        data: Json = {"filePath": str(file), "originalFile": old, "userModified": False, "structuredPatch": []}
        if old is None:
            self.call("Write", True, file_path=str(file), content=added)
            self.project.write(file, added)
            self.result(f"File created successfully at: {file}", {"type": "create", "content": added, **data})
            return
        lines = old.splitlines()
        before, after = f"{lines[-1]}\n", f"{lines[-1]}\n{added}"
        self.call("Edit", True, replace_all=False, file_path=str(file), old_string=before, new_string=after)
        self.project.write(file, old + added)
        hunk = [f" {lines[-1]}", *(f"+{line}" for line in added.splitlines())]
        patch = {"oldStart": len(lines), "oldLines": 1, "newStart": len(lines), "newLines": len(hunk), "lines": hunk}
        data.update(oldString=before, newString=after, replaceAll=False, structuredPatch=[patch])
        self.result(f"The file {file} has been updated successfully.", data)

    def replace(self, file: Path, old: str, new: str) -> None:
        """Edit whole lines in the middle of a file."""
        self.call("Edit", True, file_path=str(file), old_string=old, new_string=new)
        self.project.write(file, file.read_text().replace(old, new))
        lines = [sign + line for sign, text in (("-", old), ("+", new)) for line in text.splitlines()]
        self.result(f"The file {file} has been updated successfully.", {"structuredPatch": [{"lines": lines}]})

    def failed_edit(self, path: str) -> None:
        self.call("Edit", replace_all=False, file_path=str(self.cwd / path), old_string="absent", new_string="present")
        text = "String to replace not found in file.\nString: absent"
        self.result(f"<tool_use_error>{text}</tool_use_error>", f"Error: {text}", error=True)

    def start(self, command: str) -> None:
        read_only = re.match(r"(sleep \d+$|(cat|head|tail|sed -n|rg|grep|ls) [^>]*$)", command)
        self.call("Bash", not read_only, command=command, description="Run a command")

    def finish(self, output: str = "", code: int = 0, **hints: Any) -> None:
        """`hints` are further fields of the result, such as `hiddenRunFailure`."""
        output = output.rstrip("\n")
        if code:
            text = f"Exit code {code}\n{output}".rstrip("\n")
            self.result(text, f"Error: {text}", error=True)
            return
        operation: Json = {}
        if commit := re.search(r"^\[(\S+) ([0-9a-f]{7,})\] ", output, re.M):
            operation["commit"] = {"sha": commit[2], "kind": "committed", "branch": commit[1]}
        if push := re.search(r"^To .*\n.* -> (\S+)", output, re.M):
            operation["push"] = {"branch": push[1]}
        data = {
            "stdout": output,
            "stderr": "",
            "interrupted": False,
            "isImage": False,
            "noOutputExpected": False,
            **hints,
        }
        self.result(
            output or "(Bash completed with no output)", {**data, "gitOperation": operation} if operation else data
        )

    def refuse(self, command: str) -> None:
        self.request(command)
        self.deny()

    def interrupt(self) -> None:
        if self.open_call:
            self.deny(toolCallEnded="stopped_during_run")
            return
        self.assistant({"type": "text", "text": "Next I will"}, None, isAbortedMidStream=True)
        self.user([{"type": "text", "text": "[Request interrupted by user]"}], rowSource="harness")
        self.report("idle")

    def api_error(self) -> None:
        block = {"type": "text", "text": "API Error: Request rejected (429) · Rate limit exceeded"}
        self.assistant(
            block, "stop_sequence", "<synthetic>", error="rate_limit", isApiErrorMessage=True, apiErrorStatus=429
        )
        self.report("idle")

    def background(self, command: str) -> None:
        task = token("b", 8)
        self.shells.append(
            (task, self.call("Bash", True, command=command, description="Run it", run_in_background=True))
        )
        data = {"stdout": "", "stderr": "", "interrupted": False, "isImage": False, "backgroundTaskId": task}
        self.result(f"Command running in background with ID: {task}. You will be notified when it completes.", data)

    def background_ends(self, output: str = "", code: int = 0) -> None:
        ending = f"failed with exit code {code}" if code else "completed (exit code 0)"
        self.notice(
            *self.shells.pop(0), "failed" if code else "completed", f'Background command "Run it" {ending}', output
        )

    def todos(self, *items: str) -> None:
        todos = [{"content": text, "status": status, "activeForm": text} for text, status in map(todo, items)]
        self.call("TodoWrite", True, todos=todos)
        self.result("Todos have been modified successfully.", {"oldTodos": [], "newTodos": todos})

    def ask(self, question: str) -> None:
        options = [{"label": "Up", "description": "Round up"}, {"label": "Down", "description": "Round down"}]
        self.questions = [{"question": question, "header": "Choice", "multiSelect": False, "options": options}]
        self.call("AskUserQuestion", questions=self.questions)
        self.report("waiting", "input needed")

    def answer(self) -> None:
        data = {"questions": self.questions, "answers": {str(self.questions[0]["question"]): "Up"}, "annotations": {}}
        self.result("Your questions have been answered. You can now continue with these answers in mind.", data)

    def propose(self) -> None:
        self.plan_file = self.root / "plans" / f"{token('plan-', 6)}.md"
        self.edit(self.plan_file, PLAN)
        self.call("ExitPlanMode", plan=PLAN, planFilePath=str(self.plan_file))
        self.report("waiting", "permission prompt")

    def approve(self) -> None:
        self.plan_mode = False
        data = {"plan": PLAN, "isAgent": False, "filePath": str(self.plan_file)}
        self.result(f"User has approved your plan. You can now start coding.\n\n## Approved Plan:\n{PLAN}", data)
        self.note("permission-mode", permissionMode="default")

    def reject(self) -> None:
        text = f"{REFUSED} To tell you how to proceed, the user said:\nThink again"
        self.result(text, f"Error: {text}", error=True, toolDenialKind="user-rejected", userFeedback="Think again")

    def mcp(self, server: str, tool: str, ok: bool = True) -> None:
        self.call(f"mcp__{server}__{tool}", True, title="Cart findings")
        content = [{"type": "text", "text": "done"}]
        self.result(content if ok else "No access", content if ok else "Error: No access", error=not ok)

    def subagent(self, label: str) -> Self:
        child = self.another()
        child.id, child.agent_id, child.cwd, child.age = self.id, token("a", 16), self.cwd, self.age
        child.git_branch = self.git_branch
        child.path = self.path.with_suffix("") / "subagents" / f"agent-{child.agent_id}.jsonl"
        call = self.children[child.agent_id] = self.call(
            "Agent", description=label, prompt=label, subagent_type="general-purpose"
        )
        meta = {"agentType": "general-purpose", "description": label, "toolUseId": call, "requestShape": "background"}
        self.project.write(child.path.with_suffix(".meta.json"), json.dumps(meta))
        child.user(label)
        data = {
            "isAsync": True,
            "status": "async_launched",
            "agentId": child.agent_id,
            "description": label,
            "prompt": label,
        }
        self.result([{"type": "text", "text": f"Async agent launched successfully.\nagentId: {child.agent_id}"}], data)
        return child

    def collect(self, child: Self) -> None:
        meta = child.path.with_suffix(".meta.json")
        meta.write_text(json.dumps({**json.loads(meta.read_text()), "finished": True}))
        self.notice(child.agent_id, self.children.pop(child.agent_id), "completed", "Agent finished")

    def compact(self) -> None:
        self.row(
            "system",
            parentUuid=None,
            logicalParentUuid=self.last,
            subtype="compact_boundary",
            content="Conversation compacted",
            compactMetadata={"trigger": "manual", "preTokens": 1272},
        )
        summary = "This session is being continued from a previous conversation.\n\nSummary: the cart."
        self.user(summary, isVisibleInTranscriptOnly=True, isCompactSummary=True)
        self.builtin("compact", output="Compacted")

    def mark(self) -> Json:
        return {"uuid": self.last}

    def rewind(self, mark: Json) -> None:
        self.last = mark["uuid"]

    def fork(self) -> Self:
        fork = self.another()
        fork.cwd, fork.live, fork.last = self.cwd, self.live, self.last
        fork.note("mode", mode="normal")
        for row in map(json.loads, self.path.read_bytes().splitlines()):
            if "uuid" in row:
                fork.line(
                    {**row, "sessionId": fork.id, "forkedFrom": {"sessionId": self.id, "messageUuid": row["uuid"]}}
                )
        fork.report("idle")
        return fork

    def exit(self) -> None:
        self.entry_path().unlink()
        self.kill()

    # What only Claude Code does.

    def request(self, command: str) -> None:
        """Stop at the permission prompt for a command."""
        self.call("Bash", command=command, description="Run a command")
        self.report("waiting", "permission prompt")

    def deny(self, **fields: Any) -> None:
        """Refuse or stop the open call, and with it the turn."""
        fields = fields or {"toolDenialBeforeRun": True, "toolDenialByPerson": True}
        self.result(REFUSED, "User rejected tool use", error=True, toolDenialKind="user-rejected", **fields)
        self.user([{"type": "text", "text": "[Request interrupted by user for tool use]"}], rowSource="harness")
        self.report("idle")

    def builtin(self, name: str, args: str = "", output: str = "") -> None:
        self.report("idle")
        caveat = "The command below was run directly in Claude Code, not sent to you as a request."
        self.user(f"<local-command-caveat>{caveat}</local-command-caveat>", isMeta=True, rowSource="harness")
        tags = {"command-name": f"/{name}", "command-message": name, "command-args": args}
        self.user(tagged(tags, "\n            "), rowSource="local")
        self.user(f"<local-command-stdout>{output}</local-command-stdout>", rowSource="local")

    def escape(self, command: str, output: str) -> None:
        """The person types `!command`."""
        self.report("busy")
        self.user(f"<bash-input>{command}</bash-input>", rowSource="local")
        self.user(
            f"<bash-stdout>{output}</bash-stdout><bash-stderr></bash-stderr>", rowSource="local", turnOrigin="human"
        )

    def notice(self, task: str, call: str, status: str, summary: str, output: str = "") -> None:
        file = self.project.write(self.product.home / "tasks" / f"{task}.output", output)
        tags = {"task-id": task, "tool-use-id": call, "output-file": file, "status": status, "summary": summary}
        text = f"<task-notification>\n{tagged(tags)}\n</task-notification>"
        self.note("queue-operation", operation="enqueue", timestamp=stamp(self.now()), content=text)
        self.note("queue-operation", operation="dequeue", timestamp=stamp(self.now()))
        self.user(text, origin={"kind": "task-notification"}, promptSource="system", turnOrigin="task_notification")
        self.report("busy")

    def skill_text(self, folder: Path, **fields: Any) -> None:
        text = f"Base directory for this skill: {folder}\n\nTake it step by step.\n"
        self.user([{"type": "text", "text": text}], isMeta=True, turnCompanion=True, **fields)

    def use_skill(self, skill: str, folder: Path | None = None) -> None:
        call = self.call("Skill", True, skill=skill)
        self.result(f"Launching skill: {skill}", {"success": True, "commandName": skill})
        self.skill_text(folder or self.cwd / self.skills / skill, sourceToolUseID=call)

    def load_tool(self, name: str) -> None:
        self.call("ToolSearch", query=f"select:{name}")
        self.result([{"type": "tool_reference", "tool_name": name}], {"matches": [name], "query": f"select:{name}"})

    def task(self, subject: str, description: str, number: str = "1") -> None:
        self.call("TaskCreate", True, subject=subject, description=description)
        task = {"id": number, "subject": subject, "description": description}
        self.result(f"Task #{number} created successfully: {subject}", {"task": task})

    def update_task(self, number: str, **fields: str) -> None:
        self.call("TaskUpdate", True, taskId=number, **fields)
        self.result(f"Updated task #{number}", {"success": True, "taskId": number})

    def send(self, to: str, kind: str = "name") -> None:
        """Message another session, or with kind "agent" a subagent."""
        self.call(
            "SendMessage",
            to=to,
            summary="News",
            message="Over to you",
            type="message",
            recipient=to,
            recipient_kind=kind,
        )
        data = {
            "success": True,
            "message": f"Sent to {to}",
            **({"msg_id": str(uuid.uuid4())} if kind == "name" else {}),
        }
        self.result([{"type": "text", "text": json.dumps(data)}], data)

    def cron(self) -> None:
        self.call("CronCreate", True, cron="0 * * * *", prompt="Look at the queue", recurring=True)
        data = {"id": token(length=8), "humanSchedule": "Every hour", "recurring": True, "durable": False}
        self.result(f"Scheduled recurring job {data['id']}", {**data, "nextFireAt": (self.now() + 3600) * 1000})

    def wakeup(self, seconds: int) -> None:
        self.call(
            "ScheduleWakeup",
            True,
            delaySeconds=seconds,
            reason="The deploy takes a while",
            prompt="Look again",
            noop=False,
        )
        data = {"scheduledFor": int((self.now() + seconds) * 1000), "clampedDelaySeconds": seconds, "wasClamped": False}
        self.result(f"Next wakeup scheduled (in {seconds}s).", data)

    def artifact(self, action: str) -> None:
        self.call("Artifact", True, action=action, title="Cart findings")
        self.result("Done.", {"url": "https://example.com/artifact/1", "title": "Cart findings"})

    def enter_worktree(self, name: str) -> None:
        """Move into a new worktree; the transcript moves along."""
        self.call("EnterWorktree", True, name=name)
        state = {
            "originalCwd": str(self.cwd),
            "originalBranch": self.git_branch,
            "originalHeadCommit": self.git("rev-parse HEAD"),
        }
        self.git_branch = f"worktree-{name}"
        self.cwd = self.project.worktree(self.git_branch, self.cwd / ".claude" / "worktrees" / name)
        self.folder().mkdir()
        self.path = self.path.rename(self.folder() / self.path.name)
        tree = {"worktreePath": str(self.cwd), "worktreeBranch": self.git_branch}
        self.note("relocated", relocatedCwd=str(self.cwd))
        self.note("worktree-state", worktreeSession={**state, **tree})
        self.result(f"Created worktree at {self.cwd} on branch {self.git_branch}.", tree)
