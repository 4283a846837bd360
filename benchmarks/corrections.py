"""How long the People tab's work takes on a school year that is all one group, as after an upgrade.

python -m benchmarks.corrections [MATCHES]
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.school_year import record_school_year
from hiddenroles.analysis.match_set import load_matches
from hiddenroles.club.editor import editing
from hiddenroles.club.pairs import likely_pairs
from hiddenroles.store.reader import reading
from hiddenroles.web.explorer.index import MatchIndex
from hiddenroles.web.explorer.people_data import group_page


@contextmanager
def timed(what: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"{time.perf_counter() - began:6.2f} s  {what}")


def main(matches: int = 5000) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ((group, members),) = record_school_year(folder, matches, groups=1)
        index = MatchIndex(load_matches([folder]), "en")
        with timed(f"the page of {len(members)} members and {matches} matches"):
            page = group_page(index, group.group_id, "UTC")
        with (
            timed(f"its likely pairs, of which there are {len(page.pairs)}"),
            reading(folder) as db,
        ):
            likely_pairs(db, group.group_id)
        with timed("a rename"), editing(folder) as editor:
            editor.rename(members[0].person_id, "Another name")
        evenings = [evening.evening_id for evening in page.evenings[:40]]
        with timed(f"moving {len(evenings)} evenings"), editing(folder) as editor:
            editor.move_evenings(evenings, "Another group")
        with timed("undoing that"), editing(folder) as editor:
            editor.undo()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
