"""`check_game`: which matches it plays, and how closely it looks at each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import fields
from functools import partial
from itertools import count, islice
from pathlib import Path
from random import Random
from sys import maxsize
from tempfile import TemporaryDirectory
from traceback import format_exception_only
from typing import TypeVar

from hiddenroles.analysis.match_set import load_matches
from hiddenroles.checking.play import RandomPlay, Setup
from hiddenroles.checking.twins import Notes, Witness, outputs, state_as_text
from hiddenroles.debrief.page import debrief_page
from hiddenroles.engine.declaring import BrokenGame
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import Setting, SettingValue, read_settings
from hiddenroles.games import GAMES
from hiddenroles.i18n import LANGUAGES
from hiddenroles.kit.declaration import check_declaration, check_parts, check_player_counts
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Entry, Header, Participant, Record
from hiddenroles.store.writer import Database

__tracebackhide__ = True  # So pytest shows the complaint, and not this file.

T = TypeVar("T")
MOST_MOVES = 600
TWINS, TWIN_MOVES = 20, 60
"""How many twins a match gets, and how far they are played. Only their events are compared."""
DRAWN_TWINS, DRAWN_SEATS, DRAWN_SHARE = 2, 2, 0.1
"""Drawing pages is slow, so it is done for few twins and seats, at new steps and some moves."""


def check_game(game: AnyGame, *, setups: int = 12, seed: int = 0) -> None:
    """Play a game at random, and raise `BrokenGame` for a leak, a dead end or a wrong declaration.

    It tries `setups` combinations of settings and numbers of players. Each has a match and its
    twins, which differ in chance or in moves. `Game.reveals` says who may notice that. Passing is
    no proof: more `setups`, or another `seed`, reach rarer positions.
    """
    check_parts(check_declaration(game))
    if setups < 1:
        raise ValueError(f"`setups` must be at least 1, not {setups}.")
    ended: list[RandomPlay] = []
    with GAMES.standing_in(game):
        for setup in islice(_setups(game, seed), setups):
            ended += _run(partial(_check_setup, setup), str(setup))[:1]
        if not ended:
            raise BrokenGame(
                f"Dead end: no random match of {game.name} was played to its end in {MOST_MOVES} "
                'moves. The rules must yield an `Ended` other than "void".'
            )
        _run(partial(_check_ended, game, ended), "in a debrief, table, summary or habit")


def _setups(game: AnyGame, seed: int) -> Iterator[Setup]:
    """The defaults with the fewest and the most players, the presets, and then random ones."""
    rng = Random(seed)
    named = [{}, {}, *(preset.settings for preset in game.presets.values())]
    named += [game.bots.needs] * bool(game.bots.needs)
    for number in count():
        given = named[number] if number < len(named) else {
            name: _any_value(setting, rng)
            for name, setting in game.settings.items()
            if rng.random() < 0.6
        }  # fmt: skip
        with suppress(Refusal):  # A game can refuse a combination.
            settings = read_settings(game.rules.settings, given)
            counts = check_player_counts(game, settings)
            # Twins at a small table meet in the same public history more often.
            players = counts[-number] if number < 2 else min(rng.choices(counts, k=3))
            if not settings.at_table:  # A game master's moves cannot be listed.
                yield Setup(game, settings, players, rng.getrandbits(32))
            elif number < 2:
                raise BrokenGame("`check_game` cannot play a game that needs a game master.")


def _any_value(setting: Setting, rng: Random) -> SettingValue:
    if setting.lengths:
        return tuple(rng.choices(setting.choices, k=rng.choice(setting.lengths[:5])))
    if setting.numbers:
        values = [*setting.numbers[:3], setting.numbers[-1], rng.choice(setting.numbers)]
        return None if setting.optional and rng.random() < 0.2 else rng.choice(values)
    return rng.choice(setting.choices) if setting.choices else rng.random() < 0.5


def _run(check: Callable[[], T], where: str) -> T:
    """Run a check, and make any error a `BrokenGame` that says where it came."""
    try:
        return check()
    except BrokenGame as error:
        raise BrokenGame(f"{error}\n({where})") from error.__cause__
    except Exception as error:
        cause = "".join(format_exception_only(error)).strip()
        raise BrokenGame(f"The game's code raised {cause}\n({where})") from error


def _check_setup(setup: Setup) -> list[RandomPlay]:
    """Check a match and its twins. Returns those that were played to their end."""
    notes: Notes = {}
    rng, first = Random(setup.seed), RandomPlay(setup)
    draws = _follow(first, notes, MOST_MOVES, is_drawn=True)
    _check_replay(first)
    plays = [first]
    for variant in range(1, TWINS + 1):
        # Every other twin differs in the deal, if that has any chance in it.
        start = rng.randrange((variant % 2 and draws[0]) or draws[:TWIN_MOVES][-1] or 1)
        length = 1 if variant <= DRAWN_TWINS else rng.choice([1, 3, 10, maxsize])
        plays.append(RandomPlay(setup, range(start, start + length), variant))
        _follow(plays[-1], notes, TWIN_MOVES, is_drawn=variant <= DRAWN_TWINS)
    return [play for play in plays if (end := play.match.public.outcome) and end.ending != "void"]


def _follow(play: RandomPlay, notes: Notes, moves: int, is_drawn: bool) -> list[int]:
    """Play a match before a witness. Returns how many draws it had made after each move."""
    setup, public, witness = play.setup, play.match.public, Witness(play, notes)
    rng, language = Random(setup.seed), LANGUAGES[setup.seed % len(LANGUAGES)]
    viewers = [None, *rng.sample(public.seats, min(DRAWN_SEATS, setup.players))]
    draws, step = list[int](), None
    for happening in islice(play.happenings(), moves):
        draws.append(play.chance.draws)
        if not public.outcome:  # The ending may tell anything.
            witness.hear(happening)
        is_due = len(draws) <= TWIN_MOVES and (public.step != step or rng.random() < DRAWN_SHARE)
        for viewer in viewers if is_drawn and (is_due or public.outcome) else ():
            made = outputs(play, viewer, language)
            witness.see(viewer, {} if public.outcome else made)
        step = public.step
    return draws


def _check_replay(play: RandomPlay) -> None:
    """A restart folds the stored events again, and a seeded simulation plays again."""
    match, again = play.match, RandomPlay(play.setup)
    list(islice(again.happenings(), MOST_MOVES))
    if again.match.facts != match.facts:
        raise BrokenGame(
            "The same seed gave another match. Take all chance from `moment.rng`, and keep "
            "nothing outside the state."
        )
    if state_as_text(match.copy().referee) != state_as_text(again.match.referee):
        raise BrokenGame(
            "The referee's state does not follow from the events, so a restart would lose part of "
            "it. Only `evolve` may change a state."
        )
    state = match.referee
    for name in {*dir(state)} - {*dir(type(state)), *(field.name for field in fields(state))}:
        raise BrokenGame(f"`evolve` sets `{name}`, which is no field of {type(state).__name__}.")
    roles = play.setup.game.roles
    for role in map(state.role_of, state.seats):
        if role is not None and role not in roles:
            raise BrokenGame(f"The role “{role}” needs a label in `Game(roles=…)`.")


def _check_ended(game: AnyGame, plays: Sequence[RandomPlay]) -> None:
    """Store ended matches, and make their debriefs, tables, summaries and habits."""
    records = [_record(play, str(number)) for number, play in enumerate(plays)]
    for record in records:
        debrief_page(record, records[:2], "cs")
    with TemporaryDirectory() as folder:
        with closing(Database(Path(folder))) as database, database.transaction():
            for record in records:
                database.complete_match(record)
        matches = load_matches([Path(folder)])
        for name in "matches", "seats", *(table.name for table in game.tables.own):
            matches.frame_of_game(game, name)
        for summary in game.summaries.values():
            for by in *summary.by, "group":
                summary.compute(*(matches.frame_of_game(game, t) for t in summary.tables), by)
        for habit in game.habits:
            habit.chances(*(matches.frame_of_game(game, table) for table in habit.tables))


def _record(play: RandomPlay, match_id: str) -> Record:
    setup, names = play.setup, play.match.public.names
    players = tuple(Participant(name, name, seat, "random") for seat, name in enumerate(names))
    header = Header(match_id, "check", "TEST", setup.game, setup.settings, players, True, 0.0)
    return Record(header, [Entry(at, None, *fact) for at, fact in enumerate(play.match.facts)])
