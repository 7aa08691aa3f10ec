"""The web page stays connected, in any number of tabs."""

from playwright.sync_api import expect

from tests.support.product import PROGRAMS, until
from tests.support.web import row, sign_in


def test_reconnects(page, s):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        sign_in(page, s.product)
        port = str(daemon.port)
    expect(page.get_by_role("alert")).to_contain_text("Disconnected")
    expect(row(page, s)).to_be_visible()
    s.edit()
    with s.product.daemon(PROGRAMS / "slated", "--port", port):
        expect(row(page, s).locator(".word")).to_have_text("Build")
        expect(page.get_by_role("alert")).to_be_hidden()


def more_tabs(page, count, address=""):
    tabs = [page.context.new_page() for _ in range(count)]
    for tab in tabs:
        tab.goto(page.url + address)
        expect(tab.locator("#summary")).not_to_be_empty()
    return tabs


def test_eight_tabs_share_one_stream_whatever_befalls_its_reader(page, s):
    s.prompt("Fix the total")
    readers = []
    page.context.on("request", lambda one: one.url.endswith("/v1/events") and readers.append(one.frame.page))
    with s.product.daemon():
        sign_in(page, s.product)
        tabs = more_tabs(page, 7, f"session/{s.id}")
        expect(tabs[-1].locator("#details")).to_contain_text("Fix the total")
        assert len(readers) < 4  # one, unless the machine is so busy that a tab seemed to have stopped
        tabs.append(page)

        def all_follow(command):
            s.request(command)
            for tab in tabs:
                expect(row(tab, s)).to_contain_text(command)
            s.finish()

        def next_reader():
            tabs.remove(readers[-1])
            return readers[-1]

        readers[-1].evaluate("Object.defineProperty(document, 'hidden', { value: true })")
        all_follow("make hidden")

        next_reader().close()
        all_follow("make closed")

        frozen = next_reader()
        frozen.evaluate("document.dispatchEvent(new Event('freeze'))")
        all_follow("make frozen")
        frozen.evaluate("document.dispatchEvent(new Event('resume'))")
        expect(row(frozen, s)).to_have_attribute("data-status", "working")
        tabs.append(frozen)

        stopped = next_reader()  # with no warning, so it still holds the lock
        debugger = page.context.new_cdp_session(stopped)
        debugger.send("Debugger.enable")
        debugger.send("Debugger.pause")
        all_follow("make stopped")
        debugger.detach()
        tabs.append(stopped)
        all_follow("make again")


def test_slow_requests_leave_connections_for_the_rest(page, s):
    s.prompt("Fix the total")
    held = []
    page.context.route("**/v1/today?*", lambda route: held.append(route))
    with s.product.daemon():
        sign_in(page, s.product)
        tabs = more_tabs(page, 4, "today")
        row(page, s).click()
        expect(page.locator("#details")).to_contain_text("Fix the total")
        expect(tabs[-1].get_by_text("Reading the day")).to_be_visible()
        assert len(held) == 2
        page.context.unroute_all()
        for tab in tabs:
            expect(tab.locator(".day-sessions")).to_contain_text("Fix the total")


def test_the_first_list_says_that_it_is_loading(page, product):
    held = []
    page.route("**/v1/events", lambda route: held.append(route))
    with product.daemon():
        page.goto(product.ctl("open", "--print").stdout.strip())
        until(lambda: page.get_by_text("Reading sessions").is_visible() and held)
        expect(page.locator("#empty")).to_be_hidden()
        held[0].continue_()
        expect(page.locator("#loading")).to_be_hidden()
        page.get_by_role("button", name="Show older sessions").click()
        expect(page.get_by_text("No sessions yet")).to_be_visible()
