import csv
from pathlib import Path

import pytest

from hiddenroles.engine.messages import HOST
from hiddenroles.games.insider.rules import messages as m
from tests.support.matches import InsiderPlay

ENDINGS = list(
    csv.DictReader(Path(__file__).with_name("insider_outcomes.csv").read_text().splitlines())
)
SIDES = {"group": ("leader", "civilian"), "insider": ("insider",), "traitor": ("traitor",)}


def test_the_table_has_all_55_endings():
    assert len({tuple(row.values())[:6] for row in ENDINGS}) == 55


@pytest.mark.parametrize("voting", ["table", "phones"])
@pytest.mark.parametrize("crowd", ["fewest", "twelve"])
@pytest.mark.parametrize("row", ENDINGS, ids=lambda row: "-".join(list(row.values())[:6]))
def test_each_ending_has_its_winners(row, crowd, voting):
    play = InsiderPlay.discarding(
        row["discarded"] or None,
        int(row["min_players"]) if crowd == "fewest" else 12,
        traitor=row["traitor"] == "True",
        false_trail=row["false_trail"] == "True",
        voting=voting,
    )
    poll, result = row["deciding_vote"], row["result"]
    play.to_vote(play.holders(row["guessed_by"])[0] if row["guessed_by"] else None)
    if poll in ("hands", "insider"):
        play.show_hands(result == "majority")
    if poll not in ("none", "hands"):
        assert play.phase == f"{poll}_vote"
        play.accuse(None if result == "nobody" else play.holders(result)[-1])
    if poll != "none":
        assert (play.phase, play.outcome) == ("verdict", None)
        play.do(play.leader, m.Reveal())

    roles = [role for side in row["winners"].split("+") if side for role in SIDES[side]]
    assert play.outcome == ("won" if roles else "nobody", set(play.holders(*roles)))
    assert (play.public.poll or "none") == poll
    assert play.public.roles == play.referee.roles
    assert (play.public.word, play.public.discarded) == ("word1", row["discarded"] or None)


@pytest.mark.parametrize("actor", ["leader", "host"])
def test_skipping_the_vote_at_a_table_leaves_the_ending_unrecorded(actor):
    play = InsiderPlay()
    play.to_vote(play.insider).do(play.leader if actor == "leader" else HOST, m.SkipVote())
    assert play.outcome == ("unrecorded", set())
    assert len(play.public.roles) == 5


@pytest.mark.parametrize("role", ["leader", "insider", "traitor", "civilian"])
def test_a_match_is_void_whoever_leaves(role):
    play = InsiderPlay(traitor=True).to_questions()
    play.leave(play.holders(role)[0])
    assert play.outcome == ("void", set())


def test_a_match_that_the_host_ends_is_void_even_before_it_has_a_word():
    play = InsiderPlay(custom_word=True)
    play.abort()
    assert (play.outcome, play.public.word) == (("void", set()), None)
