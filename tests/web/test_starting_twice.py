"""`hiddenroles serve` on a taken data folder or port. test_faults.py has `--no-browser`."""

import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import pytest
from filelock import FileLock

from hiddenroles.store.folder import LOCK, NOTE
from tools.server import HOST_KEY, Server, until

pytestmark = pytest.mark.slow


class WithBrowser(Server):
    """Its browser only writes down the links that it gets."""

    def __init__(self, folder, tmp_path, *flags, key=HOST_KEY):
        self._links, browser = tmp_path / "links", tmp_path / "browser"
        self._links.touch()
        browser.write_text(f'#!/bin/sh\necho "$1" >> "{self._links}"\n')
        browser.chmod(0o755)
        super().__init__(folder, *flags, env={"BROWSER": str(browser), "HIDDENROLES_HOST_KEY": key})
        self.command.remove("--no-browser")

    @property
    def opened(self):
        return self._links.read_text().split()

    def run(self):
        return subprocess.run(
            self.command, env=self.env, capture_output=True, text=True, timeout=90
        )


@contextmanager
def other_program(port):
    """Answers as agreeably as it can, and keeps what it is asked."""
    asked = []

    class Agree(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(f"{self.path} {self.headers}")
            self.send_response(204)
            self.send_header("Proof", self.path.partition("=")[2])
            self.end_headers()

    with HTTPServer(("127.0.0.1", port), Agree) as program:
        threading.Thread(target=program.serve_forever, daemon=True).start()
        try:
            yield asked
        finally:
            program.shutdown()


def test_it_opens_the_first_ones_page_on_the_first_ones_port(server, tmp_path):
    second = WithBrowser(server.folder, tmp_path)
    ended = second.run()
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "already running" in ended.stdout
    assert second.opened == [f"http://127.0.0.1:{server.port}/enter?key={HOST_KEY}"]
    assert HOST_KEY not in (server.folder / NOTE).read_text()


def test_with_another_host_key_it_refuses_in_the_hosts_language_too(server, tmp_path):
    second = WithBrowser(server.folder, tmp_path, "--lang", "cs", key="another-key")
    ended = second.run()
    assert (ended.returncode, second.opened) == (1, [])
    assert ended.stderr.startswith("Error: Another server")
    assert "server" in ended.stdout
    assert "Another" not in ended.stdout


def test_two_starts_at_once_make_one_server_with_a_generated_key(tmp_path):
    both = [WithBrowser(tmp_path / "data", tmp_path, key="") for _ in range(2)]
    for each in both:
        each.process = subprocess.Popen(each.command, env=each.env)
    try:
        (loser,) = until(lambda: [each for each in both if each.process.poll() is not None], 90)
        (winner,) = set(both) - {loser}
        assert loser.process.returncode == 0
        until(lambda: len(winner.opened) == 2)
        (link,) = set(winner.opened)
        path = link.removeprefix(f"http://127.0.0.1:{winner.port}")
        assert winner.request("GET", path).headers["Location"] == "/host"
    finally:
        for each in both:
            each.stop()
    assert not (winner.folder / NOTE).exists()


def test_after_a_crash_the_program_that_took_the_port_gets_no_key(tmp_path):
    crashed = Server(tmp_path / "data").start()
    until(lambda: "key=" in crashed.log.read_text())
    crashed.kill()
    again = WithBrowser(crashed.folder, tmp_path)
    # As if another server had the folder, but no note yet. It then gives the folder up.
    lock = FileLock(crashed.folder / LOCK)
    with other_program(crashed.port) as asked:
        lock.acquire()
        again.process = subprocess.Popen(again.command, env=again.env)
        try:
            until(lambda: len(asked) >= 2, 90)
            lock.release()
            opened = until(lambda: again.opened)
        finally:
            again.stop()
    assert opened == [f"http://127.0.0.1:{again.port}/enter?key={HOST_KEY}"]
    assert HOST_KEY not in str(asked)


def test_a_double_click_takes_another_port_but_a_script_or_a_chosen_port_is_refused(tmp_path):
    host = WithBrowser(tmp_path / "data", tmp_path)
    at = host.command.index("--port")
    command = host.command[:at] + host.command[at + 2 :]
    with ExitStack() as cleanup:
        with suppress(OSError):  # It may be taken already.
            cleanup.enter_context(other_program(5006))
        for flags in ["--no-browser"], ["--port", "5006"], ["--public-url", "https://party.test"]:
            host.command = command + flags
            assert "Port 5006 is in use" in host.run().stderr
        host.process = subprocess.Popen(command, env=host.env)
        cleanup.callback(host.stop)
        link = urlsplit(until(lambda: host.opened, 90)[0])
        host.port = link.port
        assert link.port > 5006
        assert host.request("GET", f"{link.path}?{link.query}").headers["Location"] == "/host"
