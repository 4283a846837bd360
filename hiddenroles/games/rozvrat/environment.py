"""Rozvrat as a PettingZoo environment. `hiddenroles.envs` has the public names.

Choices and views become numbers. Rivals count from a seat's own place, so one policy fits all.
A step of the parallel form is one round under the real rules.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from random import Random

import numpy as np
from gymnasium import logger, spaces
from msgspec.structs import replace
from numpy.typing import NDArray
from pettingzoo import ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec_wrapper

from hiddenroles.engine.match import AnyMatch, Match
from hiddenroles.engine.parsing import not_a_dict, read_seed, shown
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.rules import ACTIONS, SAVING, Choice, RozvratState, Settings, options
from hiddenroles.games.rozvrat.rules.actions import effects, expected_effect
from hiddenroles.games.rozvrat.rules.messages import Learned
from hiddenroles.games.rozvrat.rules.rules import RandomDice, finish_round, resolve, round_began
from hiddenroles.kit import EVERYONE, Refusal

AIMED = (
    Choice("snoop"),
    Choice("snoop", risky=True),
    Choice("steal"),
    Choice("see", see_mode="mine"),
    Choice("see", see_mode="theirs"),
    *(Choice("sabotage", risky=risky, blocks=a) for risky in (False, True) for a in ACTIONS),
    Choice("rozvrat"),
)
"""What can be done to one rival, in the order of the numbers."""


def rivals(seat: int, players: int) -> list[int]:
    return [(seat + offset) % players for offset in range(1, players)]


@cache
def numbered(seat: int, players: int) -> tuple[Choice, ...]:
    """A seat's choices by their numbers: Save, and then all that is aimed at each rival in turn."""
    aimed = (replace(choice, target=rival) for rival in rivals(seat, players) for choice in AIMED)
    return (SAVING, *aimed)


@lru_cache(maxsize=4096)
def mask(seat: int, players: int, alive: tuple[int, ...]) -> NDArray[np.int8]:
    """The action mask: 1 for each number that the rules offer. It is shared, so copy it."""
    offered = set(options.choices(seat, alive) if seat in alive else ())
    return np.array([choice in offered for choice in numbered(seat, players)], np.int8)


Observation = dict[str, NDArray[np.float32] | NDArray[np.int8]]

# The places in the vector: first the seat's own, with one for each kind of choice.
ALIVE, DISADVANTAGE, ROUND, LEAK, BLOCKED, DICE, ROLL, LAST_CHOICE = range(8)
OWN = LAST_CHOICE + 1 + len(AIMED)
# Then a block for each rival, which begins as the seat's own does.
TARGETED, MINE, THEIRS, MINE_SEEN, THEIRS_SEEN, TOPPLED, RIVAL = range(2, 9)

MOST_SECRETS, MOST_DICE, MOST_ROUNDS = 40, 8, 10_000


def highest(players: int, settings: Settings) -> NDArray[np.float32]:
    """The bound of each place. A count that passes it is shown as the bound."""
    rounds = settings.round_cap or MOST_ROUNDS
    own = [1, MOST_DICE, rounds, 1, 1, MOST_DICE, 20] + [1] * (OWN - LAST_CHOICE)
    rival = [1, MOST_DICE, 1, MOST_SECRETS, MOST_SECRETS, rounds, rounds, players - 1]
    return np.array(own + rival * (players - 1), np.float32)


