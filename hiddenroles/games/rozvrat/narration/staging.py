"""What the board shows of a round, and for how long: the news, the steps and the finale."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.narration.sentences import ACTION_NAMES
from hiddenroles.games.rozvrat.rules import RozvratState, Step
from hiddenroles.games.rozvrat.rules.messages import Coup
from hiddenroles.games.rozvrat.rules.rules import coups

ROLL_SECONDS = 1.6
"""How long the dice tumble."""
LONGEST_PAUSE_SECONDS = 1.8
ALL_PAUSES_SECONDS = 5
WINNER_SECONDS = 3.5
ROUND_SECONDS = 0.6
LONGEST_FILLING_SECONDS = 9
FULL_MATRIX_SECONDS = 2
MISCOUNT_SECONDS = 7
MOST_STEPS_SHOWN = 6
MOST_HITS_TOLD_IN_FULL = 2
MOST_FRAMES = 60
MOST_NUMBERS = 2000
"""How many numbers the frames may hold, since each is an element of the page."""


class Finale(NamedTuple):
    """The show's content, and the seconds at which its scenes end."""

    rolls: tuple[Coup, ...]
    """The deciding rolls, and with `news` the failures of that round too."""
    needed: dict[int, int | None]
    """The number needed, by successful attacker."""
    miscount: belief.Belief | None
    roll_ends: float
    filling_seconds: float
    matrix_ends: float
    ends: float


class Frame(NamedTuple):
    at: float
    """Seconds from the start of the show."""
    round: int
    changes: dict[tuple[int, int], int]
    """The new numbers, by holder and subject."""


def finale(state: RozvratState) -> Finale | None:
    """The closing show, or None for a match that was abandoned or had no round."""
    if state.abandoned or not state.rounds:
        return None
    deciding = deciding_steps(state)
    rolls, needed = state.latest_news or coups(deciding), {s.seat: s.needed for s in deciding}
    miscount = belief.worst_miscount(state)
    roll_ends = flash_seconds(len(rolls)) + WINNER_SECONDS if rolls else 0
    filling = min(LONGEST_FILLING_SECONDS, ROUND_SECONDS * len(state.rounds))
    matrix_ends = roll_ends + filling + FULL_MATRIX_SECONDS
    ends = matrix_ends + (MISCOUNT_SECONDS if miscount else 0)
    return Finale(rolls, needed, miscount, roll_ends, filling, matrix_ends, ends)


def frames(state: RozvratState, show: Finale) -> list[Frame]:
    """The frames of the matrix filling up: one a round, or fewer in a long match."""
    cells, total = list(product(state.seats, repeat=2)), len(state.rounds)
    count = min(total, MOST_FRAMES, MOST_NUMBERS // len(cells))
    places = {total * n // count: n for n in range(1, count + 1)}
    before, found = state.first_ledger().held, []
    for played, (resolved, held) in enumerate(state.matrices(), 1):
        if played in places:
            changes = {(x, y): held[x][y] for x, y in cells if held[x][y] != before[x][y]}
            at = show.roll_ends + show.filling_seconds * places[played] / count
            found.append(Frame(round(at, 2), resolved.round, changes))
            before = held
    return found


def pause_seconds(count: int) -> float:
    """The seconds between flashes of news. Many come faster, since the next round is on."""
    return round(min(LONGEST_PAUSE_SECONDS, ALL_PAUSES_SECONDS / max(1, count - 1)), 2)


def flash_seconds(count: int) -> float:
    """The seconds until the last of so many flashes shows its outcome."""
    return round((count - 1) * pause_seconds(count) + ROLL_SECONDS, 2) if count else 0


def deciding_steps(state: RozvratState) -> list[Step]:
    """The successful attacks of the last round, if that round ended the match."""
    if not state.rounds or state.rounds[-1].round != state.round:
        return []
    return [step for step in state.rounds[-1].steps if step.success]


def has_many_hits(steps: Sequence[Step]) -> bool:
    """Whether so many attacks succeeded that the stage has only one line for each."""
    return sum(bool(step.success) for step in steps) > MOST_HITS_TOLD_IN_FULL


def foremost(steps: Sequence[Step]) -> tuple[list[Step], list[Step]]:
    """The steps to show, and the routine ones to fold. Attacks come first, and hits before all."""
    if has_many_hits(steps):
        return [s for s in steps if s.success], [s for s in steps if not s.success]
    ranked = sorted(steps, key=lambda step: (not step.success, step.success is None))
    if len(steps) <= MOST_STEPS_SHOWN:
        return ranked, []
    ranked.sort(key=_routine)
    telling = sum(step.choice.type != "save" or step.blocked for step in steps)
    shown = min(telling, MOST_STEPS_SHOWN - 1)
    return ranked[:shown], ranked[shown:]


def counts_in_words(steps: Sequence[Step]) -> str:
    counts = Counter(step.choice.type for step in steps)
    return ", ".join(f"{count}× {ACTION_NAMES[action]}" for action, count in counts.most_common())


def _routine(step: Step) -> int:
    if step.success is not None:
        return 0
    if step.blocked or step.stopped or step.dice or step.until:
        return 1
    return 3 if step.choice.type == "save" else 2
