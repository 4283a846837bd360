"""Hosting from Python."""

import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import numpy as np
import panel as pn
import pytest

import hiddenroles
from hiddenroles import Refusal
from hiddenroles.games import GAMES
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.variants import Variants
from tools.evening import NAMES
from tools.server import Room, Server, delete_in_use, until

pytestmark = [pytest.mark.big_screen, pytest.mark.slow]


def serve(folder, **arguments):
    return hiddenroles.serve(**{"port": 0, "address": "127.0.0.1", "data_dir": folder} | arguments)


def scripted(server, room, folder):
    client = Server(folder)
    client.port = urlsplit(server.url).port
    return Room(client, {"code": room.code})


def click(view, label):
    def found():
        return [button for button in view.select(pn.widgets.Button) if button.label == label]

    until(found)[0].clicks += 1


def shown(view):
    return " ".join(getattr(part, "html", "") for part in view.select())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("hosted") / "data"


@pytest.fixture(scope="module")
def hosted(folder):
    with serve(folder, lang="en") as server:
        yield server


def test_a_script_hosts_a_match_and_explores_it(hosted, folder):
    room = hosted.open_room("rozvrat", settings={"round_cap": np.int64(20)})
    room.add_bot("racer")
    room.add_bot("casual")
    assert room.join_url == f"{hosted.url}/j/{room.code}"
    assert room in hosted.rooms()
    players = scripted(hosted, room, folder)
    players.join("Ada")
    players.start()
    explorer = hosted.archive().filter(room=room.code).dashboard()
    assert "No match has ended yet" in shown(explorer)

    assert room.send({"type": "end_match"})["phase"] == "finished"
    assert hosted.archive().filter(room=room.code).matches.round_cap.tolist() == [20]
    click(explorer, "Load new matches")
    assert explorer.select(pn.widgets.Tabulator)[0].value.room.tolist() == [room.code]


def test_the_dashboard_is_made_of_widgets_and_follows_the_room(hosted, folder):
    room = hosted.open_room("insider")
    dashboard, czech = room.dashboard(), room.dashboard("cs")
    assert isinstance(dashboard, pn.viewable.Viewable)
    scripted(hosted, room, folder).join("Ada")
    until(lambda: "Ada" in shown(dashboard) and "1 hráč" in shown(czech))

    click(dashboard, "Words")
    dashboard.select(pn.widgets.TextAreaInput)[0].value = "lighthouse\ntent"
    click(dashboard, "Use these words")
    assert "2 words are ready." in shown(dashboard)
    click(dashboard, "Game and settings")
    dashboard.select(pn.widgets.TextInput)[0].value = "120"
    assert room.send({"type": "show_lobby"})["settings"]["question_seconds"] == 120

    click(dashboard, "Room")
    click(dashboard, "Česky")
    click(dashboard, "Místnost")
    click(dashboard, "Zavřít místnost")
    assert room in hosted.rooms()
    click(dashboard, "Potvrdit")
    assert room not in hosted.rooms()
    until(lambda: "zavřená" in shown(czech))


def test_a_cell_opens_a_groups_room_and_gives_it_a_class_list(hosted, folder):
    hosted.open_room("rozvrat", group="4.B").send({"type": "close"})
    room = hosted.open_room(group="4.b")
    dashboard = room.dashboard()
    assert "4.B" in shown(dashboard)
    dashboard.on_command({"type": "open", "dialog": "class-list"})
    dashboard.select(pn.widgets.TextAreaInput)[0].value = "Ada\nBořek"
    click(dashboard, "Add these names")
    assert "Added: Ada, Bořek" in shown(dashboard)
    dashboard.select(pn.widgets.CheckBoxGroup)[0].value = [True]
    assert "Only members can join" in shown(dashboard)
    assert room.send({"type": "close"})["game"] == "rozvrat"
    assert hosted.open_room("insider").send({"type": "close"})["group"] is None
    with pytest.raises(hiddenroles.Refusal, match="at most 60"):
        hosted.open_room("insider", group="x" * 61)


def test_a_cells_dashboard_shows_the_standings(hosted, folder):
    room = hosted.open_room("rozvrat", {"base_faces": 20, "first_strike": True})
    table = scripted(hosted, room, folder)
    winner, *_ = [table.join(name) for name in ("Wanda", "Xaver", "Yveta")]
    table.start()
    winner.play("rozvrat")
    room.send({"type": "carry_on"})
    dashboard = room.dashboard()
    click(dashboard, "Standings")
    until(
        lambda: "Wanda" in shown(dashboard).partition('<li class="cells')[2].partition("</li>")[0]
    )
    click(dashboard, "Close the standings")
    assert '<li class="cells' not in shown(dashboard)


def test_the_dashboard_sets_a_number_under_its_fold_and_picks_a_variant(hosted, folder):
    room = hosted.open_room("rozvrat")
    dashboard = room.dashboard()

    def fields():
        return {field.label: field for field in dashboard.select(pn.widgets.TextInput)}

    click(dashboard, "Game and settings")
    assert "Most dice" not in fields()
    click(dashboard, "▸ Advanced: the numbers of the rules")
    fields()["Most dice"].value = "8"
    assert room.send({"type": "show_lobby"})["settings"]["max_dice"] == 8
    Variants(folder, GAMES["rozvrat"]).save("Friday", {"max_dice": 2})
    (picker,) = until(
        lambda: [s for s in dashboard.select(pn.widgets.Select) if "Friday" in s.options]
    )
    picker.value = "Friday"
    until(lambda: fields()["Most dice"].value == "2" and "Friday" in shown(dashboard))


