"""Firefox and WebKit, started through Selenium. They can reach one server, and nothing else."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver

from tools.browser_window import Window
from tools.name_proxy import NameProxy

os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")

FIREFOX_PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks5_remote_dns": True,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "app.normandy.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "dom.security.https_first": False,
    # One process for all pages starts sooner than one for each name.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
}


class MissingProgramError(Exception):
    pass


def program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    raise MissingProgramError(f"{names[0]} is not on the path.")


class Browser:
    """One process. A window has a host name of its own, and so its own cookies, as a device has."""

    before_each_look = ""

    def __init__(self, driver, port):
        self.driver, self._port = driver, port
        self.windows, self.current = {}, None

    def open(self, device, screen, path):
        """The device's window, at this path. It is made once, since that is slow."""
        if device not in self.windows:
            if self.windows:
                self.driver.switch_to.new_window("window")
            self.windows[device] = self.current = Window(self, screen)
        window = self.windows[device]
        window.go(f"http://{device}.test:{self._port}{path}")
        return window


class Firefox(Browser):
    def __init__(self, driver, port, log):
        super().__init__(driver, port)
        self._log = log

    @property
    def script_errors(self):
        """From its log, which has a page's errors from the first script on."""
        return re.findall(r"JavaScript error: (?:blob:)?http.*", self._log.read_text("utf-8"))


class WebKit(Browser):
    """Its driver tells of no errors, so each page notes its own, from the first look at it on."""

    before_each_look = """
    const note = (error) => (sessionStorage.errors = `${sessionStorage.errors ?? ""}${error}\\n`);
    window.onerror = (message) => void note(message);
    window.onunhandledrejection = (event) => void note(event.reason);
    """

    @property
    def script_errors(self):
        read = "return sessionStorage.errors ?? ''"
        noted = (window.driver.execute_script(read) for window in self.windows.values())
        return "".join(noted).splitlines()


@contextmanager
def firefox(server, folder):
    options, log = webdriver.FirefoxOptions(), folder / "firefox.log"
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    env = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # Or it ignores that preference.
    service = webdriver.FirefoxService(program("geckodriver"), log_output=str(log), env=env)
    with NameProxy(server) as proxy:
        options.preferences.update(FIREFOX_PREFERENCES, **{"network.proxy.socks_port": proxy.port})
        with webdriver.Firefox(options, service) as driver:
            yield Firefox(driver, server.port, log)


@contextmanager
def webkit(server, folder):
    options, log = webdriver.WebKitGTKOptions(), folder / "webkit.log"
    path = program("WebKitWebDriver")
    options.binary_location = _mini_browser()
    with _display() as display, NameProxy(server) as proxy:
        options.add_argument("--automation")
        options.add_argument(f"--proxy=socks5://127.0.0.1:{proxy.port}")
        env = os.environ | {
            "DISPLAY": display,
            "GDK_BACKEND": "x11",
            "XDG_CACHE_HOME": str(folder),
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # With no graphics card, it is far slower.
        }
        service = webdriver.WebKitGTKService(path, log_output=str(log), env=env)
        with webdriver.WebKitGTK(options, service) as driver:
            yield WebKit(driver, server.port)


ENGINES = {"firefox": firefox, "webkit": webkit}


def _mini_browser():
    """It is not on the path, and each distribution has a place of its own for it."""
    places = "lib/*/webkit*/MiniBrowser", "lib*/webkit*/MiniBrowser"
    found = (str(path) for place in places for path in Path("/usr").glob(place))
    return program("MiniBrowser", *found)


@contextmanager
def _display():
    """WebKit has no headless mode, so it gets a screen that nobody sees."""
    command = program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "2800x900x24"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()
