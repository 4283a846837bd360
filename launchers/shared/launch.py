"""What every launcher does once it has a Python: install on first use, then start the server.

It uses the standard library alone, since it runs before anything is installed. Only the libraries
are installed, in the user's home folder. The project runs from where it lies, so it can be moved
or replaced with no new install. The versions are those that CI tested, from constraints.txt.
"""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from io import TextIOWrapper
from pathlib import Path
from typing import IO, NoReturn

from suitable import NEWEST

PROJECT = Path(__file__).resolve().parents[2]
CONSTRAINTS = Path(__file__).resolve().with_name("constraints.txt")
# Not in the project: a cloud drive would sync it, and Windows limits the length of a path.
ENVIRONMENTS = Path.home() / ".hiddenroles"
# Not PYTHONPATH, which cannot hold a folder with a colon in its name.
RUN_PROJECT = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); from hiddenroles.cli import main; main()"
)
INTERRUPTED = 130
FULL_BELOW_BYTES = 100_000_000


def say(czech: str, english: str) -> None:
    print(f"\n{czech}\n\n{english}\n", flush=True)


def fail(czech: str, english: str) -> NoReturn:
    say(czech, english)
    sys.exit(1)


class Environment:
    """A virtual environment for one list of libraries and versions. Another list gets another."""

    def __init__(self, libraries: list[str]) -> None:
        self.libraries = libraries
        self.versions = CONSTRAINTS.read_text("utf-8-sig")
        name = hashlib.sha256("\n".join([*sorted(libraries), self.versions]).encode()).hexdigest()
        self.folder = ENVIRONMENTS / name[:8]
        self.python = self.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self._receipt = self.folder / "installed-for.txt"

    def is_ready(self) -> bool:
        """Whether an install got to its end, and the Python under it is still the same."""
        try:
            return self._receipt.read_bytes() == self._python_version()
        except (OSError, subprocess.CalledProcessError):
            return False

    def install(self) -> None:
        """From nothing, since an install that was cut short can leave half a library."""
        check_venv_module()
        say(
            "Instaluji, co hra potřebuje. Zabere to pár minut a je k tomu nutný internet.\n"
            "Příště už to půjde bez něj. Okno nezavírejte.",
            "Installing what the game needs. It takes a few minutes, and needs the internet.\n"
            "Later starts do not. Keep this window open.",
        )
        self._receipt.unlink(missing_ok=True)
        if self.folder.exists():
            shutil.rmtree(self.folder)
        log, constraints = self.folder / "pip.log", self.folder / CONSTRAINTS.name
        options = [
            "--only-binary=:all:",  # A host has no compiler.
            *("--constraint", constraints.name, "--log", log.name),
            *("--retries=2", "--no-input", "--disable-pip-version-check"),
        ]
        pip = str(self.python), "-I", "-m", "pip", "install", *options, *self.libraries
        try:
            subprocess.run([sys.executable, "-I", "-m", "venv", self.folder], check=True)
            constraints.write_text(self.versions, "utf-8")
            subprocess.run(pip, check=True, cwd=self.folder)
            self._receipt.write_bytes(self._python_version())
        except subprocess.CalledProcessError:
            explain_failure(log.read_text("utf-8", errors="replace") if log.exists() else "")
        log.unlink()

    def _python_version(self) -> bytes:
        ask = "import sys; print(sys.implementation.cache_tag)"
        return subprocess.run(
            [self.python, "-I", "-c", ask], capture_output=True, check=True
        ).stdout


def explain_failure(pips_log: str) -> NoReturn:
    """Fail with the cause of a failed install: the disk, an unsuitable Python or the network."""
    if shutil.disk_usage(ENVIRONMENTS).free < FULL_BELOW_BYTES or "[Errno 28]" in pips_log:
        fail(
            "Instalace se nepovedla, protože je plný disk. Uvolněte 1 GB místa\n"
            "a spusťte tento soubor znovu.",
            "The install failed, since the disk is full. Free 1 GB, then start this file again.",
        )
    # Offline, pip finds no version either. But then it has retried, or has got no file at all.
    is_online = re.search("Downloading|Using cached|Processing", pips_log)
    has_no_version = re.search("No matching distribution|ResolutionImpossible", pips_log)
    if is_online and has_no_version and "Retrying" not in pips_log:
        found = f"Python {sys.version.split()[0]} ({sysconfig.get_platform()})"
        newest = ".".join(map(str, NEWEST))
        fail(
            f"Instalace se nepovedla: {found} nemá některé knihovny,\n"
            f"které hra potřebuje. Nainstalujte si 64bitový Python {newest} a spusťte tento\n"
            "soubor znovu. Ve Windows zvolte „Windows installer (64-bit)“, i pro ARM.\n"
            "    https://www.python.org/downloads/",
            f"The install failed: some libraries are not made for {found}.\n"
            f"Install the 64-bit Python {newest}, then start this file again.\n"
            'On Windows, choose "Windows installer (64-bit)", even on an ARM computer.\n'
            "    https://www.python.org/downloads/",
        )
    fail(
        "Instalace se nepovedla. Zkontrolujte, že jste na internetu, a spusťte tento soubor\n"
        "znovu. Podrobnosti jsou výše.",
        "The install failed. Check that you are online, then start this file again.\n"
        "The details are above.",
    )


