"""The packaged extension in a real VS Code (code-server), against the real daemon."""

import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from slated.agents.processes import start_of
from tests.support.product import until
from tests.support.programs import needs

EXTENSION = Path(__file__).parents[2] / "clients/vscode"
SETTINGS = {
    "workbench.startupEditor": "none",
    "terminal.integrated.gpuAcceleration": "off",
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "chat.disableAIFeatures": True,
    "git.enabled": False,
}
SLOW = 90_000


@pytest.fixture
def editor(s, browser):
    if not (EXTENSION / "node_modules").exists():
        pytest.skip("needs the extension's tools: run `npm install` in clients/vscode/")
    home, environment = s.product.home, {**s.product.env, "EXTENSIONS_GALLERY": "{}", "SHELL": "/bin/sh"}
    environment["PATH"] = f"{Path(shutil.which('code-server')).parent}:{environment['PATH']}"  # it needs its own node
    subprocess.run(["npm", "run", "-s", "package"], cwd=EXTENSION, env=environment, check=True)
    subprocess.run(["code-server", "--install-extension", EXTENSION / "slated.vsix"], env=environment, check=True)
    s.project.write(home / ".local/share/code-server/User/settings.json", json.dumps(SETTINGS))
    options = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"]
    with (home / "server.log").open("w") as log:
        command = ["code-server", *options, "--disable-workspace-trust", s.cwd]
        server = subprocess.Popen(command, env=environment, stdout=log, start_new_session=True)
    try:
        address = until(lambda: re.search(r"http://127.0.0.1:\d+/", (home / "server.log").read_text()))[0]
        page = browser.new_page(viewport={"width": 1400, "height": 800})
        page.route(lambda url: url.startswith("http") and not url.startswith(address), lambda route: route.abort())
        page.goto(address, timeout=SLOW)
        yield page
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@needs("code-server", "npm")
def test_status_bar_tree_notice_and_terminal(s, editor):
    status = editor.locator('.statusbar-item[id*="slated"]')
    s.prompt("Fix the total")
    s.edit()
    with s.product.daemon():
        expect(status).to_have_text("● ▬▬ Build", timeout=SLOW)
        s.check()
        status.click()
        editor.get_by_role("treeitem", name="Fix the total").click()
        editor.get_by_role("treeitem", name=re.compile("^Check")).click()
        expect(editor.get_by_role("treeitem", name="pytest passed (exit code 0)")).to_be_visible(timeout=SLOW)

        # The agent is a process in the editor's own terminal, which is then hidden.
        editor.keyboard.press("Control+Backquote")
        terminal, pid_file = editor.locator(".terminal-wrapper.active .xterm-rows"), s.product.home / "pid"
        expect(terminal).to_contain_text(re.compile("[$#]"), timeout=SLOW)
        editor.keyboard.type(f"sh -c 'echo $$ > {pid_file}; exec sleep 300'\n")
        pid = int(until(lambda: pid_file.exists() and pid_file.read_text()))
        editor.keyboard.press("Control+Backquote")
        expect(terminal).to_be_hidden()
        s.entry_path().unlink()
        s.register(pid=pid, procStart=start_of(pid))

        s.request("echo [click](command:workbench.action.quit)")
        notice = editor.locator(".notification-toast", has_text="shop needs you")
        expect(notice).to_contain_text("[click]", timeout=SLOW)
        assert notice.locator(".notification-list-item-message a").count() == 0
        notice.get_by_role("button", name="Reveal Terminal").click()
        expect(terminal).to_be_visible(timeout=SLOW)
    expect(status).to_be_hidden(timeout=SLOW)
    with s.product.daemon():
        expect(status).to_have_text("◆ ▬▬▬ Check", timeout=SLOW)
    os.kill(pid, signal.SIGKILL)
