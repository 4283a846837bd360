"""The files to double-click, run for real on a stand-in project whose one library lies on disk."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

LAUNCHERS = Path(__file__).parents[1] / "launchers"
LINUX, MACOS = "linux-start.sh", "macos-start.command"
STAND_IN = """
import json, sys, time
import tiny_library

def main():
    try:
        print("Served:", json.dumps([__file__, *sys.argv[1:]]), flush=True)
        time.sleep(60 * ("--stay" in sys.argv))
    except KeyboardInterrupt:
        time.sleep(0.5)
        print("Saved.")
    sys.exit("--fail" in sys.argv)
"""


class Laptop:
    """A home folder with the project in it, and a path with only what the launchers need."""

    def __init__(self, home):
        self.home, self.programs, self.wheels = home, home / "bin", home / "wheels"
        self.project = home / "Stažené soubory" / "hra (1) & 1:2"
        shutil.copytree(LAUNCHERS, self.project / "launchers")
        for folder in self.programs, self.wheels, self.project / "hiddenroles":
            folder.mkdir()
        (self.project / "hiddenroles" / "__init__.py").touch()
        (self.project / "hiddenroles" / "cli.py").write_text(STAND_IN)
        self.require("tiny-library")
        self.pin("tiny-library==1")
        for name in "cat", "dirname", "mktemp", "readlink", "rm", "uname":
            (self.programs / name).symlink_to(shutil.which(name))
        self.add_program("python3", f'exec "{sys.executable}" "$@"')
        self.env = {
            "HOME": str(home), "PATH": str(self.programs), "TMPDIR": str(home), "LANG": "C.UTF-8",
            "PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(self.wheels),
        }  # fmt: skip

    def require(self, *libraries):
        (self.project / "pyproject.toml").write_text(f"[project]\ndependencies = {[*libraries]}")

    def add_program(self, name, script):
        (self.programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.programs / name).chmod(0o755)

    def add_python(self, name, change):
        """A real Python, which runs `change` first."""
        folder = self.home / name
        folder.mkdir()
        (folder / "sitecustomize.py").write_text(f"import sys; {change}")
        self.add_program(name, f'PYTHONPATH="{folder}" exec "{sys.executable}" "$@"')

    def pin(self, *versions):
        (self.project / "launchers" / "shared" / "constraints.txt").write_text("\n".join(versions))

    def offer_library(self, name="tiny_library", version=1, tag="py3-none-any"):
        info = f"{name}-{version}.dist-info"
        with zipfile.ZipFile(self.wheels / f"{name}-{version}-{tag}.whl", "w") as wheel:
            wheel.writestr(f"{name}.py", f"assert {version} == 1, 'An untested version.'")
            wheel.writestr(
                f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
            )
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
            wheel.writestr(f"{info}/RECORD", "")

    def click(self, *arguments, file=LINUX, stdin=subprocess.DEVNULL):
        return subprocess.Popen(
            [self.project / "launchers" / file, *arguments],
            stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
            env=self.env, cwd=self.home, start_new_session=True,
            # Tests that run in the background would pass on that Ctrl+C is ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )  # fmt: skip

    def run(self, *arguments, file=LINUX):
        return outcome(self.click(*arguments, file=file))


def outcome(window):
    said = window.communicate(timeout=120)[0]
    return window.returncode, said


def read_up_to(window, text):
    assert any(text in line for line in window.stdout)


def served(said):
    return json.loads(said.partition("Served:")[2])


@pytest.fixture
def laptop(tmp_path):
    return Laptop(tmp_path)


@pytest.fixture(scope="module")
def first_evening(tmp_path_factory):
    """An install fails, the next is killed, and then the host clicks twice."""
    laptop = Laptop(tmp_path_factory.mktemp("home"))
    offline = laptop.run()
    laptop.offer_library()
    laptop.offer_library(version=2)  # Newer than the tested one, and broken.
    with laptop.click() as closed:
        read_up_to(closed, "Installing")
        os.killpg(closed.pid, signal.SIGKILL)
    first = laptop.click()
    read_up_to(first, "Installing")
    second = laptop.click()
    return laptop, offline, outcome(first), outcome(second)


@pytest.fixture
def installed(laptop, first_evening):
    """With the project in another place than at the install, and nothing to install from."""
    laptop.env["HOME"] = str(first_evening[0].home)
    return laptop


def test_an_install_recovers_from_failure_and_a_second_click_waits_for_it(first_evening):
    _, offline, first, second = first_evening
    assert offline[0] == 1
    assert "Instalace se nepovedla" in offline[1]
    assert "Check that you are online" in offline[1]
    assert "Traceback" not in offline[1]
    assert (first[0], second[0]) == (0, 0)
    assert served(first[1]) == served(second[1])
    assert "another window" in second[1]
    assert "Installing" not in second[1]


@pytest.mark.parametrize("file", [LINUX, MACOS])
def test_a_later_start_installs_nothing_and_passes_its_arguments_on(installed, file):
    status, said = installed.run("--data-dir", "můj večer", file=file)
    code = str(installed.project / "hiddenroles" / "cli.py")
    assert (status, served(said)) == (0, [code, "serve", "--data-dir", "můj večer"])
    assert "Installing" not in said


@pytest.mark.parametrize("change", [Laptop.require, Laptop.pin])
def test_an_update_that_needs_other_libraries_installs_and_spares_the_old_ones(installed, change):
    change(installed, "tiny-library>=1")
    with installed.click() as window:
        read_up_to(window, "Installing")
        os.killpg(window.pid, signal.SIGINT)
        assert "Přerušeno" in window.stdout.read()
    installed.require("tiny-library")
    installed.pin("tiny-library==1")
    assert installed.run()[0] == 0


def test_ctrl_c_lets_the_server_save(installed):
    window = installed.click("--stay")
    read_up_to(window, "Served")
    os.killpg(window.pid, signal.SIGINT)
    assert outcome(window) == (0, "Saved.\n")


def test_the_window_stays_open_after_an_error(installed):
    keyboard, terminal = pty.openpty()
    window = installed.click("--fail", stdin=terminal)
    read_up_to(window, "ended with an error")
    with pytest.raises(subprocess.TimeoutExpired):
        window.wait(0.5)
    os.write(keyboard, b"\n")
    assert outcome(window)[0] == 1
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.skipif(sys.platform == "darwin", reason="It would find the Mac's own Python.")
@pytest.mark.parametrize("python", ["missing", "old", "broken"])
def test_no_usable_python_is_said_in_both_languages(laptop, python):
    (laptop.programs / "python3").unlink()
    if python == "old":
        laptop.add_python("python3", "sys.version_info = (3, 10, 12)")
    if python == "broken":
        laptop.add_program("python3", "echo No developer tools; exit 1")
    status, said = laptop.run()
    assert status == 1
    assert said.strip().startswith("Hra potřebuje Python 3.11")
    assert "needs Python 3.11" in said
    assert "python.org/downloads" in said


def test_a_newer_python_is_found_beside_an_old_one(installed):
    (installed.programs / "python3").rename(installed.programs / "python3.12")
    installed.add_python("python3", "sys.version_info = (3, 10, 12)")
    assert installed.run()[0] == 0


def test_a_python_that_lacks_a_library_is_named_as_the_cause(laptop):
    laptop.offer_library()
    laptop.offer_library("native", tag="cp311-cp311-win_amd64")
    laptop.require("tiny-library", "native")
    laptop.pin("tiny-library==1", "native==1")
    laptop.add_python("python3", "import sysconfig; sysconfig.get_platform = lambda: 'win-arm64'")
    status, said = laptop.run()
    assert status == 1
    assert "win-arm64" in said.partition("not made for")[2]
    assert "Install the 64-bit Python" in said
    assert "online" not in said


@pytest.mark.parametrize(
    "change",
    [
        "import sysconfig; sysconfig.get_platform = lambda: 'win-arm64'",
        "sys.maxsize = 2**31 - 1",
        "sys.version_info = (3, 99, 0)",
    ],
)
def test_a_python_that_suits_is_preferred(installed, change):
    installed.add_program("python3.12", f'echo Chosen; exec "{sys.executable}" "$@"')
    installed.add_python("python3", change)
    status, said = installed.run()
    assert (status, said.count("Chosen")) == (0, 1)


def test_debian_without_venv_is_told_the_package(laptop):
    laptop.add_python("python3", "sys.modules['ensurepip'] = None")
    status, said = laptop.run()
    assert status == 1
    assert f"sudo apt install python3.{sys.version_info.minor}-venv" in said


@pytest.mark.parametrize("file", [LINUX, MACOS])
@pytest.mark.parametrize("missing", ["launchers/shared", "hiddenroles"])
def test_a_file_taken_out_of_the_zip_alone_asks_for_the_rest(laptop, file, missing):
    shutil.rmtree(laptop.project / missing)
    status, said = laptop.run(file=file)
    assert status == 1
    assert "Rozbalte celý ZIP" in said


def test_a_file_manager_gets_a_terminal(installed):
    installed.env["DISPLAY"] = "none"
    installed.add_program("konsole", '[ "$1" = -e ] && shift && echo In a window && exec "$@"')
    status, said = installed.run("--lang", "cs")
    assert (status, said.count("In a window")) == (0, 1)
    assert served(said)[1:] == ["serve", "--lang", "cs"]


@pytest.mark.skipif(sys.platform == "darwin", reason="It needs GNU mktemp.")
def test_a_desktop_with_no_terminal_shows_the_error_in_an_editor(laptop):
    laptop.env["DISPLAY"] = "none"
    (laptop.programs / "python3").unlink()
    laptop.add_program("xdg-open", 'echo In an editor; cat "$1"')
    said = laptop.run()[1]
    assert "needs Python" in said.partition("In an editor")[2]


def test_the_windows_file_has_the_letters_and_line_ends_that_cmd_needs():
    content = (LAUNCHERS / "windows-start.bat").read_bytes()
    assert content.isascii()  # It is read in whichever code page the computer has.
    assert content.count(b"\n") == content.count(b"\r\n")
