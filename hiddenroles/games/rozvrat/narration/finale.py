"""The show at the end: the deciding roll, the matrix filling up, and the worst miscount."""

from typing import NamedTuple

from hiddenroles.games.rozvrat.narration import belief, news
from hiddenroles.games.rozvrat.narration.ending import deciding_steps
from hiddenroles.games.rozvrat.rules.messages import Coup
from hiddenroles.games.rozvrat.rules.rules import coups
from hiddenroles.games.rozvrat.rules.state import RozvratState

WINNER_SECONDS = 3.5
ROUND_SECONDS = 0.6
LONGEST_FILLING_SECONDS = 9
FULL_MATRIX_SECONDS = 2
MISCOUNT_SECONDS = 7
MOST_FRAMES = 60
MOST_NUMBERS = 2000
"""Each number that a cell ever shows is an element of the page."""


class Finale(NamedTuple):
    """The show's content, and the seconds at which its scenes end."""

    rolls: tuple[Coup, ...]
    """The deciding ones, and with `news` the failures of that round too."""
    needed: dict[int, int | None]
    """By the successful attacker."""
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
    """A match that the host has ended gets none."""
    if state.abandoned or not state.rounds:
        return None
    deciding = deciding_steps(state)
    rolls, needed = state.latest_news or coups(deciding), {s.seat: s.needed for s in deciding}
    miscount = belief.worst_miscount(state)
    roll_ends = news.flash_seconds(len(rolls)) + WINNER_SECONDS if rolls else 0
    filling = min(LONGEST_FILLING_SECONDS, ROUND_SECONDS * len(state.rounds))
    matrix_ends = roll_ends + filling + FULL_MATRIX_SECONDS
    ends = matrix_ends + (MISCOUNT_SECONDS if miscount else 0)
    return Finale(rolls, needed, miscount, roll_ends, filling, matrix_ends, ends)


def frames(state: RozvratState, show: Finale) -> list[Frame]:
    """A frame a round. In a long match each takes several, and the last is always there."""
    seats, total = range(len(state.names)), len(state.rounds)
    count = min(total, MOST_FRAMES, MOST_NUMBERS // len(seats) ** 2)
    places = {total * n // count: n for n in range(1, count + 1)}
    ledger, before, found = state.first_ledger(), state.first_ledger().held, []
    for played, resolved in enumerate(state.rounds, 1):
        ledger.write(resolved)
        if played in places:
            held = ledger.held
            changes = {
                (x, y): held[x][y] for x in seats for y in seats if held[x][y] != before[x][y]
            }
            at = show.roll_ends + show.filling_seconds * places[played] / count
            found.append(Frame(round(at, 2), resolved.round, changes))
            before = [row.copy() for row in held]
    return found
