"""What the workers do with the rooms' ended matches. Bokeh is imported only by those that draw."""

import gc
import sqlite3
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import Move
from hiddenroles.games import GAMES
from hiddenroles.kit.record import Record
from hiddenroles.kit.stepping import Advice, has_review
from hiddenroles.store.damage import DAMAGE, MissingGame
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import evening_up_to, person_ids_in, read_record, whole_record


class Weighed(NamedTuple):
    """What the bots have found in one player's moves."""

    advice: Advice[Move] | None


def warm_up() -> None:
    """Load Bokeh and the templates while the match is still on."""
    from hiddenroles.debrief.page import load_templates

    load_templates()
    if not gc.get_freeze_count():
        gc.freeze()


def debrief(folder: Path, session_id: str, number: int, language: str, offline: bool) -> str:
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
            raise _unreadable(db, match_ids[-1] if match_ids else "")
    bokeh_url = None if offline else "/static/js/bokeh.min.js"
    review_url = "" if offline else f"?part=review&match={number}&lang={language}"
    return debrief_page(evening[-1], evening, language, bokeh_url=bokeh_url, review_url=review_url)


def rooms_review(folder: Path, session_id: str, number: int, language: str) -> str:
    """As `review`, for a room's `number`th match."""
    with reading(folder) as db:
        match_ids = evening_up_to(db, session_id, number)
    return review(folder, match_ids[-1], language) if match_ids else ""


def review(path: Path, match_id: str, language: str) -> str:
    """The review's part of a debrief. It is empty for a match that has none."""
    from hiddenroles.debrief.page import review_part

    record = _record(path, match_id)
    is_due = has_review(record.header.game, record.match.referee)
    return review_part(record, language) if is_due else ""


def weigh(folder: Path, match_id: str, seat: int) -> Weighed:
    record = _record(folder, match_id)
    return Weighed(record.header.game.required_review().costliest_move(record, seat))


def _record(path: Path, match_id: str) -> Record:
    with reading(path) as db:
        if record := whole_record(db, match_id):
            return record
        raise _unreadable(db, match_id)


def _unreadable(db: sqlite3.Connection, match_id: str) -> Refusal:
    try:
        with suppress(*DAMAGE):
            read_record(db, match_id)
    except MissingGame as missing:
        return GAMES.why_missing(missing.game)
    return Refusal("not_found", "This match's record is damaged, so it has no debrief.")
