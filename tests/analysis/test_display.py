import re
from html import unescape

from hiddenroles import load
from hiddenroles.store.writer import Database
from tests.support.archives import Script

NAMES = ("<img src=x>", '"></iframe>', "Ana")


def won_by_the_first(folder, **options):
    return Script("rozvrat", NAMES, **options).round().leave(1).leave(2).save(folder).id


def test_an_archive_draws_a_short_escaped_overview(tmp_path):
    played = [won_by_the_first(tmp_path, simulated=number == 0) for number in range(7)]
    Script("insider").abort().save(tmp_path)
    archive = load(tmp_path)
    html = archive._repr_html_()
    assert "Ended matches: 8" in html
    assert "&lt;img src=x&gt;" in html
    assert "<img" not in html
    assert [key for key in played if f">{key}<" in html] == played[-4:]
    assert "8 ended, 1 simulated" in repr(archive)


def test_an_archive_without_matches_or_winners_draws_itself_too(tmp_path):
    Database(tmp_path).close()
    assert "no ended match" in load(tmp_path)._repr_html_()
    Script("insider").abort().save(tmp_path)
    assert "void" in load(tmp_path)._repr_html_()


def test_a_match_draws_its_debrief_in_one_frame(tmp_path):
    key = won_by_the_first(tmp_path, simulated=True)
    match = load(tmp_path).match(key)
    frame = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<>]*)"></iframe>', match._repr_html_())
    assert "&lt;img src=x&gt;" in unescape(frame[1])
    assert repr(match) == f"<Simulated match {key}: rozvrat, 3 players>"
