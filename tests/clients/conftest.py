import os
import shutil

import pytest


@pytest.fixture
def browser(product):
    """After `product`, whose event loop cannot close while Playwright's runs."""
    if (program := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    offline = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=offline, env=dict(os.environ))
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A tab. An uncaught error or a breach of the page's policy, in it or in one beside it, fails the test."""
    context, faults = browser.new_context(viewport={"width": 1300, "height": 700}), []
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    yield context.new_page()
    assert faults == []
