"""The web page's list: its groups, rows, order and keys."""

import os
import re

from playwright.sync_api import expect

from slatectl.commands.demo.stories import tell_stories
from tests.support.product import until
from tests.support.project import DAY, Project
from tests.support.web import assert_accessible, is_whole, needs_axe, order, row, sign_in


def test_rows_are_grouped_by_review_and_say_it_in_words(page, s):
    asking, boasting, tested, working, landed = sessions = [s.another() for _ in range(5)]
    for number, one in enumerate(sessions):
        one.branch(f"part-{number}")
        one.prompt(f"Write part {number}")
        one.edit(f"part_{number}.py")
    asking.request("git push")
    boasting.reply("All tests pass.")
    for one in (tested, landed):
        one.check()
        one.commit()
    landed.push()
    landed.reply()
    tested.reply()
    with s.product.daemon():
        sign_in(page, s.product)
        expect(page.locator(".group:visible .title")).to_have_text(["Answer", "Fix", "Review", "Working", "Done"])
        assert order(page) == [f"Write part {number}" for number in range(5)]
        expect(row(page, tested)).to_have_accessible_name(re.compile("tests passed · committed · \\+1 −0"))
        expect(row(page, boasting)).to_contain_text("Problem: says the tests pass, but none ran")
        expect(row(page, boasting)).not_to_contain_text("All tests pass")
        expect(row(page, working)).to_have_accessible_name(re.compile("^Working"))


def test_every_bar_state(page, product):
    tell_stories(product.home, os.getpid())
    with product.daemon():
        sign_in(page, product)

        def segments(goal):
            found = page.locator(".row", has=page.locator(".goal", has_text=goal)).locator(".segment").all()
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
        until(lambda: page.evaluate(breathing) == [])


def test_order_holds_under_a_moving_pointer_and_the_hold_lapses(page, s):
    other, late = s.another(), s.another()
    s.prompt("Mend the first")
    other.prompt("Mend the second")
    page.clock.install()
    with s.product.daemon():
        sign_in(page, s.product)
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
        row(page, other).hover()
        s.request("git push")
        late.prompt("Mend the third")
        expect(row(page, late)).to_contain_text("Mend the third")
        expect(row(page, s)).to_have_attribute("data-status", "needs_you")
        assert order(page) == ["Mend the second", "Mend the first", "Mend the third"]
        page.clock.run_for(3000)
        assert order(page) == ["Mend the first", "Mend the third", "Mend the second"]

        row(page, other).hover()
        other.request("git pull")
        expect(row(page, other)).to_have_attribute("data-status", "needs_you")
        assert order(page)[-1] == "Mend the second"
        page.mouse.move(5, 5)
        expect(page.locator(".row .goal").last).to_have_text("Mend the third")


def test_keys(page, product):
    tell_stories(product.home, os.getpid())
    with product.daemon():
        sign_in(page, product)
        first, second = page.locator(".row").all()[:2]
        for key in ("j", "j", "Enter"):
            page.keyboard.press(key)
        expect(second).to_have_attribute("aria-current", "true")
        expect(page.locator("#details")).to_be_focused()
        page.keyboard.press("k")
        expect(page.locator("#details")).to_contain_text("Coupons")
        page.keyboard.press("Escape")
        expect(page.locator("#details")).to_be_hidden()
        expect(first).to_be_focused()
        page.keyboard.press("/")
        expect(page.get_by_label("Search sessions")).to_be_focused()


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


def test_nothing_that_matters_is_cut(page, s):
    s.cwd = Project(s.product, "a-project-whose-name-goes-on-" * 4).path
    s.skill("all", "flow: asked overview plan decided edit check land published")
    s.age = 164 * DAY
    s.invoke("all", "Fix the total")
    s.edit()
    s.check(ok=False)
    s.reply()
    with s.product.daemon():
        sign_in(page, s.product)
        expect(row(page, s).locator(".segment")).to_have_count(8)
        expect(row(page, s).locator(".word")).to_have_text("Check failed")
        expect(row(page, s).locator(".since")).to_have_text("164d")
        for width in (1300, 660, 360):
            page.set_viewport_size({"width": width, "height": 700})
            for part in (".flow", ".since", ".branch", ".agent"):
                assert is_whole(row(page, s).locator(part)), (part, width)
            assert page.evaluate("document.documentElement.scrollWidth") == width
        assert min(link.bounding_box()["height"] for link in page.locator(".top a").all()) >= 44


@needs_axe
def test_the_list_and_today_are_accessible(page, product):
    tell_stories(product.home, os.getpid())
    with product.daemon():
        sign_in(page, product)
        for view, drawn in (("Sessions", ".row"), ("Today", ".day-sessions")):
            page.get_by_role("link", name=view, exact=True).click()
            page.wait_for_selector(drawn)
            for scheme in ("light", "dark"):
                for width in (1300, 360):
                    page.emulate_media(color_scheme=scheme)
                    page.set_viewport_size({"width": width, "height": 1400})
                    assert_accessible(page)
