"""A match that the host ends, or whose room is closed, counts for nothing."""

import pandas as pd
import pytest

from hiddenroles import load
from hiddenroles.debrief.evening import player_scores
from hiddenroles.engine.messages import HOST
from hiddenroles.games.rozvrat.rules.messages import Choice
from hiddenroles.i18n import translator
from tests.support.archives import START, Script, rows
from tests.support.club import scoreboard
from tests.support.formats import rewrite_in_format, thaw


def test_it_is_marked_and_left_out_of_scores_rates_lengths_and_ratings(club):
    table = club.table("Anna", "Bob", "Cyril").won_by("Anna")
    before = club.archive
    table.start().command("end_match")
    assert [(player.wins, player.played) for player in table.host.lobby.players] == [
        (1, 1), (0, 1), (0, 1),
    ]  # fmt: skip
    assert scoreboard(table.debrief())["Anna"] == (1, 1)
    table.start().close()
    after = club.archive
    assert rows(after.matches, "ending", "abandoned") == [("won", False), *[("draw", True)] * 2]
    for summary in "win_rates", "match_lengths", "actions_against_winning", "standings":
        assert getattr(after, summary)().equals(getattr(before, summary)()), summary


def test_nobody_has_won_or_lost_it_in_any_table(club, tmp_path):
    club.table("Anna", "Bob", "Cyril").won_by("Anna").start().command("end_match")
    archive = club.archive
    assert rows(archive.seats, "won") == [(True,), (False,), (False,), *[(None,)] * 3]
    assert archive.seats.groupby("person").won.mean()["Anna"] == 1
    assert archive._repr_html_().count("(abandoned)") == 1
    archive.export(tmp_path / "out", "parquet", anonymous=True)
    assert pd.read_parquet(tmp_path / "out" / "seats.parquet").won.isna().sum() == 3


def test_a_match_that_a_leaver_voids_is_not_abandoned(club):
    club.open("insider", "ABCD")
    club.start()
    club.command("end_match")
    club.start()
    club.play(club.seats[0], "leave")
    club.rooms.close_room(club.host.lobby.code)
    assert rows(club.archive.matches, "ending", "abandoned") == [("void", True), ("void", False)]


def stopped_by_host(script):
    return script.happen(script.game.rules.abort(script.state), HOST)


def all_fall(script):
    return script.round(*(Choice("rozvrat", (seat + 1) % 4) for seat in range(4)))


@pytest.mark.parametrize(
    ("game", "end", "is_last", "abandoned"),
    [
        ("rozvrat", stopped_by_host, False, True),
        ("rozvrat", Script.abort, True, True),
        ("rozvrat", lambda script: script.round(Choice("rozvrat", 1)).abort(), True, True),
        ("rozvrat", all_fall, True, False),
        ("insider", stopped_by_host, False, True),
        ("insider", Script.abort, True, True),
        ("insider", lambda script: script.leave(1), False, False),
    ],
)
def test_the_first_releases_endings_are_told_apart(tmp_path, game, end, is_last, abandoned):
    script = Script(game, **({"base_faces": 20} if game == "rozvrat" else {}))
    end(script).save(tmp_path)
    if not is_last:
        Script(game, started_at=START + 100).save(tmp_path)
    rewrite_in_format(tmp_path, 1)
    archive = load(tmp_path)
    assert list(archive.matches.abandoned) == [abandoned]
    assert archive.seats.won.isna().all() == (end is not all_fall)
    assert ("The host has ended the match." in archive.match(script.id).debrief()) == abandoned
    assert bool(player_scores(archive.match(script.id).evening, translator("en"))) == (
        end is all_fall
    )


def test_the_frozen_database_has_one_closed_room(tmp_path):
    thaw(1, tmp_path)
    assert list(load(tmp_path).matches.abandoned) == [False] * 5 + [True]
