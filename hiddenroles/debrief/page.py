"""The debrief of one match as one HTML page."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from bokeh.embed import json_item
from bokeh.plotting import figure
from bokeh.resources import Resources
from jinja2 import Environment

from hiddenroles import theme
from hiddenroles.debrief import evening as evening_charts
from hiddenroles.debrief.review import slot as review_slot
from hiddenroles.debrief.review.chances import chances_to_draw, turning_point
from hiddenroles.debrief.review.chart import chances_over_time, compact_chances
from hiddenroles.engine.messages import EVERYONE, Abandoned, Ended
from hiddenroles.engine.rules import State
from hiddenroles.games import GAMES
from hiddenroles.kit.charts import compact
from hiddenroles.kit.charts.canvas import CLEAR, MOST_ROWS, blend_in
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.narration import heard_by
from hiddenroles.kit.record import Cast, Record
from hiddenroles.kit.stepping import has_review
from hiddenroles.kit.templates import template_environment

PAGE = ("game/debrief.html", "debrief.html")
SHEETS = ("debrief.css", "compact.css", "review.css", "scoreboard.css")


def debrief_page(
    match: Record,
    evening: Sequence[Record],
    lang: str,
    *,
    bokeh_url: str | None = None,
    review_url: str = "",
) -> str:
    """Render the page. `evening` may hold `match` or not. Without `bokeh_url`, it opens offline.

    The page leaves a place for the `review_part`, and fetches that if there is a `review_url`.
    """
    game = match.header.game
    cast = Cast(match, lang, game)
    _ = cast._
    others = (record for record in evening if record.header.match_id != match.header.match_id)
    # The last match names the players, so that the Evening tab calls them as the other tabs do.
    evening = [*sorted(others, key=lambda record: record.header.started_at), match]
    page = _templates(game).select_template(PAGE)
    return page.render(
        _=_,
        plural=_.plural,
        lang=lang,
        match=match,
        cast=cast,
        state=cast.state,
        outcome=game.narrator.result(cast.state, _, cast.labels),
        highlights=game.narrator.highlights(cast.state, _),
        replay=_replay(cast),
        evening=evening,
        bokeh_url=bokeh_url,
        has_review=has_review(game, cast.state),
        review_url=review_url,
        **game.debrief_context(cast),
    )


def review_part(match: Record, lang: str) -> str:
    """Render the inside of the review's tab. Its playouts take a second or two."""
    game = match.header.game
    cast = Cast(match, lang, game)
    chances = chances_to_draw(match)
    turn = turning_point(chances, cast.outcome.winners)
    part = _templates(game).get_template("review.html")
    return part.render(
        _=cast._,
        cast=cast,
        chances=chances,
        turn=turn,
        causes=turn
        and game.required_review().rounds_in_words(cast.state, turn.rounds, cast.labels, cast._),
        plot=chances_over_time(cast, chances, turn),
        compact_form=compact_chances(cast, chances, turn),
    )


def load_templates() -> None:
    for game in GAMES.values():
        for names in PAGE, ["debrief.html"], ["parts.html"], ["compact.html"]:
            _templates(game).select_template(names)
        game.debrief_context  # noqa: B018 (It imports the game's charts.)


@cache
def _templates(game: AnyGame) -> Environment:
    templates = template_environment(__package__, "templates", game)
    # Unsorted, since BokehJS must meet each model before any reference to it.
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    folder = files(__package__) / "templates"
    sheets = ((folder / name).read_text("utf-8") for name in SHEETS)
    scripts = ((folder / name).read_text("utf-8") for name in ("debrief.js", "review.js"))
    style = "".join(sheets) + game.asset("debrief.css")
    templates.globals.update(
        evening_charts=evening_charts,
        embedded=_embedded,
        from_rows=compact.from_rows,
        CLEAR=CLEAR,
        MOST_ROWS=MOST_ROWS,
        review_slot=review_slot,
        style=theme.css_variables({game.name: game.theme_colours}) + style,
        script="".join(scripts) + game.asset("debrief.js"),
        # Not `render_js`, which would add links to Panel's files wherever Panel is imported.
        bokeh_scripts=Resources("inline", components=["bokeh"], log_level="warn").js_raw,
    )
    return templates


def _embedded(plot: figure) -> object:
    blend_in(plot)
    return json_item(plot)


def _replay(cast: Cast[State]) -> dict[str, object]:
    facts = [(entry.audience, entry.event) for entry in cast.record.entries]
    if cast.state.abandoned:  # Its stored ending was not played out.
        facts = [fact for fact in facts if not isinstance(fact[1], Abandoned | Ended)]
        facts.append((EVERYONE, Abandoned()))
    dealt = [player.name for player in cast.header.players]
    lines = cast.header.game.narrator.transcript(facts, dealt, cast._)
    return {
        "lines": [(line.text, line.heading, line.audience != EVERYONE) for line in lines],
        "viewers": [heard_by(lines, seat) for seat in (None, *cast.seats)],
    }
