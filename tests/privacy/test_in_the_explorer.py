"""The Explorer's side of privacy, with no browser. test_explorer_club.py clicks through it."""

import shutil
from io import BytesIO
from queue import Queue
from threading import Event
from zipfile import ZipFile

import pytest

from hiddenroles import load
from hiddenroles.analysis.export import export
from hiddenroles.club.people import People
from hiddenroles.forgetting.erasure import ErasureRequest
from hiddenroles.store.folder import DATABASE
from hiddenroles.web.explorer.forgetting import ask_to_forget
from hiddenroles.web.explorer.index import MatchIndex, Query, Reading, answer
from hiddenroles.web.explorer.store import ExplorerStore, KernelAnswers
from tests.support.archives import Script
from tests.support.explorer import NotebookExplorer
from tests.support.forgetting import files_with, forget
from tools.server import until

pytestmark = pytest.mark.big_screen


@pytest.fixture
def folder(tmp_path):
    names = ("Ludmila", "Bob", "Cyril", "<b>Dana</b>")
    Script("insider", names).guessed_by("insider").hands(True).save(tmp_path / "data")
    return tmp_path / "data"


def asked_to_erase(archive, name):
    explorer = NotebookExplorer(archive)
    store = ExplorerStore(KernelAnswers(archive._set, "en"), explorer.screen)
    person = People(archive._set.recipe.paths).named(name)
    ask_to_forget(store, explorer.screen.parts[1], ErasureRequest("person", person.person_id))
    return explorer


def test_back_erases_nobody_and_two_taps_erase_once(folder):
    explorer = asked_to_erase(load(folder), "<b>Dana</b>")
    assert "These names go: &lt;b&gt;Dana&lt;/b&gt;" in explorer.html
    late = explorer.widget("Erase for good")
    explorer.tap("Back")
    late.clicks += 1
    assert not explorer.screen.parts[1].showing

    explorer = asked_to_erase(load(folder), "Ludmila")
    button = explorer.widget("Erase for good")
    button.clicks += 1
    button.clicks += 1
    until(lambda: "now called: Anonym 1" in explorer.text)
    assert list(load(folder).seats.player) == ["Anonym 1", "Bob", "Cyril", "<b>Dana</b>"]
    assert files_with(folder, "Ludmila") == []


def test_an_archive_from_a_lone_file_cannot_erase_in_the_default_folder(
    folder, tmp_path, monkeypatch
):
    monkeypatch.setenv("HIDDENROLES_DATA", str(folder))
    copy = shutil.copy(folder / DATABASE, tmp_path / "copy.sqlite3")
    assert "come from a lone file" in asked_to_erase(load(copy), "Ludmila").text


def test_a_page_that_was_open_already_no_longer_gets_the_name(folder):
    def names():
        matches = answer(Reading(folder, 0.0, "en"), MatchIndex.matches_of, Query())
        return list(matches.frame("seats").player)

    assert "Ludmila" in names()
    forget(folder, "--person", "Ludmila")
    assert "Ludmila" not in names()


def test_a_download_shows_its_progress_and_its_zip_has_no_date(folder, monkeypatch):
    seen, files = Event(), Queue()

    def export_with_a_pause(*arguments, **options):
        def progress(share):
            arguments[-1](0.6 * share)
            seen.wait(30)

        return export(*arguments[:-1], progress, **options)

    monkeypatch.setattr("hiddenroles.analysis.export.export", export_with_a_pause)
    explorer = NotebookExplorer(load(folder)).open("Downloads")
    explorer.screen.send_file = lambda name, content: files.put(content)
    explorer.choose("Format", "CSV files in a zip")
    explorer.tap("Download the tables")
    until(lambda: "Exporting: 60%" in explorer.text)
    seen.set()
    with ZipFile(BytesIO(files.get(timeout=30))) as packed:
        assert {member.date_time[0] for member in packed.infolist()} == {1980}
        assert b"Ludmila" in packed.read("seats.csv")
    assert "Exporting" not in explorer.text
