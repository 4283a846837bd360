"""What the players wrote on their own pads, beside the truth."""

from typing import NamedTuple

from hiddenroles.games.rozvrat.rules.messages import SeeMode
from hiddenroles.games.rozvrat.rules.state import RozvratState


class PadEntry(NamedTuple):
    """A number as it last stood on a pad, and the true one at the end."""

    seat: int
    rival: int
    whose: SeeMode
    noted: int
    held: int

    @property
    def error(self) -> int:
        return abs(self.noted - self.held)


def pad_entries(state: RozvratState) -> list[PadEntry]:
    held = state.held_now()
    last = {(note.seat, note.rival, note.count): note.secrets for note in state.notes}
    return [
        PadEntry(
            seat, rival, whose, noted, held[seat][rival] if whose == "mine" else held[rival][seat]
        )
        for (seat, rival, whose), noted in sorted(last.items())
    ]


def noted_secrets(state: RozvratState, seat: int, rival: int, round_number: int) -> int | None:
    """How many of a rival's ST a seat's pad said that it held, as a round resolved."""
    own = (n for n in reversed(state.notes) if (n.seat, n.rival, n.count) == (seat, rival, "mine"))
    return next((note.secrets for note in own if note.round <= round_number), None)
