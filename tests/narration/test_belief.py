import pytest

from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.narration.belief import Slip
from hiddenroles.i18n import translator
from tests.support.debriefs import simulated
from tests.support.matches import A, B, C, RozvratPlay, attack, sabotage, see, snoop, steal

IDLE = {B: see(C)}


def worst(play, seat=A):
    (count,) = belief.worst_counts(play.referee, seat)
    return count.counted, count.held, list(count.slips)


def test_each_save_steal_and_block_is_named_with_its_round_and_author():
    play = RozvratPlay()
    play.gather(A, B, 3)
    play.round({A: snoop(B)})
    play.round({B: steal(A), A: see(C), C: sabotage(A, "snoop")})
    play.round({A: snoop(B)} | IDLE)
    assert worst(play) == (5, 2, [Slip(4, "save", B), Slip(5, "steal", B), Slip(6, "block", C)])
    assert play.held[A][B] == 2


@pytest.mark.parametrize(("die", "counted", "held"), [(5, 3, 2), (4, 1, 1)])
def test_a_risky_snoop_counts_by_its_die(die, counted, held):
    play = RozvratPlay()
    play.gather(A, B, 1)
    play.round({A: snoop(B, risky=True)}, dice=[die])
    assert worst(play)[:2] == (counted, held)


def test_a_risky_snoop_is_told_of_its_block_and_counts_nothing():
    play = RozvratPlay()
    play.round({A: snoop(B), C: sabotage(A, "snoop")} | IDLE)
    play.round({A: snoop(B, risky=True)} | IDLE)
    assert worst(play) == (1, 1, [])


@pytest.mark.parametrize(
    ("mode", "blocked", "counted"), [("mine", False, 0), ("theirs", False, 2), ("mine", True, 2)]
)
def test_only_an_answer_about_that_very_count_corrects_it(mode, blocked, counted):
    play = RozvratPlay()
    play.round({A: snoop(B)} | ({C: sabotage(A, "see")} if blocked else {}), times=2)
    play.round({A: see(B, mode)})
    play.round({A: attack(B)}, dice=[1])
    (attempt,) = belief.attempts(play.referee)
    assert (attempt.counted, attempt.held) == (counted, 0)


@pytest.mark.parametrize(("die", "false_hope"), [(17, False), (18, True), (19, True), (20, False)])
def test_a_false_hope_is_a_roll_that_only_the_count_would_have_won_with(die, false_hope):
    play = RozvratPlay()
    play.round({A: snoop(B)}, times=2)
    play.round({A: attack(B)}, dice=[die])
    assert belief.attempts(play.referee)[0].false_hope is false_hope


def test_a_miscount_that_costs_a_rozvrat_outranks_a_wider_one():
    play = RozvratPlay()
    play.round({A: snoop(B), C: snoop(B)})
    play.round({A: snoop(B)}, times=4)
    play.round({C: attack(B)}, dice=[19])
    counts = belief.worst_counts(play.referee)
    assert [(count.holder, len(count.slips)) for count in counts] == [(C, 1), (A, 5)]


def test_the_true_chance_includes_disadvantage():
    play = RozvratPlay()
    play.gather(A, B, 9)
    play.round({A: attack(B)}, dice=[1])
    play.round({A: attack(B)}, dice=[12, 3])
    assert [(a.chance, a.roll) for a in belief.attempts(play.referee)] == [(0.5, 1), (0.25, 3)]


def count_from_own_view(view, subject, before_round):
    """What a player works out from their phone alone."""
    count = 0
    for number in range(1, before_round + 1):
        count += number >= view.settings.leaks_from
        choice, told = view.plays[number], view.learned.get(number)
        if choice.target != subject or (told and told.blocked):
            continue
        if choice.type == "snoop":
            count += 2 * (told.dice[0] >= 5) if choice.risky else 1
        elif choice.see_mode == "mine":
            count = told.answer
    return count


@pytest.mark.parametrize("instant", [False, True])
def test_counts_agree_with_each_players_own_view_and_truths_with_the_referee(instant):
    checked = []
    for record in simulated("rozvrat", 4, 30, leaks_from=40, instant_sabotage=instant):
        for attempt in belief.attempts(record.match.referee):
            view = record.match.seats[attempt.holder]
            assert attempt.counted == count_from_own_view(view, attempt.subject, attempt.round)
            assert attempt.held == attempt.step.secrets
            checked += attempt.slips
    assert {slip.cause for slip in checked} == set(belief.CAUSES)


@pytest.mark.parametrize(("share", "text"), [(1, "100%"), (0.25, "25%"), (0.05**4, "0.0006%")])
def test_a_long_shot_is_not_rounded_to_nothing(share, text):
    assert belief.percent(share, translator("en")) == text
