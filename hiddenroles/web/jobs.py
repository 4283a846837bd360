"""What the worker process does for the rooms. It reads ended matches only."""

from importlib import import_module
from pathlib import Path

from hiddenroles.store.reader import ended_headers, read_record, reading


def warm_up() -> None:
    """Load Bokeh while the match is still on."""
    import_module("hiddenroles.charts.debrief")


def debrief(folder: Path, session_id: str, match_id: str, language: str, offline: bool) -> str:
    from hiddenroles.charts.debrief import debrief_page

    with reading(folder) as db:
        ids = [header.match_id for header in ended_headers(db, session_id)]
        evening = [read_record(db, earlier) for earlier in ids[: ids.index(match_id) + 1]]
    bokeh_url = None if offline else "/static/js/bokeh.min.js"
    return debrief_page(evening[-1], evening, language, bokeh_url=bokeh_url)
