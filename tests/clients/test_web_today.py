"""The web page's Today."""

import re
import time

from playwright.sync_api import expect

from tests.support.product import until
from tests.support.project import DAY, HOUR
from tests.support.web import HOSTILE, pass_time_until, sign_in


def test_every_session_is_named_and_closes_back_to_today(page, s):
    question = s.another()
    question.prompt("How is tax worked out?")
    question.reply()
    s.prompt(HOSTILE)
    s.edit()
    s.reply()
    page.set_viewport_size({"width": 1300, "height": 300})
    with s.product.daemon():
        sign_in(page, s.product)
        page.get_by_role("link", name="Today").click()
        expect(page.locator(".day-sessions a")).to_have_text(["How is tax worked out?", HOSTILE])
        expect(page.locator(".lane .sitting")).to_be_visible()
        expect(page.locator(".lane + .axis + .times")).to_have_text(re.compile(r"Sitting \d\d:\d\d.* \(open\)"))
        pending = page.get_by_label("Pending")
        expect(pending).to_contain_text("edited but not committed")
        expect(pending).to_contain_text(re.compile(r"\d+[sm] ago"))
        expect(page.locator(".checklist .next")).to_have_text("check (next)")
        page.keyboard.press("ArrowDown")
        until(lambda: page.evaluate("document.getElementById('today').scrollTop"))

        link = page.locator(".day-sessions a").first
        link.click()
        expect(page.locator("#details")).to_contain_text("How is tax worked out?")
        page.get_by_label("Close details").click()
        expect(link).to_be_focused()
        assert page.url.endswith("#/today")


def test_today_follows_git_and_midnight(page, s):
    old = s.another()
    old.live, old.age = False, 2 * DAY
    old.branch("tax")
    old.prompt("Raise the tax")
    old.edit()
    old.commit()
    old.reply()
    s.age = HOUR
    s.prompt("Explain the total")
    s.reply()
    midnight = [int(time.time()) - 12 * HOUR]

    def in_that_zone(route):
        """The daemon's clock is real, so it is asked for a zone whose midnight falls when the test says."""
        route.continue_(url=f"{route.request.url.partition('?')[0]}?tz=Nowhere&offset={-midnight[0] % DAY}")

    page.route("**/v1/today?*", in_that_zone)
    page.clock.install()
    with s.product.daemon():
        sign_in(page, s.product)
        page.get_by_role("link", name="Today").click()
        expect(page.get_by_label("Pending")).to_contain_text("not landed")
        link = page.get_by_role("link", name="Explain the total")
        link.focus()
        s.project.run("git merge -q tax", age=60)
        pass_time_until(page, page.get_by_text("Nothing is pending"))
        expect(page.locator("#today .landed a")).to_have_text("Raise the tax")
        expect(link).to_be_focused()
        midnight[0] = int(time.time())
        pass_time_until(page, page.get_by_text("None yet today"))
