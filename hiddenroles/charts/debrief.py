"""The debrief of one match as one HTML page."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from bokeh.embed import json_item
from bokeh.plotting import figure
from bokeh.resources import Resources
from jinja2 import Environment, PackageLoader, StrictUndefined

from hiddenroles import charts, theme
from hiddenroles.charts.canvas import blend_in
from hiddenroles.charts.cast import Cast
from hiddenroles.charts.evening import results
from hiddenroles.charts.secrets import Frame, frames, heatmap
from hiddenroles.engine.messages import EVERYONE
from hiddenroles.games.insider import messages as im
from hiddenroles.games.rozvrat import messages as rm
from hiddenroles.narration import belief, insider, replay, rozvrat, terms
from hiddenroles.narration.events import outcome_in_words
from hiddenroles.narration.highlights import highlights
from hiddenroles.store.records import Record

VERDICT_EVENTS = (
    im.WordMissed,
    im.TraitorAnnounced,
    im.HandsCounted,
    im.CardTurned,
    im.Tied,
    im.Accused,
)


def debrief_page(
    match: Record, evening: Sequence[Record], lang: str, *, bokeh_url: str | None = None
) -> str:
    """`evening` may hold `match` or not. Without `bokeh_url`, the page opens offline."""
    cast = Cast(match, lang)
    _, game = cast._, match.header.game
    by_id = {record.header.match_id: record for record in (*evening, match)}
    evening = sorted(by_id.values(), key=lambda record: record.header.started_at)
    scored = list(results(evening))
    page = _templates().get_template(f"{game}.html")
    return page.render(
        _=_,
        plural=_.plural,
        lang=lang,
        match=match,
        cast=cast,
        state=cast.state,
        outcome=outcome_in_words(cast.state.outcome, cast.labels, _),
        highlights=highlights(cast.state, _),
        replay=_replay(match, cast),
        evening=evening,
        has_scores=bool(scored),
        has_roles=any(result.role for result in scored),
        bokeh_url=bokeh_url,
        **(_rozvrat(cast) if game == "rozvrat" else _insider(match, cast)),
    )


def load_templates() -> None:
    for name in _templates().list_templates(["html"]):
        _templates().get_template(name)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__, "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Unsorted, since BokehJS must meet each model before any reference to it.
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    folder = files(__package__) / "page"
    templates.globals.update(
        charts=charts,
        terms=terms,
        belief=belief,
        effect_in_words=rozvrat.effect_in_words,
        embedded=_embedded,
        style=theme.css_variables() + (folder / "debrief.css").read_text("utf-8"),
        script=(folder / "debrief.js").read_text("utf-8"),
        # Not `render_js`, which would add links to Panel's files wherever Panel is imported.
        bokeh_scripts=Resources("inline", components=["bokeh"], log_level="warn").js_raw,
    )
    return templates


def _embedded(plot: figure) -> Any:
    blend_in(plot)
    return json_item(plot)


def _replay(match: Record, cast: Cast) -> dict[str, Any]:
    facts = ((entry.audience, entry.event) for entry in match.entries)
    lines = replay.transcript(facts, cast.names, cast._)
    return {
        "lines": [(line.text, line.heading, line.audience != EVERYONE) for line in lines],
        "viewers": [replay.heard_by(lines, seat) for seat in (None, *cast.seats)],
    }


def _insider(match: Record, cast: Cast) -> dict[str, Any]:
    events = (entry.event for entry in match.entries if isinstance(entry.event, VERDICT_EVENTS))
    return {
        "winning_side": insider.winners_in_words(cast.state, cast._),
        "verdict": [insider.event_in_words(event, cast.names, cast._) for event in events],
    }


def _rozvrat(cast: Cast) -> dict[str, Any]:
    state = cast.state
    grid = heatmap(cast, cast._("Who holds whose secrets"))
    grid.source.name = "cells"
    return {
        "heatmap": grid.figure,
        "rounds": [
            {"cells": grid.cells(frame.held, frame.played), **_round(cast, frame, resolved)}
            for frame, resolved in zip(list(frames(state))[1:], state.rounds, strict=True)
        ],
        "attempts": belief.attempts(state),
        "miscount": next((count for count in belief.worst_counts(state) if count.slips), None),
    }


def _round(cast: Cast, frame: Frame, resolved: rm.RoundResolved) -> dict[str, Any]:
    _, names = cast._, cast.names
    news = [_("Leak: +1 ST of everyone.")] if resolved.leak else []
    gone = (seat for seat in cast.state.left if cast.state.eliminated[seat] == resolved.round)
    news += (_("{name} leaves the match.", name=names[seat]) for seat in gone)
    news += (_("{name} is out.", name=names[s]) for s in frame.played if s not in frame.alive)
    return {
        "title": _("Round {round}", round=resolved.round),
        "news": " ".join(news),
        "steps": [
            (
                step.seat,
                rozvrat.choice_in_words(step.choice, names, _),
                rozvrat.effect_in_words(step, _),
            )
            for step in resolved.steps
        ],
    }
