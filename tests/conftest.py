import gc
import os
import re

import pytest
from playwright.sync_api import Error, sync_playwright

from hiddenroles.games import GAMES
from hiddenroles.store.variants import Variants
from tests.support.rigged import RiggedServer
from tools.pages import Devices, launch_chromium
from tools.server import Server


def pytest_collection_modifyitems(items):
    for item in items:
        if "playwright" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    gc.freeze()  # Or each full collection walks all of Panel, pandas and the tests again.
    gc.set_threshold(50_000)


def skip_or_fail(reason):
    """A missing tool may skip a test on a laptop, but never in CI."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def no_real_data_folder(tmp_path_factory):
    """No test may read or move the matches of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HIDDENROLES_DATA", str(tmp_path_factory.mktemp("default") / "data"))
        yield


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    try:
        browser = launch_chromium(playwright)
    except Error:
        skip_or_fail("No Chromium found: install it, or set CHROMIUM to its path.")
    yield browser
    browser.close()


@pytest.fixture
def server(request, tmp_path):
    """A real server, on which the test opens rooms of its own.

    All tests share one. A module that is marked `rigged` gets a `RiggedServer` to itself, on its
    `module_folder`, or with `per_test` a new one for each test, on `tmp_path / "data"`.
    """
    rigged = request.node.get_closest_marker("rigged")
    if not rigged or not rigged.kwargs.get("per_test"):
        yield request.getfixturevalue("module_server" if rigged else "shared_server")
        return
    with RiggedServer(tmp_path / "data") as server:
        yield server
    if not rigged.kwargs.get("may_log_errors"):
        server.assert_clean_log()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "data") as server:
        yield server
    server.assert_clean_log()


@pytest.fixture(scope="module")
def module_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("module") / "data"


@pytest.fixture(scope="module")
def module_server(module_folder):
    with RiggedServer(module_folder) as server:
        yield server
    server.assert_clean_log()


@pytest.fixture
def saved_variants(server):
    """The shared server's variants of Rozvrat. Every room lists them, so a test leaves none."""
    variants = Variants(server.folder, GAMES["rozvrat"])
    yield variants
    for variant in variants.all():
        variants.delete(variant.name)


@pytest.fixture
def devices(browser):
    devices = Devices(browser)
    yield devices
    devices.close()
    assert devices.script_errors == []
    ours = re.compile(r"data:|blob:|http://[a-z]+\.test:")
    assert [url for url in devices.requested if not ours.match(url)] == []
