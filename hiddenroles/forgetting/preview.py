"""What an erasure will do, and what it has left, in words. The command and the Explorer show it."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting.erasure import Erasure, ErasureRequest, unfinished
from hiddenroles.forgetting.files import Files, holds, packs_to_check, traces, variants_to_change
from hiddenroles.forgetting.finding import WhoIsWho, find_erasure
from hiddenroles.forgetting.relabelling import Relabelling
from hiddenroles.forgetting.rewriting import Deleting, Rewriting
from hiddenroles.games import GAMES
from hiddenroles.i18n import N_, Translator
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import MatchRow, read_titles

LISTED = 12
PACKS = N_(
    "Word packs are never changed. These hold the name, or a word with its letters, "
    "so check them yourself: {files}"
)
FOREIGN = N_("These files hold it too, and only you can change or delete them: {files}")
SPOILT = N_("Damaged or unfinished copies cannot be changed, so they are deleted: {files}")
OURS = N_(
    "The same letters remain in other data, such as a longer word, a word of the built-in "
    "deck or another group's texts, in: {files}"
)
OUTDATED = N_("Backups of an earlier format are upgraded first, and deleted if that fails: {files}")
FileLists = dict[str, list[str]]
"""The names of files, by the sentence above that tells of them."""


class Preview(NamedTuple):
    """What an erasure will do. It shows no word of a match or a list, since the host plays too."""

    erasure: Erasure
    question: str
    lines: Sequence[str]


def rewriting_of(
    db: sqlite3.Connection, erasure: Erasure, now: WhoIsWho | None = None
) -> Rewriting:
    return (Relabelling if erasure.request.kind == "person" else Deleting)(db, erasure, now)


def preview(
    folder: Path, request: ErasureRequest, _: Translator, is_served: Callable[[], bool]
) -> Preview:
    """Work out what a request means, and describe it without changing anything."""
    files, earlier = Files(folder), unfinished(folder)
    is_repeated = earlier is not None and earlier.answers(request)
    erasure = earlier if earlier and is_repeated else find_erasure(files, request)
    with reading(folder) as db:
        main = rewriting_of(db, erasure)
        describe = {"match": _of_match, "person": _of_person, "group": _of_group}[request.kind]
        question, *lines = describe(main, _)
    for header in (match.header for match in main.matches if not match.has_ended):
        if header and header.room in main.rooms and is_served():
            raise still_playing(header.room)
    titles = [f"{before} → {after}" for before, after in main.titles.items()]
    lines += [_("Titles that change: {titles}", titles=_listed(titles, "; "))] * bool(titles)
    if main.lost_edits:
        lines.append(_("Corrections that can no longer be undone: {count}", count=main.lost_edits))
    lines += _of_files(files, erasure, _)
    if is_repeated:
        lines.insert(0, _("This was begun earlier and interrupted. It will now be finished."))
    elif earlier:
        lines.append(_("An earlier erasure was interrupted. It will be finished first."))
    return Preview(erasure, question, lines)


def report(erasure: Erasure, remains: FileLists, _: Translator) -> list[str]:
    done = {
        "match": _("The match is deleted."),
        "group": _("The group is erased."),
        "person": _("Erased. Any seats of theirs are now called: {label}", label=erasure.label),
    }
    return [done[erasure.request.kind], *_with_files(remains, _)]


def remains_in(files: Files, erasure: Erasure, deleted: Sequence[Path]) -> FileLists:
    """The files that went or still hold a trace. No database is searched if a namesake stays."""
    databases, needles = [files.main, *files.copies], traces(erasure)
    ours = [p for p in databases if erasure.names and not erasure.namesakes and holds(p, needles)]
    packs = packs_to_check(files.folder, erasure)
    foreign = _holding((p for p in files.beside(databases) if p not in packs), erasure)
    return _named(files, {SPOILT: deleted, OURS: ours, PACKS: packs, FOREIGN: foreign})


def still_playing(code: str) -> Refusal:
    return Refusal(
        "match_running",
        "Nothing was changed: this concerns the match that room {code} is playing. "
        "Try again when it has ended.",
        code=code,
    )


def _of_match(main: Rewriting, _: Translator) -> Iterator[str]:
    yield _("Delete this match for good?")
    for header in filter(None, (match.header_row() for match in main.matches)):
        yield _(
            "{game}, room {code}, {time} UTC. Players: {names}",
            game=GAMES[header.game].title if header.game in GAMES else header.game,
            code=header.room,
            time=f"{datetime.fromtimestamp(header.started_at, UTC):%Y-%m-%d %H:%M}",
            names=", ".join(player.name for player in header.players),
        )
    match_id = main.erasure.target
    yield _("Its whole record goes, and no table or rating counts it any more: {id}", id=match_id)
    if main.rooms:
        yield _("The open room {code} goes on, without it in its score.", code=main.rooms[0])


def _of_person(main: Rewriting, _: Translator) -> Iterator[str]:
    erasure, now = main.erasure, main.now
    played = {match_id for (match_id, _id), owner in now.seated.items() if owner == erasure.target}
    group = now.groups.get(erasure.home)
    yield _("Erase this person for good: {name}?", name=erasure.names[0])
    yield _("Group: {name}", name=group.name) if group else _("They are in no group.")
    yield from _evenings(main, [m for m in now.matches if m.match_id in played], _)
    yield _("These names go: {names}", names=", ".join(erasure.names))
    if played:
        yield _.plural(
            "Their seat in {n} match stays as “{label}”, so the others' results hold.",
            "Their seats in {n} matches stay as “{label}”, so the others' results hold.",
            len(played),
            label=erasure.label,
        )
    if count := main.lost_texts:
        yield _("Questions and other texts that they typed go too: {count}", count=count)
    if texts := sum(match.match_id not in played for match in main.matches):
        yield _(
            "Other matches with the name in a prediction, question or word: {count}", count=texts
        )
    if main.rooms:
        codes = _listed(main.rooms)
        yield _("Open rooms that forget them, and end their link: {codes}", codes=codes)
    if kept := [
        f"{name} ({now.groups[home].name})" if home in now.groups and home != erasure.home else name
        for home, names in erasure.namesakes.items()
        for name in names
    ]:
        yield _("Other people with the same or a longer name keep it: {names}", names=_listed(kept))


def _of_group(main: Rewriting, _: Translator) -> Iterator[str]:
    erasure, count = main.erasure, len(main.matches)
    members = [person.name for person in main.now.people.values() if person.home == erasure.target]
    yield _("Erase this whole group for good: {name}?", name=erasure.names[0])
    yield _("Its members, matches, titles and settings all go. Matches: {count}", count=count)
    if members:
        yield _("Members ({count}): {names}", count=len(members), names=_listed(members))
    yield from _evenings(main, main.matches, _)
    if main.rooms:
        yield _("Open rooms that close: {codes}", codes=_listed(main.rooms))


def _evenings(main: Rewriting, matches: Sequence[MatchRow], _: Translator) -> Iterator[str]:
    """A line that lists the matches' evenings by day and room, the latest first."""
    titles, deals = read_titles(main.db), main.now.deals
    firsts = {deals[m.match_id].evening_id: m for m in matches[::-1] if m.match_id in deals}
    form = "{0.day}.\u00a0{0.month}.\u00a0{0.year} ({1})" if _.language == "cs" else "{0} ({1})"
    if told := [
        form.format(date.fromtimestamp(each.started_at), titles.get(each.session_id) or each.room)
        for each in filter(None, (match.header_row() for match in firsts.values()))
    ]:
        yield _("Evenings ({count}): {evenings}", count=len(told), evenings=_listed(told, "; "))


