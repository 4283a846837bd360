"""What a simulation found: frames for a notebook, and a report that needs no pandas."""

from collections import Counter, defaultdict
from functools import cached_property
from statistics import fmean, quantiles
from typing import TYPE_CHECKING

from hiddenroles.engine.settings import changed_settings
from hiddenroles.games.table_names import setting_cells
from hiddenroles.i18n import translator
from hiddenroles.intervals import wilson
from hiddenroles.simulation.bot_match import BotMatchResult
from hiddenroles.simulation.plan import Plan
from hiddenroles.store.rows import to_json

if TYPE_CHECKING:
    import pandas as pd


def quartiles(values: list[float]) -> list[float]:
    return quantiles(values, method="inclusive") if len(values) > 1 else values * 3


class Simulation:
    """Simulated matches. The frames name their columns as an archive's do."""

    def __init__(self, plan: Plan, results: list[BotMatchResult]) -> None:
        self._plan = plan
        self._results = results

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
        seats = range(len(players))
        nothing = [None] * len(players)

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
            self._length(),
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

    def _length(self) -> str:
        lengths = [result.length for result in self._results]
        low, median, high = quartiles(lengths)
        return (
            f"Length in {self._results[0].unit}: mean {fmean(lengths):.1f},"
            f" median {median:.0f}, middle half {low:.0f} to {high:.0f}"
        )


def _share_line(label: str, successes: float, trials: int) -> str:
    low, high = wilson(successes, trials)
    return f"  {label:<20} {successes / trials:6.1%}  ({low:.1%} to {high:.1%})"
