"""Rozvrat's settings."""

from functools import partial
from typing import Annotated, Literal

from hiddenroles.kit import N_, About, GameSettings, Meta, Seconds

RoundNumber = Annotated[int, Meta(ge=1, le=10_000)]

_house_rule = partial(About, house_rule=True)
_for_people = partial(_house_rule, affects_bots=False)  # Bots play the same with it.
_number = partial(_house_rule, advanced=True, added_later=True)


class Settings(GameSettings, frozen=True, cache_hash=True):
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
        _for_people(
            N_("Time for a round"),
            N_("On phones, whoever has not chosen in time plays Save."),
            in_presets=False,
            in_seconds=True,
        ),
    ] = None
    round_cap: Annotated[
        RoundNumber | None,
        _house_rule(N_("Round limit"), N_("After this round the match ends with no winner.")),
    ] = None
    first_strike: Annotated[
        bool, _house_rule(N_("First strike"), N_("The first successful Rozvrat wins the match."))
    ] = False
    leaks_from: Annotated[
        RoundNumber | None,
        _house_rule(
            N_("Leaks from round"),
            N_("From this round on, everyone gains 1 ST of everyone else each round."),
        ),
    ] = None
    instant_sabotage: Annotated[
        bool,
        _house_rule(
            N_("Instant Sabotage"), N_("A block starts in the round in which it is played.")
        ),
    ] = False
    open_table: Annotated[
        bool,
        _for_people(
            N_("Open table"), N_("The board shows the matrix and each resolution all the time.")
        ),
    ] = False
    news: Annotated[
        bool,
        _for_people(
            N_("News"),
            N_("Everyone learns each Rozvrat's target and dice. A failed attacker stays unknown."),
            added_later=True,
        ),
    ] = False
    ghosts: Annotated[
        bool,
        _for_people(
            N_("Ghosts"),
            N_(
                "Whoever is out may look at the secrets, and then keeps silent. "
                "Not at a table, nor with First strike."
            ),
            added_later=True,
        ),
    ] = False
    starting_secrets: Annotated[
        int,
        Meta(ge=0, le=19),
        _number(N_("Starting ST"), N_("What everyone holds of everyone else at the start.")),
    ] = 0
    base_faces: Annotated[
        int,
        Meta(ge=1, le=20),
        _number(
            N_("Winning faces with no ST"),
            N_("How many faces of the d20 win a Rozvrat for an attacker with no ST."),
        ),
    ] = 1
    faces_per_secret: Annotated[
        int,
        Meta(ge=1, le=5),
        _number(
            N_("Winning faces for each ST"), N_("How many more faces of the d20 each ST adds.")
        ),
    ] = 1
    max_dice: Annotated[
        int,
        Meta(ge=1, le=8),
        _number(N_("Most dice"), N_("The most d20s that Disadvantage makes an attacker roll.")),
    ] = 4
    risky_needs: Annotated[
        int,
        Meta(ge=2, le=6),
        _number(
            N_("A risk works from"), N_("The lowest d6 on which a risky Snoop or Sabotage works.")
        ),
    ] = 5
    risky_gain: Annotated[
        int,
        Meta(ge=1, le=6),
        _number(N_("Gain of a risky Snoop"), N_("The ST that a risky Snoop gains when it works.")),
    ] = 2
    save_strength: Annotated[
        int,
        Meta(ge=0, le=6),
        _number(
            N_("Strength of Save"), N_("How many ST weaker a Save makes each Snoop and Steal.")
        ),
    ] = 1

    def number_needed(self, secrets: int) -> int:
        """The lowest d20 with which a Rozvrat succeeds."""
        needed = 21 - self.base_faces - self.faces_per_secret * secrets
        return needed if needed > 1 else 1

    def dice_count(self, failures: int) -> int:
        """The d20s of a Rozvrat: one, and one more for each earlier failure against the target."""
        return 1 + failures if failures < self.max_dice else self.max_dice

    def secrets_for(self, faces: int) -> int:
        """The fewest ST with which that many faces of the d20 win."""
        return max(0, -((self.base_faces - faces) // self.faces_per_secret))

    @property
    def at_table(self) -> bool:
        return self.mode == "table"

    @property
    def secrets_on_show(self) -> bool:
        return self.open_table

    @property
    def idle(self) -> tuple[str, ...]:
        is_idle = {
            "ghosts": self.at_table or self.first_strike or self.round_cap == 1,
            "round_seconds": self.at_table,
            "leaks_from": self.leaks_from and self.round_cap and self.leaks_from > self.round_cap,
        }
        return tuple(name for name in is_idle if is_idle[name])
