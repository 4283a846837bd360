"""A notebook's Explorer before anything was played, and where its lab saves."""

import shutil
from pathlib import Path

import panel as pn
import pytest

import hiddenroles
from hiddenroles import Refusal
from hiddenroles.games.rozvrat import GAME
from hiddenroles.store.variants import Variants
from tests.support.archives import Script

pytestmark = pytest.mark.big_screen

SAMPLE = Path(__file__).parents[2] / "data" / "sample"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The default data folder, which does not exist yet."""
    monkeypatch.setenv("HIDDENROLES_DATA", str(tmp_path / "mine"))
    return tmp_path / "mine"


def click(explorer, label):
    [each for each in explorer.select(pn.widgets.Button) if each.label == label][-1].clicks += 1


def save_variant(explorer, name):
    tabs = explorer.select(pn.Tabs)[0]
    tabs.active = len(tabs) - 1
    click(explorer, "Save as…")
    explorer.select(pn.widgets.TextInput)[-1].value = name
    click(explorer, "Save the variant")


def saved_in(folder):
    return [variant.name for variant in Variants(folder, GAME).all()]


def test_a_fresh_install_has_a_lab_and_finds_its_first_match(folder):
    archive = hiddenroles.load()
    assert (len(archive.matches), folder.exists()) == (0, False)
    explorer = archive.dashboard()
    click(explorer, "Load new matches")
    assert any("No match has ended yet" in getattr(part, "html", "") for part in explorer.select())

    Script("insider").missed().save(folder)
    click(explorer, "Load new matches")
    assert len(explorer.select(pn.widgets.Tabulator)[0].value) == 1


def test_a_folder_that_is_named_must_still_hold_a_database(folder):
    with pytest.raises(Refusal, match="The database is missing"):
        hiddenroles.load(folder)


@pytest.mark.parametrize("paths", [[], ["."], ["club", "hiddenroles.sqlite3"]])
def test_a_variant_goes_where_the_default_server_looks(folder, tmp_path, paths):
    sample = shutil.copytree(SAMPLE, tmp_path / "sample")
    archive = hiddenroles.load(*(sample / path for path in paths))
    save_variant(archive.filter(game="rozvrat").dashboard(), "Friday")
    assert saved_in(folder) == ["Friday"]


@pytest.mark.slow
def test_a_servers_own_folder_gets_the_variant_though_only_bots_have_played(folder, tmp_path):
    own = tmp_path / "own"
    hiddenroles.simulate("rozvrat", players=3, matches=1, seed=1, data_dir=own)
    with hiddenroles.serve(port=0, address="127.0.0.1", data_dir=own) as server:
        save_variant(server.archive().dashboard(), "Friday")
        server.open_room("rozvrat").send({"type": "change_settings", "variant": "Friday"})
    assert (saved_in(own), saved_in(folder)) == (["Friday"], [])