class Observer:
    """Follows one seat's view, and no other, and counts as a careful player would."""

    def __init__(self, view: RozvratState, bounds: NDArray[np.float32]) -> None:
        assert view.seat is not None
        self._view, self._seat, self._bounds = view, view.seat, bounds
        others = rivals(view.seat, len(view.names))
        self._block = {view.seat: 0} | {seat: OWN + n * RIVAL for n, seat in enumerate(others)}
        """Where each seat's places begin."""
        self._effects = effects(view.settings)
        self._vector = np.zeros_like(bounds)
        self._vector[[*self._block.values()]] = 1
        self._vector[OWN + MINE :: RIVAL] = view.settings.starting_secrets
        self._vector[OWN + THEIRS :: RIVAL] = view.settings.starting_secrets
        self._note_new_round()

    def observation(self) -> Observation:
        view = self._view
        offered = mask(self._seat, len(view.names), () if view.outcome else view.alive)
        vector = np.minimum(self._vector, self._bounds)
        return {"observation": vector, "action_mask": offered.copy()}

    def note_round(self, number: int) -> None:
        """Take in the round that has just resolved."""
        view, vector = self._view, self._vector
        choice, learned = view.plays[number], view.learned.get(number)
        vector[BLOCKED:OWN] = 0
        vector[OWN + TARGETED :: RIVAL] = 0
        vector[_PLACE_OF[replace(choice, target=None)]] = 1
        if learned and learned.dice:
            vector[DICE], vector[ROLL] = len(learned.dice), min(learned.dice)
        if choice.target is not None:
            vector[self._block[choice.target] + TARGETED] = 1
            if learned and learned.blocked:
                vector[BLOCKED] = 1
            else:
                self._count(self._block[choice.target], choice, learned)
        for coup in view.news.get(number, ()):
            if coup.attacker is None:
                vector[self._block[coup.target] + DISADVANTAGE] += 1
            elif coup.attacker != self._seat:
                vector[self._block[coup.attacker] + TOPPLED] += 1
        for seat in view.eliminated:
            vector[self._block[seat] + ALIVE] = 0
        if not view.outcome and self._seat in view.alive:
            self._note_new_round()

    def _count(self, block: int, choice: Choice, learned: Learned | None) -> None:
        vector, settings = self._vector, self._view.settings
        effect = expected_effect(choice, learned, self._effects, settings)
        if effect.gains:
            vector[block + MINE] += effect.gains
        if effect.takes:
            vector[block + THEIRS] = max(0, vector[block + THEIRS] - effect.takes)
        if learned and learned.answer is not None:
            count, seen = (MINE, MINE_SEEN) if choice.see_mode == "mine" else (THEIRS, THEIRS_SEEN)
            vector[block + count], vector[block + seen] = learned.answer, learned.round
        elif learned and choice.type == "rozvrat" and not settings.news:
            # The dice tell of earlier failures, and a target that still stands of one more.
            known = max(vector[block + DISADVANTAGE], len(learned.dice) - 1)
            vector[block + DISADVANTAGE] = known + (choice.target in self._view.alive)

    def _note_new_round(self) -> None:
        view, vector = self._view, self._vector
        vector[ROUND] = view.round
        if view.leaking:
            vector[LEAK] = 1
            standing = vector[OWN + ALIVE :: RIVAL]
            vector[OWN + MINE :: RIVAL] += standing
            vector[OWN + THEIRS :: RIVAL] += standing


_PLACE_OF = {choice: at for at, choice in enumerate((SAVING, *AIMED), LAST_CHOICE)}


Infos = dict[str, dict[str, object]]
RENDER_MODES = ["ansi", "human"]


