"""What the worker process does for the rooms. It reads ended matches only."""

import gc
from dataclasses import replace
from pathlib import Path

from hiddenroles.club.people import People
from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.reader import ended_in_evening, reading, whole_record


def warm_up() -> None:
    """Load Bokeh and the templates while the match is still on."""
    from hiddenroles.charts.debrief import load_templates

    load_templates()
    gc.freeze()


def debrief(
    folder: Path,
    session_id: str,
    number: int,
    language: str,
    offline: bool,
) -> str:
    """The debrief page of an evening's `number`th match, counted from 1."""
    from hiddenroles.charts.debrief import debrief_page

    with reading(folder) as db:
        records = [whole_record(db, each) for each in ended_in_evening(db, session_id, number)]
    if not records or not records[-1]:
        raise Refusal("not_found", "This match's record is damaged, so it has no debrief.")
    evening = [record for record in records if record]
    match = replace(evening[-1], persons=People([folder]).names_in(evening[-1].header))
    bokeh_url = None if offline else "/static/js/bokeh.min.js"
    review_url = "" if offline else f"?part=review&match={number}&lang={language}"
    return debrief_page(match, evening, language, bokeh_url=bokeh_url, review_url=review_url)
