"""Pictures of the web page on the demo's sessions: `python -m tests.clients.screenshots FOLDER`."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from slatectl.commands.demo.stories import tell_stories
from tests.support.product import Product

VIEWS = {"wide": (1360, 860), "phone": (390, 800)}


def main(folder):
    with tempfile.TemporaryDirectory(prefix="slated-") as home, sync_playwright() as playwright:
        product = Product(Path(home).resolve())
        tell_stories(product.home, os.getpid())
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), env=product.env)
        with product.daemon():
            for scheme in ("light", "dark"):
                for name, (width, height) in VIEWS.items():
                    size = {"width": width, "height": height}
                    page = browser.new_page(viewport=size, color_scheme=scheme, reduced_motion="reduce")
                    page.goto(product.ctl("open", "--print").stdout.strip())
                    page.wait_for_selector(".row")
                    page.screenshot(path=folder / f"{name}-{scheme}-list.png")
                    page.click(".row")
                    page.wait_for_selector(".steps")
                    page.screenshot(path=folder / f"{name}-{scheme}-details.png")
                    for button, drawn in (
                        ("[data-view=audit]", "points"),
                        ("[data-view=map]", "stages"),
                        ("#to-today", "lane"),
                    ):
                        page.click(button)
                        page.wait_for_selector(f".{drawn}")
                        page.screenshot(path=folder / f"{name}-{scheme}-{drawn}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
