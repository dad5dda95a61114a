"""Helpers that grade a class, and drive `grade review` and `report.html` in a real browser."""

import base64
import contextlib
import csv
import html
import re
import signal
import subprocess
import urllib.error
import urllib.parse
import urllib.request
import zlib

from support import GRADE


def heed_ctrl_c():
    """For `preexec_fn`. A shell starts background jobs, and so their children, deaf to it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def open_profile(browser):
    """A profile for several tests. Its blank tab keeps the window, which is slow to open."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.new_page()
    return context


class Server:
    """A running `grade review`."""

    def __init__(self, folder, opens_browser=False):
        argv = [*GRADE, "review", str(folder), *([] if opens_browser else ["--no-browser"])]
        self.process = subprocess.Popen(
            argv, stdout=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
        )
        found = next(filter(None, (re.search(r"http://\S+", line) for line in self.process.stdout)))
        self.address = found[0]
        self.origin, _, self.token = self.address.partition("/?token=")

    def ask(self, path, fields=None, **headers):
        """Return the status and the text of the answer. A header of None is left out."""
        headers = {"X_Token": self.token, **headers}
        request = urllib.request.Request(
            self.origin + path,
            None if fields is None else urllib.parse.urlencode(fields).encode(),
            {name.replace("_", "-"): value for name, value in headers.items() if value is not None},
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(request) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.stdout.close() if how == signal.SIGKILL else self.process.communicate()
        return self.process.wait()


@contextlib.contextmanager
def serving(folder):
    """Run a review. At the end it is stopped, so the folder's files are up to date."""
    server = Server(folder)
    try:
        yield server
    finally:
        if server.process.poll() is None:
            server.stop()


class Tab:
    """A page whose methods return once it has done what they ask."""

    def __init__(self, context, address):
        self.page, self.faults = context.new_page(), []
        self.page.set_default_timeout(60_000)
        own = address.partition("?")[0] if address.startswith("http") else address
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on(
            "console", lambda said: "Security" in said.text and self.faults.append(said.text)
        )
        self.page.on("request", lambda r: own in r.url or self.faults.append(r.url))
        self.page.goto(address)
        self.settle()

    def settle(self):
        # An event that the last action has caused may still be on its way.
        self.page.evaluate("new Promise((done) => setTimeout(done, 20))")
        self.page.wait_for_selector("#page[aria-busy=false]")
        assert self.faults == []

    def click(self, selector):
        self.page.click(selector)
        self.settle()

    def follow(self, text):
        self.page.get_by_role("link", name=text).first.click()
        self.settle()

    def fill(self, **texts):
        """Each keyword is the start of a field's id."""
        for name, text in texts.items():
            self.page.locator(f"[id^={name.replace('_', '-')}]:visible").first.fill(text)

    def keys(self, *keys):
        """Press keys. Those in a list are text to type."""
        for key in keys:
            self.page.keyboard.type(key[0]) if isinstance(key, list) else self.page.keyboard.press(
                key
            )
        self.settle()

    def tab_to(self, selector):
        """Press Tab until an element has the focus, and return how often that took."""
        for presses in range(80):
            if self.page.evaluate("(one) => document.activeElement.matches(one)", selector):
                return presses
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {selector}")

    def open(self, name):
        self.keys("Escape", "/", [name], "Enter")

    def text(self, selector="#page"):
        return " ".join(self.page.inner_text(selector).split())

    def names(self):
        return self.page.locator("#students tbody a").all_inner_texts()


def pages_in(report):
    """Each page of a report.html, by its path."""
    blocks = re.findall(r'id="page/(.*?)">(.*?)</script>', report.read_text("utf-8"))
    assert blocks
    return {path: zlib.decompress(base64.b64decode(block)).decode() for path, block in blocks}


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def rows_in(path, key="student"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}
