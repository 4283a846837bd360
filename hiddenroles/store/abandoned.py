"""Which matches the host ended or closed."""

import sqlite3

from hiddenroles.engine.messages import Ending
from hiddenroles.kit.record import Header
from hiddenroles.store.reader import is_abandoned


def was_abandoned(db: sqlite3.Connection, header: Header, ending: Ending) -> bool:
    return is_abandoned(db, header.match_id)
