import pytest

from hiddenroles.engine.messages import HOST, CarryOn
from hiddenroles.games.insider.rules import messages as m
from tests.support.matches import InsiderPlay


def at_poll(poll, players=5, voting="phones", false_trail=False):
    play = InsiderPlay.discarding(
        "civilian" if false_trail else None,
        players,
        traitor=poll in ("traitor", "last_chance"),
        false_trail=false_trail,
        voting=voting,
    )
    play.to_vote(None if poll == "traitor" else play.civilians[0])
    if poll == "insider":
        play.show_hands(False)
    assert play.phase == f"{poll}_vote"
    return play


def others(play, *seats):
    return [seat for seat in play.players if seat not in seats]


@pytest.mark.parametrize(
    ("players", "hands", "majority"),
    [(3, 1, False), (3, 2, True), (4, 1, False), (4, 2, True), (5, 2, False), (5, 3, True)],
)
def test_it_takes_more_than_half_of_the_hands_without_the_guesser(players, hands, majority):
    play = at_poll("hands", players)
    assert play.waiting_for == others(play, play.public.guesser)
    for position, seat in enumerate(play.waiting_for):
        play.do(seat, m.RaiseHand(position < hands))
    assert play.public.majority is majority


def test_a_hand_that_abstains_is_not_raised():
    play = at_poll("hands")
    for seat in play.waiting_for[:2]:
        play.do(seat, m.RaiseHand(True))
    play.do(HOST, CarryOn())
    assert (play.public.majority, len(play.public.ballots)) == (False, 2)


@pytest.mark.parametrize("voting", ["table", "phones"])
def test_only_the_guessers_card_is_turned(voting):
    play = at_poll("insider", voting=voting)
    assert play.public.roles == {play.leader: "leader", play.public.guesser: "civilian"}


def test_ballots_stay_sealed_until_the_last_one_and_cannot_be_changed():
    play = at_poll("hands")
    *early, last = play.waiting_for
    for seat in early:
        play.do(seat, m.RaiseHand(True))
        play.refuses(seat, m.RaiseHand(False))
    for view in (play.public, play.seats[last]):
        assert (view.sealed, view.ballots) == ({}, [])
    assert list(play.seats[early[0]].sealed) == [early[0]]
    play.do(last, m.RaiseHand(False))
    assert {b.seat: b.raised for b in play.public.ballots} == {
        seat: seat != last for seat in [*early, last]
    }


@pytest.mark.parametrize("false_trail", [False, True])
@pytest.mark.parametrize("voting", ["table", "phones"])
@pytest.mark.parametrize("poll", ["insider", "traitor", "last_chance"])
def test_who_votes_and_who_is_a_candidate(poll, voting, false_trail):
    play = at_poll(poll, voting=voting, false_trail=false_trail)
    excluded = {"insider": play.public.guesser, "last_chance": play.traitor}.get(poll)
    candidates = others(play, play.leader, excluded) + [None] * false_trail
    for seat in play.players:
        if voting == "table":
            expected = [*map(m.Accuse, candidates), m.SkipVote()] * (seat == play.leader)
        elif poll == "last_chance" and seat != play.traitor:
            expected = []
        else:
            expected = [m.Vote(player) for player in candidates if player != seat]
        assert play.options(seat) == expected


def test_the_only_candidates_own_ballot_is_skipped():
    play = at_poll("insider", players=3)
    assert play.waiting_for == others(play, play.insider)
    assert play.options(play.insider) == []


def test_the_only_candidate_still_votes_when_nobody_is_a_choice():
    play = at_poll("insider", players=3, false_trail=True)
    assert play.options(play.insider) == [m.Vote(None)]


@pytest.mark.parametrize("poll", ["insider", "traitor"])
def test_a_tie_is_broken_among_the_tied_by_the_guesser_or_the_leader(poll):
    play = at_poll(poll, players=7, false_trail=True)
    first, second = play.civilians[1:3]
    picks = [None, None, None, first, first, first, second]
    for seat, pick in zip([first, second, *others(play, first, second)], picks, strict=True):
        play.do(seat, m.Vote(pick))
    breaker = play.public.guesser if poll == "insider" else play.leader
    assert (play.phase, play.waiting_for) == ("tie_break", [breaker])
    assert play.options(breaker) == [m.BreakTie(first), m.BreakTie(None)]
    assert not any(play.options(actor) for actor in others(play, breaker))
    play.do(breaker, m.BreakTie(first))
    assert (play.phase, play.public.accused) == ("verdict", m.Accused(poll, first))


def test_the_ballots_that_came_decide_when_the_rest_abstain():
    play = at_poll("insider")
    play.do(play.leader, m.Vote(play.insider))
    play.do(HOST, CarryOn())
    assert play.public.accused == m.Accused("insider", play.insider)


def test_all_candidates_are_tied_when_everyone_abstains():
    play = at_poll("traitor")
    play.do(HOST, CarryOn())
    assert list(play.public.tied) == others(play, play.leader)


@pytest.mark.parametrize("poll", ["hands", "insider", "traitor", "last_chance"])
def test_a_vote_on_phones_cannot_be_skipped_or_tapped_in(poll):
    play = at_poll(poll)
    for actor in (HOST, play.leader):
        for move in (m.SkipVote(), m.Hands(True), m.Accuse(play.insider), m.Reveal()):
            if (poll, actor, move.type) != ("last_chance", HOST, "accuse"):  # That is said aloud.
                play.refuses(actor, move)
