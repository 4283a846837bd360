"""The files of a data folder, sorted by what an erasure can do with them."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import plain
from hiddenroles.forgetting.erasure import Erasure, NameRemover
from hiddenroles.store.backups import DRAFT, SIDE_FILES
from hiddenroles.store.damage import DAMAGE, broken_structure
from hiddenroles.store.faults import unreadable
from hiddenroles.store.folder import BACKUPS, DATABASE, FORGETTING, FORGOTTEN, LOCK, NOTE, PACKS
from hiddenroles.store.migration import migrate
from hiddenroles.store.reader import reading_as_stored
from hiddenroles.store.schema import FORMAT
from hiddenroles.store.variants import LONGEST_NAME, Variant, Variants
from hiddenroles.words.reader import packs_in, read_file

PIECE_BYTES = 1 << 22
_SQLITE = b"SQLite format 3\0"


class Files:
    """A data folder's main database, its copies, and its other files."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.main = folder, folder / DATABASE
        paths = self.beside([self.main])
        with ThreadPoolExecutor() as threads:  # SQLite lets them check their pages at once.
            found = threads.map(self._kind, paths)
            with reading_as_stored(folder) as db:
                if complaint := broken_structure(db):
                    raise unreadable(self.main, complaint)
        kinds = dict(zip(paths, found, strict=True))
        self.copies = [path for path in paths if kinds[path] in ("copy", "outdated")]
        """The sound copies of the database."""
        self.outdated = [path for path in paths if kinds[path] == "outdated"]
        """The copies that have an earlier format, and so are slow to read."""
        rest = [path for path in paths if _without_side(path) not in self.copies]
        self.unsound = [path for path in rest if kinds[path] == "unsound"]
        """Damaged and unfinished copies with their side files. They cannot be rewritten."""
        self.others = [path for path in rest if kinds[path] == "other"]

    def beside(self, databases: Sequence[Path]) -> list[Path]:
        """The files as of now, but for those databases and the server's own small files.

        No link is followed, except to backups on another disk.
        """
        known = {*databases, *(self.folder / name for name in (LOCK, NOTE, FORGETTING, FORGOTTEN))}
        backups = self.folder / BACKUPS
        roots = [self.folder, backups] if backups.is_symlink() else [self.folder]
        paths = (Path(at, n) for root in roots for at, _, names in os.walk(root) for n in names)
        files = (path for path in paths if path.is_file() and not path.is_symlink())
        return sorted(path for path in files if _without_side(path) not in known)

    def spoilt_by(self, erasure: Erasure) -> list[Path]:
        """The unsound files that must go. A database and its side files go together."""
        ids = (each.encode() for each in {*erasure.ids, *erasure.player_ids} if each)
        needles = [*traces(erasure, any_case=True), *ids]
        holding = {_without_side(path) for path in self.unsound if holds(path, needles)}
        return [path for path in self.unsound if _without_side(path) in holding]

    def _kind(self, path: Path) -> str:
        top = path.relative_to(self.folder).parts[0]
        is_backup = top == BACKUPS and ".sqlite3" in path.name
        is_near = top == BACKUPS or path.parent == self.folder
        is_left_over = top.startswith("rebuilding-") or (is_near and path.name.startswith(DRAFT))
        if is_left_over or (is_backup and path.name.startswith("damaged-")):
            return "unsound"
        if is_near and _start_of(path) == _SQLITE:
            try:
                with reading_as_stored(path) as db:
                    if not broken_structure(db):
                        (version,) = db.execute("PRAGMA user_version").fetchone()
                        return "copy" if version == FORMAT else "outdated"
            except Refusal as refusal:
                if refusal.code in ("newer_database", "storage"):  # It may well be sound.
                    return "other"
        return "unsound" if is_backup else "other"


def can_be_migrated(path: Path) -> bool:
    """Whether a copy migrates in memory, so that a full disk is not taken for damage."""
    with reading_as_stored(path) as db, closing(sqlite3.connect(":memory:")) as copy:
        db.backup(copy)
        with suppress(*DAMAGE):
            migrate(copy)
            return True
    return False


def traces(erasure: Erasure, any_case: bool = False) -> list[bytes]:
    """The match's id, or the erased names, as files can hold them."""
    texts = set(erasure.names or [erasure.target])
    if any_case:
        texts |= {case(text) for text in texts for case in (str.casefold, str.upper, str.title)}
    texts |= {json.dumps(t, ensure_ascii=only)[1:-1] for t in texts for only in (True, False)}
    found = set()
    for encoding in "utf-8", "cp1250", "utf-16-le":
        for text in texts:
            with suppress(UnicodeEncodeError):
                found.add(text.encode(encoding))
    return sorted(found)


def holds(path: Path, needles: Sequence[bytes]) -> bool:
    """Whether a file, or a member of a zip such as a workbook, has any of them.

    Closing a file drops this process's SQLite locks on it, so no server may call this.
    """
    with suppress(OSError), path.open("rb") as file:
        if _has(file, needles):
            return True
        if _start_of(path).startswith(b"PK"):
            with suppress(BadZipFile, RuntimeError, EOFError), ZipFile(file) as packed:
                return any(_has(packed.open(member), needles) for member in packed.infolist())
    return False


def _has(file: IO[bytes], needles: Sequence[bytes]) -> bool:
    overlap, window = max(map(len, needles), default=1), b""
    while piece := file.read(PIECE_BYTES):
        window = window[-overlap:] + piece
        if any(needle in window for needle in needles):
            return True
    return False


def _start_of(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(_SQLITE))
    return b""


def _without_side(path: Path) -> Path:
    ending = next((each for each in SIDE_FILES if path.name.endswith(each)), "")
    return path.with_name(path.name.removesuffix(ending) or path.name)


def packs_to_check(folder: Path, erasure: Erasure) -> list[Path]:
    """The packs with a name's letters. None is changed: only its author knows what they mean."""

    def has_letters(path: Path) -> bool:
        texts = [path.stem]
        with suppress(Refusal):
            texts += (word.text for word in read_file(path).words)
        is_listed = any(plain(name) in text for text in map(plain, texts) for name in erasure.names)
        return is_listed or holds(path, traces(erasure, any_case=True))

    return list(filter(has_letters, packs_in(folder / PACKS).values())) if erasure.names else []


def variants_to_change(folder: Path, erasure: Erasure) -> Iterator[tuple[Variants, str, Variant]]:
    """Each variant with an erased name in its own: where it is, its name, and what it becomes."""
    names = NameRemover(erasure)
    for variants in Variants.of_every_game(folder):
        for variant in variants.all():
            if (name := names.without_names(variant.name)) != variant.name:
                yield variants, variant.name, Variant(name[:LONGEST_NAME], variant.settings)
