"""What the lab's questions share."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.games import BOT_GAME
from hiddenroles.i18n import Translator
from hiddenroles.web.explorer.lab.running import Run
from hiddenroles.web.explorer.lab.wording import HouseRules, drawn, lab_text
from hiddenroles.web.explorer.parts import View, box
from hiddenroles.web.explorer.store import ExplorerStore

MATCHES = (10, 50, 100, 200, 500, 1000, 2000)


class Seating(Struct, frozen=True):
    """Who plays, and how often. The limits stand here, since a browser can change a widget's."""

    players: Annotated[int, Meta(ge=1, le=MAX_PLAYERS)]
    matches: Annotated[int, Meta(ge=1, le=MATCHES[-1])]
    bots: tuple[str, ...]
    """Built-in ones, by name."""


class Question(View):
    """One thing to ask of the rules. Its layout holds an invitation, and then the latest answer."""

    label: ClassVar[str]
    heading: ClassVar[str]
    invitation: ClassVar[str]
    usual_matches: ClassVar[int] = 100
    takes_bots: ClassVar[bool] = True

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store)
        self.fields: list[object] = []
        """The widgets that only this question has."""
        self.answer = lab_text()
        self.layout = box("card", self.answer)
        self.invite()

    def invite(self) -> None:
        self.answer.html = drawn("invitation", self._, question=self)

    def prepare(self, rules: HouseRules, seating: Seating) -> Run[Any]:
        """It refuses what cannot be played, and then changes nothing."""
        raise NotImplementedError


def check_limits(rules: HouseRules, _: Translator) -> None:
    """Or one match could keep the worker from everyone else."""
    for name, most in BOT_GAME.lab.limits.items():
        if isinstance(value := rules.get(name), int) and value > most:
            raise Refusal(
                "bad_settings",
                "In the lab, “{name}” can be at most {most}.",
                name=_(BOT_GAME.settings[name].about.label),
                most=most,
            )


def as_python(function: str, *arguments: object, **named: object) -> str:
    """The call that gives the same figures."""
    written = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in named.items())]
    return f"hiddenroles.{function}({', '.join(written)})"
