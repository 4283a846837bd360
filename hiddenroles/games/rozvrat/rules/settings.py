"""Rozvrat's settings."""

from typing import Annotated, Literal

from msgspec import Meta

from hiddenroles.engine.settings import About, GameSettings, Seconds
from hiddenroles.i18n import N_

RoundNumber = Annotated[int, Meta(ge=1, le=10_000)]


class Settings(GameSettings, frozen=True):
    mode: Annotated[
        Literal["phones", "table"],
        About(
            N_("Where you play"),
            N_("On phones the app is the game master. At a table a person is, with real dice."),
            choices={"phones": N_("On phones"), "table": N_("At the table")},
            affects_bots=False,
            in_presets=False,
        ),
    ] = "phones"
    round_seconds: Annotated[
        Seconds | None,
        About(
            N_("Time for a round"),
            N_("On phones, whoever has not chosen in time plays Save."),
            house_rule=True,
            affects_bots=False,
            in_presets=False,
            in_seconds=True,
        ),
    ] = None
    round_cap: Annotated[
        RoundNumber | None,
        About(
            N_("Round limit"),
            N_("After this round the match ends with no winner."),
            house_rule=True,
        ),
    ] = None
    first_strike: Annotated[
        bool,
        About(
            N_("First strike"), N_("The first successful Rozvrat wins the match."), house_rule=True
        ),
    ] = False
    leaks_from: Annotated[
        RoundNumber | None,
        About(
            N_("Leaks from round"),
            N_("From this round on, everyone gains 1 ST of everyone else each round."),
            house_rule=True,
        ),
    ] = None
    instant_sabotage: Annotated[
        bool,
        About(
            N_("Instant Sabotage"),
            N_("A block starts in the round in which it is played."),
            house_rule=True,
        ),
    ] = False
    open_table: Annotated[
        bool,
        About(
            N_("Open table"),
            N_("The board shows the matrix and each resolution all the time."),
            house_rule=True,
            affects_bots=False,
        ),
    ] = False
    news: Annotated[
        bool,
        About(
            N_("News"),
            N_("Everyone learns each Rozvrat's target and dice. A failed attacker stays unknown."),
            house_rule=True,
            affects_bots=False,
            added_later=True,
        ),
    ] = False
    ghosts: Annotated[
        bool,
        About(
            N_("Ghosts"),
            N_("Whoever is out may look at the secrets, and then keeps silent. Not at a table."),
            house_rule=True,
            affects_bots=False,
            added_later=True,
        ),
    ] = False

    @property
    def at_table(self) -> bool:
        return self.mode == "table"

    @property
    def secrets_on_show(self) -> bool:
        return self.open_table

    @property
    def idle(self) -> tuple[str, ...]:
        if self.at_table:
            return "ghosts", "round_seconds"
        return ("ghosts",) if self.first_strike else ()
