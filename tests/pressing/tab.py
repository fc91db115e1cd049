"""A browser tab in which controls are pressed as a person would, over a slow network."""

import re
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.urls import Resolver404, resolve
from playwright.sync_api import Error, TimeoutError

from tests.helpers import PHONE, delay_network
from tests.storefront.reading import developer_words

PATIENCE = 3000  # milliseconds for a fault to mend, as when a script moves focus a moment later
#: She dismisses the browser's passkey dialog, which would otherwise block every tap.
DISMISS_PASSKEYS = """navigator.credentials.get = navigator.credentials.create =
    () => Promise.reject(new DOMException("Dismissed", "NotAllowedError"))"""
#: The admin's own views work alike for every model.
ADMIN_VIEW = re.compile(r"^admin:\w+_(changelist|add|change|delete|history)$")


class Kind(NamedTuple):
    """Controls that lead to one view, from one sort of place and with the same attributes."""

    tag: str
    view: str
    traits: str

    def __str__(self):
        return " ".join(filter(None, self))


@cache
def view_at(path):
    try:
        return ADMIN_VIEW.sub(r"admin:\1", resolve(path).view_name)
    except Resolver404:
        return path


class Tab:
    def __init__(self, page, origin):
        self.page, self.origin = page, origin
        self.has_written = False  # whether a form was sent, which may have changed the shop
        self._underway, self._delay = set(), None
        page.add_init_script(path=Path(__file__).with_name("controls.js"))
        page.add_init_script(f"if (navigator.credentials) {DISMISS_PASSKEYS}")
        page.on("request", self._sent)
        page.on("requestfinished", lambda request: self._underway.discard(request))
        page.on("requestfailed", lambda request: self._underway.discard(request))
        page.on("response", self._answered)
        page.on("dialog", lambda dialog: dialog.accept())

    def _sent(self, request):
        if request.is_navigation_request():  # what the last document asked for is abandoned
            self._underway.clear()
        self._underway.add(request)
        self.has_written |= request.method == "POST"

    def _answered(self, response):
        if response.status in (403, 404, 405) or response.status >= 500:
            self.page.errors.append(f"{response.url} answered {response.status}")

    @property
    def path(self):
        return urlsplit(self.page.url).path

    def open(self, url):
        self.page.goto(url.partition("#")[0])
        self.settle()

    def controls(self):
        """Return the first control of each kind in sight, less those that leave the site."""
        found = {}
        for index, control in enumerate(self.page.evaluate("pressing.controls()")):
            if not (url := control["url"]) or url.startswith(self.origin):
                path = urlsplit(url).path
                kind = Kind(control["tag"], path and view_at(path), control["traits"])
                found.setdefault(kind, control | {"index": index, "path": path})
        return found

    def wait_for(self, kinds):
        """Return `controls` once one of these kinds is among them, or after a while."""
        deadline = time.monotonic() + PATIENCE / 1000
        while not kinds & (found := self.controls()).keys() and time.monotonic() < deadline:
            self.page.wait_for_timeout(100)
        return found

    def press(self, control, *, slowly):
        """Press one of the latest `controls`. `settle` waits for what comes of it."""
        point = self.page.evaluate("index => pressing.aim(index)", control["index"])
        if slowly:
            self._delay = delay_network(self.page)
        if point is None:
            self.page.keyboard.press("Enter")
        elif self.page.viewport_size == PHONE["viewport"]:
            self.page.touchscreen.tap(*point)
        else:
            self.page.mouse.click(*point)

    def settle(self):
        """Wait until the page has its answers and has drawn them."""
        is_drawn = False
        while self._underway or not is_drawn:
            for request in list(self._underway):
                if request.resource_type in ("document", "xhr", "fetch"):
                    request.response()
            is_drawn = False
            with suppress(Error):  # raised when another document takes this one's place
                self.page.wait_for_load_state()
                is_drawn = self.page.evaluate("pressing.drawn()")
        if self._delay:
            self._delay = self._delay.detach()
        for popup in self.page.context.pages[1:]:
            popup.close()

    def faults(self):
        """Return what is wrong with the page, and what went wrong since it was last asked."""
        reading = "[pressing.faults(), pressing.text()]"
        faults, text = self.page.evaluate(reading)
        if faults:
            with suppress(TimeoutError):
                self.page.wait_for_function("() => !pressing.faults().length", timeout=PATIENCE)
            faults, text = self.page.evaluate(reading)
        faults += [f"a shopper reads {word}" for word in developer_words(text)] + self.page.errors
        self.page.errors.clear()
        return faults
