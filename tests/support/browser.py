"""Headless Chromium, kept off the network, to open reports in."""

import os
from contextlib import contextmanager

from support.tools import find_program, missing

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
).split()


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
        page = Page(session)
        page.resize(1280, 800)
        yield page


class Page:
    def __init__(self, driver):
        self.driver = driver

    def resize(self, width, height, scale=1):
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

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
        self.find(selector, text).click()
        self.settle()

    def complaints(self):
        """Script errors, and whatever the page's security policy refused, since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
