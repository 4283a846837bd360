"""The PettingZoo environment. A step of the parallel form is one round under the real rules."""

from collections.abc import Callable, Mapping
from random import Random

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec_wrapper

from hiddenroles.engine.match import AnyMatch, Match
from hiddenroles.engine.parsing import not_a_dict, read_seed, shown
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.environment.encoding import Observer, highest, numbered
from hiddenroles.games.rozvrat.rules import Choice, Settings
from hiddenroles.games.rozvrat.rules.resolution import RandomDice, resolve
from hiddenroles.games.rozvrat.rules.rules import finish_round, round_began
from hiddenroles.kit import EVERYONE, Refusal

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
