"""A generator whose next dice can be chosen."""

from random import Random

from hiddenroles.engine.refusal import Refusal


class ChosenDice(Random):
    """Rolls the chosen `faces` first, and then by chance. A copy keeps them."""

    def __init__(self, seed: int | None = None, faces: tuple[int, ...] = ()) -> None:
        super().__init__(seed)
        self.faces = faces

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if not self.faces or stop is not None:
            return super().randrange(start, stop, step)
        face = self.faces[0]
        if face > start:
            raise Refusal(
                "bad_dice",
                "A d{sides} cannot show {face}. Choose the dice again with next_dice.",
                sides=start,
                face=face,
            )
        self.faces = self.faces[1:]
        return face - 1

    def __reduce__(self) -> tuple[object, ...]:
        return ChosenDice, (0, self.faces), self.getstate()
