"""The web page keeps its place: in the address, and under the keys."""

from playwright.sync_api import expect

from tests.support.project import DAY
from tests.support.web import pass_time_until, sign_in


def test_choices_are_in_the_address_and_keys_work_everywhere(page, s):
    old = s.another()
    old.live, old.age = False, 3 * DAY
    old.prompt("Raise the tax")
    old.reply()
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    s.prompt("Explain it")
    s.reply()
    with s.product.daemon():
        sign_in(page, s.product)
        page.get_by_role("button", name="Show older sessions").click()
        page.locator(f'.row[data-id="{s.id}"]').click()
        page.get_by_role("link", name="Diff", exact=True).click()
        (turn := page.get_by_label("This turn only")).check()
        page.reload()
        expect(page.get_by_text("No changes in this turn")).to_be_visible()
        expect(page.locator(f'.row[data-id="{old.id}"]')).to_be_visible()
        page.go_back()
        expect(turn).not_to_be_checked()
        expect(page.locator(".diff-file")).to_be_visible()
        turn.press("Escape")
        expect(page.locator("#details")).to_be_hidden()

        page.set_viewport_size({"width": 360, "height": 700})
        for opener in ("#to-today", f'.row[data-id="{s.id}"]'):
            page.locator(opener).click()
            expect(page.locator("#search")).to_be_hidden()
            page.keyboard.press("/")
            expect(page.locator("#search")).to_be_focused()


def test_focus_in_today_stays_with_its_session(page, s):
    sessions = [s, s.another(), s.another()]
    for number, one in enumerate(sessions):
        one.age = 300 - 60 * number
        one.prompt(f"Fix part {number}")
        one.edit(f"part{number}.py")
        one.reply()
    page.clock.install()
    with s.product.daemon():
        sign_in(page, s.product)
        page.get_by_role("link", name="Today").click()
        pending = page.get_by_label("Pending")
        link = pending.get_by_role("link", name="Fix part 1")
        link.focus()
        for number in (0, 2):
            sessions[number].age = 20 - number
            sessions[number].prompt("Go on")
            sessions[number].request(f"make part{number}")
            pass_time_until(page, pending.get_by_text(f"make part{number}"))
            expect(link).to_be_focused()