def test_no_repr_holds_a_key(hosted, folder):
    room = hosted.open_room("rozvrat")
    keys = (folder / "host.key").read_text(), parse_qs(urlsplit(room.host_url).query)["key"][0]
    things = hosted, room, hosted.rooms(), room.dashboard(), vars(hosted)
    assert room.code in repr(room)
    assert [key for key in keys if key in repr(things) + shown(room.dashboard())] == []


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda server, room: server.open_room("chess"), "insider, rozvrat"),
        (lambda server, room: server.open_room("rozvrat", {"{speed}": 2}), "{speed}"),
        (lambda server, room: server.open_room("rozvrat", {"round_cap": print}), "JSON"),
        (lambda server, room: room.add_bot("genius"), "strategist"),
        (lambda server, room: room.send("pause"), "JSON object"),
        (lambda server, room: room.send(None), "type"),
        (lambda server, room: room.dashboard("de"), "cs, en"),
        (lambda server, room: server.archive().dashboard("de"), "cs, en"),
    ],
)
def test_a_mistake_gets_a_refusal_that_names_it(hosted, mistake, named):
    with pytest.raises(Refusal) as refusal:
        mistake(hosted, hosted.open_room("rozvrat"))
    assert named in str(refusal.value)


def test_the_same_call_again_gives_the_same_server_and_another_says_why_not(hosted, folder):
    assert serve(folder, lang="en") is hosted
    with pytest.raises(Refusal, match=r"with other arguments\. Call its stop"):
        serve(folder, lang="cs")
    assert hosted.open_room("insider").code


def test_a_port_or_a_folder_in_use_and_a_bad_argument_are_named(server, tmp_path):
    with pytest.raises(Refusal, match=r"Another server is using the data folder .* data_dir"):
        serve(server.folder)
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(Refusal, match="0 picks a free one"),
    ):
        serve(tmp_path, port=taken.getsockname()[1])
    for argument, named in ({"port": 70_000}, "port"), ({"lang": "de"}, "cs, en"):
        with pytest.raises(Refusal, match=named):
            serve(tmp_path, **argument)


def test_rooms_outlive_a_stop_and_a_stopped_server_says_so(tmp_path):
    with serve(tmp_path, lang="en") as first:
        room = first.open_room("insider")
        dashboard = room.dashboard()
    first.stop()
    with pytest.raises(Refusal, match="The server has stopped"):
        room.send({"type": "close"})
    until(lambda: "The server has stopped" in shown(dashboard))
    with serve(tmp_path, lang="en") as second:
        assert [each.code for each in second.rooms()] == [room.code]


def test_the_current_room_is_the_evenings_and_a_running_match_comes_first(tmp_path):
    def after(days, code):
        with closing(sqlite3.connect(tmp_path / DATABASE)) as db, db:
            aged = "UPDATE rooms SET active_at = active_at - ? WHERE instr(lobby, ?)"
            db.execute(aged, (days * 86_400, f'"{code}"'))
        return serve(tmp_path)

    with serve(tmp_path) as server:
        assert server.current_room() is None
        playing, waiting = server.open_room("rozvrat"), server.open_room("rozvrat")
        assert server.current_room() == waiting != playing
        table = scripted(server, playing, tmp_path)
        for name in NAMES:
            table.join(name)
        table.start()
        waiting.add_bot("casual")
        assert server.current_room() == playing
    with after(7, playing.code) as server:
        assert server.current_room().code == waiting.code
    with after(7, waiting.code) as server:
        assert server.current_room().code == playing.code
        server.current_room().send({"type": "close"})
        assert server.current_room() is None


def test_hosting_imports_neither_panel_nor_pandas_and_ends_with_its_script(tmp_path):
    script = f"""import sys, hiddenroles
server = hiddenroles.serve(port=0, address="127.0.0.1", data_dir={str(tmp_path)!r})
server.open_room("insider")
print(server.url.split(":")[2], "panel" in sys.modules, "pandas" in sys.modules)"""
    ended = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120
    )
    port, *imported = ended.stdout.split()
    assert (imported, ended.stderr) == (["False", "False"], "")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", int(port)))


def test_a_damaged_room_is_a_warning_in_the_cell(tmp_path):
    with serve(tmp_path) as server:
        code = server.open_room("rozvrat").code
    with closing(sqlite3.connect(tmp_path / DATABASE)) as db, db:
        db.execute("UPDATE rooms SET secrets = '{'")
    with pytest.warns(UserWarning, match=f"The room {code} is damaged"), serve(tmp_path) as server:
        assert server.rooms() == []


def test_a_cells_dashboard_saves_a_lost_folder_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serve(tmp_path / "data", lang="en") as server:
        room = server.open_room("rozvrat")
        dashboard = room.dashboard()
        delete_in_use(tmp_path / "data")
        until(lambda: "The data folder is gone" in shown(dashboard))
        dashboard.on_command({"type": "open", "dialog": "folder"})  # The card's button.
        dashboard.select(pn.widgets.TextInput)[0].value = str(tmp_path / "stick")
        click(dashboard, "Save there")
        until(lambda: "The data folder is gone" not in shown(dashboard))
        assert len(server.archive()) == 0
        assert "stick" in repr(server)
