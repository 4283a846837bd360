"""How Zasvěcenec shows on phones and the board."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

from hiddenroles.games.insider import suggestions
from hiddenroles.games.insider.narration import sentences, step_in_words
from hiddenroles.games.insider.narration.questions import claim_in_words, with_asker
from hiddenroles.games.insider.narration.who_steered import punchline
from hiddenroles.games.insider.rules import RULES
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.options import may_suspect, patience, undoable
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.games.insider.rules.typed import is_the_word
from hiddenroles.kit import N_, FieldChoice, MenuItem, Screens, Translator, Undo

SECONDS_A_CARD = 0.45


def has_record(view: InsiderState) -> bool:
    """Whether the screens show the typed questions now, or else the tally by player."""
    if view.is_typed:
        return view.phase in ("questions", "time_up") or bool(view.questions or view.suspicions)
    return view.phase == "discussion" and any(each.asker is not None for each in view.answers)


class InsiderScreens(Screens[InsiderState, m.Move]):
    shows_moves_of_others = False
    helpers: ClassVar = {
        "say": sentences,
        "step_in_words": step_in_words,
        "undoable": undoable,
        "patience": patience,
        "may_suspect": may_suspect,
        "is_the_word": is_the_word,
        "claim_in_words": claim_in_words,
        "suggest": suggestions,
        "has_record": has_record,
        "punchline": punchline,
    }
    read_typed = staticmethod(suggestions.read_typed)

    def menu_depends_on(self, view: InsiderState) -> object | None:
        if not view.is_typed:
            return None
        return view.step, view.seat in view.done, [*view.questions.values()], [*view.suspicions]

    def cost_of_leaving(self, view: InsiderState, seat: int) -> str:
        return N_("That makes the running match void, for everyone.")

    def is_time_to_look(self, view: InsiderState) -> bool:
        return view.phase in ("custom_word", "word")

    def waits_for_everyone(self, view: InsiderState) -> bool:
        return view.phase == "word" or (view.ballots_are_open and view.poll != "last_chance")

    def runs_on_the_clock(self, view: InsiderState) -> bool:
        return view.phase in ("questions", "discussion")

    def has_moved(self, view: InsiderState, seat: int) -> bool:
        return seat in view.done

    def crown(self, view: InsiderState, seat: int) -> str | None:
        return sentences.ROLES["leader"] if seat == view.leader else None

    def shows_feed(self, view: InsiderState) -> bool:
        return not (view.ballots or has_record(view))

    def reveal_seconds(self, view: InsiderState) -> float:
        return SECONDS_A_CARD * len(view.names) if view.outcome else 0

    def debrief_tabs(self, state: InsiderState) -> Mapping[str, str]:
        tabs = {"result": N_("Result")}
        if state.answered:
            tabs["steered"] = N_("Who steered")
        if any(claim.player is not None for claim in state.suspicions.values()):
            tabs["claims"] = N_("Suspicions")
        tabs["timeline"] = N_("Timeline")
        if state.answers:
            tabs["answers"] = N_("Answers")
        ran_out = state.ran_out_at is not None and state.phase != "time_up"
        is_voted = state.ballots or state.cards_shown or state.accused or state.tied
        if (ran_out and not state.is_guessed) or is_voted or state.announced:
            tabs["votes"] = N_("Votes")
        return tabs

    def carrying_on(self, view: InsiderState, _: Translator) -> str:
        match view.phase:
            case "custom_word":
                return _("The word is drawn from the deck.")
            case "word":
                return _("Their cards count as seen.")
            case "time_up" if view.is_typed:
                return _("The app compares the open guesses with the word.")
            case "time_up":
                return f"{_('The word counts as not guessed.')} {sentences.cost_of_a_miss(view, _)}"
            case "guesser":
                return _("The guesser stays as it was.")
            case "vote" if view.poll == "last_chance":
                return _("The Traitor has then missed.")
            case "vote" if view.poll == "hands" and view.ballots_are_open:
                return f"{_('Missing ballots abstain.')} {_(sentences.GUESSERS_CARD)}"
            case "vote" if view.poll == "hands":
                return f"{_('It counts as no majority.')} {_(sentences.GUESSERS_CARD)}"
            case "vote" if view.ballots_are_open:
                return _("Missing ballots abstain.")
            case "vote" | "tie_break":
                return _("The pick is drawn by lot.")
            case "verdict":
                return f"{_('All the cards are turned next.')} {_(sentences.FINAL)}"
        return _("The next step begins.")

    def host_moves(
        self, view: InsiderState, options: Sequence[m.Move], _: Translator
    ) -> list[MenuItem]:
        """The public taps in one submenu, and beside it the undo of the last entry."""
        taps = [_tap(move, view, _) for move in options if not isinstance(move, m.Guessed)]
        guessers = tuple(_tap(move, view, _) for move in options if isinstance(move, m.Guessed))
        asker = None
        if view.phase == "questions" and not view.is_typed:
            asker = FieldChoice("asker", _("Who asked"), tuple(item.label for item in guessers))
        if undoable(view) == "answer":
            taps.append(_tap(Undo(), view, _))
        if guessers:
            taps.insert(
                len(taps) if view.is_typed else 0,
                MenuItem(_("The word is guessed"), style="primary", items=guessers),
            )
        if view.open_questions:  # The menu covers the stage, so it repeats the question.
            oldest = with_asker(view.open_questions[0], view.names, _)
            taps.insert(0, MenuItem(oldest, {"type": "answer"}, style="caption", enabled=False))
        is_players_pick = view.phase == "tie_break" or view.ballots_are_open
        label = _("Tap in the pick") if is_players_pick else _("Tap for the Leader")
        items = [MenuItem(label, items=tuple(taps), choice=asker)] if taps else []
        if view.questions:
            strikes = (_tap(m.Strike(number), view, _) for number in reversed(view.questions))
            items.append(MenuItem(_("Strike a question"), items=tuple(strikes), listed=False))
        if (entry := undoable(view)) in sentences.UNDO_LABELS:
            undo, question = sentences.UNDO_LABELS[entry], sentences.UNDO_QUESTIONS[entry]
            command = RULES.write_move(Undo(), view.names)
            items.append(MenuItem(_(undo), command, _(question), key="u"))
        return items


def _tap(move: m.Move, view: InsiderState, _: Translator) -> MenuItem:
    item = partial(MenuItem, command=RULES.write_move(move, view.names))
    ask = partial(sentences.tap_question, state=view, _=_)
    match move:
        case m.Guessed(player) | m.Accuse(player) | m.BreakTie(player):
            name = sentences.name_or_nobody(player, view.names, _)
            guessed = isinstance(move, m.Guessed)
            question = ask("guessed") if guessed else _("Is this the pick?")
            return item(name, question=question, detail=name)
        case m.Answer(reply) if view.is_typed:
            oldest = view.open_questions[0]
            command = RULES.write_move(m.Answer(reply, number=oldest.number), view.names)
            question = sentences.answer_question(view, reply, _)
            detail = question and with_asker(oldest, view.names, _)
            return MenuItem(_(sentences.REPLIES[reply]), command, question, detail, lasts="step")
        case m.Strike(number):
            text = with_asker(view.questions[number], view.names, _)
            return item(text, question=ask("strike"), detail=text, lasts="step")
        case m.Answer():
            return item(_(sentences.REPLIES[move.answer]), lasts="step")
        case Undo():
            return item(_("Undo"), style="quiet")
        case m.NotGuessed():
            return item(_("Not guessed"), question=ask("not_guessed"))
        case m.EndDiscussion():
            return item(_("Go to the vote"), question=_("End the discussion now?"), style="primary")
        case m.Hands(majority=True):
            return item(_("Majority"), question=ask("majority"), style="primary")
        case m.Hands():
            return item(_("No majority"), question=ask("no_majority"), style="primary")
        case m.SkipVote():
            return item(_("Skip to the reveal"), question=ask("skip_vote"), style="quiet")
        case m.Reveal():
            return item(_("Turn all the cards"), question=ask("reveal"), style="primary")
    return item(_("Continue"), style="primary")


SCREENS = InsiderScreens()
