"""The web page in headless Chromium, against the real daemon: signing in, and Details beside the list."""

import os

from playwright.sync_api import expect

from slatectl.commands.demo.stories import tell_stories
from tests.support.web import HOSTILE, row, sign_in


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
        expect(stranger.get_by_role("alert")).to_contain_text("not signed in: the link was used already")
        expect(stranger.locator("#details")).to_contain_text("not signed in")
        expect(stranger.locator("#loading")).to_be_hidden()
        assert "default-src 'none'" in daemon.request("/", tcp=True).headers["Content-Security-Policy"]


def test_right_to_left_text_begins_on_the_right(page, s):
    s.prompt("תקן את cart.py עכשיו")
    left_of = """(element, at) => {
        const range = new Range();
        range.setStart(element.firstChild, at);
        range.setEnd(element.firstChild, at + 1);
        return range.getBoundingClientRect().left;
    }"""
    with s.product.daemon():
        sign_in(page, s.product)
        goal = row(page, s).locator(".goal")
        assert goal.evaluate(left_of, 1) > goal.evaluate(left_of, 9) > goal.evaluate(left_of, 17)


def test_live_update_keeps_the_selection_and_the_scroll(page, s):
    with s.product.daemon():
        sign_in(page, s.product)
        expect(page.get_by_text("No sessions in the last 24 hours")).to_be_visible()
        s.prompt("Fix the total")
        for _ in range(20):
            s.edit()
            s.check()
        s.edit("tax.py")
        expect(row(page, s)).to_contain_text("+21")
        s.check()
        row(page, s).click()
        expect(page.locator("#details .word")).to_have_text("Check")
        page.evaluate("getSelection().selectAllChildren(document.querySelector('#details .goal'))")
        page.evaluate("document.getElementById('details').scrollTop = 500")
        top = page.locator(".moment").last.bounding_box()["y"]
        s.request("git push")
        expect(page).to_have_title("(1) slated")
        expect(page.locator(".callout")).to_have_text("Allow git push")
        expect(row(page, s)).to_have_attribute("aria-current", "true")
        expect(row(page, s)).to_be_focused()
        assert abs(page.locator(".moment").last.bounding_box()["y"] - top) < 1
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
        page.get_by_role("link", name="Audit").click()
        expect(page.get_by_label("Open", exact=True)).to_contain_text("“Mend” is not ticked")
        s.todos("x Read", "x Mend")
        s.reply()
        expect(page.locator("#details .goal")).to_have_text("Done verdict: yes")
        page.get_by_role("link", name="Map").click()
        expect(page.locator(".stages li")).to_have_count(2)
        page.get_by_role("link", name="Crumb").click()
        expect(page.locator(".crumb")).to_contain_text("DEFINE ##########")
        assert page.locator("main img").count() == 0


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
