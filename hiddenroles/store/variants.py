"""Variants: house rules saved under a name, each a small JSON file in the data folder.

Files need no open database, so a server, its worker and a notebook can all use them at once.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Struct

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import SettingValue, changed_settings, read_settings
from hiddenroles.engine.text import identity, short_text
from hiddenroles.games import GAMES
from hiddenroles.i18n import LANGUAGES, translator
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.kit.game import AnyGame
from hiddenroles.store.folder import VARIANTS, write_to_disk

LONGEST_NAME = 30
MOST_VARIANTS = 100
LARGEST_FILE = 20_000
BUSY_SECONDS = 2


class Variant(Struct, frozen=True):
    """A name that a user typed, and the house rules that differ from the rule text's."""

    name: str
    settings: Mapping[str, SettingValue]


class Variants:
    """One game's variants in one data folder. Names that look the same are the same."""

    def __init__(self, folder: Path, game: AnyGame | str) -> None:
        """A game can be given by name. If it is not installed, its variants are not checked."""
        self.game_name = game if isinstance(game, str) else game.name
        self._game = GAMES.get(game) if isinstance(game, str) else game
        self._path = folder / VARIANTS / self.game_name

    @classmethod
    def of_every_game(cls, folder: Path) -> list["Variants"]:
        with suppress(OSError):
            return [cls(folder, path.name) for path in sorted((folder / VARIANTS).iterdir())]
        return []

    def all(self) -> list[Variant]:
        """The variants in alphabetical order. It never fails, and reads only changed files."""
        found = {identity(each.name): each for each in self._files().values() if each}
        return sorted(found.values(), key=lambda each: alphabetical(each.name))

    def damaged(self) -> list[Path]:
        """The files that `all` leaves out. Nothing deletes them."""
        return [path for path, variant in self._files().items() if not variant]

    def named(self, name: str) -> Variant:
        for variant in self._holding(name).values():
            return variant
        raise Refusal("not_found", "There is no variant “{name}”.", name=name[:40])

    def save(self, name: str, settings: Mapping[str, object], replace: bool = False) -> Variant:
        """Save a variant. Without `replace`, a used name is refused with `name_taken`."""
        variant = _checked(self._game, name, settings)
        name = variant.name
        labels = [preset.label for preset in self._game.presets.values()] if self._game else []
        taken = {identity(translator(each)(label)) for label in labels for each in LANGUAGES}
        if identity(name) in taken:
            raise Refusal("bad_text", "“{name}” is the name of a preset. Pick another.", name=name)
        with self._locked():
            older = self._holding(name)
            if older and not replace:
                raise Refusal("name_taken", "There is a variant “{name}” already.", name=name)
            if not older and len(self.all()) >= MOST_VARIANTS:
                raise Refusal(
                    "too_many",
                    "A game keeps at most {most} variants. Delete one first.",
                    most=MOST_VARIANTS,
                )
            path, *copies = older or [self._free_path(name)]
            draft = path.with_name(".unfinished")  # The older file stays until this one is whole.
            write_to_disk(draft, msgspec.json.format(msgspec.json.encode(variant)) + b"\n")
            draft.replace(path)
            for copy in copies:
                copy.unlink()
        return variant

    def take_in(self, variant: Variant) -> None:
        """Save another folder's variant. If its name means other rules here, it gets a number."""
        name, number = variant.name, 1
        while held := self._holding(name):
            if any(each.settings == variant.settings for each in held.values()):
                return
            number += 1
            name = f"{variant.name[: LONGEST_NAME - 6]} ({number})"
        self.save(name, variant.settings)

    def delete(self, name: str) -> None:
        self.named(name)
        with self._locked():
            for path in self._holding(name):
                path.unlink()

    def _files(self) -> dict[Path, Variant | None]:
        try:  # A Mac leaves a hidden twin of each file on a USB stick.
            paths = sorted(self._path.glob("[!.]*.json"))
        except OSError:
            return {}
        found: dict[Path, Variant | None] = {}
        for path in paths:
            try:
                file = path.stat()
                version = file.st_ino, file.st_mtime_ns, file.st_size
                is_small = path.is_file() and file.st_size <= LARGEST_FILE
                found[path] = _read(self._game, path, version) if is_small else None
            except FileNotFoundError:  # Deleted meanwhile.
                continue
            except OSError:
                found[path] = None
        return found

    def _holding(self, name: str) -> dict[Path, Variant]:
        """The files with this name's variant: more than one if someone has copied a file in."""
        files = reversed(self._files().items())
        return {path: v for path, v in files if v and identity(v.name) == identity(name)}

    def _free_path(self, name: str) -> Path:
        """A new file's path, which is valid on every system."""
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        digest = blake2b(identity(name).encode(), digest_size=3).hexdigest()
        stem = "-".join([*re.findall("[a-z0-9]+", letters), digest])
        paths = (self._path / f"{stem}{f'-{n}' * (n > 1)}.json" for n in count(1))
        return next(path for path in paths if not path.exists())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            with FileLock(self._path / ".lock", timeout=BUSY_SECONDS):
                yield
        except OSError as error:  # The lock's timeout is one too.
            raise Refusal(
                "storage",
                "Cannot change the variants in {path}: {cause}.",
                path=self._path,
                cause=error.strerror or str(error).rstrip("."),
            ) from error


def _checked(game: AnyGame | None, name: str, given: Mapping[str, object]) -> Variant:
    if not game:
        return msgspec.convert({"name": name, "settings": given}, Variant)
    changed = changed_settings(read_settings(game.rules.settings, given))
    for setting, _value in changed:
        if not setting.about.in_presets:
            raise Refusal(
                "bad_settings",
                "A variant cannot hold the setting “{name}”. Each room chooses that itself.",
                name=setting.name,
            )
    return Variant(short_text(name, LONGEST_NAME), {s.name: value for s, value in changed})


@lru_cache(maxsize=4 * MOST_VARIANTS)
def _read(game: AnyGame | None, path: Path, version: object) -> Variant | None:
    """A file's variant, or None if it is damaged. `version` is only the cache's key."""
    try:
        # Notepad may put a mark before the text.
        stored = msgspec.json.decode(path.read_text("utf-8-sig"), type=Variant)
        return _checked(game, stored.name, stored.settings)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None
