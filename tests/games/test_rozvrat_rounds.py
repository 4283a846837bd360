import pytest

from hiddenroles.engine.match import hears
from hiddenroles.engine.messages import GAME_MASTER, HOST, CarryOn
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.rules import RULES
from hiddenroles.games.rozvrat.rules import messages as m
from tests.support.matches import (
    SAVE,
    A,
    B,
    C,
    D,
    E,
    RozvratPlay,
    attack,
    sabotage,
    see,
    snoop,
    steal,
)  # fmt: skip


def heard(play, seat):
    return [event for audience, event in play.match.facts if hears(seat, audience)]


def test_three_to_twelve_can_play():
    assert RULES.player_counts(RULES.settings()) == range(3, 13)


def test_a_choice_can_be_replaced_unseen_until_the_round_resolves():
    play = RozvratPlay()
    play.do(A, attack(B))
    before = heard(play, B)
    play.do(A, snoop(B))
    assert (heard(play, B), play.waiting_for) == (before, [B, C])
    assert RULES.write_view(play.seats[A])["choice"]["type"] == "snoop"
    play.do(B, see(A))
    play.do(C, SAVE)
    assert (play.held[A][B], play.public.round) == (1, 2)
    assert RULES.write_view(play.seats[A])["choice"] is None


def test_nobody_targets_themselves_or_the_eliminated_who_have_no_moves():
    play = RozvratPlay()
    play.round({A: attack(C)}, dice=[20])
    assert {choice.target for choice in play.options(A)} == {B, None}
    assert len(play.options(A)) == 2 + 1 + 1 + 2 + 12 + 1
    for actor, choice in [(A, snoop(A)), (A, snoop(C)), (C, SAVE), (GAME_MASTER, SAVE)]:
        play.refuses(actor, choice)


@pytest.mark.parametrize(
    "choice",
    [
        m.Choice("snoop"),
        m.Choice("save", B),
        m.Choice("see", B),
        m.Choice("sabotage", B),
        m.Choice("steal", B, risky=True),
        m.Choice("snoop", B, blocks="see"),
    ],
)
def test_a_choice_with_missing_or_needless_parts_is_refused(choice):
    RozvratPlay().refuses(A, choice)


@pytest.mark.parametrize("cause", ["timer", "host"])
def test_a_missing_choice_becomes_save_and_is_recorded_as_a_default(cause):
    play = RozvratPlay(round_seconds=30)
    play.do(A, snoop(B))
    facts = play.time_up() if cause == "timer" else play.do(HOST, CarryOn())
    assert facts[:2] == [((seat,), m.Chose(seat, SAVE, default=True)) for seat in (B, C)]
    assert [step.choice for step in play.referee.rounds[0].steps] == [SAVE, SAVE, snoop(B)]
    assert play.held[A][B] == 0


def test_a_player_learns_neither_their_gain_nor_what_was_done_to_them():
    quiet, busy = RozvratPlay(), RozvratPlay()
    quiet.round({A: snoop(B, True), B: see(A)}, dice=[6])
    quiet.round({A: snoop(B), B: see(A)})
    busy.round({A: snoop(B, True), C: sabotage(A, "snoop")}, dice=[6])
    busy.round({A: snoop(B), B: steal(A), C: attack(A)}, dice=[3])
    assert (quiet.held[A][B], busy.held[A][B]) == (3, 0)
    for viewer in (A, None):
        assert heard(quiet, viewer) == heard(busy, viewer)
    assert quiet.options(A) == busy.options(A)


@pytest.mark.parametrize(
    ("choice", "told"),
    [
        *((c, True) for c in (snoop(A, True), sabotage(A, "see", True), see(A), attack(A))),
        *((c, False) for c in (snoop(A), sabotage(A, "see"), steal(A), SAVE)),
    ],
)
def test_a_block_is_told_only_where_a_die_or_an_answer_was_due(choice, told):
    play = RozvratPlay()
    play.round({A: sabotage(B, choice.type)})
    assert choice in play.options(B)
    play.round({B: choice})
    assert play.seats[B].learned == ({2: m.Learned(B, 2, (), None, True)} if told else {})


def test_the_last_player_standing_wins():
    play = RozvratPlay()
    play.round({A: attack(B), B: attack(C)}, dice=[20, 20])
    assert play.outcome == ("won", {A})
    assert play.public.eliminated == {B: 1, C: 1}


