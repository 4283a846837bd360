"""What the worker process does for the rooms. It reads ended matches only."""

import gc
from pathlib import Path

from hiddenroles.store.reader import ended_headers, read_record, reading


def warm_up() -> None:
    """Load Bokeh and the templates while the match is still on."""
    from hiddenroles.charts.debrief import load_templates

    load_templates()
    gc.freeze()


def debrief(folder: Path, session_id: str, number: int, language: str, offline: bool) -> str:
    """The debrief page of an evening's `number`th match, counted from 1."""
    from hiddenroles.charts.debrief import debrief_page

    with reading(folder) as db:
        evening = [read_record(db, h.match_id) for h in ended_headers(db, session_id)[:number]]
    bokeh_url = None if offline else "/static/js/bokeh.min.js"
    return debrief_page(evening[-1], evening, language, bokeh_url=bokeh_url)
