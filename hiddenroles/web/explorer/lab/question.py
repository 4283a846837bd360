"""The base of the lab's questions."""

from typing import ClassVar

from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.lab.seating import LabSeating
from hiddenroles.web.explorer.lab.base import HouseRules, LabView, lab_text
from hiddenroles.web.explorer.lab.running import Runner
from hiddenroles.web.explorer.parts import box
from hiddenroles.web.explorer.store import ExplorerStore


class LabQuestion(LabView):
    """One thing to ask of the rules. Its layout holds an invitation, and then the latest answer."""

    label: ClassVar[str]
    heading: ClassVar[str]
    invitation: ClassVar[str]
    usual_matches: ClassVar[int] = 100
    takes_bots: ClassVar[bool] = True

    def __init__(self, store: ExplorerStore, game: AnyGame) -> None:
        super().__init__(store, game)
        self.fields: list[object] = []
        """The widgets that only this question has."""
        self.answer = lab_text()
        self.layout = box("card", self.answer)
        self.invite()

    def invite(self) -> None:
        self.answer.html = self.render("invitation", question=self)

    def start(self, rules: HouseRules, seating: LabSeating, matches: int, runner: Runner) -> None:
        """Begin to answer the question. A refusal changes nothing."""
        raise NotImplementedError

    def as_python(self, function: str, *arguments: object, **named: object) -> str:
        """Write the Python call that gives the same figures."""
        named = {"game": self.game.name, **named}
        written = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in named.items())]
        return f"hiddenroles.{function}({', '.join(written)})"
