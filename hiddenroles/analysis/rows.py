"""The rows of each table, in the order of its columns in `columns.TABLES`."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations

from hiddenroles.analysis.columns import SETTINGS, Row
from hiddenroles.analysis.sources import Source, excerpt, excerpts, stored_rows
from hiddenroles.engine.messages import GAME_MASTER, HOST, Renamed
from hiddenroles.engine.text import identity
from hiddenroles.games.insider.messages import BallotCast
from hiddenroles.games.insider.state import InsiderState
from hiddenroles.games.rozvrat.messages import Chose, RoundResolved
from hiddenroles.games.rozvrat.rules import chance
from hiddenroles.games.rozvrat.state import Ledger, RozvratState
from hiddenroles.i18n import LANGUAGES
from hiddenroles.store.records import event_decoder, to_json
from hiddenroles.words.builtin import builtin_deck

UNDECIDED = ("unrecorded", "void")
ROUNDS = ("round_resolved", "round_undone")
ACTORS = {None: None, HOST: "host", GAME_MASTER: "game_master"}


# Both games


def matches(sources: Sequence[Source]) -> Iterator[Row]:
    for header, _, state, names, ended_at in excerpts(sources, *ROUNDS):
        yield (
            header.match_id,
            header.session_id,
            header.room,
            header.game,
            _milliseconds(header.started_at),
            _milliseconds(ended_at),
            len(names),
            sum(player.bot is not None for player in header.players),
            header.simulated,
            state.outcome.ending,
            len(state.rounds) if isinstance(state, RozvratState) else None,
            *(getattr(header.settings, name, None) for name in SETTINGS),
        )


def seats(sources: Sequence[Source]) -> Iterator[Row]:
    types = ("role_dealt", "eliminated", "left", "round_undone")
    for header, _, state, names, _ in excerpts(sources, *types):
        rozvrat = isinstance(state, RozvratState)
        for seat, player in enumerate(header.players):
            yield (
                header.match_id,
                seat,
                names[seat],
                player.player_id,
                player.bot,
                None if rozvrat else state.roles.get(seat),
                None if state.outcome.ending in UNDECIDED else seat in state.outcome.winners,
                state.eliminated.get(seat) if rozvrat else None,
                seat in state.left if rozvrat else None,
                player.name,
                player.colour,
            )


def events(sources: Sequence[Source]) -> Iterator[Row]:
    for source, rows in stored_rows(sources):
        names = excerpt(source, [row for row in rows if row[4] in ("renamed", "ended")]).names
        match_id, decode = source.header.match_id, event_decoder(source.header.game).decode
        for seq, at, actor, audience, kind, data in rows:
            # All other events name players by seat, so no text is ever searched for nicknames.
            if kind == "renamed" and source.anonymous:
                seat = decode(data).seat
                data = to_json(Renamed(seat, names[seat]))
            by = (ACTORS[actor], None) if actor in ACTORS else ("player", names[actor])
            yield match_id, seq, _milliseconds(at), kind, *by, audience, data


def _milliseconds(seconds: float) -> int:
    """As fine as a time can be in xlsx, so that every format holds the same value."""
    return round(seconds * 1000)


def _name(names: list[str], seat: int | None) -> str | None:
    return None if seat is None else names[seat]


# Zasvěcenec


def insider(sources: Sequence[Source]) -> Iterator[Row]:
    types = (
        "revealed", "word_changed", "word_guessed", "word_missed",
        "phase_began", "hands_counted", "accused",
    )  # fmt: skip
    for header, happened, state, names, _ in excerpts(sources, *types, game="insider"):
        missed = any(event.type == "word_missed" for event in happened)
        decided = state.outcome.ending not in UNDECIDED
        yield (
            header.match_id,
            state.word,
            *_labels().get(identity(state.word or ""), (None, None)),
            state.word_changes,
            state.discarded,
            True if state.guess else False if missed else None,
            _name(names, state.guesser),
            round(state.guess.seconds, 3) if state.guess else None,
            (state.poll or "none") if decided else None,
            state.majority,
            _name(names, state.accused.player) if state.accused else None,
            _correct(state) if decided else None,
        )


def _correct(state: InsiderState) -> bool | None:
    """Whether the deciding vote found the role that it sought, or rightly said "nobody"."""
    if state.accused:
        sought = state.holder("traitor" if state.poll == "traitor" else "insider")
        return state.accused.player == sought
    if state.poll == "hands":
        return bool(state.majority) and state.guesser == state.holder("insider")
    return None


@cache
def _labels() -> dict[str, tuple[str | None, str | None]]:
    """A match does not record its language, so a label on which the decks differ is unknown."""
    labels: dict[str, tuple[str | None, str | None]] = {}
    for language in LANGUAGES:
        for word in builtin_deck(language):
            key = identity(word.text)
            category, difficulty = labels.get(key, (word.category, word.difficulty))
            labels[key] = (
                category if category == word.category else None,
                difficulty if difficulty == word.difficulty else None,
            )
    return labels


def answers(sources: Sequence[Source]) -> Iterator[Row]:
    for match in excerpts(sources, "answered", "answer_undone", game="insider"):
        for given in match.state.answers:
            asker = _name(match.names, given.asker)
            yield match.header.match_id, round(given.seconds, 3), asker, given.answer


def votes(sources: Sequence[Source]) -> Iterator[Row]:
    types = ("ballot_cast", "ballots_opened")
    for header, happened, state, names, _ in excerpts(sources, *types, game="insider"):
        for ballot in (event.ballot for event in happened if isinstance(event, BallotCast)):
            hand = "yes" if ballot.raised else "no"
            choice = hand if ballot.poll == "hands" else _name(names, ballot.player)
            yield header.match_id, ballot.poll, names[ballot.seat], choice, ballot in state.ballots


# Rozvrat


def actions(sources: Sequence[Source]) -> Iterator[Row]:
    for match in excerpts(sources, *ROUNDS, game="rozvrat", defaults=True):
        match_id, names = match.header.match_id, match.names
        defaults = _defaults(match.events)
        for resolved in match.state.rounds:
            number = resolved.round
            silent = defaults[number]
            for step in resolved.steps:
                choice, dice, secrets = step.choice, step.dice, step.secrets
                yield (
                    match_id,
                    number,
                    names[step.seat],
                    choice.type,
                    None if choice.target is None else names[choice.target],
                    choice.risky,
                    choice.see_mode,
                    choice.blocks,
                    step.seat in silent,
                    step.blocked,
                    " ".join(map(str, dice)) if dice else None,
                    step.answer,
                    step.success,
                    step.amount if choice.type in ("snoop", "steal", "sabotage") else None,
                    step.stopped if choice.type in ("snoop", "steal") else None,
                    step.until,
                    secrets,
                    step.needed,
                    # Four d20s give eight decimals at most. The rest is floating-point noise.
                    None if secrets is None else round(chance(secrets, len(dice)), 8),
                )


def _defaults(happened: Sequence[object]) -> dict[int, list[int]]:
    """The seats that did not choose, by round. Their Saves come just before its resolution."""
    rounds: dict[int, list[int]] = {}
    silent: list[int] = []
    for event in happened:
        if isinstance(event, RoundResolved):
            rounds[event.round], silent = silent, []
        elif isinstance(event, Chose):
            silent.append(event.seat)
    return rounds


def holdings(sources: Sequence[Source]) -> Iterator[Row]:
    for header, _, state, names, _ in excerpts(sources, *ROUNDS, game="rozvrat"):
        ledger = Ledger(len(names))
        for resolved in state.rounds:
            ledger.write(resolved)
            for holder, subject in permutations(sorted(step.seat for step in resolved.steps), 2):
                secrets = ledger.held[holder][subject]
                yield header.match_id, resolved.round, names[holder], names[subject], secrets
