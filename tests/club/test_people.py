"""Who is who, across renames, rooms and evenings."""

from random import Random

import pytest

from hiddenroles import load
from tests.support.archives import START, Script, rows
from tests.support.club import scoreboard
from tests.support.rooms import DAY


def wins_by(archive, column):
    rates = archive.win_rates(by=column)
    return dict(zip(rates[column], (rates.n * rates.rate).round(), strict=True))


@pytest.mark.parametrize("is_regular", [False, True])
def test_a_newcomer_under_a_dropped_nickname_gets_none_of_its_wins(club, is_regular):
    if is_regular:
        club.evening("Bob", "Anna", "Cyril")
        club.now += DAY
    table = club.table("Anna", "Bob", "Cyril").won_by("Anna").rename("Anna", "Anička")
    table.won_by("Anička").join("Anna").won_by("Bob")
    expected = {"Anička": 2, "Anna": 0, "Bob": 1 + is_regular, "Cyril": 0}
    assert club.wins == wins_by(club.archive, "player") == expected
    assert wins_by(club.archive, "person") == expected
    assert scoreboard(table.debrief())["Anička"] == (2, 3)
    assert len(club.archive.filter(person="Anna")) == 1
    club.evening("Anna", "Anička", "Bob")
    assert club.wins == expected | {"Anna": 1}


def test_a_newcomer_is_new_even_if_the_first_owner_of_the_name_never_plays_again(club):
    table = club.table("Anna", "Bob", "Cyril").won_by("Anna").rename("Anna", "Anička")
    table.leave("Anička").join("Anna").won_by("Bob").close()
    assert club.wins == {"Anička": 1, "Anna": 0, "Bob": 1, "Cyril": 0}


def test_two_adams_at_once_are_two_people_and_each_comes_back_to_his_friends(club):
    one, other = club.table("Adam", "Bob", "Cyril"), club.table("Adam", "Dana", "Eva")
    one.start(), other.start(), one.finish("Adam"), other.finish("Dana")
    club.evening("Adam", "Eva", "Dana")
    club.evening("Bob", "Adam", "Cyril")
    assert club.people("Adam") == ["Adam", "Adam (2)", "Adam (2)", "Adam"]
    assert {"Adam", "Adam (2)"} < wins_by(club.archive, "player").keys()


def test_someone_who_leaves_and_rejoins_has_one_row(club):
    table = club.table("Anna", "Bob", "Cyril").won_by("Cyril").leave("Cyril").join("Cyril")
    table.won_by("Cyril")
    assert club.wins == {"Cyril": 2, "Anna": 0, "Bob": 0}
    assert sorted(scoreboard(table.debrief()).values()) == [(0, 2), (0, 2), (2, 2)]


def test_the_first_release_gave_a_returner_a_new_id_and_he_is_one_person_all_the_same(tmp_path):
    for number, names in enumerate([("Ana", "Ben", "Cyril"), ("Ana", "Ben", "Dana", "Cyril")]):
        script = Script("rozvrat", names, started_at=START + 100 * number, round_cap=1)
        first_id = script.header.players[2].player_id
        script.with_ids({"Dana": "newcomer"}).round().save(tmp_path)
    archive = load(tmp_path)
    cyril = archive.seats[archive.seats.player == "Cyril"]
    assert rows(cyril, "player_id", "person") == [(first_id, "Cyril"), ("evening-3", "Cyril")]
    assert scoreboard(archive.match(script.id).debrief())["Cyril"] == (0, 2)


def test_a_rename_after_the_last_match_shows_at_once_and_outlasts_the_room(club):
    table = club.table("Anna", "Bob", "Cyril").won_by("Anna").rename("Anna", "Anička")
    assert scoreboard(table.debrief()) == {"Anička": (1, 1), "Bob": (0, 1), "Cyril": (0, 1)}
    table.close()
    archive = club.archive
    assert rows(archive.seats, "player", "person")[0] == ("Anna", "Anička")
    assert "Anička" in scoreboard(archive.match(archive.matches.match_id[0]).debrief())


def test_case_and_accents_make_no_new_person_and_the_best_spelling_names_her(club):
    for name in "sarka", "Šárka", "SARKA", "Sarka":
        club.evening(name, "Bob", "Cyril")
    assert club.wins == {"Šárka": 4, "Bob": 0, "Cyril": 0}


