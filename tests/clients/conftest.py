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
