"""A Selenium window, driven as its user does: by sight, and with a real pointer and keys."""

import time
from contextlib import contextmanager

from selenium.common import JavascriptException
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from tools.server import until

SCREENS = {"phone": (500, 720), "projector": (1280, 720)}  # Firefox makes none narrower.
PATIENCE_SECONDS = 90  # A big screen loads slowly on a busy machine.
DOUBLE_TAP_SECONDS = 0.3
SETTLE_SECONDS = 0.15

# Selenium's own locators stop at a shadow root, and each Panel component has one.
_SHOWN = """
const [selector, text] = arguments;
const within = (root) => [...root.querySelectorAll("*")].flatMap(
  (each) => (each.shadowRoot ? [each, ...within(each.shadowRoot)] : [each]));
const says = (each) => (each.labels?.[0] ?? each).textContent.includes(text);
const shown = within(document).filter(
  (each) => each.matches(selector) && each.checkVisibility() && says(each));
"""
# The middle of the first one that a pointer can reach: not inert, and not under a dialog.
_SPOT = """
for (const each of shown.filter((each) => !each.disabled)) {
  each.scrollIntoView({ block: "nearest" });
  const box = each.getBoundingClientRect();
  const spot = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
  if (each.contains(each.getRootNode().elementFromPoint(...spot))) return spot;
}
"""
_HAS_INK = """
return shown.some((canvas) => canvas.width > 1 && canvas.getContext("2d")
  ?.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean));
"""


class Window:
    """The browser's newest window. Each method waits until the page allows what it does."""

    def __init__(self, browser, screen):
        self._browser, self._handle = browser, browser.driver.current_window_handle
        self._tapped_at = 0
        driver, (width, height) = browser.driver, SCREENS[screen]
        # Side by side, or a window that lies under another would stop drawing.
        left = sum(window.width for window in browser.windows.values())
        driver.set_window_rect(left, 0, width, height + 100)
        bars = driver.execute_script("return outerHeight - innerHeight")
        driver.set_window_size(width, height + bars)
        self.width = width

    @property
    def driver(self):
        if self._browser.current is not self:
            self._browser.driver.switch_to.window(self._handle)
            self._browser.current = self
        return self._browser.driver

    def go(self, url):
        self.driver.get(url)
        self.driver.execute_script(self._browser.before_each_look)

    def read(self, selector, text=""):
        """The text of the first such element that is on show and holds this text."""
        return self._wait_for(selector, text, "return shown[0] && [shown[0].textContent]")[
            0
        ].strip()

    def expect_none(self, selector):
        self._wait_for(selector, "", "return !shown.length")

    def expect_chart(self):
        """A chart has ink on it. A blank canvas is visible too."""
        self._wait_for("canvas", "", _HAS_INK)

    def expect_whole(self, selector):
        """None of its content is cut off, or has to be scrolled to."""
        fits = "return shown[0] && shown[0].scrollHeight <= shown[0].clientHeight + 1"
        self._wait_for(selector, "", fits)

    def tap(self, text, selector="button"):
        actions = self._point_at(selector, text)
        actions.pointer_action.click()
        actions.perform()
        self._tapped_at = time.monotonic()

    def tap_and_confirm(self, text):
        self.tap(text)
        self.tap("Confirm")

    def type(self, label, keys):
        self.tap(label, "input")
        actions = ActionBuilder(self.driver)
        actions.key_action.send_keys(keys)
        actions.perform()

    @contextmanager
    def holding(self, selector):
        actions = self._point_at(selector, "")
        actions.pointer_action.pointer_down()
        actions.perform()
        yield
        actions.pointer_action.pointer_up()
        actions.perform()

    @contextmanager
    def in_frame(self):
        self.driver.switch_to.frame(self._wait_for("iframe", "", "return shown[0]"))
        yield
        self.driver.switch_to.default_content()

    def _point_at(self, selector, text):
        # A page ignores the second of two quick clicks at one spot, and gives no sign of when.
        time.sleep(max(0, self._tapped_at + DOUBLE_TAP_SECONDS - time.monotonic()))
        actions = ActionBuilder(self.driver, duration=0)
        # On a busy machine, a page that is still being laid out moves its button from under a tap.
        before, spot = None, self._wait_for(selector, text, _SPOT)
        while spot != before:
            time.sleep(SETTLE_SECONDS)
            before, spot = spot, self._wait_for(selector, text, _SPOT)
        actions.pointer_action.move_to_location(*spot)
        return actions

    def _wait_for(self, selector, text, script):
        script = self._browser.before_each_look + _SHOWN + script

        def answer():
            try:
                return self.driver.execute_script(script, selector, text)
            except JavascriptException as error:
                if "unload" not in error.msg:  # The next page is on its way.
                    raise

        try:
            return until(answer, PATIENCE_SECONDS)
        except AssertionError:
            errors = self._browser.script_errors
            raise AssertionError(
                f"Waited for {selector} {text!r}. Script errors: {errors}"
            ) from None
