"""The real daemon, over its socket."""

import asyncio
import json
import os
import threading

from aiohttp import web

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import DAY, MINUTE, on


def test_etag_changes_only_with_the_answer(s):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        for route in ("/v1/sessions", f"/v1/sessions/{s.id}"):
            tag = daemon.request(route).headers["ETag"]
            assert daemon.request(route, {"If-None-Match": tag}).status == 304
            s.edit(f"{len(route)}.py")
            assert daemon.request(route, {"If-None-Match": tag}).status == 200


def test_errors_have_a_code_and_a_message(product):
    wrong = {"/v1/nothing": 404, "/v1/sessions/abc": 404, "/v1/sessions?all=perhaps": 400, "/v1/events?agent=x": 400}
    with product.daemon() as daemon:
        for route, status in wrong.items():
            response = daemon.request(route)
            assert (response.status, json.load(response)["error"].keys()) == (status, {"code", "message"})


@on(Claude, Codex)
def test_subscriber_follows_a_session_from_before_its_folder_exists(s):
    s.age = 5 * MINUTE
    with s.product.daemon() as daemon:
        events = daemon.subscribe()
        assert events.sessions == {}
        s.prompt("Fix the total")
        events.expect(s.id, status="working")
        s.edit()
        events.expect(s.id, word="Build")
        s.kill()
        events.expect(s.id, status="ended")
        s.path.unlink()
        events.until(lambda: not events.sessions)


def test_ref_that_moves_updates_an_ended_session(s):
    s.age = 5 * MINUTE
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.exit()
    with s.product.daemon() as daemon:
        events = daemon.subscribe()
        events.expect(s.id, status="ended", landed=False)
        s.project.run("git merge total")
        events.expect(s.id, landed=True, landed_on="local")
        s.project.run("git push")
        events.expect(s.id, landed_on="origin")


def test_old_sessions_load_only_when_asked_for(s):
    s.live, s.age = None, 3 * DAY
    s.prompt("Fix the total")
    s.append(b"a bad line, which is a warning once it is read\n")
    os.utime(s.path, (s.now(), s.now()))
    assert s.product.get("/v1/sessions") == {"sessions": [], "warnings": []}
    assert s.product.get("/v1/sessions", all="1")["warnings"]
    assert s.product.get(f"/v1/sessions/{s.id[:6]}")["id"] == s.id


class CodexDaemon:
    """Speaks as much of the app server's protocol as slated uses."""

    def __init__(self, path, status):
        self.status, self.methods, self.clients = status, [], []
        self.loop = asyncio.new_event_loop()
        path.parent.mkdir(parents=True)
        self.loop.run_until_complete(self.listen(path))
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    async def listen(self, path):
        runner = web.ServerRunner(web.Server(self.serve))
        await runner.setup()
        await web.UnixSite(runner, str(path)).start()

    async def serve(self, request):
        self.clients.append(client := web.WebSocketResponse())
        await client.prepare(request)
        async for message in client:
            self.methods.append(message.json()["method"])
            if "id" in message.json():
                await client.send_json({"id": message.json()["id"], "result": {"thread": {"status": self.status}}})
        return client

    def run(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()


@on(Codex)
def test_codexs_daemon_tells_a_pending_approval(s):
    s.prompt("Push it")
    s.start("git push", sandbox_permissions="require_escalated")
    waiting = {"type": "active", "activeFlags": ["waitingOnApproval"]}
    codex = CodexDaemon(s.root / "app-server-control/app-server-control.sock", waiting)
    with s.product.daemon() as daemon:
        events = daemon.subscribe()
        assert events.sessions[s.id]["now"] == "Allow: git push"
        granted = {"threadId": s.id, "status": {"type": "active", "activeFlags": []}}
        codex.run(codex.clients[0].send_json({"method": "thread/status/changed", "params": granted}))
        events.expect(s.id, status="working", now="git push")
        assert codex.methods == ["initialize", "initialized", "thread/read"]
        codex.run(codex.clients[0].close())
        events.expect(s.id, status="working", now="git push (may be asking)")
    assert "Allow: git push" in s.product.ctl("status").stdout


@on(Codex)
def test_codexs_daemon_does_not_tell_which_of_two_escalations_waits(s):
    s.prompt("Clear up")
    for command in ("./slow.sh", "rm cart.py"):
        s.start(command, sandbox_permissions="require_escalated")
    waiting = {"type": "active", "activeFlags": ["waitingOnApproval"]}
    CodexDaemon(s.root / "app-server-control/app-server-control.sock", waiting)
    s.expect(now="Allow: one of 2 calls: ./slow.sh — or — rm cart.py")


@on(Codex)
def test_setting_keeps_slated_from_codexs_daemon(s):
    s.prompt("Push it")
    s.start("git push", sandbox_permissions="require_escalated")
    waiting = {"type": "active", "activeFlags": ["waitingOnApproval"]}
    codex = CodexDaemon(s.root / "app-server-control/app-server-control.sock", waiting)
    s.project.user_settings('agent_daemons = "ignore"')
    with s.product.daemon() as daemon:
        assert daemon.get(f"/v1/sessions/{s.id}")["now"] == "git push (may be asking)"
        assert codex.methods == []
        s.project.user_settings('agent_daemons = "ask"')
        assert daemon.get(f"/v1/sessions/{s.id}")["now"] == "Allow: git push"
        s.project.user_settings('agent_daemons = "ignore"')
        assert daemon.get(f"/v1/sessions/{s.id}")["now"] == "git push (may be asking)"


@on(Codex)
def test_reading_a_rollout_does_not_make_it_live(s):
    s.age = 5 * MINUTE
    s.prompt("Fix the total")
    s.kill()
    with s.path.open():
        s.expect(status="ended", live=False)


@on(Codex)
def test_plan_stops_waiting_when_a_new_thread_opens_on_it(s):
    s.plan_mode = True
    s.prompt("Plan the fix")
    s.propose()
    s.expect(needs="plan")
    plan = s.project.write(s.root / "attachments/a1/approved-plan.md", "# Fix the total\n")
    fresh = s.another()
    fresh.prompt(f"Read the approved plan at {plan} and implement it.")
    fresh.expect(goal="Fix the total", current="plan")
    s.expect(needs=None)
