import os
import shutil

import pytest
from playwright.sync_api import Error, sync_playwright

pytest.register_assert_rewrite("tests.support")

# Not localhost: browsers trust it with features that plain http on a LAN does not get.
BROWSER_FLAGS = [
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]


def skip_or_fail(reason):
    """A missing tool may skip a test on a laptop, but never in CI."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    on_path = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = os.environ.get("CHROMIUM") or next(filter(None, on_path), None)
    try:
        browser = playwright.chromium.launch(executable_path=path, args=BROWSER_FLAGS)
    except Error:
        skip_or_fail("No Chromium found: install it, or set CHROMIUM to its path.")
    yield browser
    browser.close()
