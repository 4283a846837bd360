from random import Random

import pytest

from hiddenroles.engine.messages import GAME_MASTER, HOST, CarryOn
from hiddenroles.games.rozvrat.rules import RULES, table
from hiddenroles.games.rozvrat.rules import messages as m
from tests.support.matches import (
    SAVE,
    A,
    B,
    C,
    D,
    Play,
    RozvratPlay,
    attack,
    sabotage,
    see,
    snoop,
)  # fmt: skip


class TablePlay(RozvratPlay):
    def __init__(self, players=3, **settings):
        super().__init__(players, mode="table", **settings)

    def command(self, move):
        return self.do(GAME_MASTER, move)

    def enter(self, choices):
        for seat in self.public.alive:
            self.command(m.Enter(seat, choices.get(seat, SAVE)))

    def play(self, choices, dice=None):
        self.enter(choices)
        for seat, faces in (dice or {}).items():
            self.command(m.Roll(seat, faces))
        self.command(table.resolution(self.referee))

    @property
    def cues(self):
        return [(cue.step.seat, cue.missing) for cue in table.cues(self.referee)]


def test_only_the_game_master_acts_and_no_timer_runs():
    play = TablePlay(round_seconds=30)
    for actor, move in [(A, SAVE), (A, m.Enter(A, SAVE)), (HOST, m.Enter(A, SAVE))]:
        play.refuses(actor, move)
    play.refuses(HOST, CarryOn())
    assert (RULES.hourglass(play.public), play.waiting_for) == (None, [])
    RozvratPlay().refuses(GAME_MASTER, m.Enter(A, SAVE))


def test_nobody_is_woken_until_every_die_and_finger_is_noted():
    play = TablePlay()
    play.command(m.Enter(A, attack(B)))
    play.command(m.Enter(B, SAVE))
    assert play.cues == []
    play.command(m.Enter(C, m.Choice("steal")))
    assert play.cues == []
    play.refuses(GAME_MASTER, m.Resolve())
    play.command(m.Enter(C, m.Choice("steal", A)))
    assert play.cues == [(A, "dice")]


def test_cues_follow_the_order_of_resolution_and_ask_for_signs_before_dice():
    play = TablePlay(5)
    play.enter(
        {A: attack(B), B: m.Choice("sabotage", A, True), C: m.Choice("see"), D: snoop(C, True)}
    )
    assert (play.cues, table.cues(play.referee)[0].sides) == ([(D, "dice")], 6)
    play.refuses(GAME_MASTER, m.Roll(A, (3,)))
    play.command(m.Roll(D, (6,)))
    assert play.cues == [(D, None), (C, "sign")]
    play.command(m.Enter(C, m.Choice("see", D)))
    assert play.cues[-1] == (C, "sign")
    play.command(m.Enter(C, see(D, "theirs")))
    assert (play.cues[-1], table.cues(play.referee)[1].step.answer) == ((B, "sign"), 2)
    play.refuses(GAME_MASTER, m.Roll(B, (3,)))
    play.command(m.Enter(B, sabotage(A, "see", True)))
    play.command(m.Roll(B, (3,)))
    last = table.cues(play.referee)[-1]
    assert (last.step.seat, last.missing, last.sides, last.step.needed) == (A, "dice", 20, 20)
    play.refuses(GAME_MASTER, m.Resolve())
    play.command(m.Roll(A, (3,)))
    assert table.resolution(play.referee) == m.Resolve()


def test_a_blocked_player_is_woken_but_rolls_nothing():
    play = TablePlay()
    play.play({A: sabotage(B, "rozvrat")})
    play.enter({B: attack(A)})
    assert play.cues == [(B, None)]
    play.refuses(GAME_MASTER, m.Roll(B, (20,)))


@pytest.mark.parametrize(
    ("seat", "dice"), [(A, (0,)), (A, (7,)), (A, ()), (A, (1, 1)), (B, (21,)), (C, None), (9, None)]
)
def test_impossible_dice_are_refused(seat, dice):
    play = TablePlay()
    play.enter({A: snoop(B, True), B: attack(A)})
    play.command(m.Roll(A, (6,)))
    play.refuses(GAME_MASTER, m.Roll(seat, dice))


@pytest.mark.parametrize(
    ("seat", "choice"),
    [
        (A, snoop(A)),
        (A, snoop(D)),
        (D, SAVE),
        (-1, SAVE),
        (A, m.Choice("save", B)),
        (A, m.Choice("steal", B, risky=True)),
        (A, m.Choice("snoop", B, see_mode="mine")),
        (A, m.Choice("see", B, blocks="see")),
    ],
)
def test_impossible_entries_are_refused(seat, choice):
    play = TablePlay(4)
    play.leave(D)
    play.refuses(GAME_MASTER, m.Enter(seat, choice))