def test_a_duel_in_which_both_succeed_is_a_draw():
    play = RozvratPlay()
    play.round({A: attack(C), B: attack(C)}, dice=[20, 20])
    play.round({A: attack(B), B: attack(A)}, dice=[20, 20])
    assert play.outcome == ("draw", set())


def test_a_match_that_the_host_ends_is_a_draw():
    play = RozvratPlay()
    play.abort()
    assert play.outcome == ("draw", set())


def test_a_leaver_is_eliminated_and_everyone_chooses_again():
    play = RozvratPlay(4)
    play.do(A, snoop(D))
    play.do(B, SAVE)
    play.leave(D)
    assert (play.public.eliminated, play.public.round, play.waiting_for) == ({D: 1}, 1, [A, B, C])
    assert RULES.write_view(play.seats[A])["choice"] is None
    assert play.leave(D) == []
    play.leave(C)
    play.leave(A)
    assert play.outcome == ("won", {B})


@pytest.mark.parametrize(
    ("choices", "dice", "outcome"),
    [
        ({A: attack(B)}, [19], None),
        ({A: attack(B), C: attack(B)}, [20, 1], ("won", {A})),
        ({A: attack(B), C: attack(D)}, [20, 20], ("won", {A, C})),
        ({A: attack(B), B: attack(E)}, [20, 20], ("won", {A})),
        ({A: attack(B), B: attack(A)}, [20, 20], ("draw", set())),
    ],
)
def test_first_strike_goes_to_the_successful_attackers_still_standing(choices, dice, outcome):
    play = RozvratPlay(5, first_strike=True)
    play.round(choices, dice)
    assert play.outcome == outcome


def test_the_last_player_standing_wins_under_first_strike_too():
    play = RozvratPlay(first_strike=True)
    play.round({A: attack(B), B: attack(A)}, dice=[20, 20])
    assert play.outcome == ("won", {C})


def test_leaks_come_at_the_start_of_each_round_from_the_named_one():
    play = RozvratPlay(leaks_from=3)
    assert [play.round({A: see(B)})[A].answer for _ in range(5)] == [0, 0, 1, 2, 3]
    assert play.referee.ledger.held == [[0, 3, 3], [3, 0, 3], [3, 3, 0]]


def test_an_eliminated_players_row_and_column_freeze():
    play = RozvratPlay(leaks_from=1)
    play.round({A: attack(C)}, dice=[19])
    play.round(times=2)
    assert play.held == [[0, 4, 1], [4, 0, 1], [1, 1, 0]]


def test_a_round_that_restarts_after_a_leaver_leaks_once():
    play = RozvratPlay(4, leaks_from=1)
    play.leave(D)
    assert play.round({A: see(B)})[A].answer == 1


@pytest.mark.parametrize(
    ("dice", "outcome"),
    [([1, 1], ("capped", set())), ([1, 20], ("capped", set())), ([20, 20], ("won", {A}))],
)
def test_the_cap_ends_the_match_unless_that_round_decides_it(dice, outcome):
    play = RozvratPlay(round_cap=2)
    play.round()
    assert play.outcome is None
    play.round({A: attack(B), B: attack(C)}, dice)
    assert play.outcome == outcome


@pytest.mark.parametrize("action", [SAVE, see(C)])
@pytest.mark.parametrize(("die", "rounds"), [(None, 1), (4, 0), (5, 2)])
def test_an_instant_sabotage_blocks_from_its_own_round(die, rounds, action):
    play = RozvratPlay(instant_sabotage=True)
    first = play.round({C: sabotage(A, action.type, bool(die)), A: action}, [die] if die else [])
    blocked = [first[A].blocked, *(play.round({A: action})[A].blocked for _ in range(2))]
    assert blocked == [n < rounds for n in range(3)]


def test_an_instant_sabotage_cannot_stop_a_sabotage_of_the_same_round():
    play = RozvratPlay(instant_sabotage=True)
    choices = {A: sabotage(B, "sabotage", True), B: sabotage(C, "save")}
    steps = play.round(choices, dice=[6])
    assert (steps[B].blocked, steps[C].blocked) == (False, True)
    assert play.round({B: sabotage(C, "save")})[B].blocked


def test_the_book_preset_has_no_house_rule_and_the_short_one_ends_a_stalled_match():
    assert RozvratPlay(**GAME.presets["book"].settings).public.settings == RULES.settings()
    play = RozvratPlay(**GAME.presets["short"].settings)
    play.round(times=GAME.presets["short"].settings["leaks_from"] + 17)
    play.round({A: attack(B)}, dice=[1])
    assert play.outcome == ("won", {A})
