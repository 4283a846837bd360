import pytest

from hiddenroles import charts
from hiddenroles.debrief.page import debrief_page
from hiddenroles.games.rozvrat.narration import belief, hindsight
from hiddenroles.games.rozvrat.narration.belief import Slip
from hiddenroles.i18n import translator
from tests.support.debriefs import recorded, simulated
from tests.support.matches import A, B, C, RozvratPlay, attack, sabotage, see, snoop, steal
from tests.support.numbers import ODD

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
    settings = view.settings
    count = settings.starting_secrets
    for number in range(1, before_round + 1):
        count += number >= view.settings.leaks_from
        choice, told = view.plays[number], view.learned.get(number)
        if choice.target != subject or (told and told.blocked):
            continue
        if choice.type == "snoop":
            lucky = choice.risky and told.dice[0] >= settings.risky_needs
            count += settings.risky_gain * lucky if choice.risky else 1
        elif choice.see_mode == "mine":
            count = told.answer
    return count


@pytest.mark.parametrize(
    "settings", [{}, {"instant_sabotage": True}, ODD | {"faces_per_secret": 1, "save_strength": 3}]
)
def test_counts_agree_with_each_players_own_view_and_truths_with_the_referee(settings):
    checked = []
    for record in simulated("rozvrat", 4, 30, leaks_from=40, **settings):
        for attempt in belief.attempts(record.match.referee):
            view = record.match.seats[attempt.holder]
            assert attempt.counted == count_from_own_view(view, attempt.subject, attempt.round)
            assert attempt.held == attempt.step.secrets
            checked += attempt.slips
    assert {slip.cause for slip in checked} == set(belief.CAUSES)


def miscounted(die, **numbers):
    """Anna counts 5 ST and holds 2, at three faces each. She needs 13, and believes in 4."""
    play = RozvratPlay(**ODD | {"starting_secrets": 0, "save_strength": 3} | numbers)
    play.round({A: snoop(B, risky=True)}, dice=[3])
    play.round({A: attack(B)}, dice=[die])
    play.abort()
    return play


@pytest.mark.parametrize(("die", "false_hope"), [(3, False), (4, True), (12, True), (13, False)])
def test_each_missing_secret_is_worth_the_matchs_faces(die, false_hope):
    state = miscounted(die).referee
    assert belief.attempts(state)[0].false_hope is false_hope
    (save,) = (h.text for h in hindsight.highlights(state, translator("en")) if "Save" in h.title)
    assert save.startswith("Stops 3 ST in round 1.")
    assert (f"is {13 - die} short" in save) is false_hope


def test_a_strong_save_is_one_cause_of_several_missing_secrets():
    page = debrief_page(recorded(miscounted(4)), [], "en", bokeh_url="bokeh.js")
    assert "Gain of a risky Snoop: 5 · Strength of Save: 3" in page
    assert "Save 1× (3 ST)" in page
    assert page.count("Round 1 · Save stops 3 ST") == 1
    assert "Bára: Save · Stops 3 ST" in page
    assert "Bára: Save · On guard" in page


def test_a_save_that_stops_nothing_misleads_nobody():
    assert worst(miscounted(1, save_strength=0)) == (5, 5, [])


def test_counts_and_charts_begin_at_the_starting_secrets():
    play = RozvratPlay(starting_secrets=7)
    play.round({B: steal(A), A: see(C, "theirs")})
    play.abort()
    assert worst(play) == (7, 6, [Slip(1, "steal", B)])
    sources = (each.data_source.data for each in charts.secrets_over_time(recorded(play)).renderers)
    assert next(data["totals"] for data in sources if "totals" in data)[A] == [14, 13]


@pytest.mark.parametrize(
    ("settings", "count"), [({"starting_secrets": 7}, 7), ({"leaks_from": 1}, 2), ({}, 0)]
)
def test_secrets_that_nobody_touched_are_counted_too(settings, count):
    play = RozvratPlay(**settings)
    play.round({}, times=2)
    play.abort()
    page = debrief_page(recorded(play), [], "en", bokeh_url="bokeh.js")
    assert (f"counts {count}, holds {count}" in page) is (count > 0)
    assert ("counts nothing" in page) is (count == 0)


@pytest.mark.parametrize(
    ("share", "text"),
    [(1, "100%"), (0.25, "25%"), (0.05**4, "0.0006%"), (0.05**8, "0.000000004%")],
)
def test_a_long_shot_is_not_rounded_to_nothing(share, text):
    assert belief.percent(share, translator("en")) == text
