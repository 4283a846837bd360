"""Driving pages as their users do."""

import os
import re
import shutil
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tools.server import until

expect.set_options(timeout=20_000)

CONFIRM = re.compile("Confirm|Potvrdit")
SCREENS = {"phone": (360, 640), "projector": (1280, 720), "tablet": (1024, 768)}
# Not localhost: browsers trust it with features that plain http on a LAN does not get.
BROWSER_FLAGS = [
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]


def launch_chromium(playwright):
    # The headless shell comes first: the whole browser starts its own interface for each device.
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    on_path = map(shutil.which, names)
    path = os.environ.get("CHROMIUM") or next(filter(None, on_path), None)
    return playwright.chromium.launch(
        executable_path=path, args=BROWSER_FLAGS, ignore_default_args=["--hide-scrollbars"]
    )


class Devices:
    """Each page is a device of its own, with its own cookies."""

    def __init__(self, browser):
        self.browser, self.contexts = browser, []
        self.script_errors, self.requested = [], []

    def open(self, screen, url=None, **options):
        width, height = SCREENS[screen]
        options = {"viewport": {"width": width, "height": height}, "locale": "en-GB"} | options
        context = self.browser.new_context(**options)
        self.contexts.append(context)
        page = context.new_page()
        if screen == "phone":  # A laptop's scrollbars take room, and a phone's do not.
            context.new_cdp_session(page).send("Emulation.setScrollbarsHidden", {"hidden": True})
        page.on("pageerror", lambda error: self.script_errors.append(str(error)))
        page.on("request", lambda request: self.requested.append(request.url))
        if url:
            page.goto(url)
        return page

    def close(self):
        for context in self.contexts:
            context.close()


def tap(page, name, exact=True):
    """Press a button of the topmost dialog, or else of the page, once there is one."""
    deadline = time.monotonic() + 30
    while True:
        places = page.locator("#confirm[open]"), page.locator("dialog[open]"), page.locator("body")
        place = next((place for place in places if place.count()), page)
        button = place.get_by_role("button", name=name, exact=exact).first
        if button.count() or time.monotonic() > deadline:
            return button.click()
        page.wait_for_timeout(30)


def tap_and_confirm(page, name, exact=True):
    tap(page, name, exact)
    page.locator("#confirm[open]").get_by_role("button", name=CONFIRM).click()


def finish_drawing(page):
    """Wait for the rest of a big screen's drawing, once one part of it is on show.

    Each part comes in a message of its own, and the server's next pulse follows the last.
    """
    page.wait_for_function("""() => new Promise((heard) => {
        Bokeh.index.roots[0].on_event(() => heard(true));
    })""")


@contextmanager
def next_step(page):
    """Then wait, as a person does, until a big screen has caught up and takes the next tap."""
    stamp = "window.Bokeh?.documents[0]?.roots()[0]?.data.stamp"
    before = page.wait_for_function(stamp).json_value()
    yield
    page.wait_for_function(f"before => {stamp} !== before", arg=before)


@contextmanager
def two_taps(button, gap_ms):
    """Two clicks at one spot, around the block. They are dated, so that load cannot part them."""
    button.hover()
    box, start = button.bounding_box(), time.time()
    session = button.page.context.new_cdp_session(button.page)
    spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}

    def click(count, at):
        for kind in "mousePressed", "mouseReleased":
            event = {"type": kind, "clickCount": count, "timestamp": at}
            session.send("Input.dispatchMouseEvent", spot | event)

    click(1, start)
    yield
    click(2, start + gap_ms / 1000)


def expect_chart(place):
    """The place's first chart has ink on it. A blank canvas is visible too."""
    canvas = place.locator("canvas:visible").first
    # A copy is read, since Chromium warns of a canvas that is read twice.
    has_ink = """(canvas) => {
        if (canvas.width < 2 || !canvas.height) return false;
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        return copy.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    }"""
    until(lambda: canvas.evaluate(has_ink))
    return canvas


def scrollbars(page):
    """Each scrollbar on show, such as "dialog#words y". A locator looks into shadow roots too."""
    return page.locator("*").evaluate_all("""(all) => all.flatMap((box) => {
        const style = getComputedStyle(box), isPage = box === document.documentElement;
        const scrolls = (overflow, hidden) => overflow === "scroll" && box.offsetHeight
            || (isPage || overflow === "auto") && hidden > 0;
        const name = box.localName + (box.id ? "#" + box.id : [, ...box.classList].join("."));
        return [
            scrolls(style.overflowX, box.scrollWidth - box.clientWidth) && name + " x",
            scrolls(style.overflowY, box.scrollHeight - box.clientHeight) && name + " y",
        ].filter(Boolean);
    })""")


def open_tab(page, name):
    page.locator(".bk-tab", has_text=name).click()


@contextmanager
def holding(page):
    page.locator("[data-hold]").first.hover()
    page.mouse.down()
    yield page.locator(".secret:visible")
    page.mouse.up()
