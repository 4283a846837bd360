"""Try the product on Windows Python, under Wine: python -m tools.wine FOLDER

It needs Debian's wine and wine64, micromamba, uv, and Firefox with geckodriver. The first run
takes minutes to set Windows Python up in FOLDER, and later ones reuse that.
"""

import argparse
import csv
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import contextmanager
from pathlib import Path

from hiddenroles import load
from hiddenroles.store.folder import BACKUPS, DATABASE
from tools.other_browsers import firefox
from tools.server import Server
from tools.short_matches import MATCHES

ROOT = Path(__file__).resolve().parents[1]
CONSTRAINTS = ROOT / "launchers" / "shared" / "constraints.txt"
PYTHON_VERSION = "3.12"
SHARE = r"\\server\share"
# Wine resolves a path on a share to one on a drive. Windows does not, and that is the hard case.
COMMAND_ON_A_SHARE = """
import ntpath, pathlib, sys
from hiddenroles.cli import main

ntpath.realpath = lambda path, strict=False: ntpath.abspath(path)
assert str(pathlib.Path(sys.argv[-1]).resolve()) == sys.argv[-1]
main()
"""
SERVE_AND_STOP = """
import json, os, socket, sys, time, urllib.parse, urllib.request
import hiddenroles

def call(path, body=None):
    request = urllib.request.Request(
        server.url + path, body and json.dumps(body).encode(), {"Authorization": "Bearer " + key}
    )
    with urllib.request.urlopen(request, timeout=120) as reply:
        return reply.read()

os.environ["no_proxy"] = "127.0.0.1"
key = os.environ["HIDDENROLES_HOST_KEY"] = "the-host-key-of-the-check"
with hiddenroles.serve(port=0, address="127.0.0.1", data_dir=sys.argv[1]) as server:
    room = server.open_room("rozvrat")
    assert [each.code for each in server.rooms()] == [room.code]
    port = urllib.parse.urlsplit(server.url).port
    for name in "ABC":
        call(f"/api/rooms/{room.code}/players", {"name": name})
    for command in "start", "end_match":
        call(f"/api/rooms/{room.code}", {"type": command})
        time.sleep(4)  # The countdown to the deal.
    assert b"Result" in call(f"/debrief/{room.code}?lang=en")  # A worker draws it.
with socket.socket() as probe:
    assert probe.connect_ex(("127.0.0.1", port)), "It still listens."
print(sys.platform, "exit code", server._process.returncode)
"""
# Windows calls `CtrlRoutine` in a new thread, and ends the process as soon as it returns.
SERVE_UNTIL_THE_CONSOLE_CLOSES = """
import ctypes, os, pathlib, sys, threading, time
from hiddenroles.cli import main

def close_when_told():
    folder = pathlib.Path(sys.argv[sys.argv.index("--data-dir") + 1])
    while not (folder / "close").exists():
        time.sleep(0.1)
    ctypes.windll.kernelbase.CtrlRoutine(2)
    os._exit(0)

threading.Thread(target=close_when_told, daemon=True).start()
main()
"""


def program(name):
    """From this Python's environment, or else from the path."""
    found = shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)
    return found or sys.exit(f"{name} is not installed.")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    """A Windows of its own, with Python and the project's dependencies."""

    def __init__(self, folder):
        self.folder, self.home, self.prefix = folder, folder / "python", folder / "prefix"
        self.python = [program("wine"), str(self.home / "python.exe")]
        self.env = os.environ | {
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            # No offers to download .NET or Gecko, no debugger's window, and Python's own C library.
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=d;ucrtbase=n,b",
            "PYTHONPATH": windows_path(ROOT),
            "PYTHONPYCACHEPREFIX": windows_path(folder / "bytecode"),
        }

    def set_up(self):
        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        self.folder.mkdir(parents=True, exist_ok=True)
        self._once("python", PYTHON_VERSION, self._install_python)
        wanted = "\n".join([PYTHON_VERSION, *project["dependencies"], CONSTRAINTS.read_text()])
        self._once("packages", wanted, self._install_packages)
        self._once("prefix", "win10", self._make_prefix)

    def _once(self, name, wanted, step):
        """A step runs again if it was cut short, or if what it should make has changed."""
        done = self.folder / f"{name}.done"
        if not done.exists() or done.read_text() != wanted:
            print(f"Setting up: {name}", flush=True)
            step()
            done.write_text(wanted)

    def _install_python(self):
        create = program("micromamba"), "create", "-q", "-y", "-p", self.home
        what = "--platform", "win-64", "-c", "conda-forge", f"python={PYTHON_VERSION}"
        subprocess.run([*create, *what], check=True)
        (self.home / "DLLs" / "_wmi.pyd").unlink()  # Wine 8 lacks a call that it needs.

    def _install_packages(self):
        target = self.home / "Lib" / "site-packages"
        shutil.rmtree(target, ignore_errors=True)  # Or a dropped dependency would stay.
        install = program("uv"), "pip", "install", "-q", "--python", sys.executable
        where = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION
        what = "--target", target, "-r", ROOT / "pyproject.toml", "-c", CONSTRAINTS
        subprocess.run([*install, *where, *what], check=True)

    def _make_prefix(self):
        for command in ["wineboot", "-i"], ["winecfg", "-v", "win10"]:
            subprocess.run([program("wine"), *command], env=self.env, check=True)

    def run(self, *arguments, **env):
        """The bytes that Python writes into a pipe."""
        command, env = [*self.python, *arguments], self.env | env
        ended = subprocess.run(command, env=env, input=b"", capture_output=True, timeout=600)
        assert ended.returncode == 0, ended.stderr.decode(errors="replace")
        return ended.stdout

    def share(self, folder):
        """Make the folder the network share `SHARE`."""
        link = self.prefix / "dosdevices" / "unc" / "server" / "share"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(folder)


