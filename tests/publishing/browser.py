"""Headless Chromium, watched for errors, dialogs and requests to other hosts."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 120_000

expect.set_options(timeout=PATIENCE_MS / 4)


@contextmanager
def chromium():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET) as browser:
        yield browser


class Visit:
    def __init__(self, browser, port, width=1200):
        self.origin, self.troubles = f"http://127.0.0.1:{port}/", []
        context = browser.new_context(viewport={"width": width, "height": 850})
        context.set_default_timeout(PATIENCE_MS)
        context.route(lambda url: not url.startswith((self.origin, "file:")), self._refuse)
        self.page = page = context.new_page()
        page.on("console", lambda message: message.type == "error" and self.troubles.append(message.text))
        page.on("pageerror", lambda error: self.troubles.append(f"uncaught: {error}"))
        page.on("dialog", lambda dialog: (self.troubles.append(f"dialog: {dialog.message}"), dialog.dismiss()))

    def _refuse(self, route):
        self.troubles.append(f"request to {route.request.url}")
        route.abort()

    def sign_in(self, key, address=""):
        self.page.goto(self.origin + address)
        self.page.get_by_label("API key").fill(key)
        self.page.keyboard.press("Enter")
        self.page.get_by_role("button", name="Sign out").wait_for()
        self.settle()

    def press(self, name, role="button"):
        """With the keyboard."""
        self.page.get_by_role(role, name=name, exact=True).press("Enter")

    def tab(self, name):
        self.press(name, "link")
        expect(self.page.locator("[aria-current]")).to_have_text(name)
        self.settle()

    def settle(self):
        expect(self.page.locator("[aria-busy], figure:empty")).to_have_count(0)

    def download(self, name):
        with self.page.expect_download() as started:
            self.press(name)
        return started.value

    def overflows(self):
        return self.page.evaluate("() => document.documentElement.scrollWidth > innerWidth")
