"""The web page's main flows in Firefox, through geckodriver. Playwright drives only a Firefox of its own making."""

import http.client
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.product import PATIENCE, until

ENTER, ESCAPE = "\ue007", "\ue00c"


class Firefox:
    """As much of WebDriver as the test needs."""

    def __init__(self, port, program):
        self.connection, self.prefix = http.client.HTTPConnection("127.0.0.1", port, timeout=3 * PATIENCE), "/session"
        options = {"binary": str(program), "args": ["-headless", "-width", "1300", "-height", "800"]}
        self.prefix += "/" + self.send("", capabilities={"alwaysMatch": {"moz:firefoxOptions": options}})["sessionId"]

    def send(self, command, method="POST", **body):
        self.connection.request(method, self.prefix + command, json.dumps(body) if method == "POST" else None)
        response = self.connection.getresponse()
        value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def shows(self, selector, text):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.innerText).join()"
        until(lambda: text in self.send("/execute/sync", script=script, args=[selector]), f"{text!r} in {selector}")

    def click(self, selector):
        (element,) = self.send("/element", using="css selector", value=selector).values()
        self.send(f"/element/{element}/click")

    def press(self, keys):
        strokes = [{"type": stroke, "value": key} for key in keys for stroke in ("keyDown", "keyUp")]
        self.send("/actions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])


@pytest.fixture
def firefox(product):
    program, driver = shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("needs firefox and geckodriver")
    log = product.home / "geckodriver.log"
    with log.open("w") as output:
        process = subprocess.Popen([driver, "--port", "0", "--websocket-port", "0"], env=product.env, stdout=output)
    try:
        port = until(lambda: re.search(r"Listening on .*:(\d+)", log.read_text()), "geckodriver")[1]
        firefox = Firefox(int(port), Path(program).resolve())
        yield firefox
        firefox.send("", "DELETE")
    finally:
        process.terminate()
        process.wait(PATIENCE)


def test_main_flows(firefox, s):
    s.prompt("Fix the total")
    s.edit(text="ROUNDED = '<b>up</b>'\n")
    s.reply("All tests pass.")
    with s.product.daemon() as daemon:
        firefox.send("/url", url=s.product.ctl("open", "--print").stdout.strip())
        firefox.shows("[data-group=fix]", "says the tests pass, but none ran")
        firefox.press(f"j{ENTER}")
        firefox.shows("#details", "Fix the total")
        firefox.click("#details a[href*='tab=diff']")
        firefox.shows("#details", "ROUNDED = '<b>up</b>'")
        firefox.press(f"{ESCAPE}/cart.py")
        firefox.shows("#progress", "1 match in all sessions")

        second = firefox.send("/window/new", type="tab")["handle"]
        first = firefox.send("/window", "GET")
        firefox.send("/window", handle=second)
        firefox.send("/url", url=f"http://127.0.0.1:{daemon.port}/")
        s.prompt("Push it")
        s.request("git push")
        firefox.shows("[data-group=answer]", "Allow git push")
        firefox.send("/window", handle=first)
        firefox.send("/window", "DELETE")
        firefox.send("/window", handle=second)
        s.finish()
        firefox.shows("[data-group=wait]", "Fix the total")

        firefox.click("#to-today")
        firefox.shows(".day-sessions", "Fix the total")
        firefox.click(".day-sessions a")
        firefox.shows("#details", "Push it")
