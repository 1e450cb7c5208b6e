"""Headless Chromium and Firefox, kept off the network, to open reports in."""

import base64
import json
import os
import subprocess
import time
from contextlib import closing, contextmanager

from support.marionette import Marionette
from support.tools import find_program, missing

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
).split()
PREFERENCES = {
    # Any free port, which Firefox then writes into the profile.
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False,
    "general.smoothScroll": False,
}
# WebDriver's codes.
KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue007",
    "Escape": "\ue00c",
    "PageUp": "\ue00e",
    "PageDown": "\ue00f",
    "End": "\ue010",
    "Home": "\ue011",
    "Left": "\ue012",
    "Up": "\ue013",
    "Right": "\ue014",
    "Down": "\ue015",
}


@contextmanager
def chromium(profile):
    """`profile` is a new folder for the browser's own files."""
    browser, driver = find_program("chromium"), find_program("chromedriver")
    try:
        from selenium import webdriver
    except ImportError:
        missing("selenium")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * is_root]:
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # Given the driver's path, Selenium does not go looking for one to download.
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield ChromiumPage(session)


@contextmanager
def firefox(profile):
    """`profile` is as for `chromium`."""
    program = find_program("firefox-esr")
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    # Reading the console and setting the colour scheme need the last of these.
    flags = ["--headless", "--no-remote", "--marionette", "--remote-allow-system-access"]
    with (profile / "log").open("w") as log:
        process = subprocess.Popen(
            [program, *flags, "--profile", profile],
            env=os.environ | {"HOME": str(profile)},
            stdout=log,
            stderr=log,
        )
    try:
        port, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
        while not (port.exists() and port.read_text()):
            assert process.poll() is None and time.monotonic() < deadline, (profile / "log").read_text()
            time.sleep(0.1)
        with closing(Marionette(int(port.read_text()))) as session:
            yield FirefoxPage(session)
    finally:
        process.terminate()
        process.wait()


class Page:
    """What a user can do, in either browser."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, path, address=""):
        self.driver.get("about:blank")
        self.driver.get(path.as_uri() + address)
        self.settle()

    def settle(self):
        """Wait until the page shows what its address asks for, and has filled in what is in view."""
        self.driver.execute_async_script(
            """const [done] = arguments;
            let frames = 3;
            const check = () => {
              if (document.body.dataset.shows === location.hash && !frames--) done();
              else requestAnimationFrame(check);
            };
            check();"""
        )

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
        )

    def find(self, selector, text=None):
        """The first element that matches, and that has this very text if one is given."""
        script = """const [selector, text] = arguments;
            const all = [...document.querySelectorAll(selector)];
            return all.find(each => text === null || each.textContent === text)"""
        found = self.run(script, selector, text)
        assert found, f"no {selector} with the text {text!r}"
        return found

    def click(self, selector, text=None):
        self.click_on(self.find(selector, text))
        self.settle()

    def press(self, *keys):
        """Each is a name in `KEYS`, or else text to type. They go to whatever has the focus."""
        codes = "".join([KEYS.get(key, key) for key in keys])
        actions = [{"type": way, "value": code} for code in codes for way in ("keyDown", "keyUp")]
        self.perform([{"type": "key", "id": "keyboard", "actions": actions}])
        self.settle()

    def back(self):
        self.driver.execute_async_script(
            "addEventListener('hashchange', () => arguments[0](), { once: true }); history.back()"
        )
        self.settle()


class ChromiumPage(Page):
    def resize(self, width, height, scale=1):
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def click_on(self, element):
        element.click()

    def perform(self, actions):
        self.driver.execute("actions", {"actions": actions})

    def screenshot(self):
        return self.driver.get_screenshot_as_png()

    def complaints(self):
        """Script errors, and whatever the page's security policy refused, since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]


class FirefoxPage(Page):
    def resize(self, width, height):
        wider, taller = self.run("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.send("WebDriver:SetWindowRect", width=width + wider, height=height + taller)

    def prefer(self, scheme):
        script = "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', arguments[0])"
        self.driver.execute_in_browser(script, ("dark", "light").index(scheme))

    def click_on(self, element):
        (id,) = element.values()
        self.driver.send("WebDriver:ElementClick", id=id)

    def perform(self, actions):
        self.driver.send("WebDriver:PerformActions", actions=actions)

    def screenshot(self):
        return base64.b64decode(self.driver.send("WebDriver:TakeScreenshot", full=False))

    def complaints(self):
        return self.driver.execute_in_browser(
            """const all = Services.console.getMessageArray();
            Services.console.reset();
            const errors = all.filter(each => each instanceof Ci.nsIScriptError && !each.flags);
            return errors.filter(each => each.sourceName.startsWith("file:")).map(String)"""
        )