def test_spellings_that_ever_played_at_once_stay_apart_on_earlier_evenings_too(club):
    club.evening("Jiri", "Bob", "Cyril")
    club.evening("Jiří", "Bob", "Cyril")
    club.evening("Jiří", "Jiri", "Bob")
    club.evening("JIŘÍ", "Bob", "Cyril")
    assert club.wins == {"Jiří": 3, "Jiri": 1, "Bob": 0, "Cyril": 0}


def test_a_match_that_is_left_open_splits_nobody_who_has_moved_on(club):
    forgotten = club.table("Anna", "Bob", "Cyril").start()
    club.wait(90)
    club.table("Anna", "Bob", "Cyril").won_by("Anna")
    club.evening("Bob", "Anna", "Cyril")
    forgotten.close()
    assert club.archive.seats.person.nunique() == 3


def test_borrowing_an_absent_friends_name_moves_no_win(club):
    club.evening("Petr", "Anna", "Bob")
    club.now += DAY
    club.table("Anna", "Bob", "Cyril").won_by("Anna").rename("Anna", "Petr").won_by("Petr").close()
    club.evening("Bob", "Petr", "Anna")
    assert club.wins == {"Anna": 2, "Petr": 1, "Bob": 1, "Cyril": 0}


def test_a_bot_is_no_person_and_a_filter_renames_nobody(club):
    table = club.table("Anna", "Bob")
    table.command("add_bot", bot="random").start().command("end_match").close()
    club.now += DAY
    club.table("Anna", "Bob", "Cyril").won_by("Anna").rename("Anna", "Anička")
    first = club.archive.filter(room=table.host.lobby.code).seats
    assert rows(first, "bot", "person") == [(None, "Anička"), (None, "Bob"), ("random", None)]


@pytest.mark.parametrize("seed", range(5))
def test_careless_regulars_stay_themselves(club, seed):
    rng = Random(seed)
    members = ["Šárka", "Čeněk", "Tomáš", "Zoë", "Ada", "Řehoř", "Bob"]
    typed = [str, str.lower, str.upper, lambda name: name.translate(UNACCENTED)]
    wins = dict.fromkeys(members, 0)
    for _evening in range(6):
        club.now += DAY
        here = {name: rng.choice(typed)(name) for name in rng.sample(members, 5)}
        table = club.table(*here.values())
        for _match in range(3):
            winner, other = rng.sample(list(here), 2)
            table.won_by(here[winner])
            wins[winner] += 1
            if rng.random() < 0.5:
                table.leave(here[other])
                here[other] = rng.choice(typed)(other)
                table.join(here[other])
    plain = {name.lower().translate(UNACCENTED): count for name, count in club.wins.items()}
    assert len(club.wins) == 7
    assert plain == {name.lower().translate(UNACCENTED): count for name, count in wins.items()}


UNACCENTED = str.maketrans("ŠČŘščřáěë", "SCRscraee")


def test_a_dropped_nickname_that_later_plays_beside_her_was_never_hers_again(club):
    club.table("Anna", "Bob", "Cyril").won_by("Anna").rename("Anna", "Anička").close()
    club.evening("Dana", "Anna", "Eva")
    assert club.people("Anna") == ["Anna", "Anna"]
    club.evening("Bob", "Anna", "Anička")
    assert club.people("Anna") == ["Anička", "Anna", "Anna"]
    assert (club.wins["Anička"], club.wins["Anna"]) == (1, 0)


def test_someone_who_leaves_a_match_for_another_table_stays_himself(club):
    first = club.table("Adam", "Bob", "Cyril", "Dana").start().leave("Adam")
    club.table("Adam", "Eva", "Filip").won_by("Adam")
    first.finish("Bob")
    assert club.people("Adam") == ["Adam", "Adam"]


@pytest.mark.parametrize(("name", "typed"), [("Šárka", "sarka"), ("Łukasz", "Lukasz")])
def test_the_lobby_too_knows_a_returner_who_leaves_the_accents_out(club, name, typed):
    table = club.table(name, "Bob", "Cyril").won_by(name).leave(name).join(typed).won_by(typed)
    assert table.host.lobby.player_named(typed).wins == 2
    club.evening(name, "Bob", "Cyril")
    assert club.wins[name] == 3