class WindowsServer(Server):
    def __init__(self, wine, folder, entry=("-m", "hiddenroles")):
        super().__init__(folder)
        self.env |= wine.env
        arguments = [windows_path(a) if a == str(folder) else a for a in self.command[3:]]
        # Under Wine, Python cannot start with a Linux file as its output, but can with a pipe.
        through_pipe = "bash", "-c", 'exec "$@" > >(cat) 2>&1', "bash"
        self.command = [*through_pipe, *wine.python, *entry, *arguments]

    def start(self):
        return super().start(stdin=subprocess.PIPE)

    def stop(self):
        self.process.send_signal(signal.SIGINT)  # Wine makes it Ctrl+C.
        try:
            assert self.process.wait(30) == 0, self.log.read_text(errors="replace")
        finally:
            self.kill()


def check_help(wine):
    text = wine.run("-m", "hiddenroles", "--help", PYTHONIOENCODING="cp1252").decode("cp1252")
    assert "Zasv?cenec and Rozvrat" in text, text


def check_matches(wine, scratch):
    with WindowsServer(wine, scratch / "data") as server, firefox(server, scratch) as browser:
        try:
            for play in MATCHES.values():
                play(server, browser)
        finally:
            print(log := server.log.read_text(errors="replace"))
        assert browser.script_errors == []
    assert "Traceback" not in log


def check_export(wine, scratch):
    """Of the matches that were just played."""
    wine.share(scratch)
    out = scratch / "export"
    wine.run("-c", COMMAND_ON_A_SHARE, "export", windows_path(out), "--data-dir", SHARE + r"\data")
    with (out / "matches.csv").open(encoding="utf-8-sig") as table:
        assert [row["game"] for row in csv.DictReader(table)] == list(MATCHES)


def check_closed_console(wine, scratch):
    server = WindowsServer(wine, scratch / "closed", ("-c", SERVE_UNTIL_THE_CONSOLE_CLOSES)).start()
    try:
        server.open_room("rozvrat", "ABC").start().send("end_match")
        (server.folder / "close").touch()
        assert server.process.wait(30) == 0, server.log.read_text(errors="replace")
    finally:
        server.kill()
    assert not (server.folder / f"{DATABASE}-wal").exists()
    (backup,) = (server.folder / BACKUPS).iterdir()
    assert len(load(server.folder)) == len(load(backup)) == 1


def check_serve(wine, scratch):
    said = wine.run("-c", SERVE_AND_STOP, windows_path(scratch / "notebook"))
    assert said.strip() == b"win32 exit code 0", said


@contextmanager
def reported(what):
    start = time.monotonic()
    yield
    print(f"Passed in {time.monotonic() - start:.0f} s: {what}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the set-up is kept")
    wine = Wine(parser.parse_args().folder.resolve())
    wine.set_up()
    print(wine.run("-VV").decode().strip())
    with tempfile.TemporaryDirectory(dir=wine.folder) as name:
        scratch = Path(name)
        with reported("--help, into a cp1252 pipe"):
            check_help(wine)
        with reported("a match of each game, with phones, dashboard and debrief"):
            check_matches(wine, scratch)
        with reported("export, from a network share"):
            check_export(wine, scratch)
        with reported("a clean stop and a backup, when the console closes"):
            check_closed_console(wine, scratch)
        with reported("hiddenroles.serve() starts, opens a debrief and stops"):
            check_serve(wine, scratch)


if __name__ == "__main__":
    main()
