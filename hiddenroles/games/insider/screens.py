"""How Zasvěcenec shows on phones and the board."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from hiddenroles.games.insider.narration import sentences
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.games.insider.rules.wire import write_move
from hiddenroles.i18n import N_, Translator
from hiddenroles.kit.menu import FieldChoice, MenuItem
from hiddenroles.kit.screens import Screens

SECONDS_A_CARD = 0.45


class InsiderScreens(Screens[InsiderState, m.Move]):
    helpers: ClassVar = {"say": sentences}
    removal_question = N_("Remove this player? It makes a running match of Zasvěcenec void.")

    def is_time_to_look(self, view: InsiderState) -> bool:
        return view.phase in ("custom_word", "word")

    def is_talking(self, view: InsiderState) -> bool:
        return view.phase in ("questions", "discussion")

    def has_moved(self, view: InsiderState, seat: int) -> bool:
        return seat in view.done

    def crown(self, view: InsiderState, seat: int) -> str | None:
        return sentences.ROLES["leader"] if seat == view.leader else None

    def shows_feed(self, view: InsiderState) -> bool:
        return not view.ballots

    def reveal_seconds(self, view: InsiderState) -> float:
        return SECONDS_A_CARD * len(view.names)

    def host_moves(
        self, view: InsiderState, options: Sequence[m.Move], _: Translator
    ) -> list[MenuItem]:
        """The Leader's public taps, in one submenu."""
        taps = [_tap(move, view, _) for move in options if not isinstance(move, m.Guessed)]
        guessers = tuple(_tap(move, view, _) for move in options if isinstance(move, m.Guessed))
        asker = None
        if m.Answer("yes") in options:
            asker = FieldChoice("asker", _("Who asked"), tuple(item.label for item in guessers))
            if view.answers:
                taps.append(_tap(m.Undo(), view, _))
        if guessers:
            taps.insert(0, MenuItem(_("The word is guessed"), style="primary", items=guessers))
        return [MenuItem(_("Tap for the Leader"), items=tuple(taps), choice=asker)] if taps else []


def _tap(move: m.Move, view: InsiderState, _: Translator) -> MenuItem:
    item = partial(MenuItem, command=write_move(move, view.names))
    match move:
        case m.Guessed(player) | m.Accuse(player):
            name = sentences.name_or_nobody(player, view.names, _)
            guessed = isinstance(move, m.Guessed)
            question = _("Who asked the deciding question?") if guessed else _("Is this the pick?")
            return item(name, question=question, detail=name)
        case m.Answer():
            return item(_(sentences.REPLIES[move.answer]))
        case m.Undo():
            return item(_("Undo"), style="quiet")
        case m.NotGuessed():
            return item(_("Not guessed"), question=_("The word was not guessed in time."))
        case m.EndDiscussion():
            return item(_("Go to the vote"), question=_("End the discussion now?"), style="primary")
        case m.Hands(majority=True):
            return item(_("Majority"), question=_("A majority raised a hand."), style="primary")
        case m.Hands():
            return item(_("No majority"), question=_("No majority."), style="primary")
        case m.SkipVote():
            question = _("Reveal the roles without recording a winner?")
            return item(_("Skip to the reveal"), question=question, style="quiet")
        case m.Reveal():
            return item(_("Turn all the cards"), style="primary")
    return item(_("Continue"), style="primary")


SCREENS = InsiderScreens()
