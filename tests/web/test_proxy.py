"""The nginx configuration in docs/developing/tls-proxy.md works as it is printed."""

import http.client
import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.conftest import skip_or_fail
from tests.support.rigged import RiggedServer
from tools.evening import PATIENCE_MS, expect_live, expect_round, save_on
from tools.pages import Devices, tap
from tools.server import HOST_KEY, free_port, until

PAGE = Path(__file__).parents[2] / "docs" / "developing" / "tls-proxy.md"

# In place of Debian's nginx.conf: one process, with all its files in one folder.
MAIN = """
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {}
http {
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    include site.conf;
}
"""


def program(name):
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    return path or skip_or_fail(f"{name} is not installed.")


class Proxy:
    def __init__(self, folder):
        self.folder, self.port, self.plain_port = folder, free_port(), free_port()
        self.url = f"https://party.test:{self.port}"
        self.server = RiggedServer(folder / "data", "--public-url", self.url)

    def configure(self):
        site = re.search(r"```nginx\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
        for printed, ours in {
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "127.0.0.1:5006;": f"127.0.0.1:{self.server.port};",
            "/etc/ssl/games.example/": "",
            "https://games.example": self.url,
            "games.example": "party.test",
        }.items():
            assert printed in site
            site = site.replace(printed, ours)
        assert site.count("listen ") == site.count("listen 127.0.0.1:")
        (self.folder / "site.conf").write_text(site)
        (self.folder / "nginx.conf").write_text(MAIN)
        certify = (
            "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=party.test"
            " -keyout privkey.pem -out fullchain.pem"
        )
        subprocess.run(
            [program("openssl"), *certify.split()], cwd=self.folder, check=True, capture_output=True
        )

    def listens(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    def request(self, method, path, body=None, headers=None):
        trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        trust.check_hostname = False
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=trust)
        with closing(connection):
            connection.request(method, path, body, headers or {})
            reply = connection.getresponse()
            return reply.status, reply.read().decode()


@pytest.fixture
def proxy(tmp_path):
    proxy = Proxy(tmp_path)
    command = [program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]
    proxy.configure()
    with proxy.server, subprocess.Popen(command) as nginx:
        try:
            until(lambda: nginx.poll() is not None or proxy.listens())
            assert nginx.poll() is None, (tmp_path / "error.log").read_text()
            yield proxy
        finally:
            nginx.terminate()
    assert "Traceback" not in proxy.server.log.read_text()


@pytest.fixture
def devices(browser):
    with closing(Devices(browser)) as devices:
        yield devices
    assert devices.script_errors == []


def test_a_phone_and_the_dashboard_play_through_nginx_and_outlast_a_restart(proxy, devices):
    room = proxy.server.open_room("rozvrat", ["Bob", "Cyril"], round_seconds=900)
    dashboard = devices.open("projector", room.links["host_url"], ignore_https_errors=True)
    expect_live(dashboard)
    expect(dashboard.locator("#stage")).to_contain_text(f"party.test:{proxy.port}")
    typed = f"http://party.test:{proxy.plain_port}/j/{room.code}"
    phone = devices.open("phone", typed, ignore_https_errors=True)
    assert phone.url == room.links["join_url"] == f"{proxy.url}/j/{room.code}"
    phone.locator("input[name=name]").fill("Ada")
    phone.keyboard.press("Enter")
    phone.wait_for_url("**/p/*")
    expect(dashboard.get_by_text("Ada").first).to_be_visible()
    room.get_ready()
    tap(phone, "ready", exact=False)
    expect_round(dashboard, 1)

    proxy.server.kill()
    for page in phone, dashboard:
        expect(page.locator("#offline")).to_be_visible()
    proxy.server.start()
    for page in phone, dashboard:
        expect(page.locator("#hourglass")).to_have_class("paused", timeout=PATIENCE_MS)
        expect_live(page)
    tap(dashboard, "Resume")
    expect(phone.locator("#hourglass")).not_to_have_class("paused")
    room.everyone_plays("save")
    save_on(phone)
    for page in phone, dashboard:
        expect_round(page, 2)
        assert {cookie["secure"] for cookie in page.context.cookies()} == {True}
    allowed = (f"{proxy.url}/", typed, "data:", "blob:")
    assert [url for url in devices.requested if not url.startswith(allowed)] == []


def test_nginx_logs_no_token_and_no_key_even_while_the_server_is_down(proxy):
    token = proxy.server.open_room("rozvrat", ["Ada"]).players[0].token
    paths = f"/p/{token}", f"/enter?key={HOST_KEY}"
    assert [proxy.request("GET", path)[0] for path in paths] == [200, 302]
    proxy.server.kill()
    assert [proxy.request("GET", path)[0] for path in paths] == [502, 502]
    logs = "".join((proxy.folder / name).read_text() for name in ("access.log", "error.log"))
    assert token not in logs
    assert HOST_KEY not in logs


def test_wrong_codes_count_against_the_visitors_true_address(proxy):
    def guess(number):
        return proxy.request("GET", "/j/AAAA", headers={"X-Real-IP": f"visitor-{number}"})[0]

    assert any(guess(number) == 429 for number in range(400))


def test_an_oversized_word_list_gets_the_servers_own_refusal(proxy):
    code = proxy.server.open_room("insider").code
    cookie = proxy.server.request("GET", f"/enter?key={HOST_KEY}").headers["Set-Cookie"]
    headers = {"Cookie": cookie.split(";")[0]}
    status, text = proxy.request("POST", f"/words/{code}", b"x" * 2_000_000, headers)
    assert (status, "too_large" in text) == (413, True)
