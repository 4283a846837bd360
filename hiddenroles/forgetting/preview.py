"""What an erasure will do, and what it has left, in words. The command and the Explorer show it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting.erasure import Erasure, Wish, unfinished
from hiddenroles.forgetting.files import Files, holds, traces
from hiddenroles.forgetting.finding import find_erasure
from hiddenroles.forgetting.rewriting import Rewriting
from hiddenroles.forgetting.stored import MatchRow
from hiddenroles.forgetting.typed_files import packs_to_check, variants_to_change
from hiddenroles.i18n import Translator
from hiddenroles.store.reader import reading

LISTED = 12


@dataclass(frozen=True)
class Preview:
    """It shows no word of any match or list, since the host plays too."""

    erasure: Erasure
    question: str
    lines: Sequence[str]


class Remains(Struct, frozen=True):
    """The files that still hold a name's letters, or the match's id, afterwards."""

    ours: tuple[str, ...] = ()
    foreign: tuple[str, ...] = ()
    packs: tuple[str, ...] = ()


def preview(folder: Path, wish: Wish, _: Translator, is_served: bool) -> Preview:
    """It changes nothing."""
    files, earlier = Files(folder), unfinished(folder)
    is_repeated = earlier is not None and earlier.wish.repeats(wish)
    erasure = earlier if earlier and is_repeated else find_erasure(files, wish)
    rewritings = []
    for path in files.databases:
        with reading(path) as db:
            rewritings.append(Rewriting(db, erasure))
    main = rewritings[0]
    for match in main.matches if is_served else ():
        if match.header and not match.has_ended and match.header.room in main.rooms:
            raise still_playing(match.header.room)

    if erasure.match_id:
        question = _("Delete this match for good?")
        found = [match for rewriting in rewritings for match in rewriting.matches]
        lines = list(_of_match(erasure.match_id, found[:1], main, _))
    else:
        question = _("Erase this person for good: {name}?", name=erasure.person)
        lines = list(_of_person(erasure, main, _))
    lines += _of_files(files, erasure, _)
    if is_repeated:
        lines.insert(0, _("This was begun earlier and interrupted. It will now be finished."))
    elif earlier:
        lines.append(_("An earlier erasure was interrupted. It will be finished first."))
    return Preview(erasure, question, lines)


def report(erasure: Erasure, remains: Remains, _: Translator) -> list[str]:
    if erasure.match_id:
        lines = [_("The match is deleted.")]
    else:
        lines = [_("Erased. The name is now: {label}", label=erasure.label), *_kept(erasure, _)]
        if remains.ours and not erasure.namesakes:
            lines.append(
                _(
                    "The same letters remain as a part of other data, such as a longer word or "
                    "a word of the built-in deck, in: {files}",
                    files=_listed(remains.ours),
                )
            )
    return [*lines, *_packs(remains.packs, _), *_foreign(remains.foreign, _)]


def remains_in(files: Files, erasure: Erasure) -> Remains:
    needles = traces(erasure)
    ours = [path for path in files.databases if holds(path, needles)]
    packs = packs_to_check(files.folder, erasure)
    foreign = _holding((p for p in files.beside(files.databases) if p not in packs), erasure)
    return Remains(_named(files, ours), _named(files, foreign), _named(files, packs))


def still_playing(code: str) -> Refusal:
    return Refusal(
        "match_running",
        "Nothing was changed: this concerns the match that room {code} is playing. "
        "Try again when it has ended.",
        code=code,
    )


def _of_match(
    match_id: str, found: Sequence[MatchRow], main: Rewriting, _: Translator
) -> Iterator[str]:
    for header in filter(None, (match.header for match in found)):
        yield _(
            "{game}, room {code}, {time} UTC. Players: {names}",
            game=header.game.title,
            code=header.room,
            time=f"{datetime.fromtimestamp(header.started_at, UTC):%Y-%m-%d %H:%M}",
            names=", ".join(player.name for player in header.players),
        )
    yield _("Its whole record goes, and no table or rating counts it any more: {id}", id=match_id)
    if main.rooms:
        yield _("The open room {code} goes on, without it in its score.", code=main.rooms[0])


def _of_person(erasure: Erasure, main: Rewriting, _: Translator) -> Iterator[str]:
    yield _("These names go: {names}", names=", ".join(erasure.names))
    if seats := main.counts["seats"]:
        yield _.plural(
            "Their seat in {n} match stays as “{label}”, so the others' results hold.",
            "Their seats in {n} matches stay as “{label}”, so the others' results hold.",
            seats,
            label=erasure.label,
        )
    if texts := main.counts["texts"]:
        yield _("Other matches with the name in a prediction or a word: {count}", count=texts)
    if main.rooms:
        yield _("Open rooms in which the name is replaced: {codes}", codes=_listed(main.rooms))
        yield _("Whoever still holds that seat can rename it, and so name those matches again.")
    if titles := [f"{before} → {after}" for before, after in main.titles.items()]:
        yield _("Titles that change: {titles}", titles=_listed(titles, "; "))
    yield from _kept(erasure, _)


def _of_files(files: Files, erasure: Erasure, _: Translator) -> Iterator[str]:
    packs = packs_to_check(files.folder, erasure)
    yield from _packs(_named(files, packs), _)
    if variants := [name for name, _change in variants_to_change(files.folder, erasure)]:
        yield _("Saved variants that are renamed: {names}", names=_listed(variants))
    if copies := [path.name for path in files.databases[1:]]:
        yield _("Backups that are changed too, and stay usable: {files}", files=_listed(copies))
    if spoilt := _named(files, files.spoilt_by(erasure)):
        yield _(
            "Damaged or unfinished copies cannot be changed, so they are deleted: {files}",
            files=", ".join(spoilt),
        )
    # Variants are renamed, and the report names any that could not be.
    unknown = (p for p in files.others if p not in packs and not p.match("variants/*/*.json"))
    yield from _foreign(_named(files, _holding(unknown, erasure)), _)


def _kept(erasure: Erasure, _: Translator) -> Iterator[str]:
    if names := [other.name for other in erasure.namesakes]:
        yield _(
            "Other people with the same or a longer name keep it: {names}", names=_listed(names)
        )


def _packs(names: Sequence[str], _: Translator) -> Iterator[str]:
    if names:
        yield _(
            "Word packs are never changed. These hold the name, or a word with its letters, "
            "so check them yourself: {files}",
            files=_listed(names),
        )


def _foreign(names: Sequence[str], _: Translator) -> Iterator[str]:
    if names:
        yield _(
            "These files hold it too, and only you can change or delete them: {files}",
            files=_listed(names),
        )


def _holding(paths: Iterable[Path], erasure: Erasure) -> list[Path]:
    needles = traces(erasure)
    return [p for p in paths if holds(p, needles) or any(name in p.name for name in erasure.names)]


def _named(files: Files, paths: Iterable[Path]) -> tuple[str, ...]:
    names = (path.relative_to(files.folder).as_posix() for path in paths)
    return tuple(name.encode(errors="replace").decode() for name in names)


def _listed(items: Sequence[str], between: str = ", ") -> str:
    return between.join([*items[:LISTED], *["…"] * (len(items) > LISTED)])
