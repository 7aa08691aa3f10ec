"""The web page's Details in headless Chromium, against the real daemon."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.web import HOSTILE, assert_accessible, needs_axe, sign_in

PRICES = "".join(f"PRICE_{number} = {number}\n" for number in range(30))
REPLY = f"All tests pass.\n\n  - {HOSTILE}\n" + "It adds up. " * 60 + "The end."
FAILURE = f"E  assert {HOSTILE}\nFAILED tests/test_cart.py::test_total - assert 1\n1 failed in 0.1s"


def open_tab(page, name):
    page.locator("#details").get_by_role("link", name=name, exact=True).click()


def part(page, name):
    return page.locator("#details").get_by_label(name, exact=True)


def file_of(page, path):
    return page.locator(".diff-file").filter(has=page.locator("summary", has_text=path))


def assert_only_text(page):
    assert page.locator("main img, main script").count() == 0


def troubled(s):
    """Give a session a failure, a false claim, a conflict and an overlap. Returns the session that it meets."""
    s.project.add({"prices.py": PRICES, "stock.py": PRICES})
    other = s.another()
    for one, branch, value, line in ((other, "sale", "0", 2), (s, "coupons", repr(HOSTILE), 25)):
        one.branch(branch)
        one.prompt(f"Work on {branch}")
        one.replace(one.cwd / "prices.py", "PRICE_7 = 7\n", f"PRICE_7 = {value}\n")
        one.replace(one.cwd / "stock.py", f"PRICE_{line} = {line}\n", f"def price():  # {branch}\n    return None\n")
    other.reply()
    s.pretend("pytest", FAILURE, 1)
    s.reply(REPLY)
    return other


def test_opens_on_the_verdict_and_what_it_rests_on(page, s):
    other = troubled(s)
    with s.product.daemon() as daemon:
        review = daemon.get(f"/v1/sessions/{s.id}")["review"]
        sign_in(page, s.product, s.id)
        expect(page.locator("#details > header")).to_contain_text("Work on coupons")
        verdict = page.locator("#details section").first
        expect(verdict).to_contain_text("To fixAudit says no")
        expect(verdict).to_contain_text(f"Next: {review['next']}")
        evidence = [one["text"] for flag in review["flags"] for one in flag["evidence"]]
        assert evidence
        for text in [flag["text"] for flag in review["flags"]] + evidence:
            expect(verdict).to_contain_text(text)
        assert page.locator(".reply").inner_text() == REPLY
        expect(part(page, "Failing tests")).to_have_text("tests/test_cart.py::test_total")
        assert page.locator(".failure pre").inner_text().endswith(FAILURE)
        expect(page.locator(".clash figcaption")).to_have_text(["Here, line 8", "In sale, line 8"])
        expect(page.locator(".clash pre")).to_have_text([f"PRICE_7 = {HOSTILE!r}", "PRICE_7 = 0"])
        expect(page.locator(".overlap")).to_have_text(re.compile("would merge.*stock.py"))
        assert_only_text(page)

        part(page, "Other work").get_by_role("link", name="sale").click()
        expect(page).to_have_url(re.compile(other.id))
        neighbour = s.another()
        neighbour.cwd = other.cwd
        neighbour.prompt("Add a price")
        neighbour.edit("stock.py")
        expect(page.locator(".meeting", has_text="Shares a checkout")).to_contain_text("stock.py")


def test_what_waits_is_whole(page, s):
    command = "cd build &&\n  rm -rf " + " ".join(f"cache/{number}" for number in range(80)) + f"\necho '{HOSTILE}'"
    question = f"Which way?\n\n{HOSTILE}"
    s.prompt("Fix the total")
    s.request(command)
    with s.product.daemon():
        sign_in(page, s.product, s.id)
        assert page.locator("pre.request").inner_text() == command
        s.deny()
        s.prompt("Ask me")
        options = [{"label": "Up", "description": HOSTILE}, {"label": "Down", "description": "Round down"}]
        s.call("AskUserQuestion", questions=[{"question": question, "header": "Choice", "options": options}])
        s.report("waiting", "input needed")
        expect(part(page, "Options").locator("li")).to_contain_text([HOSTILE, "Down"])
        assert question in page.locator(".request").inner_text()
        assert_only_text(page)
        s.interrupt()
        s.plan_mode = True
        s.prompt("Plan it")
        s.propose()
        expect(page.locator("#details .callout")).to_contain_text("Approve this plan")
        assert page.locator(".request").inner_text().strip() == s.plan_file.read_text().strip()


def test_commands_are_copied_and_quoted(page, s):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    s.prompt("Fix the total")
    s.reply()
    with s.product.daemon():
        sign_in(page, s.product, s.id)
        for verb, then in (("jump", s.exit), ("resume", lambda: None)):
            page.get_by_role("button", name=f"Copy the command to {verb}").click()
            expect(part(page, "In a terminal")).to_contain_text("Copied")
            page.wait_for_function("verb => navigator.clipboard.readText().then(text => text.includes(verb))", arg=verb)
            assert page.evaluate("navigator.clipboard.readText()") == f"slatectl {verb} {s.id}"
            then()
        odd = "-it's $(echo a) `echo b`; \\' *"
        draw = (
            "async id => (await import('./commands.js')).commands({id, live: false}).querySelector('code').textContent"
        )
        command = page.evaluate(draw, odd)
    words = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {command}"], text=True, env=s.product.env)
    assert words.splitlines() == ["slatectl", "resume", "--", odd]


def test_the_timeline_has_dates_and_the_crumb_a_legend(page, s):
    s.age = 2 * 86400
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    s.age = 0
    s.prompt("And check it")
    s.check()
    with s.product.daemon():
        sign_in(page, s.product, s.id)
        expect(page.locator(".timeline .date")).to_have_count(2)
        dates = """dates => dates.map(date => [date.textContent, new Date(date.nextSibling.firstChild.dateTime)
            .toLocaleDateString([], {dateStyle: 'full'})])"""
        assert all(shown == right for shown, right in page.locator(".timeline .date").evaluate_all(dates))
        open_tab(page, "Crumb")
        expect(part(page, "Legend")).to_contain_text("GFlows")
        colours = "all => Object.fromEntries(all.map(one => [one.textContent, getComputedStyle(one).backgroundColor]))"
        legend = part(page, "Legend").locator(".light").evaluate_all(colours)
        light = page.locator(".crumb code").inner_text()[0]
        assert len(set(legend.values())) == 3
        assert page.locator(".crumb .light").evaluate_all(colours) == {light: legend[light]}


def test_the_diff(page, s):
    name = "<img src=x onerror=alert(1)>.html"
    s.project.add({"prices.py": PRICES, "run.sh": "go\r\n"})
    s.prompt("Fix the total")
    s.run("printf 'go\\n' > run.sh && chmod +x run.sh && git commit -qm Mend run.sh")
    s.replace(s.cwd / "prices.py", "PRICE_7 = 7\n", "PRICE_7 = None\n")
    s.edit(name, f"{HOSTILE}\n++ b/x\n@@ -1 +1 @@\n")
    s.run("printf 'a\\0b' > logo.png && seq 300000 > big.txt && git add logo.png big.txt && git commit -qm Add")
    s.reply()
    s.prompt("Add the fees")
    s.edit("fees.py", "FEE = 1\r\n\r\nTAX = 2\r\n")
    s.reply()
    with (s.cwd / "prices.py").open("a") as file:
        file.write("MINE = 1\n")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    with s.product.daemon():
        sign_in(page, s.product, s.id)
        expect(page.locator(".reply")).to_be_visible()
        assert not [url for url in asked if "vendor" in url]
        open_tab(page, "Diff")
        expect(page).to_have_url(re.compile(r"\?tab=diff$"))
        expect(part(page, "Files").locator(".diff-path")).to_have_text(
            [name, "big.txt", "fees.py", "logo.png", "prices.py", "run.sh"]
        )
        expect(page.locator(".diff-notes")).to_contain_text("prices.py")
        expect(file_of(page, "logo.png")).to_contain_text("binary")
        expect(file_of(page, "big.txt")).to_contain_text("too large")
        expect(file_of(page, name).locator("[data-token~=tag]").first).to_be_attached()
        expect(file_of(page, name).locator("ins")).to_have_text([HOSTILE, "++ b/x", "@@ -1 +1 @@"])
        assert_only_text(page)

        part(page, "Files").get_by_role("button", name="prices.py").click()
        prices = file_of(page, "prices.py")
        expect(prices.locator("summary")).to_be_focused()
        expect(file_of(page, "run.sh")).to_contain_text("mode 100644 → 100755")
        expect(file_of(page, "run.sh").locator(".diff-line")).to_have_text(["go␍", "go"])
        expect(prices.locator("ins [data-token~=boolean]")).to_have_text("None")
        numbers = prices.locator(".diff-line").evaluate_all(
            "all => all.map(l => l.dataset.before + ',' + l.dataset.after)"
        )
        assert numbers == ["5,5", "6,6", "7,7", "8,", ",8", "9,9", "10,10", "11,11"]

        page.get_by_label("This turn only").check()
        expect(page.locator(".diff-file .diff-path")).to_have_text(["fees.py"])
        expect(page.locator(".diff-line")).to_have_count(3)
        page.locator(".diff-block").select_text()
        assert page.evaluate("String(getSelection())").strip() == "FEE = 1\n\nTAX = 2"


def test_open_tabs_follow_the_checkout_and_keep_the_reader_s_position(page, s):
    s.prompt("Fix the total")
    s.edit("fees.py", "".join(f"FEE_{number} = {number}\n" for number in range(300)))
    s.run("sed -i '$a # one' cart.py")
    s.reply()
    with s.product.daemon():
        sign_in(page, s.product, s.id)
        open_tab(page, "Diff")
        part(page, "Files").get_by_role("button", name="fees.py").click()
        page.locator(".diff-block", has_text="FEE_200 =").scroll_into_view_if_needed()
        line = page.locator("ins", has_text="FEE_200 =")
        expect(line.locator("[data-token~=number]")).to_be_visible()
        line.select_text()
        top = line.bounding_box()["y"]
        s.project.run("echo '# two' >> cart.py")
        expect(file_of(page, "cart.py")).to_contain_text("# two")
        s.replace(s.cwd / "fees.py", "FEE_2 = 2\n", "FEE_2 = 2\nEXTRA = 1\n")
        s.reply()
        expect(line.locator("..")).to_have_attribute("data-after", "202")
        assert line.bounding_box()["y"] == pytest.approx(top, abs=1)
        assert page.evaluate("String(getSelection())").strip() == "FEE_200 = 200"
        expect(file_of(page, "fees.py").locator("summary")).to_be_focused()

        open_tab(page, "Audit")
        expect(page.locator("#details")).to_contain_text("not committed")
        s.project.run("git add -A && git commit -qm 'By hand'")
        expect(page.locator("#details")).not_to_contain_text("not committed")
        expect(page.locator("[data-view=audit]")).to_be_focused()


def test_a_long_diff_draws_only_what_is_near_the_screen(page, s):
    minified = "var a=1;" * 50_000
    s.prompt("Generate it")
    s.edit("app.min.js", f"{minified}\n")
    functions = (f'def f{number}():\n    """Give\n    if {number}\n    """\n    return 1\n' for number in range(2000))
    s.edit("long.py", "".join(functions))
    s.reply()
    with s.product.daemon():
        sign_in(page, s.product, s.id)
        open_tab(page, "Diff")
        expect(page.locator(".diff-top")).to_contain_text("+10,001")
        page.locator(".diff-block").last.scroll_into_view_if_needed()
        last = page.locator(".diff-block").last
        expect(last.locator(".diff-line").last).to_have_attribute("data-after", "10000")
        # The `if` is within a string, wherever the text was divided for colouring.
        expect(last.locator("[data-token~=keyword]").last).to_have_text("return")
        assert set(page.locator("[data-token~=keyword]").all_text_contents()) == {"def", "return"}
        assert page.locator(".diff-line").count() < 500
        assert "def f1000()" in file_of(page, "long.py").text_content()  # for the browser's own search
        page.get_by_role("button", name="Show 399,000 more characters").click()
        assert file_of(page, "app.min.js").locator("ins").text_content() == minified


@needs_axe
def test_each_tab_is_accessible(page, s):
    troubled(s)
    s.prompt("Ask me")
    s.ask("Which way?")
    drawn = {"Diff": "[data-token]", "Audit": ".points", "Map": ".stages", "Crumb": ".crumb", "Summary": ".options"}
    with s.product.daemon():
        sign_in(page, s.product, s.id)
        for tab, selector in drawn.items():
            open_tab(page, tab)
            page.wait_for_selector(selector)
            for scheme, width in (("light", 1300), ("dark", 360)):
                page.emulate_media(color_scheme=scheme)
                page.set_viewport_size({"width": width, "height": 1400})
                assert_accessible(page)
                assert page.locator("#details").evaluate("pane => pane.scrollWidth <= pane.clientWidth")
