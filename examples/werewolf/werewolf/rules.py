"""The rules. Each event is yielded with those who hear of it, and that alone keeps the secrets."""

from collections import Counter
from copy import deepcopy

from hiddenroles.kit import EVERYONE, REFEREE, Audience, Ended, Event, Facts, Moment, Rules

from . import messages as m
from .settings import Settings, player_counts
from .state import Town, evolve

MOST_ROUNDS = 30
NIGHT_MOVES: dict[str, type[m.Point]] = {
    "werewolf": m.Attack,
    "seer": m.Inspect,
    "doctor": m.Protect,
    "villager": m.Suspect,
}
Move = m.Point | m.Vote


def begin(town: Town, moment: Moment) -> Facts:
    cards = town.settings.cards(len(town.names))
    moment.rng.shuffle(cards)
    pack = tuple(seat for seat in town.seats if cards[seat] == "werewolf")
    for seat, role in enumerate(cards):
        yield pack if seat in pack else (seat,), m.RoleDealt(seat, role)
    yield EVERYONE, m.PhaseBegan("night", 1)


def waiting_for(view: Town) -> list[int]:
    """The living who have not chosen. The public hears no night move, so it awaits them all."""
    return [seat for seat in view.living if seat not in view.choices]


def options(view: Town, seat: int) -> list[Move]:
    if seat not in waiting_for(view):
        return []
    others = [other for other in view.living if other != seat]
    if view.phase == "day":
        return [m.Vote(target) for target in (*others, None)]
    return [NIGHT_MOVES[view.roles[seat]](target) for target in others]


def hourglass(view: Town) -> int | None:
    if view.phase == "day":
        return view.settings.day_seconds
    return view.settings.night_seconds * (2 if view.round == 1 else 1)


def decide(town: Town, seat: int, move: Move, moment: Moment) -> Facts:
    audience: Audience = EVERYONE
    event: Event = m.Voted(seat, move.target)
    if isinstance(move, m.Point):
        audience = tuple(_pack(town)) if isinstance(move, m.Attack) else (seat,)
        event = m.Pointed(seat, town.roles[seat], move.target)
    yield audience, event
    if set(waiting_for(town)) <= town.away | {seat}:
        yield from end_phase(_after(town, event), moment)


def end_phase(town: Town, moment: Moment) -> Facts:
    """Count the choices that were made. The hourglass and the host can cut a phase short."""
    return _end_night(town, moment) if town.phase == "night" else _end_day(town)


def _end_night(town: Town, moment: Moment) -> Facts:
    chosen = [(seat, town.roles[seat], to) for seat, to in town.choices.items() if to is not None]
    if attacks := Counter(target for _seat, role, target in chosen if role == "werewolf"):
        victim = attacks.most_common(1)[0][0]  # Of a tie, the one who was pointed at first.
    else:  # A quiet night would tell that a sleeping phone is a werewolf's.
        victim = moment.rng.choice([seat for seat in town.living if seat not in town.werewolves])
        yield REFEREE, m.LotDrawn(victim)
    is_saved = False
    for seat, role, target in chosen:
        if role == "seer":
            yield (seat,), m.Inspected(seat, target, target in town.werewolves)
        elif role == "doctor" and target == victim:
            is_saved = True
            yield REFEREE, m.Saved(seat, victim)
    day = m.PhaseBegan("day", town.round)
    yield from _bury(town, None if is_saved else victim, "attack", then=day)


def _end_day(town: Town) -> Facts:
    votes = Counter(town.choices.values())
    leaders = [target for target, count in votes.items() if count == max(votes.values())]
    night = m.PhaseBegan("night", town.round + 1) if town.round < MOST_ROUNDS else Ended("capped")
    yield from _bury(town, leaders[0] if len(leaders) == 1 else None, "vote", then=night)


def _bury(town: Town, seat: int | None, cause: m.Cause, then: Event) -> Facts:
    news = m.NobodyDied(cause) if seat is None else _death(town, seat, cause)
    yield EVERYONE, news
    yield EVERYONE, _victory(_after(town, news)) or then


def leave(town: Town, seat: int) -> Facts:
    """A leaver dies. A day that awaited nobody else ends, while a night has its hourglass."""
    if seat in town.graves:
        return
    death = _death(town, seat, "leaving")
    yield EVERYONE, death
    town = _after(town, death)
    if victory := _victory(town):
        yield EVERYONE, victory
    elif town.phase == "day" and not waiting_for(town):
        yield from _end_day(town)


def _death(town: Town, seat: int, cause: m.Cause) -> m.Died:
    role = None if town.settings.hidden_graves else town.roles[seat]
    return m.Died(seat, cause, town.round, role)


def _victory(town: Town) -> Ended | None:
    """A side wins as a whole, its dead included."""
    if not (pack := _pack(town)):
        return Ended("won", tuple(seat for seat in town.seats if seat not in town.werewolves))
    return Ended("won", tuple(town.werewolves)) if 2 * len(pack) >= len(town.living) else None


def _pack(town: Town) -> list[int]:
    return [seat for seat in town.werewolves if seat not in town.graves]


def _after(town: Town, event: Event) -> Town:
    """A copy that has heard the event. A rule must not change the state that it is given."""
    town = deepcopy(town)
    evolve(town, event)
    return town


def reveals(town: Town, viewer: int | None, message: Event | Move) -> bool:
    """What a viewer is meant to learn. `check_game` takes all else for a secret."""
    match message:
        case m.Vote() | m.Voted() | m.Died() | m.NobodyDied():
            return True
        case m.Attack() | m.Pointed(role="werewolf") | m.RoleDealt(role="werewolf"):
            return viewer in town.werewolves
        case m.Inspected():
            return viewer == message.seat
    return False


RULES: Rules[Town, Move, Settings] = Rules(
    players=player_counts,
    settings=Settings,
    state=Town,
    events=m.EVENTS,
    moves=(*NIGHT_MOVES.values(), m.Vote),
    begin=begin,
    options=options,
    decide=decide,
    evolve=evolve,
    phase=lambda view: view.phase,
    waiting_for=waiting_for,
    hourglass=hourglass,
    time_up=end_phase,
    leave=leave,
    write_view=lambda view: {"role": view.role, **view.own_fields()},
)