def check_venv_module() -> None:
    """Debian and Ubuntu ship this part of Python separately."""
    if not (find_spec("venv") and find_spec("ensurepip")):
        command = f"    sudo apt install python3.{sys.version_info.minor}-venv"
        fail(
            "Pythonu chybí součást venv. V Debianu, Ubuntu a Mintu ji doinstalujete\n"
            f"tímto příkazem v terminálu. Pak spusťte tento soubor znovu.\n{command}",
            "Python lacks its part venv. On Debian, Ubuntu and Mint, this command in a terminal\n"
            f"installs it. Then start this file again.\n{command}",
        )


@contextmanager
def one_install_at_a_time() -> Iterator[None]:
    """The system frees the lock when its holder ends, so a closed window leaves none behind."""
    ENVIRONMENTS.mkdir(exist_ok=True)
    with (ENVIRONMENTS / "install.lock").open("ab") as file:
        if not try_to_lock(file):
            say(
                "Instalace už běží v jiném okně. Čekám, až skončí.",
                "The install is already running in another window. Waiting for it to end.",
            )
            while not try_to_lock(file):
                time.sleep(0.2)
        yield


def try_to_lock(file: IO[bytes]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def needed_libraries() -> list[str]:
    description = PROJECT / "pyproject.toml"
    if not (description.is_file() and (PROJECT / "hiddenroles").is_dir()):
        fail(
            "Chybí zbytek hry. Rozbalte celý ZIP a složku launchers nechte na jejím místě.",
            "The rest of the game is missing. Extract the whole ZIP, and leave launchers in it.",
        )
    return list(tomllib.loads(description.read_text("utf-8-sig"))["project"]["dependencies"])


def serve(environment: Environment, arguments: list[str]) -> int:
    say(
        "Spouštím hru, otevře se v prohlížeči. Poběží, dokud toto okno nezavřete.",
        "Starting the game. It opens in your browser, and runs until you close this window.",
    )
    command = [str(environment.python), "-I", "-c", RUN_PROJECT, str(PROJECT), "serve", *arguments]
    # The server gets Ctrl+C too, and needs a moment to save.
    signal.signal(signal.SIGINT, lambda *_: None)
    status = subprocess.call(command)
    if status not in (0, INTERRUPTED):
        fail(
            "Hra skončila chybou, důvod je výše. Neběží už v jiném okně? Pokud nepomůže ani\n"
            f"restart počítače, připojte se k internetu a smažte složku {ENVIRONMENTS}.\n"
            "Hra se pak nainstaluje znovu a o odehrané hry nepřijdete.",
            "The game ended with an error, for the reason above. Is it running in another window?\n"
            f"If restarting the computer does not help, go online and delete {ENVIRONMENTS}.\n"
            "The game then installs again, and your matches stay.",
        )
    return status


def main() -> int:
    if isinstance(sys.stdout, TextIOWrapper):  # A pipe on Windows may have no letter “ě”.
        sys.stdout.reconfigure(errors="replace")
    try:
        environment = Environment(needed_libraries())
        if not environment.is_ready():
            with one_install_at_a_time():
                if not environment.is_ready():
                    environment.install()
        return serve(environment, sys.argv[1:])
    except KeyboardInterrupt:
        say(
            "Přerušeno. Až budete chtít, spusťte tento soubor znovu.",
            "Interrupted. Start this file again whenever you like.",
        )
        return INTERRUPTED
    except OSError as error:
        fail(f"Hru se nepodařilo spustit: {error}", f"The game could not be started: {error}")


if __name__ == "__main__":
    sys.exit(main())
