"""Taking a person's names out of the files that a host writes: word packs and saved variants."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from hiddenroles.forgetting.erasure import Erasure
from hiddenroles.forgetting.texts import NameRemover
from hiddenroles.games import GAMES
from hiddenroles.store.folder import PACKS
from hiddenroles.store.variants import LONGEST_NAME, Variant, Variants
from hiddenroles.words.packs import packs_in
from hiddenroles.words.reader import MAX_BYTES

_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def packs_to_change(folder: Path, erasure: Erasure) -> Iterator[tuple[Path, Callable[[], None]]]:
    """Each pack whose words or file name hold a name, and what changes it."""
    names = NameRemover(erasure)
    for path in packs_in(folder / PACKS).values() if erasure.names else ():
        if not path.is_symlink() and path.stat().st_size <= MAX_BYTES:
            stem, before = names.without_names(path.stem), path.read_bytes()
            after = _without_names(before, names)
            if (stem, after) != (path.stem, before):
                yield path, partial(_change_pack, path, stem, after)


def variants_to_change(folder: Path, erasure: Erasure) -> Iterator[tuple[str, Callable[[], None]]]:
    """Each variant whose name holds one, and what renames it."""
    names = NameRemover(erasure)
    for variants in (Variants(folder, game) for game in GAMES.values()):
        for variant in variants.all():
            if (name := names.without_names(variant.name)) != variant.name:
                yield variant.name, partial(_rename, variants, variant, name[:LONGEST_NAME])


def _without_names(data: bytes, names: NameRemover) -> bytes:
    """A list in its own encoding. A workbook stays as it is."""
    if not data.startswith(b"PK\3\4"):
        for encoding in [_MARKS[data[:2]]] if data[:2] in _MARKS else ["utf-8", "cp1250"]:
            with suppress(UnicodeError):
                lines = data.decode(encoding).splitlines(keepends=True)
                return "".join(map(names.without_names, lines)).encode(encoding)
    return data


def _change_pack(path: Path, stem: str, content: bytes) -> None:
    draft = path.with_name(".unfinished")
    draft.write_bytes(content)
    draft.replace(path)
    if stem != path.stem:
        choices = (path.with_stem(f"{stem} ({n})" if n > 1 else stem) for n in count(1))
        path.rename(next(choice for choice in choices if not choice.exists()))


def _rename(variants: Variants, variant: Variant, name: str) -> None:
    variants.take_in(Variant(name, variant.settings))
    variants.delete(variant.name)