def _of_files(files: Files, erasure: Erasure, _: Translator) -> Iterator[str]:
    if variants := [name for _at, name, _new in variants_to_change(files.folder, erasure)]:
        yield _("Saved variants that are renamed: {names}", names=_listed(variants))
    packs = packs_to_check(files.folder, erasure)
    # Variants are renamed, and the report names any that were not.
    unknown = (p for p in files.others if p not in packs and not p.match("variants/*/*.json"))
    if copies := [path.name for path in files.copies]:
        yield _("Backups that are changed too, and stay usable: {files}", files=_listed(copies))
    spoilt, foreign = files.spoilt_by(erasure), _holding(unknown, erasure)
    told = _named(files, {OUTDATED: files.outdated, SPOILT: spoilt, PACKS: packs, FOREIGN: foreign})
    yield from _with_files(told, _)


def _with_files(told: FileLists, _: Translator) -> list[str]:
    """Each sentence that has files to name. Only the list of deleted files is never cut short."""
    return [
        _(text, files=", ".join(names) if text == SPOILT else _listed(names))
        for text, names in told.items()
        if names
    ]


def _holding(paths: Iterable[Path], erasure: Erasure) -> list[Path]:
    needles = traces(erasure)
    return [p for p in paths if holds(p, needles) or any(name in p.name for name in erasure.names)]


def _named(files: Files, told: Mapping[str, Iterable[Path]]) -> FileLists:
    def name(path: Path) -> str:
        return path.relative_to(files.folder).as_posix().encode(errors="replace").decode()

    return {text: list(map(name, paths)) for text, paths in told.items()}


def _listed(items: Sequence[str], between: str = ", ") -> str:
    return between.join([*items[:LISTED], *["…"] * (len(items) > LISTED)])