def test_the_app_can_roll_and_a_mistyped_die_can_be_corrected():
    play = TablePlay()
    play.enter({A: attack(B)})
    play.rng.script = [20]
    play.command(m.Roll(A))
    assert table.cues(play.referee)[0].step.success
    play.command(m.Roll(A, (2,)))
    play.command(m.Resolve())
    assert (play.public.alive, play.referee.ledger.failures) == ((A, B, C), [0, 1, 0])


def test_a_corrected_target_keeps_the_die_but_another_action_or_count_of_dice_does_not():
    play = TablePlay()
    play.play({A: attack(C)}, {A: (1,)})
    play.enter({A: snoop(B, True)})
    play.command(m.Roll(A, (5,)))
    play.command(m.Enter(A, snoop(C, True)))
    assert play.cues == [(A, None)]
    play.command(m.Enter(A, attack(B)))
    assert play.cues == [(A, "dice")]
    play.command(m.Roll(A, (20,)))
    play.command(m.Enter(A, attack(C)))
    assert play.cues == [(A, "dice")]


def test_the_board_hears_nothing_of_a_round_but_who_is_out():
    play = TablePlay()
    play.play({A: attack(B), C: see(A)}, {A: (20,)})
    heard = list(play.match.latest_public_events())
    assert heard == [m.RoundBegan(2), m.Eliminated(B, 1), m.RoundBegan(1)]


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [({"first_strike": True}, ("won", {A})), ({"round_cap": 1}, ("capped", set()))],
)
def test_a_last_round_must_be_confirmed_and_cannot_be_undone(settings, outcome):
    play = TablePlay(**settings)
    play.enter({A: attack(B)})
    play.command(m.Roll(A, (20,)))
    play.refuses(GAME_MASTER, m.Resolve())
    play.command(m.Resolve(ends_match=True))
    assert play.outcome == outcome
    play.refuses(GAME_MASTER, m.UndoRound())


def test_an_undo_restores_everything_deletes_nothing_and_leaves_the_round_entered():
    play = TablePlay(5, leaks_from=1)
    play.refuses(GAME_MASTER, m.UndoRound())
    play.play({A: snoop(B), B: see(A)})
    held = play.held
    choices = {A: snoop(B), B: sabotage(A, "see"), C: attack(D), D: attack(A)}
    play.play(choices, {C: (20,), D: (1,)})
    undone, facts = play.referee.rounds[-1], list(play.match.facts)

    play.command(m.UndoRound())
    ledger = play.referee.ledger
    assert (play.held, ledger.blocks, ledger.failures) == (held, {}, [0] * 5)
    assert (play.public.round, len(play.public.alive), play.public.eliminated) == (2, 5, {})
    assert (play.seats[C].learned, play.match.facts[: len(facts)]) == ({}, facts)

    play.command(m.Resolve())
    assert play.referee.rounds[1:] == [undone]


def test_an_undo_never_brings_a_leaver_back():
    play = TablePlay(4)
    play.play({})
    play.leave(D)
    play.play({})
    for _ in range(2):
        play.command(m.UndoRound())
        assert play.public.alive == tuple(play.referee.entries) == (A, B, C)
    assert play.public.eliminated == {D: 1}


@pytest.mark.parametrize("seed", range(12))
def test_a_table_gets_the_same_results_as_phones_despite_undos(seed):
    rng = Random(seed)
    rules = {"leaks_from": 4, "instant_sabotage": seed % 2 == 0, "first_strike": seed % 3 == 0}
    phones, at_table = Play("rozvrat", 5, rng, **rules), TablePlay(5, **rules)
    while not phones.outcome:
        for seat in phones.public.alive:
            action = rng.choice(m.ACTIONS)
            phones.do(seat, rng.choice([c for c in phones.options(seat) if c.type == action]))
        steps = phones.referee.rounds[-1].steps
        at_table.play({s.seat: s.choice for s in steps}, {s.seat: s.dice for s in steps if s.dice})
        if not phones.outcome and rng.random() < 0.2:
            at_table.command(m.UndoRound())
            at_table.command(m.Resolve())
        assert at_table.held == phones.referee.held_now()
    assert (at_table.referee.rounds, at_table.outcome) == (phones.referee.rounds, phones.outcome)
