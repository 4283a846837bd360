"""A database that an earlier release wrote opens whole. Every later release must pass this."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import hiddenroles
from hiddenroles.store.folder import DATABASE
from tools.panel_client import big_screen, cookie_from
from tools.server import Player, Room, until

pytestmark = pytest.mark.rigged(per_test=True)

DUMP = Path(__file__).with_name("format_1.sql")
ENDED = {
    "phones": "a2b3aec0627a7d0b",
    "traitor": "bc208ae5880dc8f0",
    "last_chance": "a0cf470399c96cf1",
    "table": "cf00ff1b5471bf66",
    "spies": "1b98417dde4c0eca",
    "closed": "b7954a8d3374fcba",
}
ROOMS = {
    "phones": ("JFNH", {"Ada": "0", "Bob": "1", "Cyril": "2", "Šárka": "3"}),
    "traitor": ("4K9C", {"Dana": "0", "Emil": "1", "Filip": "2", "Gita": "3", "Hana": "4"}),
    "table": ("JJK9", {"Ada": "0"}),
    "spies": ("494C", {"Ivo": "0", "Janička": "1", "Karel": "2-moved"}),
}
HOST_LINK = "/enter?room=JFNH&key=0aae74b00f86234bdb947fd1963f1cdcd1743473"


@pytest.fixture(autouse=True)
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data" / DATABASE)) as db:
        db.executescript(DUMP.read_text(encoding="utf-8"))
    return tmp_path / "data"


def old_room(server, label):
    code, tokens = ROOMS[label]
    room = Room(server, {"code": code})
    room.players = [Player(server, name, f"{label}-{token}") for name, token in tokens.items()]
    return room


def rows(frame, match_id, columns):
    """With None for what is missing."""
    frame = frame.loc[frame.match_id == match_id, columns.split()].astype(object)
    return list(frame.where(frame.notna(), None).itertuples(index=False, name=None))


def latest(archive, room):
    match_id = archive.matches.match_id[archive.matches.room == room.code].iloc[-1]
    assert match_id not in ENDED.values()
    return match_id


def test_the_ended_matches_load_with_every_event(folder):
    archive = hiddenroles.load(folder)
    assert list(archive.matches.match_id) == list(ENDED.values())
    assert list(archive.matches.ending) == ["won", "won", "won", "won", "capped", "void"]
    assert list(archive.matches.players) == [4, 5, 5, 3, 4, 3]
    assert rows(archive.matches, ENDED["spies"], "room game round_cap leaks_from") == [
        ("494C", "rozvrat", 2, 2)
    ]
    assert (len(archive.events), archive.events.type.nunique()) == (173, 39)


def test_the_zasvecenec_tables_hold_what_was_played(folder):
    archive, match = hiddenroles.load(folder), ENDED["phones"]
    assert rows(archive.seats, match, "player role won") == [
        ("Ada", "civilian", True),
        ("Bob", "civilian", True),
        ("Cyril", "insider", False),
        ("Šárka", "leader", True),
    ]
    columns = "word discarded guesser guess_seconds deciding_vote majority accused"
    assert [
        rows(archive.insider, ENDED[label], columns)[0]
        for label in ("phones", "traitor", "last_chance")
    ] == [
        ("maják", None, "Ada", 43, "insider", False, "Cyril"),
        ("lighthouse", "civilian", None, None, "traitor", None, "Dana"),
        ("anchor", None, "Emil", 1, "last_chance", None, "Gita"),
    ]
    assert rows(archive.answers, match, "seconds asker answer") == [
        (1, "Ada", "yes"),
        (4, "Cyril", "no"),
        (5, None, "dont_know"),
    ]
    assert sorted(rows(archive.votes, match, "vote player choice")) == [
        ("hands", "Bob", "no"),
        ("hands", "Cyril", "yes"),
        ("hands", "Šárka", "no"),
        ("insider", "Ada", "Bob"),
        ("insider", "Bob", "Cyril"),
        ("insider", "Cyril", "Bob"),
        ("insider", "Šárka", "Cyril"),
    ]


def test_the_rozvrat_tables_hold_what_was_played_and_not_what_was_undone(folder):
    archive, match = hiddenroles.load(folder), ENDED["table"]
    columns = "round player action target blocked dice answer success"
    assert sorted(rows(archive.actions, match, columns)) == [
        (1, "Ada", "snoop", "Bob", False, "6", None, None),
        (1, "Bob", "snoop", "Cyril", False, None, None, None),
        (1, "Cyril", "sabotage", "Bob", False, None, None, None),
        (2, "Ada", "rozvrat", "Bob", False, "9", None, False),
        (2, "Bob", "snoop", "Ada", True, None, None, None),
        (2, "Cyril", "see", "Bob", False, None, 1, None),
        (3, "Ada", "rozvrat", "Bob", False, "18 20", None, True),
        (3, "Bob", "rozvrat", "Cyril", False, "19", None, True),
        (3, "Cyril", "steal", "Ada", False, None, None, None),
    ]
    held = archive.holdings.query("round == 3 and secrets > 0")
    assert rows(held, match, "holder subject secrets") == [("Ada", "Bob", 2), ("Bob", "Cyril", 1)]
    assert rows(archive.seats, match, "player won eliminated_round") == [
        ("Ada", True, None),
        ("Bob", False, 3),
        ("Cyril", False, 3),
    ]
    assert rows(archive.seats, ENDED["spies"], "player eliminated_round") == [
        ("Ivo", None),
        ("Janička", None),
        ("Karel", None),
        ("Lída", 1),
    ]


def test_old_links_work_and_dead_ones_stay_dead(server):
    for label in ROOMS:
        room = old_room(server, label)
        assert server.request("GET", f"/j/{room.code}").status == 200
        for player in room.players:
            assert player.view["name"] == player.name
            assert server.request("GET", f"/p/{player.token}").status == 200
    for dead in ("/p/spies-2", "/p/spies-3", "/p/closed-0", "/j/NKPJ"):  # Moved, left, closed.
        assert server.request("GET", dead).status == 404


def test_a_paused_zasvecenec_goes_on_with_its_roles_scores_and_own_words(server):
    room = old_room(server, "phones")
    ada, _, leader, insider = room.players
    assert [player.view["word"] for player in room.players] == [None, None, "příliv", "příliv"]
    assert [player["wins"] for player in ada.view["players"]] == [1, 1, 0, 1]
    assert (ada.view["hourglass"]["paused"], ada.seconds_left) == (True, 239)
    with big_screen(
        server, "/host?room=JFNH", cookie_from(server.request("GET", HOST_LINK))
    ) as host:
        host.post({"type": "pause", "paused": False, "stamp": host.stamp})
        until(lambda: ada.seconds_left < 239)

    leader.play("guessed", player=insider.name)
    leader.play("end_discussion")
    room.everyone_plays("raise_hand", raised=True)
    leader.play("reveal")
    assert [player["wins"] for player in ada.view["players"]] == [2, 2, 1, 1]
    archive = hiddenroles.load(server.folder)
    assert rows(archive.answers, latest(archive, room), "answer") == [("no",), ("yes",)]
    assert room.start().with_role("leader").view["word"] == "racek"  # The list's last unused one.


def test_a_half_cast_vote_keeps_its_sealed_ballot(server):
    room = old_room(server, "traitor")
    _, emil, filip, gita, leader = room.players
    assert emil.view["waiting_for"] == ["Emil", "Filip", "Gita"]
    for player, raised in (emil, True), (filip, True), (gita, False):
        player.play("raise_hand", raised=raised)
    leader.play("reveal")
    archive = hiddenroles.load(server.folder)
    assert rows(archive.insider, latest(archive, room), "word majority") == [("compass", True)]


def test_the_old_console_finishes_a_half_entered_round(server):
    room = old_room(server, "table")
    for command in [
        {"type": "enter", "player": 2, "choice": {"type": "rozvrat", "target": 0}},
        {"type": "enter", "player": 1, "choice": {"type": "rozvrat", "target": 2}},
        {"type": "roll", "player": 0, "dice": [19]},  # Enough only with the ST from round 1.
        {"type": "roll", "player": 1, "dice": [20]},
        {"type": "roll", "player": 2, "dice": [2]},
        {"type": "resolve", "ends_match": True},
    ]:
        cookie = {"Cookie": "console_JJK9=table-console"}
        with big_screen(server, "/host?console=JJK9", cookie) as console:
            console.post(command | {"stamp": console.stamp})
            assert console.refusal_of(command | {"stamp": console.stamp}) == "stale"
    assert room.players[0].view["winners"] == ["Ada"]
    archive = hiddenroles.load(server.folder)
    first_round = rows(archive.actions.query("round == 1"), latest(archive, room), "player action")
    assert sorted(first_round) == [("Ada", "snoop"), ("Bob", "steal"), ("Cyril", "snoop")]


def test_a_timed_rozvrat_with_a_bot_keeps_its_choices_and_its_time(server):
    room = old_room(server, "spies")
    ivo = room.players[0]
    assert (ivo.view["hourglass"]["paused"], ivo.seconds_left) == (True, 493)
    assert ivo.view["waiting_for"] == ["Janička", "Karel"]
    for player in room.players[1:]:
        player.play("steal")
    room.everyone_plays("save")
    until(lambda: ivo.phase == "finished")
    archive = hiddenroles.load(server.folder)
    played = rows(archive.actions, latest(archive, room), "round player action target")
    assert {(1, "Ivo", "snoop", "Janička"), (1, "casual-1", "steal", "Janička")} <= {*played}
