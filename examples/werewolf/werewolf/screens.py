"""How phones and the board behave. All of it goes by public facts, so every phone acts alike."""

from hiddenroles.kit import N_, Screens, Translator

from .rules import Move
from .state import Town


class WerewolfScreens(Screens[Town, Move]):
    def is_time_to_look(self, view: Town) -> bool:
        return True  # Or only the seer would look at their card in the morning.

    def waits_for_everyone(self, view: Town) -> bool:
        return True

    def runs_on_the_clock(self, view: Town) -> bool:
        return view.phase == "night"

    def has_moved(self, view: Town, seat: int) -> bool:
        return seat in view.choices

    def shows_feed(self, view: Town) -> bool:
        return False

    def cost_of_leaving(self, view: Town, seat: int) -> str | None:
        return None if seat in view.graves else N_("A leaver dies, and the others play on.")

    def carrying_on(self, view: Town, _: Translator) -> str:
        if view.phase == "day":
            return _("Only the votes that were cast count.")
        return _("If no werewolf has pointed, the victim is drawn by lot.")
