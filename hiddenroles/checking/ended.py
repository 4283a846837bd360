"""Stores ended matches, and makes of them what the archive and the Explorer would."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from hiddenroles.analysis.match_set import load_matches
from hiddenroles.checking.play import RandomPlay
from hiddenroles.debrief.page import debrief_page
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Entry, Header, Participant, Record
from hiddenroles.store.writer import Database


def check_ended(game: AnyGame, plays: Sequence[RandomPlay]) -> None:
    """Make the debriefs, tables, summaries and habits. Whatever they raise is let through."""
    records = [_record(play, str(number)) for number, play in enumerate(plays)]
    for record in records:
        debrief_page(record, records[:2], "cs")
    with TemporaryDirectory() as folder:
        with closing(Database(Path(folder))) as database, database.transaction():
            for record in records:
                database.complete_match(record)
        matches = load_matches([Path(folder)])
        for name in "matches", "seats", *(table.name for table in game.tables.own):
            matches.frame_of_game(game, name)
        for summary in game.summaries.values():
            for by in *summary.by, "group":
                summary.compute(*(matches.frame_of_game(game, t) for t in summary.tables), by)
        for habit in game.habits:
            habit.chances(*(matches.frame_of_game(game, table) for table in habit.tables))


def _record(play: RandomPlay, match_id: str) -> Record:
    setup, names = play.setup, play.match.public.names
    players = tuple(Participant(name, name, seat, "random") for seat, name in enumerate(names))
    header = Header(match_id, "check", "TEST", setup.game, setup.settings, players, True, 0.0)
    return Record(header, [Entry(at, None, *fact) for at, fact in enumerate(play.match.facts)])
