"""What every launcher does once it has a Python: install on first use, then start the server.

It uses the standard library alone, since it runs before anything is installed. Only the libraries
are installed, in the user's home folder. The project runs from where it lies, so it can be moved
or replaced with no new install.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from io import TextIOWrapper
from pathlib import Path
from typing import IO, NoReturn

PROJECT = Path(__file__).resolve().parents[2]
# Not in the project: a cloud drive would sync it, and Windows limits the length of a path.
ENVIRONMENTS = Path.home() / ".hiddenroles"
# Not PYTHONPATH, which cannot hold a folder with a colon in its name.
RUN_PROJECT = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); from hiddenroles.cli import main; main()"
)
INTERRUPTED = 130


def say(czech: str, english: str) -> None:
    print(f"\n{czech}\n\n{english}\n", flush=True)


def fail(czech: str, english: str) -> NoReturn:
    say(czech, english)
    sys.exit(1)


class Environment:
    """A virtual environment for one list of libraries. Another list gets another one."""

    def __init__(self, libraries: list[str]) -> None:
        self.libraries = libraries
        name = hashlib.sha256("\n".join(sorted(libraries)).encode()).hexdigest()[:8]
        self.folder = ENVIRONMENTS / name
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
        # A host has no compiler, so only ready-made packages will do.
        options = "--only-binary=:all:", "--retries=2", "--no-input", "--disable-pip-version-check"
        pip = str(self.python), "-I", "-m", "pip", "install", *options, *self.libraries
        try:
            subprocess.run([sys.executable, "-I", "-m", "venv", self.folder], check=True)
            subprocess.run(pip, check=True)
            self._receipt.write_bytes(self._python_version())
        except subprocess.CalledProcessError:
            fail(
                "Instalace se nepovedla. Zkontrolujte, že jste na internetu a že je na disku\n"
                "1 GB volného místa, a spusťte tento soubor znovu. Podrobnosti jsou výše.",
                "The install failed. Check that you are online and that the disk has 1 GB free,\n"
                "then start this file again. The details are above.",
            )

    def _python_version(self) -> bytes:
        ask = "import sys; print(sys.implementation.cache_tag)"
        return subprocess.run(
            [self.python, "-I", "-c", ask], capture_output=True, check=True
        ).stdout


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
