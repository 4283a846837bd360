"""Whom a bot suspects. An Insider or a Traitor reasons as the Civilian that it claims to be."""

from collections.abc import Sequence
from random import Random

from hiddenroles.games.insider.reasoning.belief import word_chances
from hiddenroles.games.insider.reasoning.clues import read_clues
from hiddenroles.games.insider.reasoning.narrowing import Narrowing, narrow_down
from hiddenroles.games.insider.reasoning.suspicion import SecretRole, chances, evidence, weight
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.words.knowledge import knowledge

SWAY = 1.4
"""How much likelier a suspect seems for each player who has named them."""
OWN_SWAY = 2.5
NOTEWORTHY = 1.0
"""A question is cited only if it weighs more than this. A claim without one is a hunch."""


def claim(view: InsiderState, insight: float, rng: Random) -> m.Suspect:
    """Name a suspect, the likeliest the more often for more `insight`, and their worst question."""
    steps, role = _steps(view), _sought(view)
    odds = _odds(view, steps)
    suspect = rng.choices(list(odds), [(each + 1e-9) ** insight for each in odds.values()])[0]
    odd = (step for step in steps if weight(step, role) > NOTEWORTHY)
    cited = {said.number for said in view.suspicions.values()}
    theirs = [step for step in odd if step.question.asker == suspect]
    theirs = [step for step in theirs if step.question.number not in cited] or theirs
    worst = max(theirs, key=lambda step: weight(step, role), default=None)
    return m.Suspect(suspect, worst.question.number if worst else None)


def ballot(view: InsiderState, options: Sequence[m.Move]) -> m.Move:
    odds = _odds(view, _steps(view))
    for said in view.suspicions.values():
        if said.player is not None and said.player in odds:
            odds[said.player] *= OWN_SWAY if said.seat == view.seat else SWAY
    if view.poll == "hands":
        return m.RaiseHand(max(odds, key=odds.__getitem__) == view.guesser)
    picks = (move for move in options if isinstance(move, m.Vote | m.BreakTie))
    return max(picks, key=lambda pick: odds.get(pick.player, 0.0))


def _sought(view: InsiderState) -> SecretRole:
    return "insider" if view.is_guessed else "traitor"


def _steps(view: InsiderState) -> list[Narrowing]:
    """The questions in the light of the word. A missed one stays secret, so the likeliest does."""
    word = knowledge(view.deck.language).find_word(view.word or "")
    if word is None or (not view.is_guessed and view.role != "leader"):
        word = int(word_chances(view.deck, read_clues(view)).argmax())
    return list(narrow_down(view, word))


def _odds(view: InsiderState, steps: list[Narrowing]) -> dict[int | None, float]:
    known: dict[int | None, m.Role] = {seat: card.role for seat, card in view.cards_shown.items()}
    if view.announced:
        known[view.announced.seat] = "traitor"
    if view.role != "leader":
        known.setdefault(view.seat, "civilian")
    odds = chances(view, evidence(view, steps), _sought(view), known)
    return {place: each for place, each in odds.items() if place not in known}
