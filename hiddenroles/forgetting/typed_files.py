"""A person's names in the files that a host writes: word packs and saved variants."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import plain
from hiddenroles.forgetting.erasure import Erasure
from hiddenroles.forgetting.files import holds, traces
from hiddenroles.forgetting.texts import NameRemover
from hiddenroles.store.folder import PACKS
from hiddenroles.store.variants import LONGEST_NAME, Variant, Variants
from hiddenroles.words.packs import packs_in
from hiddenroles.words.reader import read_file


def packs_to_check(folder: Path, erasure: Erasure) -> list[Path]:
    """The packs with a name's letters. None is changed: only its author knows what they mean."""

    def has_letters(path: Path) -> bool:
        texts = [path.stem]
        with suppress(Refusal):
            texts += (word.text for word in read_file(path).words)
        is_listed = any(plain(name) in text for text in map(plain, texts) for name in erasure.names)
        return is_listed or holds(path, traces(erasure, any_case=True))

    return list(filter(has_letters, packs_in(folder / PACKS).values())) if erasure.names else []


def variants_to_change(folder: Path, erasure: Erasure) -> Iterator[tuple[str, Callable[[], None]]]:
    """Each variant whose name holds one, and what renames it."""
    names = NameRemover(erasure)
    for variants in Variants.of_every_game(folder):
        for variant in variants.all():
            if (name := names.without_names(variant.name)) != variant.name:
                yield variant.name, partial(_rename, variants, variant, name[:LONGEST_NAME])


def _rename(variants: Variants, variant: Variant, name: str) -> None:
    variants.take_in(Variant(name, variant.settings))
    variants.delete(variant.name)
