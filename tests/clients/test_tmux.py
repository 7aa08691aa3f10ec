"""The status line, `jump` and `watch` in a real tmux, against the real daemon."""

import sys

import pytest

from slated.agents.processes import start_of
from tests.support.product import until
from tests.support.programs import needs
from tests.support.tmux import Tmux

pytestmark = needs("tmux")


@pytest.fixture
def attached(s):
    """The person's tmux as `slatectl setup` leaves it, and a terminal that shows it."""
    s.product.ctl("setup", "tmux")
    config = s.product.home / ".tmux.conf"
    with Tmux(s.product, "inner", config=config, cwd=s.cwd) as inner:
        inner("source-file", str(config))
        with Tmux(s.product, "outer", f"env -u TMUX tmux -u -S {inner.socket} attach", columns=160) as outer:
            yield inner, outer


def in_new_window(tmux, s):
    """Make the session's process a child of a new pane's shell."""
    file = s.product.home / f"{s.id}.pid"
    pane = tmux("new-window", "-d", "-P", "-F", "#{pane_id}", f"sleep 300 & echo $! > {file}; wait")
    pid = int(until(lambda: file.exists() and file.read_text()))
    s.entry_path().unlink()
    s.register(pid=pid, procStart=start_of(pid))
    return pane


def test_status_line_follows_the_pane_and_jump_goes_to_the_longest_wait(s, attached):
    inner, outer = attached
    outer.expect("slated: not running")
    assert outer.screen().count("slated: not running") == 1
    first, second = s.another(), s.another()
    s.prompt("Fix the total")
    s.edit()
    first.prompt("Fix the tax")
    second.prompt("Fix the rest")
    panes = [in_new_window(inner, one) for one in (s, first, second)]
    with s.product.daemon():
        first.request("git push")
        second.request("rm -rf dist")
        inner("select-window", "-t", panes[0])
        outer.expect("● ▬▬ Build · ◆2")
        outer.press("C-b", "G")
        until(lambda: inner("display-message", "-p", "#{pane_id}") == panes[1])
        outer.expect("◆ Overview · ◆2")

        outer.press("C-b", "g")
        outer.expect("rm -rf dist")
        outer.press("j", "g")
        until(lambda: inner("display-message", "-p", "#{pane_id}") == panes[2])
        outer.expect("rm -rf dist", gone=True)


def test_jump_key_says_when_nobody_waits(s, attached):
    inner, outer = attached
    inner("set", "-g", "display-time", "0")  # until a key is pressed
    s.prompt("Fix the total")
    outer.expect("slated: not running")
    outer.press("C-b", "G")
    outer.expect("No session in a pane is left")
    outer.press("Space")
    outer.expect("No session in a pane is left", gone=True)
    with s.product.daemon():
        outer.press("C-b", "G")
        outer.expect("No session in a pane is left")


def test_transcript_text_is_never_a_tmux_format(s, attached):
    inner, outer = attached
    hostile = "#(touch ran) #{pid} #[fg=red] ##[x] #H %Y"
    s.prompt(hostile)
    inner("set", "-g", "status-right", "#(slatectl statusline --style tmux --format '{goal}' --pane #{pane_pid})")
    with s.product.daemon():
        outer.expect(hostile)
    assert not list(s.product.home.rglob("ran"))


def test_watch(s):
    other = s.another()
    s.prompt("Fix the [b]total[/b]")
    with Tmux(s.product, "watch", "slatectl watch; echo left with $?; cat", columns=80) as tmux:
        tmux.expect("Waiting for the daemon")
        with s.product.daemon():
            tmux.expect("Fix the [b]total[/b] › thinking")
            other.prompt("Fix the tax")
            other.request("git push")
            tmux.expect("1 needs you")
            tmux.expect("• shop")
            tmux.press("Enter")
            tmux.expect("Fix the [b]total[/b] (as asked)")  # the choice stayed with its session
            s.check()
            tmux.expect("pytest passed")
            tmux.press("w")
            tmux.expect("A turn is open.")
            for key, words in (("a", "Done verdict: no"), ("m", "S1"), ("c", "RED count"), ("c", "Progress")):
                tmux.press(key)
                tmux.expect(words)
            tmux.press("k")
            tmux.expect("Allow: git push")
            tmux.press("Escape")
            tmux.expect("enter details")
            assert "• shop" not in tmux.screen()
            tmux.expect("Answer (1)")
            tmux.press("g")
            tmux.expect("It runs as process")
            tmux.press("s", "do fix a quote")  # typed at once, and none of it is taken for a key
            tmux.expect("do fix a quote")
            tmux.press("Escape")
            tmux.expect("do fix a quote", gone=True)
            tmux.press("j", "s")
            tmux.expect("message to")  # another session's field is empty
            tmux("set-buffer", "Drop the tables\nin staging", ";", "paste-buffer", "-p")
            tmux.expect("Drop the tables in staging")
            tmux.press("Escape")
            tmux.expect("in staging", gone=True)
            tmux.press("k")
            tmux.press("x")
            tmux.expect("Fix the tax", gone=True)
            tmux.press("u")
            tmux.expect("Fix the tax")
            tmux.press("/")
            tmux.expect("filter\n")
            tmux.press("total", "Enter")
            tmux.expect("1 not shown")
            assert "tax" not in tmux.screen()
        tmux.expect("stale")
        s.reply("All done.")
        with s.product.daemon():
            tmux.expect("✓ Finished")
            assert "stale" not in tmux.screen()
        tmux.press("q")
        tmux.expect("left with 0")


