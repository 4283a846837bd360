"""The host's JSON API."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from hiddenroles.games import GAMES
from hiddenroles.store.variants import Variants
from tests.support.numbers import ODD
from tools.evening import NAMES, stored
from tools.server import HOST_KEY, Room

pytestmark = pytest.mark.rigged


def room_key(room):
    return parse_qs(urlsplit(room.links["host_url"]).query)["key"][0]


def kinds(document):
    return {option["type"] for option in document["options"]}


def test_a_script_runs_a_room_from_its_lobby_to_its_close(server):
    room = server.open_room("insider", NAMES)
    room.players[0].play("ready")
    lobby = room.call().json
    assert (lobby["phase"], lobby["game"], lobby["settings"]["word_changes"]) == (
        "lobby",
        "insider",
        2,
    )
    assert lobby["players"][0] == {"name": "Ada", "ready": True, "away": False, "bot": None}
    assert {"switch_game", "close"} <= kinds(lobby)
    assert "end_match" not in kinds(lobby)

    assert room.send("switch_game", game="rozvrat")["game"] == "rozvrat"
    assert (
        room.send("change_settings", settings={"round_seconds": 600})["settings"]["round_seconds"]
        == 600
    )
    player = room.start().players[0]
    assert {"pause", "add_time", "carry_on", "end_match"} <= kinds(room.call().json)
    room.send("pause", paused=True)
    room.send("add_time", seconds=45)
    assert player.view["hourglass"] == {"seconds": 645, "paused": True}
    room.send("carry_on")
    assert player.view["round"] == 2
    assert room.send("end_match")["phase"] == "finished"

    closed = room.send("close")
    assert (closed["phase"], closed["options"]) == ("closed", [])
    assert room.call().json["error"] == "unknown_room"
    assert server.request("GET", player.path).status == 404


@pytest.mark.parametrize("started", [False, True])
@pytest.mark.parametrize(
    ("game", "settings"),
    [("insider", {}), ("rozvrat", {"round_seconds": 600}), ("rozvrat", {"mode": "table"})],
)
def test_every_listed_option_is_accepted_as_it_is(server, game, settings, started):
    def fresh():
        room = server.open_room(game, NAMES, **settings)
        if started:
            room.start().everyone_plays("confirm")
        return room

    for number in range(len(fresh().call().json["options"])):
        room = fresh()
        option = room.call().json["options"][number]
        assert room.call(option).status == 200, option


def test_a_stamp_is_checked_when_it_is_given(server):
    room = server.open_room("rozvrat", NAMES)
    (lock,) = (option for option in room.call().json["options"] if option.get("locked"))
    (carry_on,) = (o for o in room.start().call().json["options"] if o["type"] == "carry_on")
    assert room.call(carry_on).status == 200
    for late in carry_on, lock:
        reply = room.call(late)
        assert (reply.status, reply.json["error"]) == (409, "stale")
    assert len(stored(room, "round_resolved")) == 1


def test_only_the_host_key_or_the_rooms_own_opens_it(server):
    room, other = server.open_room("rozvrat", NAMES).start(), server.open_room("rozvrat")
    for key in "", room.code, room.players[0].token, room_key(other):
        bearer = {"Authorization": f"Bearer {key}"}
        replies = [
            room.call(key=key),
            room.call({"type": "end_match"}, key),
            server.request("GET", f"/notebook/rooms/{room.code}", headers=bearer),
            server.request("POST", f"/words/{room.code}", b"word", bearer),
            server.request("GET", "/notebook/rooms", headers=bearer),
        ]
        assert [reply.status for reply in replies] == [401] * 5
    assert room.call(key=room_key(room)).json["phase"] == "choosing"


def test_it_tells_no_secret_even_while_the_matrix_is_uncovered(server):
    rooms = [server.open_room("rozvrat", NAMES).start() for _ in "ab"]
    for room, action in zip(rooms, ("save", "snoop"), strict=True):
        room.everyone_plays(action)
    assert rooms[0].send("uncover", uncovered=True) == rooms[1].send("uncover", uncovered=True)

    room = server.open_room("insider", NAMES, custom_word=True).start()
    room.with_role("leader").play("set_word", text="markerword")
    assert "markerword" not in room.call().text


@pytest.mark.parametrize(
    ("command", "error", "named"),
    [
        ({"type": "switch_game", "game": "chess"}, "unknown_game", "chess"),
        ({"type": "change_settings", "settings": {"round_cap": 0}}, "bad_settings", "1–10000"),
        ({"type": "add_time", "seconds": "soon"}, "bad_request", "seconds"),
        ({"type": "pause", "paused": True}, "not_allowed", "not open"),
        ({"type": "dance"}, "bad_request", "switch_game"),
        ({"type": "open_console", "token_digest": "x"}, "bad_request", "open_console"),
        ({}, "bad_request", "type"),
    ],
)
def test_a_bad_command_names_its_cause_and_changes_nothing(server, command, error, named):
    room = server.open_room("rozvrat", NAMES)
    before, refusal = room.call().json, room.call(command).json
    assert (refusal["error"], named in refusal["message"]) == (error, True), refusal
    assert room.call().json == before


def test_a_title_is_tidied_shown_as_text_and_limited(server, devices):
    def open_room(title):
        body, key = {"game": "insider", "title": title}, {"Authorization": f"Bearer {HOST_KEY}"}
        return server.request("POST", "/api/rooms", body, key)

    room = Room(server, open_room("  <i>7.B</i>   Friday ").json)
    assert room.call().json["title"] == "<i>7.B</i> Friday"
    board = devices.open("projector", room.link("board_url"))
    expect(board.locator(".eyebrow")).to_have_text("<i>7.B</i> Friday")
    assert "at most 60" in open_room("x" * 61).json["message"]


def test_a_script_sets_the_numbers_and_picks_a_variant_that_was_just_saved(server):
    room, variants = (
        server.open_room("rozvrat", max_dice=2),
        Variants(server.folder, GAMES["rozvrat"]),
    )
    assert ODD.items() <= room.send("change_settings", settings=ODD)["settings"].items()
    refused = room.call({"type": "change_settings", "settings": {"max_dice": 9}})
    assert (refused.status, refused.json["error"]) == (400, "bad_settings")
    assert room.call({"type": "change_settings"}).json["error"] == "bad_request"

    variants.save("Listed", {"risky_gain": 3})
    (option,) = (each for each in room.call().json["options"] if each.get("variant") == "Listed")
    settings = room.call(option).json["settings"]
    assert (settings["risky_gain"], settings["max_dice"]) == (3, 4)
    variants.save("Named", {"risky_gain": 4})
    assert room.send("change_settings", variant="named")["settings"]["risky_gain"] == 4
