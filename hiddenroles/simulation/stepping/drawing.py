"""A match as its referee sees it, drawn for a notebook or a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from jinja2 import Template

from hiddenroles.engine.match import AnyMatch
from hiddenroles.i18n import Translator, translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.narration import Line, outcome_in_words
from hiddenroles.kit.screens import LiveHeatmap
from hiddenroles.kit.templates import template_environment

LATEST_LINES = 16


@dataclass(frozen=True)
class Position:
    """What is drawn of a match, as plain text and numbers."""

    headline: str
    players: list[tuple[str, str]]
    """Each nickname, and what there is to say of that seat."""
    heatmap: LiveHeatmap | None
    latest: list[Line]

    @classmethod
    def of(cls, game: AnyGame, match: AnyMatch, bots: Sequence[str | None] = ()) -> "Position":
        _, state = translator("en"), match.referee
        if state.outcome:
            step = outcome_in_words(state.outcome, state.names, _)
        else:
            step = game.narrator.heading(state, _)
        players = []
        for seat, name in enumerate(state.names):
            marks = [_("bot")] if bots and bots[seat] else []
            players.append((name, " · ".join(marks + _remarks(game, match, seat, _))))
        heatmap = game.screens.heatmap(state, (), _)
        return cls(f"{game.title} · {step}", players, heatmap, _latest(game, match, _))

    def as_html(self) -> str:
        return _template().render(position=self, _=translator("en"))

    def as_text(self) -> str:
        lines = [self.headline, *(f"  {name}: {about}" for name, about in self.players if about)]
        if self.heatmap:
            layout, numbers = self.heatmap.layout, self.heatmap.numbers
            rows = [["", *layout.names]]
            for y, name in enumerate(layout.names):
                rows.append([name, *("·" if x == y else str(c[y]) for x, c in enumerate(numbers))])
            width = max(len(cell) for row in rows for cell in row)
            lines += ["", f"{layout.down} ↓  {layout.across} →"]
            lines += ["  ".join(cell.rjust(width) for cell in row) for row in rows]
        return "\n".join([*lines, "", *(line.text for line in self.latest)])


def _remarks(game: AnyGame, match: AnyMatch, seat: int, _: Translator) -> list[str]:
    state, remarks = match.referee, []
    if role := state.role_of(seat):
        remarks.append(_(game.roles.get(role, role)))
    if not state.outcome and seat in match.to_move():
        remarks.append(_("to move"))
    return [*remarks, *game.stepping.remarks(state, seat, _)]


def _latest(game: AnyGame, match: AnyMatch, _: Translator) -> list[Line]:
    """The last lines of the replay: those of this step and the one before, at most."""
    told = game.narrator.transcript(match.facts, match.referee.names, _)
    lines = [line for line in told if not line.echo]
    headings = [number for number, line in enumerate(lines) if line.heading]
    return lines[headings[-2] if len(headings) > 2 else 0 :][-LATEST_LINES:]


@cache
def _template() -> Template:
    return template_environment(__package__, "page", None).get_template("position.html")
