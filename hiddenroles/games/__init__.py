"""The registry of games: the two built in, and those that other packages have installed.

A package offers a game through the entry point group `hiddenroles.games`. Every game is checked
as it enters. One that fails is refused with its cause, and the others still work.
"""

import os
import site
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module, invalidate_caches
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from threading import RLock, get_ident
from traceback import extract_tb

from hiddenroles.engine.declaring import BrokenGame
from hiddenroles.engine.refusal import Refusal, not_among
from hiddenroles.i18n import add_catalogue
from hiddenroles.kit.declaration import check_declaration, check_parts
from hiddenroles.kit.game import AnyGame

GROUP = "hiddenroles.games"
BUILT_IN = ("insider", "rozvrat")
"""They are no entry points, so that they work even when our own metadata is stale or missing."""


class RefusedGame(UserWarning):
    """An installed game cannot be used. The other games still work."""


class Registry(Mapping[str, AnyGame]):
    """The usable games by name, the built-in ones first.

    It looks for installed games when it is first listed, whenever it is asked for a name that it
    lacks, and at `refresh`. A game that has entered stays until the process ends.
    """

    def __init__(self) -> None:
        self._games: dict[str, AnyGame] = {}
        self._stand_ins: dict[tuple[int, str], AnyGame] = {}
        self._refused: dict[tuple[str, str], Refusal] = {}
        """The cause for each entry point that failed, by its name and its target."""
        self._path_as_searched: list[tuple[str, int]] | None = None
        self._lock = RLock()
        self._searching = False
        for name in BUILT_IN:  # Their other parts load on first use, for a quick start.
            self._add(name, check_declaration(import_module(f"{__name__}.{name}").GAME))

    def __getitem__(self, name: str) -> AnyGame:
        if self._stand_ins and (game := self._stand_ins.get((get_ident(), name))):
            return game
        if name not in self._games:
            self.refresh()
        return self._games[name]

    def __iter__(self) -> Iterator[str]:
        if self._path_as_searched is None:
            self.refresh()
        return iter(tuple(self._games))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def _add(self, name: str, game: AnyGame) -> None:
        if game.name != name:
            raise BrokenGame(f"Its entry point must have the game's own name, “{game.name}”.")
        if self._games.setdefault(name, game) is not game:
            raise BrokenGame(f"Its name is taken by the game in {self._games[name].module}.")
        add_catalogue(game.package)

    def refresh(self) -> None:
        """Take in newly installed games. It costs microseconds unless a package has come."""
        with self._lock:
            if self._searching or self._path_as_searched == (path := _path_with_times()):
                return
            self._searching, known = True, set(self._refused)
            try:
                invalidate_caches()
                entries = sorted(entry_points(group=GROUP), key=lambda each: each.name)
                ready = [entry for entry in entries if not _is_being_imported(entry.module)]
                for entry in ready:
                    self._admit(entry)
                self._path_as_searched = path if len(ready) == len(entries) else None
            finally:
                self._searching = False
            new = [cause for key, cause in self._refused.items() if key not in known]
        processes = sys.modules.get("multiprocessing")
        if not (processes and processes.parent_process()):  # A worker's parent has warned already.
            for cause in new:
                warnings.warn(str(cause), RefusedGame, stacklevel=2)

    @contextmanager
    def standing_in(self, game: AnyGame) -> Iterator[None]:
        """Let a game's name mean this game in this thread, whether it is installed or not."""
        self._stand_ins[get_ident(), game.name] = game
        try:
            yield
        finally:
            del self._stand_ins[get_ident(), game.name]

    def why_missing(self, name: str) -> Refusal:
        """Why there is no game of this name: it was refused, or it is not installed."""
        return self._refusal_of(name) or Refusal(
            "unknown_game", "The game “{name}” is not installed.", name=name[:40]
        )

    def _refusal_of(self, name: object) -> Refusal | None:
        return next((cause for key, cause in self._refused.items() if key[0] == name), None)

    def _admit(self, entry: EntryPoint) -> None:
        try:
            game = check_declaration(_load(entry))
            check_parts(game)
            self._add(entry.name, game)
        except (Exception, SystemExit) as error:
            self._refused[entry.name, entry.value] = Refusal(
                "unknown_game",
                "The game “{name}” ({target}) cannot be used. {cause}",
                name=entry.name,
                target=entry.value,
                cause=_in_words(error),
            )
        else:
            self._refused.pop((entry.name, entry.value), None)


def game_named(name: str) -> AnyGame:
    """The game of a name that a user gave, or a refusal that says why there is none."""
    if isinstance(name, str) and name in GAMES:
        return GAMES[name]
    raise GAMES._refusal_of(name) or not_among(
        "unknown_game", "There is no game “{name}”.", str(name)[:40], GAMES
    )


def _load(entry: EntryPoint) -> object:
    spec = find_spec(entry.module.partition(".")[0])
    if entry.dist and not (spec and spec.origin):  # A project's folder has no origin.
        # `pip install -e` leaves a .pth file, which Python itself reads only as it starts.
        site.addsitedir(str(entry.dist.locate_file("")))
    return entry.load()


def _path_with_times() -> list[tuple[str, int]]:
    """Each folder of `sys.path`, and when it last changed. Installing a package changes one."""
    found = []
    for folder in sys.path:
        with suppress(OSError):
            found.append((folder, os.stat(folder or ".").st_mtime_ns))  # noqa: PTH116
    return found


def _is_being_imported(module: str) -> bool:
    """Whether the module's own import has led here, so that its game does not exist yet."""
    spec = getattr(sys.modules.get(module), "__spec__", None)
    return getattr(spec, "_initializing", False)


def _in_words(error: BaseException) -> str:
    if isinstance(error, BrokenGame):
        return str(error)
    last = extract_tb(error.__traceback__)[-1]
    has_place = isinstance(error, SyntaxError) or last.filename.startswith("<")
    place = "" if has_place else f" ({last.filename}, line {last.lineno})"
    return f"{type(error).__name__}: {error}{place}"


GAMES = Registry()
