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


def noted_secrets(
    state: RozvratState, seat: int, rival: int, round_number: int, *, after_choice: bool = False
) -> int | None:
    """How many of a rival's ST a seat's pad said that it held, as it chose in a round.

    A later note of that round may already count the choice, so only `after_choice` takes it.
    At a table, the moment of a choice is not known.
    """
    notes = state.notes
    if not (after_choice or state.settings.at_table):
        notes = notes[: state.notes_at_choice.get((round_number, seat), 0)]
    own = (n for n in reversed(notes) if n.seat == seat and n.rival == rival and n.count == "mine")
    return next((note.secrets for note in own if note.round <= round_number), None)