class RozvratEnv(ParallelEnv[str, object, object]):
    """Rozvrat with all agents choosing at once. A winner's reward is 1, and any other is 0."""

    metadata = {"name": "rozvrat_v0", "render_modes": RENDER_MODES, "is_parallelizable": True}  # noqa: RUF012

    def __init__(
        self,
        players: int,
        settings: Settings,
        render_mode: str | None,
        draw: Callable[[AnyMatch], str],
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise Refusal(
                "bad_request",
                "There is no render mode {given}. Choose from: {valid}.",
                given=shown(render_mode),
                valid=", ".join(RENDER_MODES),
            )
        self.render_mode, self._settings, self._draw = render_mode, settings, draw
        self._seats = {f"player_{seat}": seat for seat in range(players)}
        self._choices = {name: numbered(seat, players) for name, seat in self._seats.items()}
        self._bounds = highest(players, self._settings)
        self._rng = Random()
        self._dice = RandomDice(self._rng)
        self._deal()
        self.possible_agents, self.agents = list(self._seats), []
        count = len(numbered(0, players))
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, self._bounds, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Space[object]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[object]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, object] | None = None
    ) -> tuple[dict[str, object], Infos]:
        """Deal a new episode. With no `seed`, the dice go on from the last one's."""
        if seed is not None:
            self._rng.seed(read_seed(seed))
        self._deal()
        self.agents = list(self._seats)
        infos: Infos = {agent: {} for agent in self.agents}
        return {agent: self._observers[agent].observation() for agent in self.agents}, infos

    def step(
        self, actions: Mapping[str, object]
    ) -> tuple[dict[str, object], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        match, public, agents = self._match, self._match.public, self.agents
        choices, number = self._read_actions(actions), public.round
        for seat, choice in choices.items():  # All that choosing on a phone would leave in a view.
            match.seats[seat].plays[number] = choice
        match.adopt(finish_round(match.referee, resolve(match.referee, choices, self._dice)))

        outcome = public.outcome
        is_capped = outcome is not None and outcome.ending == "capped"
        observations: dict[str, object] = {}
        rewards, terminations, truncations = {}, {}, {}
        for agent in agents:
            seat, observer = self._seats[agent], self._observers[agent]
            observer.note_round(number)
            observations[agent] = observer.observation()
            rewards[agent] = float(outcome is not None and seat in outcome.winners)
            terminations[agent] = seat not in public.alive or (bool(outcome) and not is_capped)
            truncations[agent] = is_capped and seat in public.alive
        self.agents = [] if outcome else [agent for agent in agents if not terminations[agent]]
        if self.render_mode == "human":
            self.render()
        return observations, rewards, terminations, truncations, {agent: {} for agent in agents}

    def render(self) -> str | None:
        """The referee's view, for a person to watch. It has every secret."""
        if self.render_mode is None:
            logger.warn("Nothing is rendered, since the environment was made with no render_mode.")
            return None
        text = self._draw(self._match)
        if self.render_mode == "human":
            print(text)
            return None
        return text

    def _deal(self) -> None:
        match = self._match = Match(GAME.rules, list(self._seats), self._settings)
        match.adopt([(EVERYONE, round_began(match.referee, 1))])
        views = zip(self._seats, match.seats, strict=True)
        self._observers = {agent: Observer(view, self._bounds) for agent, view in views}

    def _read_actions(self, given: object) -> dict[int, Choice]:
        """Check all the agents' actions before any is played, so that a refusal changes nothing."""
        if not self.agents:
            raise Refusal("not_allowed", "No episode is running. Call reset first.")
        if not isinstance(given, Mapping):
            raise not_a_dict("actions", given)
        for agent in given:
            if agent not in self.agents:
                raise Refusal(
                    "unknown_player",
                    "There is no player {given}. Choose from: {valid}.",
                    given=shown(agent),
                    valid=", ".join(self.agents),
                )
        return {self._seats[name]: self._read_action(name, given.get(name)) for name in self.agents}

    def _read_action(self, agent: str, action: object) -> Choice:
        choices, seat = self._choices[agent], self._seats[agent]
        number = action.item() if isinstance(action, np.ndarray) and action.size == 1 else action
        if isinstance(number, int | np.integer) and type(number) is not bool:
            choice = choices[number] if 0 <= number < len(choices) else None
            if choice and GAME.rules.allows(self._match.seats[seat], seat, choice):
                return choice
        raise _illegal(agent, action)


class InTurn(parallel_to_aec_wrapper[str, object, object]):
    """PettingZoo's own conversion, but an illegal action is refused at once and to its author."""

    env: RozvratEnv

    def step(self, action: object) -> None:
        agent = self.agent_selection
        if not (self.terminations[agent] or self.truncations[agent]):
            self.env._read_action(agent, action)
        elif action is not None:
            raise _illegal(agent, action)
        super().step(action)


def _illegal(agent: str, action: object) -> Refusal:
    return Refusal(
        "not_allowed",
        "“{name}” cannot take the action {given}. Choose a number that its action_mask allows.",
        name=agent,
        given=shown(action),
    )
