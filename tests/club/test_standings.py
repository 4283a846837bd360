"""The season's table, on scripted matches and on simulated clubs of known strengths."""

from dataclasses import replace
from itertools import count

import pandas as pd
import pytest
from msgspec.structs import replace as with_fields

from hiddenroles import Refusal, load
from hiddenroles.games.rozvrat.rules.messages import Choice
from hiddenroles.store.writer import Database
from tests.support.archives import START, Script, rows
from tests.support.club import SURE_HIT
from tools.rating_checks import log_losses, try_club

_evenings = count()


def script(game, names, bots=(), **settings):
    number = next(_evenings)
    made = Script(
        game,
        names,
        session_id=f"e{number}",
        started_at=START + 99 * number,
        group="Club",
        **settings,
    )
    players = (with_fields(p, bot=p.name if p.name in bots else None) for p in made.header.players)
    made.header = replace(made.header, players=tuple(players))
    return made


def won_by_first(folder, *names, bots=()):
    script("rozvrat", names, bots, **SURE_HIT).round(Choice("rozvrat", 1)).save(folder)


def ratings(folder, game=None):
    table = load(folder).standings(game)
    return dict(zip(table.person, table.rating, strict=True))


def test_the_table_has_a_row_a_person_best_first_for_each_game_and_overall(tmp_path):
    for _ in range(3):
        won_by_first(tmp_path, "Zora", "Ben", "Ana")
    insider = script("insider", ("Ana", "Ben", "Dana")).guessed_by("insider").hands(False)
    insider.save(tmp_path)
    archive = load(tmp_path)
    table = archive.standings()
    assert list(table) == [
        "rank",
        "person",
        "matches",
        "wins",
        "rating",
        "low",
        "high",
        "group",
        "provisional",
    ]
    assert rows(table, "rank", "person", "matches", "wins")[0] == (1, "Zora", 3, 3)
    assert table.rating.is_monotonic_decreasing
    assert ((table.low < table.rating) & (table.rating < table.high)).all()
    reach = (table.high - table.low).set_axis(table.person)
    assert reach["Ana"] < reach["Dana"]
    assert rows(archive.standings("insider"), "person", "wins")[0] == (insider.name("insider"), 1)
    assert set(archive.standings("rozvrat").person) == {"Ana", "Ben", "Zora"}
    assert list(archive.standings("rozvrat")["rank"]) == [1, 2, 2]
    for game in "chess", ["chess"]:
        with pytest.raises(Refusal, match="chess"):
            archive.standings(game)


def test_each_group_and_each_room_with_none_is_rated_and_ranked_by_itself(club):
    for group in None, "Zebry", "Čápi", None:
        club.evening("Anna", "Bob", "Cyril", group=group)
    club.evening("Bob", "Anna", "Cyril", group="Zebry")
    table = club.archive.standings()
    assert rows(table, "group")[::3] == [("Čápi",), ("Zebry",), (None,), (None,)]
    assert list(table["rank"][::3]) == [1] * 4
    assert table.person.is_unique
    assert table.rating[0] == table.rating[6] == table.rating[9]
    for group, own in table.groupby("group"):
        assert club.archive.filter(group=group).standings().equals(own.reset_index(drop=True))


def test_a_newcomer_who_wins_their_only_match_is_provisional_and_last(club):
    for winner in "Anna", "Bob", "Cyril", "Anna":
        club.evening(winner, *{"Anna", "Bob", "Cyril"} - {winner}, group="Club")
    assert club.archive.standings().provisional.all()
    club.evening("Nela", "Anna", "Bob", "Cyril", group="Club")
    table = club.archive.standings()
    assert list(table.provisional) == [False, False, False, True]
    assert rows(table, "rank", "person")[-1] == (4, "Nela")
    assert table.rating[3] == table.rating.max()


def test_an_empty_archive_has_an_empty_table_with_the_same_types(tmp_path):
    Database(tmp_path / "empty").close()
    won_by_first(tmp_path, "Ana", "Ben", "Cyril")
    empty = load(tmp_path / "empty").standings()
    assert empty.empty
    assert empty.dtypes.equals(load(tmp_path).standings().dtypes)


def test_a_win_over_the_strong_is_worth_more_and_so_is_one_at_a_full_table(tmp_path):
    for _ in range(6):
        won_by_first(tmp_path, "Strong", "Weak", "Weaker")
    won_by_first(tmp_path, "Brave", "Strong", "A")
    won_by_first(tmp_path, "Careful", "Weak", "B")
    won_by_first(tmp_path, "Of three", *"CD")
    won_by_first(tmp_path, "Of eight", *"EFGHIJK")
    rated = ratings(tmp_path)
    assert rated["Brave"] > rated["Of three"] > rated["Careful"] > 1500
    assert rated["Of eight"] > rated["Of three"]


def test_a_win_in_the_harder_role_is_worth_more(tmp_path):
    for number in range(30):  # The group always wins.
        script("insider", "ABCD", seed=number).guessed_by("insider").hands(True).save(tmp_path)
    expected = script("insider", "EFGH").guessed_by("insider").hands(True).save(tmp_path)
    upset = script("insider", "IJKL").guessed_by("insider").hands(False).save(tmp_path)
    rated = ratings(tmp_path)
    assert rated[upset.name("insider")] - 1500 > 4 * (1500 - rated[expected.name("insider")]) > 0


def test_a_draw_brings_ratings_closer_and_is_no_win(tmp_path):
    won_by_first(tmp_path, "Ana", "Ben", "Cyril")
    before = ratings(tmp_path)
    script("rozvrat", ("Ana", "Ben", "Cyril"), round_cap=1).round().save(tmp_path)
    after = ratings(tmp_path)
    assert before["Ana"] > after["Ana"] > 1500 > after["Ben"] > before["Ben"]
    assert rows(load(tmp_path).standings(), "matches", "wins")[0] == (2, 1)


def test_at_the_round_limit_the_survivors_beat_the_fallen(tmp_path):
    capped = script("rozvrat", ("Ana", "Ben", "Cyril"), round_cap=1, base_faces=20)
    capped.round(Choice("rozvrat", 1)).save(tmp_path)
    rated = ratings(tmp_path)
    assert rated["Ana"] == rated["Cyril"] > 1500 > rated["Ben"]


def test_bots_are_rated_by_their_kind_and_are_not_listed(tmp_path):
    bots = "champion", "random", "casual"
    for number in range(6):
        won_by_first(tmp_path, "champion", "random", f"Guest {number}", bots=bots)
    won_by_first(tmp_path, "Brave", "champion", "casual", bots=bots)
    won_by_first(tmp_path, "Careful", "random", "casual", bots=bots)
    rated = ratings(tmp_path)
    assert rated["Brave"] > rated["Careful"]
    assert not rated.keys() & set(bots)


@pytest.mark.slow
def test_it_finds_the_true_order_and_predicts_better_than_win_rates():
    tried = (try_club(seed, by_level=True, later_evenings=15)[None] for seed in range(4))
    orders, sides = zip(*tried, strict=True)
    order, loss = pd.DataFrame(orders).mean(), log_losses(pd.concat(sides)).mean()
    assert order.rating > max(0.6, order.win_rate)
    assert order.covered > 0.85
    assert loss.rating < loss.win_rate < loss.roles_alone