def test_watch_keeps_the_place_and_what_was_seen(s):
    sessions = [s, s.another(), s.another()]
    for one, words in zip(sessions, ("total", "tax", "rest"), strict=True):
        one.prompt(f"Fix the {words}")
    s.request(f"git fetch && {'true && ' * 12}git push")
    for one in sessions[1:]:
        one.reply()
    with s.product.daemon():
        with Tmux(s.product, "first", "slatectl watch", columns=80) as tmux:
            tmux.expect("(there is more)")
            tmux.press("Enter")
            tmux.expect("esc back")
            tmux.press("Escape")
            tmux.expect("enter details")
            tmux.press("j", "x")
            tmux.expect("1 not shown")
            tmux.press("x")
            tmux.expect("2 not shown")
        with Tmux(s.product, "second", "slatectl watch", columns=80) as tmux:
            tmux.expect("Fix the total")
            assert "• shop" not in tmux.screen()


def test_watch_never_swaps_an_open_diff_for_anothers(s):
    other = s.another()
    other.prompt("Fix the tax")
    s.prompt("Fix the total")
    s.edit()
    s.request("git push")
    with s.product.daemon(), Tmux(s.product, "watch", "slatectl watch", columns=80) as tmux:
        tmux.expect("Allow: git push")
        tmux.press("d")
        tmux.expect("cart.py")
        assert "shop main" in tmux.screen()
        s.entry_path().unlink()
        s.path.unlink()
        tmux.expect("shop main has left the list")
        tmux.expect("Fix the tax › thinking")


def test_status_line_leaves_room_for_the_windows(s):
    s.product.ctl("setup", "tmux")
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.reply()
    with (
        s.product.daemon(),
        Tmux(s.product, "inner", config=s.product.home / ".tmux.conf", cwd=s.cwd) as inner,
        Tmux(s.product, "outer", f"env -u TMUX tmux -u -S {inner.socket} attach", columns=80) as outer,
    ):
        inner("rename-window", "my-work")
        outer.expect("▬▬▬ Check")
        outer.expect("0:my-work")


def test_only_the_working_step_breathes(s):
    resting = s.another()
    for one in (s, resting):
        one.prompt("Fix the total")
        one.edit()
    resting.reply()
    looks = {"Working": set(), "Finished": set()}

    def has_breathed():
        for line in tmux.screen("-e").splitlines():
            for status in filter(line.__contains__, looks):
                looks[status].add(line.partition("shop")[2])
        return len(looks["Working"]) == 2

    with s.product.daemon(), Tmux(s.product, "watch", "slatectl watch") as tmux:
        until(has_breathed)
    assert len(looks["Finished"]) == 1


def test_watch_without_textual_redraws_the_table(s):
    code = "import sys; sys.modules['textual'] = None; from slatectl.main import main; main()"
    s.prompt("Fix the total")
    with Tmux(s.product, "watch", sys.executable, "-c", code, "watch") as tmux:
        tmux.expect("q quits")
        tmux.press("Down")
        s.edit()
        tmux.expect("▬▬ Build")
        tmux.press("q")
        tmux.expect("Build", gone=True)


@pytest.mark.parametrize(("theirs", "kept"), [((200, 1), ("200", "1")), ((40, 15), ("120", "2"))])
def test_setup_keeps_a_longer_or_quicker_status_line_and_names_a_key_that_is_taken(s, theirs, kept):
    options = ("status-right-length", "status-interval")
    lines = [*(f"set -g {name} {value}" for name, value in zip(options, theirs, strict=True)), "bind g new-window\n"]
    config = s.project.write(s.product.home / ".tmux.conf", "\n".join(lines))
    told = s.product.ctl("setup", "tmux").stderr
    assert ("prefix g too" in told, "prefix G too" in told) == (True, False)
    with Tmux(s.product, "theirs", config=config) as tmux:
        assert tuple(tmux("show", "-gv", name) for name in options) == kept
