"""Another game's matches in an archive, beside those of the released games."""

from contextlib import closing
from copy import copy
from random import Random

import pandas as pd
import pytest
from openpyxl import load_workbook

from hiddenroles import Refusal, load, simulate
from hiddenroles.games import GAMES
from hiddenroles.games.insider.rules.messages import RaiseHand
from hiddenroles.kit.bots import RandomBot
from hiddenroles.kit.record import Header, Participant
from hiddenroles.simulation.bot_match import BotMatch
from hiddenroles.store.club import Group, Person, Place, RoomGroup, put
from hiddenroles.store.writer import Database
from tests.support.archives import START, TABLES, Script
from tests.support.example import install_example
from tests.support.explorer import NotebookExplorer

NAMES = ("Alžběta", "Bohumil", "Ctirad", "Drahomíra", "Evžen", "Františka")
MATCHES = 12


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install_example(tmp_path_factory.mktemp("site"))


@pytest.fixture
def before(tmp_path):
    """An archive of Zasvěcenec, read before the example is installed."""
    script = Script("insider", voting="phones").guessed_by("insider")
    script.lead(RaiseHand(True)).abort().save(tmp_path / "data")
    archive = load(tmp_path / "data")
    assert "werewolf" not in archive.matches.game.cat.categories
    return archive


@pytest.fixture
def archive(before, site, tmp_path, monkeypatch):
    for name, value in list(vars(GAMES).items()):  # So that the game is gone after the test.
        monkeypatch.setattr(GAMES, name, copy(value) if isinstance(value, dict) else value)
    monkeypatch.syspath_prepend(site)
    GAMES.refresh()
    play_an_evening(tmp_path / "data")
    return load(tmp_path / "data")


def play_an_evening(folder):
    game, group = GAMES["werewolf"], Group("town", "Town")
    players = tuple(Participant(name, f"seat-{n}", n) for n, name in enumerate(NAMES))
    with closing(Database(folder)) as database, database.transaction():
        put(database.connection, [group, RoomGroup("night", "town")])
        for player in players:
            person = Person(f"person-{player.colour}", "town", player.name)
            put(database.connection, [person, Place(player.player_id, "night", person.person_id)])
        for number in range(MATCHES):
            settings = game.rules.settings(hidden_graves=number % 2 == 0)
            at = START + 1000 * (number + 1)
            header = Header(f"wolves-{number}", "night", "WOLF", game, settings, players, False, at)
            generators = [Random(100 * number + n) for n in range(len(NAMES) + 1)]
            match = BotMatch(header, [RandomBot] * len(NAMES), generators, record=True)
            match.play()
            database.add_match(header)
            database.add_entries(header.match_id, 0, match.entries)


def test_each_game_keeps_its_own_votes(before, archive):
    assert len(before.votes) > 0
    pd.testing.assert_frame_equal(archive.votes, before.votes)
    pd.testing.assert_frame_equal(archive.table("votes", "insider"), before.votes)
    with pytest.warns(UserWarning, match=r"werewolf\.votes"):
        pd.testing.assert_frame_equal(archive.table("votes"), before.votes)
    votes = archive.table("votes", game="werewolf")
    assert set(votes.voter) == set(NAMES)
    assert votes is archive.table("werewolf.votes")
    with pytest.raises(Refusal, match="no table “actions”"):
        archive.table("actions", "werewolf")


def test_a_game_installed_after_the_first_load_has_its_name_settings_and_roles(before, archive):
    matches = archive.matches
    assert list(matches.game) == ["insider", *["werewolf"] * MATCHES]
    assert list(matches.columns[: before.matches.shape[1]]) == list(before.matches.columns)
    assert matches["werewolf.hidden_graves"].sum() == MATCHES // 2
    own = archive.table("matches", "werewolf")
    assert (len(own), "traitor" in own) == (MATCHES, False)
    roles = set(archive.table("seats", "werewolf").role)
    assert roles == {"werewolf", "seer", "doctor", "villager"}
    simulated = simulate("werewolf", players=6, matches=2).matches
    assert set(simulated.columns) <= set(own.columns)


@pytest.mark.parametrize("anonymous", [False, True])
def test_an_export_has_both_tables_of_votes(archive, tmp_path, anonymous):
    files = archive.export(tmp_path / "out", anonymous=anonymous)
    assert [file.stem for file in files] == [*TABLES, "werewolf.votes"]
    tables = {file.stem: pd.read_csv(file) for file in files}
    assert len(tables["votes"]) == len(archive.votes)
    assert len(tables["werewolf.votes"]) == len(archive.table("werewolf.votes"))
    assert set(tables["werewolf.votes"].voter) <= set(tables["seats"].player)
    text = "".join(file.read_text("utf-8") for file in files)
    assert {name in text for name in NAMES} == {not anonymous}
    book = load_workbook(*archive.export(tmp_path / "out", "xlsx", anonymous))
    assert book.sheetnames == list(tables)


def test_its_table_with_names_stops_an_anonymous_export_of_other_games(before, archive, tmp_path):
    *others, _votes = archive.export(tmp_path / "out")
    for file in others:
        file.unlink()
    with pytest.raises(Refusal, match=r"with names \(werewolf\.votes\.csv\)"):
        before.export(tmp_path / "out", anonymous=True)


def test_its_players_are_rated(archive):
    table = archive.standings("werewolf").set_index("person")
    wins = archive.table("seats", "werewolf").groupby("person").won.sum()
    assert table.wins.to_dict() == wins.to_dict()
    assert set(table.matches) == {MATCHES}
    assert table.rating[wins.idxmax()] > 1500 > table.rating[wins.idxmin()]


@pytest.mark.big_screen
def test_the_explorer_lists_summarises_and_rates_it(archive):
    explorer, title = NotebookExplorer(archive), GAMES["werewolf"].title
    explorer.choose("Game", title)
    assert list(explorer.table.title.unique()) == [title]
    explorer.open("Summaries")
    for label in list(explorer.widget("Grouped by").options):
        explorer.choose("Grouped by", label)
        assert explorer.table.c1.sum() >= MATCHES, label
    explorer.choose("Grouped by", "Hidden graves")
    assert "Seer · Hidden graves: on" in list(explorer.table.c0)
    explorer.open("Season").tap(NAMES[0])
    assert title in explorer.text
    assert "Villager" in explorer.text
    assert explorer.refusals == []
