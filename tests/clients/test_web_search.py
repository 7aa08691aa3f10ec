"""The web page's search, filters and older sessions."""

import os
import time

from playwright.sync_api import expect

from tests.support.product import until
from tests.support.project import DAY, Project
from tests.support.web import pass_time_until, row, sign_in


def test_older_rows_follow_git_and_repeat_no_claim(page, s):
    s.live, s.age = False, 2 * DAY
    s.branch("tax")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.reply("All tests pass.")
    os.utime(s.path, (time.time() - s.age,) * 2)
    page.clock.install()
    with s.product.daemon():
        sign_in(page, s.product)
        expect(page.get_by_text("No sessions in the last 24 hours")).to_be_visible()
        page.get_by_role("button", name="Show older sessions").click()
        expect(page.locator("[data-group=review] .row-facts")).to_have_text("not landed")
        expect(row(page, s)).not_to_contain_text("tests pass")
        s.project.run("git merge -q tax")
        pass_time_until(page, page.locator("[data-group=done] .row"))
        expect(row(page, s).locator(".row-facts")).to_have_text("landed")


def test_search_reads_every_prompt_of_all_time_and_shows_progress(page, s):
    s.live, s.age = False, 40 * DAY
    for prompt in ("Fix the total", "Now mind the zebra", "Thanks"):
        s.prompt(prompt)
        s.reply()
    os.utime(s.path, (time.time() - s.age,) * 2)
    held, cancelled = [], []
    page.route("**/v1/find?*", lambda route: held.append(route))
    page.route("**/v1/health", lambda route: route.fulfill(json=route.fetch().json() | {"loading": [20, 1000]}))
    page.on("requestfailed", lambda request: cancelled.append(request.url.partition("?")[2]))
    with s.product.daemon():
        sign_in(page, s.product)
        search = page.get_by_label("Search sessions")
        search.fill("giraffe")
        expect(page.locator("#progress")).to_have_text("Searching all sessions…20 of 1,000")
        expect(page.locator("#empty")).to_be_hidden()
        search.fill("ZEBRA")
        until(lambda: page.title() and len(held) == 2 and "words=giraffe" in cancelled)
        page.unroute_all(behavior="ignoreErrors")
        expect(row(page, s)).to_be_visible()
        expect(page.locator("#progress")).to_have_text("1 match in all sessions")
        search.fill("giraffe")
        expect(page.get_by_text("Nothing matches")).to_be_visible()
        search.fill("word " * 33)
        expect(page.locator("#progress")).to_contain_text("at most 32 words")
        expect(page.locator("#empty")).to_be_hidden()


def test_search_and_filters_are_in_the_address(page, s):
    other = s.another()
    other.cwd = Project(s.product, "a&b").path
    s.prompt("Fix the 100% tax")
    other.prompt("Explain the 100% tax")
    with s.product.daemon():
        sign_in(page, s.product)
        page.get_by_label("Search sessions").fill("100% TAX")
        page.get_by_label("Project").select_option("a&b")
        page.get_by_label("Agent").select_option("claude")
        row(page, other).click()
        query = "?q=100%25+TAX&project=a%26b&agent=claude"
        assert page.url.endswith(f"#/session/{other.id}{query}")
        page.reload()
        expect(page.locator(".row .goal")).to_have_text(["Explain the 100% tax"])
        expect(page.get_by_label("Search sessions")).to_have_value("100% TAX")
        expect(page.get_by_label("Project")).to_have_value("a&b")
        page.keyboard.press("Escape")
        expect(page.locator("#details")).to_be_hidden()
        assert page.url.endswith(f"#/{query}")
        page.go_back()
        expect(row(page, other)).to_have_attribute("aria-current", "true")
