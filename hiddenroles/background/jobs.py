"""What the worker process does for the rooms. It reads ended matches only."""

import gc
from dataclasses import replace
from pathlib import Path

from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.reader import reading, whole_record
from hiddenroles.store.selections import evening_up_to, person_ids_in


def warm_up() -> None:
    """Load Bokeh and the templates while the match is still on."""
    from hiddenroles.debrief.page import load_templates

    load_templates()
    gc.freeze()


def debrief(
    folder: Path,
    session_id: str,
    number: int,
    language: str,
    offline: bool,
) -> str:
    """The debrief page of a room's `number`th match, counted from 1."""
    from hiddenroles.debrief.page import debrief_page

    with reading(folder) as db:
        match_ids = evening_up_to(db, session_id, number)
        evening = [
            replace(record, persons=person_ids_in(db, match_id))
            for match_id in match_ids
            if (record := whole_record(db, match_id))
        ]
    if not evening or evening[-1].header.match_id != match_ids[-1]:
        raise Refusal("not_found", "This match's record is damaged, so it has no debrief.")
    bokeh_url = None if offline else "/static/js/bokeh.min.js"
    review_url = "" if offline else f"?part=review&match={number}&lang={language}"
    return debrief_page(evening[-1], evening, language, bokeh_url=bokeh_url, review_url=review_url)
