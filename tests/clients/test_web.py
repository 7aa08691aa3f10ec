"""The web page in headless Chromium, against the real daemon."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from slatectl.commands.demo.stories import tell_stories
from tests.support.product import PROGRAMS

AXE = Path(__file__).parents[2] / "clients/node_modules/axe-core/axe.min.js"
HOSTILE = "<img src=x onerror=\"document.title='owned'\"><script>alert(1)</script>"

expect.set_options(timeout=20_000)


@pytest.fixture
def page(browser):
    page, faults = browser.new_context(viewport={"width": 1300, "height": 700}).new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    yield page
    assert faults == []


def sign_in(page, product, *arguments):
    address = product.ctl("open", "--print", *arguments).stdout.strip()
    page.goto(address)
    expect(page.locator("#summary")).not_to_be_empty()
    return address


def row(page, s):
    return page.locator(f'[data-id="{s.id}"]')


def order(page):
    return page.locator(".row .goal").all_text_contents()


def test_ticket_works_once_and_leaves_the_address_bar(page, browser, s):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        address = sign_in(page, s.product, s.id[:8])
        assert page.url == f"http://127.0.0.1:{daemon.port}/#/session/{s.id}"
        assert daemon.token not in address
        page.reload()
        expect(page.locator("#details .goal")).to_have_text("Fix the total as asked")
        stranger = browser.new_page()
        stranger.goto(address)
        expect(stranger.get_by_role("alert")).to_contain_text("not signed in")
        assert "default-src 'none'" in daemon.request("/", tcp=True).headers["Content-Security-Policy"]


def test_live_update_keeps_the_selection_and_the_scroll(page, s):
    with s.product.daemon():
        sign_in(page, s.product)
        expect(page.get_by_text("No sessions yet")).to_be_visible()
        s.prompt("Fix the total")
        for _ in range(20):
            s.edit()
            s.check()
        row(page, s).click()
        expect(page.locator("#details .word")).to_have_text("Check")
        page.evaluate("getSelection().selectAllChildren(document.querySelector('#details .goal'))")
        page.evaluate("document.getElementById('details').scrollTop = 500")
        s.request("git push")
        expect(page).to_have_title("(1) slated")
        expect(page.locator(".callout")).to_have_text("Allow git push")
        expect(row(page, s)).to_have_attribute("aria-current", "true")
        expect(row(page, s)).to_be_focused()
        assert page.evaluate("document.getElementById('details').scrollTop") == 500
        assert page.evaluate("String(getSelection())").startswith("Fix the total")


def test_flow_shows_once(page, s):
    s.prompt("Fix the total")
    for _ in range(20):
        s.edit()
        s.check()
    with s.product.daemon():
        sign_in(page, s.product)
        expect(row(page, s).locator(".flow")).to_be_visible()
        row(page, s).click()
        expect(page.locator("#details .bar")).to_be_in_viewport()
        expect(row(page, s).locator(".flow")).to_be_hidden()
        expect(page.locator(".header-word")).to_be_hidden()
        page.evaluate("document.getElementById('details').scrollTop = 700")
        expect(page.locator(".header-word")).to_be_visible()


def test_audit_map_and_crumb_stay_current(page, s):
    s.prompt(HOSTILE)
    s.todos("x Read", "Mend")
    with s.product.daemon():
        sign_in(page, s.product, s.id)
        page.get_by_role("button", name="Audit").click()
        expect(page.get_by_label("Open", exact=True)).to_contain_text("“Mend” is not ticked")
        s.todos("x Read", "x Mend")
        s.reply()
        expect(page.locator("#details .goal")).to_have_text("Done verdict: yes")
        page.get_by_role("button", name="Map").click()
        expect(page.locator(".stages li")).to_have_count(2)
        page.get_by_role("button", name="Crumb").click()
        expect(page.locator(".crumb")).to_contain_text("DEFINE ##########")
        assert page.locator("main img").count() == 0


def test_today_is_a_timeline_with_what_is_pending(page, s):
    s.prompt(HOSTILE)
    s.edit()
    s.reply()
    with s.product.daemon():
        sign_in(page, s.product)
        page.get_by_role("link", name="Today").click()
        expect(page.locator(".lane .sitting")).to_be_visible()
        expect(page.get_by_label("Pending")).to_contain_text("edited but not committed")
        expect(page.locator(".checklist .next")).to_have_text("check (next)")
        page.locator("#today").get_by_role("link").click()
        expect(page.locator("#details .goal")).to_contain_text(HOSTILE)


def test_every_bar_state(page, product):
    tell_stories(product.home, os.getpid())
    with product.daemon():
        sign_in(page, product)

        def segments(goal):
            found = page.locator(".row", has_text=goal).locator(".segment").all()
            return [segment.get_attribute("class").removeprefix("segment ") for segment in found]

        assert segments("Coupons")[3:] == ["current amber", "ahead accent"]
        assert segments("reduced tax")[:4] == ["done accent", "hollow accent", "current accent", "done red"]
        assert segments("cart total") == ["done green"] * 4 + ["current green"]
        assert segments("checkout page") == []
        colours = (
            "[...new Set([...document.querySelectorAll('.segment')].map(s => getComputedStyle(s).backgroundColor))]"
        )
        assert len(page.evaluate(colours)) == 6  # accent, amber, red, green, the track, and hollow
        breathing = "document.getAnimations().map(one => one.effect.target.closest('.row').children[1].textContent)"
        page.locator(".row", has_text="CSV").scroll_into_view_if_needed()
        assert page.evaluate(breathing) == ["export orders as CSV"]
        page.emulate_media(reduced_motion="reduce")
        assert page.evaluate(breathing) == []


def test_hostile_text_is_only_text(page, s):
    s.prompt(HOSTILE)
    s.todos(HOSTILE)
    s.request(HOSTILE)
    with s.product.daemon():
        sign_in(page, s.product, s.id)
        expect(page.locator("#details .goal")).to_contain_text(HOSTILE)
        expect(row(page, s).locator("code")).to_have_text(HOSTILE)
        assert page.locator("main img, main script").count() == 0
        assert page.title() == "(1) slated"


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


def test_order_holds_still_under_the_pointer(page, s):
    other, late = s.another(), s.another()
    s.prompt("first")
    other.prompt("second")
    with s.product.daemon():
        sign_in(page, s.product)
        row(page, other).hover()
        s.request("git push")
        late.prompt("third")
        expect(row(page, late)).to_be_visible()
        expect(row(page, s)).to_have_attribute("data-status", "needs_you")
        assert order(page) == ["second", "first", "third"]
        page.mouse.move(5, 5)
        expect(page.locator(".row .goal")).to_have_text(["first", "third", "second"])


def test_search_filter_and_keys(page, product):
    tell_stories(product.home, os.getpid())
    with product.daemon():
        sign_in(page, product)
        for key in ("j", "j", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#details .goal")).to_contain_text("ignore accents")
        page.keyboard.press("k")
        expect(page.locator("#details .goal")).to_contain_text("Coupons")
        page.keyboard.press("Escape")
        expect(page.locator("#details")).to_be_hidden()
        page.keyboard.press("/")
        page.keyboard.type("TAX")
        assert order(page) == ["add the reduced tax rate for books", "How is tax worked out?"]
        page.get_by_label("Agent").select_option("claude")
        assert order(page) == ["How is tax worked out?"]
        page.get_by_label("Search sessions").fill("nothing like this")
        expect(page.get_by_text("Nothing matches")).to_be_visible()


def test_an_update_among_a_thousand_rows_touches_only_its_own(page, s):
    s.live = None
    s.prompt("Fix the total")
    for number in range(999):
        s.path.with_name(f"{number:08}.jsonl").write_bytes(s.path.read_bytes())
    with s.product.daemon():
        sign_in(page, s.product)
        expect(page.locator(".row")).to_have_count(1000)
        page.evaluate("""() => {
            window.touched = 0;
            const count = (records) => { touched += records.filter((r) => r.target.localName !== "time").length; };
            new MutationObserver(count).observe(groups, { childList: true, subtree: true });
        }""")
        s.edit()
        expect(row(page, s).locator(".word")).to_have_text("Build")
        assert page.evaluate("touched") < 20


def test_labels_stay_on_one_line_in_a_wide_font(page, product):
    tell_stories(product.home, os.getpid())
    with product.daemon():
        sign_in(page, product)
        page.locator(".row").first.click()
        page.wait_for_selector(".steps")
        page.evaluate("document.body.style.letterSpacing = '4px'")
        count_lines = """labels => labels.map(label => {
            const range = document.createRange();
            range.selectNodeContents(label);
            return new Set([...range.getClientRects()].map(box => box.top)).size;
        })"""
        assert set(page.locator("#details :is(.name, dt, li > time)").evaluate_all(count_lines)) - {0} == {1}


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: run `npm install` in clients/")
@pytest.mark.parametrize(("scheme", "width"), [("light", 1300), ("dark", 1300), ("light", 360)])
def test_accessible_and_no_wider_than_the_window(page, product, scheme, width):
    tell_stories(product.home, os.getpid())
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 1400})
    with product.daemon():
        sign_in(page, product)
        page.evaluate(AXE.read_text())
        for view, following in (
            (".row", ".row"),
            (".steps", "[data-view=audit]"),
            (".points", "[data-view=map]"),
            (".stages", "nav a + a"),
            ("#today .card", "nav a"),
        ):
            page.wait_for_selector(view)
            found = page.evaluate("axe.run()")["violations"]
            assert [(one["id"], one["nodes"][0]["html"]) for one in found] == []
            assert page.evaluate("document.documentElement.scrollWidth") == width
            page.locator(following).first.dispatch_event("click")
