"""What our own games hold to beyond `check_game`, which cannot play a game master."""

from contextlib import suppress
from dataclasses import fields
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import inspect

from hiddenroles.engine.messages import GAME_MASTER, HOST, CarryOn, Ended, Undo
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import BUILT_IN, GAMES
from hiddenroles.games.insider.rules import messages as insider
from hiddenroles.games.rozvrat.rules import messages as rozvrat
from hiddenroles.games.rozvrat.rules import table
from hiddenroles.games.rozvrat.rules.options import choices
from tests.support.matches import NAMES, Play, unentered

pytestmark = pytest.mark.slow

MAX_MOVES = 60
every_game = pytest.mark.parametrize("game", BUILT_IN)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


def values_of(kind):
    match kind:
        case inspect.UnionType():
            return st.one_of(*map(values_of, kind.types))
        case inspect.IntType():
            return st.integers(kind.ge, min(kind.ge + 5, kind.le))
        case inspect.LiteralType():
            return st.sampled_from(kind.values)
        case inspect.BoolType():
            return st.booleans()
    return st.none()


def draw_play(data, game, **fixed):
    kind = GAMES[game].rules.settings
    chosen = {
        f.name: data.draw(values_of(f.type), label=f.name) for f in inspect.type_info(kind).fields
    } | fixed
    players = data.draw(
        st.sampled_from(GAMES[game].rules.player_counts(kind(**chosen))), label="players"
    )
    return Play(game, players, Random(data.draw(st.integers(), label="seed")), **chosen)


def actors(play):
    return [GAME_MASTER, HOST, *play.players]


def filled_in(move):
    return type(move)("vlastní") if hasattr(move, "text") else move


def console_moves(play):
    """A game master's moves are too many to list, so the cues lead the way instead."""
    state = play.referee
    if play.phase != "table":
        return []
    if absent := unentered(state):
        return [rozvrat.Enter(absent[0], choice) for choice in choices(absent[0], state.alive)]
    rolls = [rozvrat.Roll(cue.step.seat) for cue in table.cues(state) if cue.missing]
    return (rolls or [table.resolution(state)]) + [rozvrat.UndoRound()] * bool(state.rounds)


def positions(play):
    """Play at random, stopping before each move, and end the match one way or another."""
    rng = play.rng
    for _ in range(MAX_MOVES):
        if play.outcome:
            return
        yield play
        moves = [(actor, move) for actor in actors(play) for move in play.options(actor)]
        moves += [(GAME_MASTER, move) for move in console_moves(play)]
        moves += [(HOST, Undo())] * play.game.rules.allows(play.public, HOST, Undo())
        if rng.random() < 0.01:
            play.leave(rng.choice(play.players))
        elif play.game.rules.hourglass(play.public) and rng.random() < 0.2:
            play.time_up()
        else:
            kind = rng.choice(sorted({move.type for _, move in moves}))
            actor, move = rng.choice([pair for pair in moves if pair[1].type == kind])
            play.do(actor, filled_in(move), seconds=rng.random())
    if not play.outcome:
        play.abort()


def snapshot(match):
    """Every field of every viewer's state, also those that `==` leaves out."""

    def slots(value):
        return {name: repr(getattr(value, name)) for name in value.__slots__}

    views = [match.referee, match.public, *match.seats]
    states = [[getattr(view, field.name) for field in fields(view)] for view in views]
    return msgspec.msgpack.encode([states, len(match.facts)], enc_hook=slots)


def all_moves(play):
    """Moves of both games, well-formed but aimed anywhere, the seat past the last included."""
    i, seats = insider, [*play.players, len(play.players), -1]
    return [
        *(kind(seat) for kind in (i.Accuse, i.Vote, i.BreakTie) for seat in [*seats, None]),
        *(kind(flag) for kind in (i.Hands, i.RaiseHand) for flag in (True, False)),
        *map(i.Guessed, seats),
        *(i.Ask(), i.Guess(), i.Strike(0), i.Suspect(-1), i.Suspect(len(play.players))),
        *(i.SetWord(), i.Confirm(), i.ChangeWord(), i.Answer("no"), i.NotGuessed(), i.Proceed()),
        *(i.EndDiscussion(), i.SkipVote(), i.Reveal(), CarryOn(), rozvrat.Choice("save")),
        *(rozvrat.Choice(action, seat) for action in ("snoop", "rozvrat") for seat in seats),
    ]


@seeded
@given(st.data())
def test_a_game_master_always_has_a_way_forward_that_survives_a_restart(data):
    play = draw_play(data, "rozvrat", mode="table")
    for _ in positions(play):
        before = snapshot(play.match)
        assert console_moves(play)
        for move in console_moves(play)[:3]:
            assert play.match.decide(GAME_MASTER, move, play.moment())
        assert snapshot(play.match) == before
    assert snapshot(play.match.copy()) == snapshot(play.match)
    assert [event for _, event in play.match.facts if isinstance(event, Ended)] == [
        play.match.facts[-1][1]
    ]


@every_game
@seeded
@given(st.data())
def test_what_is_not_listed_is_refused_and_changes_nothing(game, data):
    for play in positions(draw_play(data, game)):
        actor = play.rng.choice(actors(play))
        before, listed, chance = snapshot(play.match), play.options(actor), play.rng.getstate()
        for move in set(all_moves(play)) - set(listed):
            play.refuses(actor, move)
        assert (snapshot(play.match), play.rng.getstate()) == (before, chance)


@every_game
@seeded
@given(st.data())
def test_options_steps_and_timers_follow_from_what_is_public(game, data):
    for play in positions(draw_play(data, game)):
        rules, public = play.game.rules, play.public
        for seat, view in enumerate(play.seats):
            assert play.options(seat) == list(rules.options(public, seat))
            assert view.step == public.step
            for read in (rules.phase, rules.waiting_for, rules.hourglass):
                assert read(view) == read(public) == read(play.referee)


@every_game
@settings(seeded, max_examples=150)
@given(st.data(), st.integers(0, 30), st.booleans())
def test_the_host_alone_brings_any_match_to_a_real_ending(game, data, moves, only_carries_on):
    """From any position, everyone falls silent. Rounds of Save never end, so those are a draw."""
    play = draw_play(data, game)
    for _ in zip(range(moves), positions(play), strict=False):
        pass
    if play.outcome:
        return
    for _ in range(20):
        options = [move for move in play.options(HOST) if move != insider.SkipVote()]
        if play.outcome or play.phase == "table":
            break
        step, asked = play.public.step, len(getattr(play.public, "open_questions", ()))
        if CarryOn() not in options:
            play.time_up()
        else:
            play.do(HOST, CarryOn() if only_carries_on else play.rng.choice(options))
        assert play.public.step > step or len(play.public.open_questions) < asked
    if not play.outcome and play.public.rounds_played() is not None:
        play.abort()
    assert play.outcome[0] in ("won", "nobody", "draw", "capped")


KEYS = ["type", "player", "target", "asker", "answer", "text", "risky", "blocks", "dice", "choice"]
WORDS = ["Anna", "vote", "answer", "set_word", "enter", "roll", "snoop", "yes"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=3,
)


@every_game
@settings(seeded, max_examples=150)
@given(st.sampled_from(WORDS) | JSON, st.dictionaries(st.sampled_from(KEYS), JSON))
def test_any_json_gives_a_move_or_a_refusal(game, kind, body):
    with suppress(Refusal):
        assert GAMES[game].rules.read_move({"type": kind, **body}, NAMES).type
