"""How well Zasvěcenec's bots play, whether `suspicion()` holds, and what both cost.

python -m benchmarks.steering [strength] [calibration] [styles] [speed]
Run the last on an idle machine.
"""

import sys
import time
from statistics import mean, median, quantiles

import numpy as np
import pandas as pd

from hiddenroles.games.insider import GAME
from hiddenroles.games.insider.bots.levels import Hard, Normal
from hiddenroles.games.insider.reasoning.narrowing import words_at_the_start
from hiddenroles.games.insider.reasoning.steering import steering
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.intervals import wilson
from hiddenroles.kit import PublicDeck
from hiddenroles.simulation.bot_match import make_plan
from hiddenroles.words.knowledge import DONT_KNOW, NO, YES, find_question, knowledge

SEED = 2032
"""Nothing was tuned on these matches."""
PLAYERS = 5
BANDS = (0, 0.1, 0.2, 0.35, 0.5, 0.65, 1)


class Careless(Hard):
    """As the Leader, it gets one question in ten wrong."""

    def choose(self, view, options, rng):
        move = super().choose(view, options, rng)
        if isinstance(move, m.Answer) and not view.open_questions[0].guess and rng.random() < 0.1:
            opposite = {"yes": "no", "no": "yes", "dont_know": rng.choice(["yes", "no"])}
            return m.Answer(opposite[move.answer])
        return move


class Greedy(Normal):
    """As the Insider, it asks whatever leaves the fewest words, on the turns that it `steers`."""

    steering = 0

    def steers(self, turn):
        return True

    def choose(self, view, options, rng):
        move = super().choose(view, options, rng)
        is_free = view.role == "insider" and isinstance(move, m.Ask)
        if not is_free or not self.steers(view.times_asked.get(view.seat, 0)):
            return move
        table = knowledge(view.deck.language)
        word = table.find_word(view.word)
        own, fitting = table.cells[word], words_at_the_start(view, word).copy()
        for question in view.answered:
            if (column := find_question(question.text)) is not None and own[column] != DONT_KNOW:
                fitting &= table.cells[:, column] == own[column]
        left = np.where(np.isin(own, (YES, NO)), (table.cells[fitting] == own).sum(axis=0), np.inf)
        return m.Ask(table.questions[left.argmin()]) if left.min() < fitting.sum() else move


class OneNudge(Greedy):
    def steers(self, turn):
        return turn == 1


class Late(Greedy):
    def steers(self, turn):
        return turn >= 3


def steering_by(strength):
    return type(f"Steering{strength}", (Normal,), {"steering": strength})


def ended(bot, count, language="en", discarded=None, **settings):
    """The last states of matches with False trail, or of those in which a role is `discarded`."""
    plan = make_plan(GAME, PLAYERS, bot, {"false_trail": True, **settings}, SEED)
    for index in range(count):
        twin = plan.bot_match(index)
        _referee, card = next(GAME.rules.begin(twin.match.referee, twin.moment))
        if discarded not in (None, card.role):
            continue
        played = plan.bot_match(index)
        moment, words = played.moment, knowledge(language).words
        moment.deck = PublicDeck(language)
        moment.draw_word = lambda rng=moment.rng, words=words: rng.choice(words)
        played.play()
        yield played.match.referee


def questions_to_the_word(bot, count, language="en"):
    """With no Insider, and time enough for 50 questions."""
    without = ended(bot, count, language, "insider", question_seconds=600)
    return [len(state.answered) if state.is_guessed else np.inf for state in without]


def outcomes(bot, count, language="en"):
    """Whether the word was found with no Insider, and with one, and whether that one then won."""
    states = list(ended(bot, count, language))
    without = [state for state in states if state.discarded == "insider"]
    with_one = [state for state in states if state.discarded != "insider"]
    won = [s.holder("insider") in s.outcome.winners for s in with_one if s.is_guessed]
    return [s.is_guessed for s in without], [s.is_guessed for s in with_one], won


def forecasts(bot, count):
    """A row for each asker of each match, with their chance after the last question."""
    rows = [
        (number, found.steps[-1].chances[seat], state.roles[seat] == "insider")
        for number, state in enumerate(ended(bot, count))
        if (found := steering(state))
        for seat in state.askers
    ]
    return pd.DataFrame(rows, columns=["match", "chance", "is_insider"])


def bands(frame):
    grouped = frame.groupby(pd.cut(frame.chance, BANDS), observed=True)
    return grouped.agg(n=("chance", "size"), said=("chance", "mean"), was=("is_insider", "mean"))


def first_suspects(frame):
    """Whether the first suspect is the Insider, in each match that has one. Chance gives 25%."""
    dealt = frame[frame.groupby("match").is_insider.transform("any")]
    return dealt.is_insider[dealt.groupby("match").chance.idxmax()].tolist()


def share(hits):
    low, high = wilson(sum(hits), len(hits))
    return f"{mean(hits):.1%} ({low:.0%} to {high:.0%}, of {len(hits)})"


def strength():
    for language in "en", "cs":
        print(language, "hard: median", median(questions_to_the_word(Hard, 5000, language)))
        misled = questions_to_the_word(Careless, 5000, language)
        print("  misled: median", median(misled), "within 30", share([n <= 30 for n in misled]))
        for bot in "easy", "normal", "hard":
            without, with_one, won = map(share, outcomes(bot, 5000, language))
            print(f"  {bot}: found {without}, with an Insider {with_one}, who wins {won}")


def calibration():
    print(bands(forecasts(Normal, 5000)).round(3))


def styles():
    others = [steering_by(0), steering_by(0.3), steering_by(3), Greedy, OneNudge, Late]
    for bot in Normal, "easy", Hard, *others:
        frame = forecasts(bot, 2000)
        table = bands(frame)
        error = np.average(abs(table.said - table.was), weights=table.n)
        name = getattr(bot, "name", bot)
        print(f"{name}: first suspect {share(first_suspects(frame))}, off by {error:.1%}")


def speed():
    moves = []

    class Timed(Normal):
        def choose(self, view, options, rng):
            start = time.perf_counter()
            move = super().choose(view, options, rng)
            moves.append(1000 * (time.perf_counter() - start))
            return move

    list(ended(Normal, 20))
    for bot, settings in ("normal", {}), ("hard", {}), ("normal", {"traitor": True}):
        start = time.perf_counter()
        list(ended(bot, 1000, **settings))
        print(f"{bot} {settings}: {time.perf_counter() - start:.1f} ms a match")
    list(ended(Timed, 1000, traitor=True))
    print(f"a move: mean {mean(moves):.2f} ms, p99 {quantiles(moves, n=100)[-1]:.2f} ms")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["strength", "calibration", "styles", "speed"]:
        globals()[part]()
