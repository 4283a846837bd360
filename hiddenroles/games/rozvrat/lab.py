"""Rozvrat in the lab."""

from collections.abc import Iterator

from hiddenroles.games.rozvrat.bots import ROUND_CAP
from hiddenroles.games.rozvrat.narration.sentences import ACTION_NAMES
from hiddenroles.games.rozvrat.rules import RozvratState, Settings
from hiddenroles.kit import GameLab, Translator


def chosen_actions(referee: RozvratState) -> list[str]:
    """Every action that was chosen in a match, blocked ones included."""
    return [step.choice.type for resolved in referee.rounds for step in resolved.steps]


def remarks(settings: Settings, _: Translator) -> Iterator[str]:
    if "leaks_from" in settings.idle:
        yield _(
            "Leaks never begin: they are due in round {leaks}, and the round limit is {limit}.",
            leaks=settings.leaks_from,
            limit=settings.round_cap,
        )
    if settings.ghosts and settings.first_strike:
        yield _("Nobody becomes a ghost, since the first strike ends the match.")
    if settings.round_cap == 1:
        yield _("A match of one round ends before Disadvantage adds a die.")
        if not settings.instant_sabotage:
            yield _("A match of one round ends before a Sabotage blocks anything.")
    if settings.number_needed(0) == 1:
        yield _(
            "Every face of the d20 wins. So ST and Disadvantage decide nothing, "
            "and neither do leaks, Snoop, Steal, Save or See."
        )
        return
    if settings.number_needed(settings.starting_secrets + (settings.leaks_from == 1)) == 1:
        yield _(
            "Everyone has the ST for a certain Rozvrat in the first round. "
            "Snoop and the dice count only after a Steal."
        )
    if settings.base_faces + settings.faces_per_secret > 20:
        yield _(
            "One ST already makes a Rozvrat certain, so faces for each ST above {most} "
            "change nothing.",
            most=20 - settings.base_faces,
        )
    if settings.risky_gain == 1:
        yield _("A risky Snoop gains no more than a safe one, so the risk never pays.")
    if settings.save_strength == 0:
        yield _("A Save of strength 0 stops nothing.")
    if settings.save_strength > settings.risky_gain:
        yield _(
            "A Save of strength {most} already stops every Snoop and Steal, "
            "so a stronger one changes nothing.",
            most=settings.risky_gain,
        )


def footnote(_: Translator) -> str:
    return _("With no round limit, a simulated match stops after round {limit}.", limit=ROUND_CAP)


LAB = GameLab(
    endings=("draw", "capped"),
    actions={str(action): name for action, name in ACTION_NAMES.items()},
    chosen_actions=chosen_actions,
    remarks=remarks,
    footnote=footnote,
    # Released defaults: a new preset or bot must not join them.
    compared_presets=("book", "short"),
    compared_bots=("random", "racer", "casual", "defender", "strategist"),
    limits={"round_cap": 400},
    usual_ranges={
        "leaks_from": range(5, 41, 5),
        "round_cap": range(20, 121, 20),
        "save_strength": range(3),
    },
)
