"""The plugin in headless Neovim, against the real daemon."""

import json
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.product import Has, until

PLUGIN = Path(__file__).parents[2] / "clients/nvim"
INIT = """
notices = {}
vim.notify = function(text) table.insert(notices, text) end
vim.ui.select = function(items, options, choose)
  offered = vim.tbl_map(options.format_item, items)
  choose(items[1])
end
require("slated").setup({ interval = 50 })
"""
STATUSLINE = """vim.api.nvim_eval_statusline("%{%v:lua.require'slated'.statusline()%}", {}).str"""
BUFFER = "table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), ' | ')"


@pytest.fixture
def lua(s):
    """Evaluates an expression in a running editor."""
    version = subprocess.getoutput("nvim --version") if shutil.which("nvim") else ""
    if not re.match(r"NVIM v(0\.[1-9]\d|[1-9])", version):
        pytest.skip("needs nvim 0.10 or later")
    server, init = s.product.home / "nvim.sock", s.project.write(s.product.home / "init.lua", INIT)
    command = ["nvim", "--headless", "--cmd", f"set rtp+={PLUGIN}", "-u", init, "--listen", server]
    with subprocess.Popen(command, env=s.product.env, cwd=s.cwd, stdin=subprocess.DEVNULL) as editor:
        until(server.exists)

        def evaluate(expression):
            quoted = f"vim.json.encode({{{expression}}})".replace("'", "''")
            remote = ["nvim", "--headless", "--server", server, "--remote-expr", f"luaeval('{quoted}')"]
            return next(iter(json.loads(subprocess.check_output(remote, env=s.product.env, timeout=20))), None)

        yield evaluate
        errors = evaluate("vim.v.errmsg")
        editor.kill()
    assert errors == ""


def test_statusline_is_quiet_while_the_daemon_is_down_and_recovers(s, lua):
    s.prompt("Fix the total")
    assert lua(STATUSLINE) == ""
    with s.product.daemon():
        until(lambda: lua(STATUSLINE) == "● Overview")
        s.edit()
        until(lambda: lua(STATUSLINE) == "● ▬▬ Build")
    until(lambda: lua(STATUSLINE) == "")
    with s.product.daemon():
        until(lambda: lua(STATUSLINE) == "● ▬▬ Build")
    assert not lua("notices")


def test_one_notice_when_another_checkout_needs_you(s, lua):
    elsewhere = s.another()
    elsewhere.branch("tax")
    s.prompt("Fix the total")
    elsewhere.prompt("Fix the tax")
    with s.product.daemon():
        until(lambda: lua(STATUSLINE))
        elsewhere.request("echo %{1+1}")
        until(lambda: lua(STATUSLINE) == "● Overview · ◆ 1 needs you")
        s.edit()
        until(lambda: "Build" in lua(STATUSLINE))
    assert lua("notices") == ["shop needs you: Allow: echo %{1+1}"]


def test_picker_opens_details_that_stay_current(s, lua):
    s.prompt("Fix the total")
    with s.product.daemon():
        lua("vim.cmd('Slated')")
        until(lambda: "Fix the total (as asked)" in lua(BUFFER))
        assert lua("offered") == ["● Working · Overview  shop main  Fix the total"]
        s.check()
        until(lambda: "pytest passed" in lua(BUFFER))
        assert "\x1b" not in lua(BUFFER)
        lua("vim.cmd('normal w')")
        until(lambda: "A turn is open." in lua(BUFFER))
        lua("vim.cmd('normal q')")
        assert lua("#vim.api.nvim_list_wins()") == 1


def test_daemon_that_hangs_does_not_block_the_editor(s, lua):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        until(lambda: lua(STATUSLINE))
        daemon.process.send_signal(signal.SIGSTOP)
        lua("vim.cmd('SlatedDetails')")
        assert lua(STATUSLINE) == "● Overview"
        daemon.process.send_signal(signal.SIGCONT)
        until(lambda: "Fix the total" in lua(BUFFER))


def test_health_and_help(s, lua):
    lua("vim.cmd('checkhealth slated')")
    until(lambda: lua(BUFFER) == Has("no daemon answers"))
    with s.product.daemon():
        lua("vim.cmd('checkhealth slated')")
        until(lambda: lua(BUFFER) == Has(f"answers on {s.product.socket}"))
    shutil.copytree(PLUGIN / "doc", s.product.home / "doc")
    lua(f"vim.cmd.helptags('{s.product.home}/doc')")
    assert ":SlatedDetails" in (s.product.home / "doc/tags").read_text()
