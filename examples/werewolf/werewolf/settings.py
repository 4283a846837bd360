"""The roles, and what the host can set."""

from typing import Annotated, Literal

from hiddenroles.kit import N_, About, GameSettings, Meta, Seconds

Role = Literal["werewolf", "seer", "doctor", "villager"]
SPECIAL_ROLES = {"werewolf": N_("Werewolf"), "seer": N_("Seer"), "doctor": N_("Doctor")}
ROLES = {**SPECIAL_ROLES, "villager": N_("Villager")}


class Settings(GameSettings, frozen=True):
    roles: Annotated[
        tuple[Literal["werewolf", "seer", "doctor"], ...],
        Meta(max_length=8),
        About(
            N_("Roles"),
            N_("The rest are villagers. With no werewolf listed, every fourth player is one."),
            choices=SPECIAL_ROLES,
        ),
    ] = ("seer", "doctor")
    hidden_graves: Annotated[
        bool, About(N_("Hidden graves"), N_("The roles of the dead stay secret until the end."))
    ] = False
    night_seconds: Annotated[
        Seconds,
        About(
            N_("Time for a night"),
            N_("The first night has twice as long, for reading the cards."),
            in_seconds=True,
            affects_bots=False,
        ),
    ] = 60
    day_seconds: Annotated[
        Seconds | None,
        About(
            N_("Time for a day"),
            N_("Without a limit, a day lasts until everyone has voted."),
            in_seconds=True,
            affects_bots=False,
        ),
    ] = None

    def cards(self, players: int) -> list[Role]:
        """The roles that are dealt. There are more of them than players if the list is too long."""
        cards: list[Role] = [] if "werewolf" in self.roles else ["werewolf"] * (players // 4)
        cards += self.roles
        cards += ["villager"] * (players - len(cards))
        return cards


def player_counts(settings: Settings) -> range:
    """From 5 to 18, as long as every card is dealt and the first night cannot decide the match."""

    def fits(players: int) -> bool:
        cards = settings.cards(players)
        return len(cards) == players and players >= 2 * cards.count("werewolf") + 2

    return range(next(filter(fits, range(5, 19))), 19)
