"""The matches and rooms of a game that is not installed are no damage, and are kept for it."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from hiddenroles import Refusal, load
from hiddenroles.background import jobs
from hiddenroles.kit import GameTables, Row, Table
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.sources import SkippedMatches
from hiddenroles.store.variants import Variants
from tests.support.example import example_game, playable
from tests.support.forgetting import back_up, contents, files_with, forget
from tests.support.rooms import DAY, Evening

NAMES = ["Ada", "Bořek", "Cyril", "Dana", "Seer"]
NOT_INSTALLED = r"The game “werewolf” is not installed. Its matches \(1\) are skipped"


@pytest.fixture
def evening(tmp_path):
    """One ended Rozvrat. One ended werewolf, in which Bořek became Bobeš, and one that runs."""
    with playable(example_game()) as game:
        evening = Evening(tmp_path / "data")
        evening.open("rozvrat", ["Ada", "Emil", "Filip"])
        evening.start()
        evening.command("end_match")
        evening.open("werewolf", NAMES)
        evening.start()
        evening.command("rename_player", player_id=evening.seats[1].player_id, name="Bobeš")
        evening.command("rename_player", player_id=evening.seats[1].player_id, name="Bořek")
        while evening.host.running:
            evening.command("carry_on")
        evening.start()
        Variants(evening.folder, game).save("Bořek's night", {"hidden_graves": True})
        back_up(evening, 1)
        evening.rooms.close()
    return evening


def stored(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        return [db.execute(f"SELECT * FROM {table}").fetchall() for table in ("matches", "events")]


def end_the_running_match(evening):
    with playable(example_game()):
        evening.rooms = RoomRegistry(evening.folder, "en", evening.clock)
        evening.host = evening.rooms.host(evening.host.lobby.code)
        evening.command("end_match")
        evening.rooms.close()


@pytest.mark.parametrize("anonymous", [False, True])
def test_load_and_export_go_on_with_the_rest_and_name_the_game(evening, tmp_path, anonymous):
    with pytest.warns(SkippedMatches, match=NOT_INSTALLED) as warned:
        archive = load(evening.folder)
    assert len(warned) == 1
    assert list(archive.matches.game) == ["rozvrat"]
    archive.export(tmp_path / "out", anonymous=anonymous)
    assert files_with(tmp_path / "out", "Bořek", "Bobeš", "werewolf") == []
    assert bool(files_with(tmp_path / "out", "Emil")) != anonymous


def test_its_debrief_names_the_game(evening):
    with pytest.raises(Refusal, match="“werewolf” is not installed"):
        jobs.debrief(evening.folder, evening.host.lobby.session_id, 1, "en", offline=False)


def test_its_room_waits_for_longer_than_an_idle_one_and_then_plays_on(evening):
    code, before = evening.host.lobby.code, stored(evening.folder)
    for _ in range(2):
        evening.now += 40 * DAY
        with closing(RoomRegistry(evening.folder, "en", evening.clock)) as rooms:
            (notice,) = (str(each) for each in rooms.notices if code in str(each))
            assert notice.endswith("waits for its game. The game “werewolf” is not installed.")
    assert stored(evening.folder) == before
    evening.now -= 80 * DAY
    with playable(example_game()), closing(RoomRegistry(evening.folder, "en", evening.clock)) as r:
        assert r.seat(evening.tokens[0]).options


def test_a_group_that_last_played_it_opens_another_game_and_keeps_its_setup(tmp_path):
    evening = Evening(tmp_path / "data")
    with playable(example_game()):
        evening.host = evening.rooms.open_room("werewolf", {"hidden_graves": True}, group="Club")
        evening.command("close")
    assert evening.rooms.open_room(None, group="Club").lobby.game == "insider"
    with playable(example_game()):
        assert evening.rooms.open_room("werewolf", group="Club").lobby.settings.hidden_graves
    evening.rooms.close()


def test_erasing_a_person_leaves_no_name_and_the_matches_whole(evening):
    end_the_running_match(evening)
    with playable(example_game()):
        before = load(evening.folder).seats
    assert "These names go: Bořek, Bobeš" in forget(evening.folder, "Bořek")
    assert files_with(evening.folder, "Bořek", "Bobeš") == []
    with playable(example_game()) as game:
        seats = load(evening.folder).seats
        assert list(seats.player) == list(before.player.replace("Bořek", "Anonym 1"))
        assert seats[["role", "won"]].equals(before[["role", "won"]])
        assert Variants(evening.folder, game).named("Anonym 1's night").settings


def test_a_name_that_may_be_the_games_own_word_is_refused_and_nothing_changes(evening):
    before = contents(evening.folder)
    with pytest.raises(Refusal, match=r"only its game can take it out.*“werewolf” is not inst"):
        forget(evening.folder, "Seer")
    assert contents(evening.folder) == before


def test_deleting_its_match_shows_who_played_and_takes_it_out_of_the_score(evening):
    match_id = stored(evening.folder)[0][1][1]
    assert "werewolf, room" in forget(evening.folder, "--match", match_id)
    assert files_with(evening.folder, match_id) == []
    with playable(example_game()), closing(RoomRegistry(evening.folder, "en", evening.clock)) as r:
        seat = r.seat(evening.tokens[0])
        assert (seat.running, seat.player.played) == (True, 0)


class Number(Row):
    value: float


@pytest.mark.parametrize("bug", [KeyError, ValueError, TypeError])
def test_a_bug_in_a_table_is_raised_and_not_taken_for_damage(evening, bug):
    def rows(match):
        raise bug("A bug.")

    game = replace(example_game(), tables=GameTables(own=(Table("bugs", Number, rows),)))
    with playable(game), pytest.raises(bug, match="A bug"):
        load(evening.folder).table("bugs", game="werewolf")
