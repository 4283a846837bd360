"""What the board says in a round of Rozvrat, and a beginner's hints. All of it is public."""

from collections.abc import Sequence

from hiddenroles.games.rozvrat.narration import numbers
from hiddenroles.games.rozvrat.narration.sentences import news_in_words
from hiddenroles.games.rozvrat.rules import RozvratState, Settings
from hiddenroles.kit import N_, Prompt, Translator
from hiddenroles.kit.narration import MOST_NAMES_AWAITED, waiting_in_words

MOST_COUPS_SPOKEN = 2


def prompt(view: RozvratState, awaited: Sequence[int], _: Translator) -> Prompt:
    if view.committed and len(awaited) <= MOST_NAMES_AWAITED:
        return Prompt(waiting_in_words(view.names, awaited, _))
    fallen = [s for s, out in view.eliminated.items() if out == view.round - 1]
    shown = news_in_words(view.latest_news[-MOST_COUPS_SPOKEN:], view.names, _) or " ".join(
        _("{name} is out.", name=view.names[seat]) for seat in fallen if seat not in view.left
    )
    shown = f"{shown} {_('Round {round}', round=view.round)}.".strip()
    if view.settings.at_table:
        return Prompt(
            _("Everyone picks an action on their die, and hides it."),
            after=_("Then close your eyes, uncover the die, and point at your target."),
            shown=shown,
        )
    return Prompt(_("Everyone picks one action on their phone, in secret."), shown=shown)


def hint(view: RozvratState, seat: int, _: Translator) -> str:
    hints = _hints(view.settings)
    return _(hints[view.round - 1]) if seat in view.alive and view.round <= len(hints) else ""


def _hints(settings: Settings) -> list[str]:
    """A hint for each of the first rounds."""
    if not numbers.can_fail(settings):
        return [N_("In this game, every Rozvrat succeeds, even with no ST.")]
    counting = [
        N_("Nobody tells you how many ST you hold. Keep count under “Notes”."),
        N_("A Save or a Steal can spoil your count unseen. See tells you the truth.")
        if settings.save_strength
        else N_("A Steal can spoil your count unseen. See tells you the truth."),
    ]
    return [
        N_("Not sure? Snoop on someone. Each ST of theirs makes your Rozvrat on them likelier."),
        *([] if settings.open_table else counting),
        N_("Do not attack too soon: each failed Rozvrat makes that target harder for everyone.")
        if numbers.has_disadvantage(settings)
        else N_("A failure costs only the round: the next attempt is no harder."),
    ]
