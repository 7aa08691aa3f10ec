"""What the web page's tests share. The fixtures `browser` and `page` are in tests/clients/conftest.py."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.product import until

AXE = Path(__file__).parents[2] / "clients/node_modules/axe-core/axe.min.js"
HOSTILE = "<img src=x onerror=\"document.title='owned'\"><script>alert(1)</script>"

needs_axe = pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: run `npm install` in clients/")
expect.set_options(timeout=20_000)


def sign_in(page, product, *arguments):
    """Open the page as `slatectl open` does, and wait for the first list."""
    address = product.ctl("open", "--print", *arguments).stdout.strip()
    page.goto(address)
    expect(page.locator("#summary")).not_to_be_empty()
    return address


def row(page, s):
    return page.locator(f'.row[data-id="{s.id}"]')


def order(page):
    return page.locator(".row .goal").all_text_contents()


def assert_accessible(page):
    """axe finds nothing in what is shown now, and it is no wider than the window."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run()")["violations"]
    assert [(one["id"], one["nodes"][0]["html"]) for one in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def is_whole(locator):
    """Whether none of an element's text is cut off."""
    return locator.evaluate("one => one.clientWidth > 0 && one.scrollWidth <= one.clientWidth")


def pass_time_until(page, locator):
    """Skip the page's rests between requests until this shows. It needs `page.clock.install()`."""
    until(lambda: page.clock.fast_forward(2000) or locator.is_visible(), locator)
