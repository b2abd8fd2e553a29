"""Three browsers that a test can use alike. Playwright drives only Chromium here."""

import itertools
import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import websocket
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.command import Command
from selenium.webdriver.webkitgtk.service import Service

from tests.publish.courses import wait_until

WIDTH, HEIGHT = 360, 700
PATIENCE_SECONDS = 120
KEYS = {
    "Tab": Keys.TAB,
    "Enter": Keys.RETURN,
    "End": Keys.END,
    "Backspace": Keys.BACKSPACE,
}
# Where a finger would find the element; null while anything else is in the way.
PLACE = """((element) => {
  const middle = () => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const [x, y] = [left + Math.min(width / 2, 150), top + height / 2].map(Math.round);
    return element.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
  };
  if (!element) return null;
  if (!middle()) element.scrollIntoView({ block: "center", behavior: "instant" });
  return middle();
})"""


class Browser:
    """Each kind has `open`, `reload`, `value`, `tap_at` and `press`."""

    def wait(self, expression):
        try:
            return wait_until(lambda: self.value(expression))
        except TimeoutError:
            pytest.fail(f"{type(self).__name__} never had {expression}")

    def arrive(self, ending):
        """Wait for the page that a tap has asked for."""

        def has_come():
            with suppress(Exception):  # a page that is being left may not answer
                path, state = self.value("[location.pathname, document.readyState]")
                return path.endswith(ending) and state == "complete"

        wait_until(has_come)

    def tap(self, element):
        """`element` is the JavaScript that finds it."""
        before, place = None, self.wait(f"{PLACE}({element})")
        while place != before:  # the page may still be moving
            before, place = place, self.wait(f"{PLACE}({element})")
        self.tap_at(*place)


class Chromium(Browser):
    """A tab of Playwright's, with a touch screen."""

    def __init__(self, page):
        self.open, self.reload, self.value = page.goto, page.reload, page.evaluate
        self.page, self.tap_at = page, page.touchscreen.tap

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


class WithActions(Browser):
    """Both of the W3C's protocols take input in this form."""

    def tap_at(self, x, y):
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.perform({"type": "pointer", "id": "mouse", "actions": steps})

    def press(self, *keys):
        steps = [
            {"type": kind, "value": KEYS.get(key, key)}
            for key in keys
            for kind in ("keyDown", "keyUp")
        ]
        self.perform({"type": "key", "id": "keyboard", "actions": steps})


class Firefox(WithActions):
    """It speaks WebDriver BiDi itself, and Debian has no geckodriver for Selenium."""

    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count()
        self.send("session.new", capabilities={})
        self.tab = {
            "context": self.send("browsingContext.create", type="tab")["context"]
        }
        size = {"width": WIDTH, "height": HEIGHT}
        self.send("browsingContext.setViewport", **self.tab, viewport=size)

    def send(self, method, **params):
        command = {"id": next(self.ids), "method": method, "params": params}
        self.socket.send(json.dumps(command))
        reply = json.loads(self.socket.recv())  # no event is subscribed to
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, address):
        self.send("browsingContext.navigate", **self.tab, url=address, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", **self.tab, wait="complete")

    def value(self, expression):
        code = f"JSON.stringify(({expression}) ?? null)"
        ran = self.send(
            "script.evaluate", expression=code, target=self.tab, awaitPromise=False
        )
        assert ran["type"] == "success", ran["exceptionDetails"]["text"]
        return json.loads(ran["result"]["value"])

    def perform(self, source):
        self.send("input.performActions", **self.tab, actions=[source])


class WebKit(WithActions):
    def __init__(self, driver):
        self.driver, self.open, self.reload = driver, driver.get, driver.refresh
        driver.set_window_size(WIDTH, HEIGHT)

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def perform(self, source):
        self.driver.execute(Command.W3C_ACTIONS, {"actions": [source]})


def program(browser, package, *names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        pytest.fail(f"The test in {browser} needs {names[0]}: apt install {package}")
    return found


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox():
    command = [program("Firefox", "firefox-esr", "firefox-esr", "firefox")]
    command += ["--headless", "--no-remote", "--remote-debugging-port", "0"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Automation would let one file read another, which no reader's Firefox does.
        strict = 'user_pref("security.fileuri.strict_origin_policy", true);'
        Path(profile, "user.js").write_text(strict)
        log = Path(profile, "log.txt")
        with (
            log.open("w") as output,
            running([*command, "--profile", profile], stdout=output, stderr=output),
        ):
            address = wait_until(lambda: re.search(r"(ws://\S+)\n", log.read_text()))[1]
            socket = websocket.create_connection(
                f"{address}/session", PATIENCE_SECONDS, suppress_origin=True
            )
            try:
                yield Firefox(socket)
            finally:
                socket.close()


@contextmanager
def webkit():
    """With the driver's path given, Selenium looks for no download."""
    driver = program("WebKit", "webkit2gtk-driver", "WebKitWebDriver")
    screen = [program("WebKit", "xvfb", "Xvfb"), "-displayfd", "1"]
    with running(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        settings = os.environ | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
        with webdriver.WebKitGTK(service=Service(driver, env=settings)) as started:
            yield WebKit(started)
