"""What simulated matches show: frames, a report that needs no pandas, and a lobby's estimate."""

from collections import Counter, defaultdict
from functools import cached_property, lru_cache
from statistics import fmean, quantiles
from typing import TYPE_CHECKING, NamedTuple

from hiddenroles.engine.settings import GameSettings, changed_settings
from hiddenroles.games.table_names import setting_cells
from hiddenroles.i18n import translator
from hiddenroles.intervals import wilson
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.bot_match import BotMatchResult, Plan, make_plan
from hiddenroles.store.rows import to_json

if TYPE_CHECKING:
    import pandas as pd

ESTIMATE_MATCHES = 200
ESTIMATE_WORK = 800_000
"""A fixed amount of work instead of a time limit, so that the answer is the same everywhere."""


def quartiles(values: list[float]) -> list[float]:
    return quantiles(values, method="inclusive") if len(values) > 1 else values * 3


class Simulation:
    """Simulated matches. The frames name their columns as an archive's do."""

    def __init__(self, plan: Plan, results: list[BotMatchResult]) -> None:
        self._plan, self._results = plan, results

    @property
    def seed(self) -> int:
        return self._plan.seed

    @cached_property
    def matches(self) -> "pd.DataFrame":
        """One row for each match. Its times are made up."""
        import pandas as pd

        plan, results = self._plan, self._results
        indexes = range(len(results))
        started = pd.Series(map(plan.started_at, indexes))
        ended = started + [result.seconds for result in results]
        return pd.DataFrame(
            {
                "match_id": map(plan.match_id, indexes),
                "session_id": map(plan.session_id, indexes),
                "room": plan.room,
                "game": plan.game.name,
                "started_at": pd.to_datetime(started, unit="s", utc=True).dt.as_unit("ms"),
                "ended_at": pd.to_datetime(ended, unit="s", utc=True).dt.as_unit("ms"),
                "players": len(plan.bots),
                "bots": len(plan.bots),
                "simulated": True,
                "ending": [result.ending for result in results],
                "rounds": pd.array([result.rounds for result in results], dtype="Int64"),
                **setting_cells(plan.game, plan.settings),
            }
        )

    @cached_property
    def seats(self) -> "pd.DataFrame":
        """One row for each player in each match. Texts repeat, so they are kept as categories."""
        import pandas as pd

        players, results = self._plan.players, self._results
        seats, nothing = range(len(players)), [None] * len(players)

        def each_match(values: list[str | None]) -> object:
            return pd.Categorical(values * len(results))

        won = [None if r.ending == "unrecorded" else s in r.winners for r in results for s in seats]
        out = [number for result in results for number in result.eliminated or nothing]
        return pd.DataFrame(
            {
                "match_id": self.matches["match_id"].array.repeat(len(players)),
                "seat": [*seats] * len(results),
                "player": each_match([player.name for player in players]),
                "player_id": each_match([player.player_id for player in players]),
                "bot": each_match([player.bot for player in players]),
                "role": pd.Categorical([role for r in results for role in r.roles or nothing]),
                "won": pd.array(won, dtype="boolean"),
                "eliminated_round": pd.array(out, dtype="Int64"),
            },
            copy=False,
        )

    def report(self) -> str:
        plan, count = self._plan, len(self._results)
        changed = [f"{s.name}={to_json(value)}" for s, value in changed_settings(plan.settings)]
        endings = Counter(result.ending for result in self._results)
        lengths = [result.length for result in self._results]
        low, median, high = quartiles(lengths)
        lines = [
            f"Simulated {plan.game.name}: {count:,} {'match' if count == 1 else 'matches'},"
            f" {len(plan.bots)} bots, seed {plan.seed}",
            f"Settings: {' '.join(changed) or 'the defaults'}",
            *(f"Note: {each}" for each in plan.game.lab.remarks(plan.settings, translator("en"))),
            "",
            "Win rate (95% confidence interval)",
            *(_share_line(*row) for row in self._wins()),
            "",
            "Endings",
            *(_share_line(ending, n, count) for ending, n in endings.most_common()),
            "",
            f"Length in {self._results[0].unit}: mean {fmean(lengths):.1f},"
            f" median {median:.0f}, middle half {low:.0f} to {high:.0f}",
        ]
        if plan.game.bots.caveat:
            lines.append(plan.game.bots.caveat)
        return "\n".join(lines)

    __repr__ = report

    def _wins(self) -> list[tuple[str, float, int]]:
        """Count wins and matches by role, or else by seat. A role's seats share one win."""
        if not self._plan.game.roles:
            wins = Counter(seat for result in self._results for seat in result.winners)
            players = enumerate(self._plan.players)
            return [(player.name, wins[seat], len(self._results)) for seat, player in players]
        shares = defaultdict(list)
        for result in self._results:
            for role, share in result.shares_won().items():
                shares[role].append(share)
        return [(role, float(sum(won)), len(won)) for role, won in sorted(shares.items())]


def _share_line(label: str, successes: float, trials: int) -> str:
    low, high = wilson(successes, trials)
    return f"  {label:<20} {successes / trials:6.1%}  ({low:.1%} to {high:.1%})"


class Estimate(NamedTuple):
    """The rounds that a game's typical bots need."""

    median: int
    low: int
    high: int
    """`low` and `high` are the quartiles."""
    capped: float
    """The share of matches that reached the round cap, the room's or else the simulation's."""


@lru_cache(maxsize=256)
def expected_rounds(game: AnyGame, players: int, settings: GameSettings) -> Estimate:
    """Estimate a match's length, quickly enough to show it in a lobby."""
    assert game.bots.typical
    given = {s.name: value for s, value in changed_settings(settings) if s.about.affects_bots}
    plan = make_plan(game, players, game.bots.typical, given, seed=0)
    rounds: list[float] = []
    capped = work = 0
    while work < ESTIMATE_WORK and len(rounds) < ESTIMATE_MATCHES:
        simulated = plan.bot_match(len(rounds))
        result = simulated.play()
        rounds.append(result.rounds or 0)
        capped += result.ending == "capped"
        work += len(simulated.match.facts) * (players + 10)
    low, median, high = map(round, quartiles(rounds))
    return Estimate(median, low, high, capped / len(rounds))
