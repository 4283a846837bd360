import json
import re

import pytest

from tools.server import HOST_KEY, Server, until

NAMES = ["Ada", "Bořek", "Cyril"]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"game": "chess"}, "insider, rozvrat"),
        ({"game": "insider", "settings": {"hints": True}}, "question_seconds"),
        ({"game": "insider", "settings": {"question_seconds": 0}}, "1–3600"),
        ({"game": "rozvrat", "settings": {"round_seconds": 3601}}, "1–3600"),
        ({"game": "rozvrat", "settings": {"mode": "online"}}, "phones, table"),
    ],
)
def test_a_bad_room_is_refused_with_the_valid_values(server, body, named):
    reply = server.request("POST", "/api/rooms", body, {"Authorization": f"Bearer {HOST_KEY}"})
    assert reply.status == 400
    assert named in reply.json["message"]


def test_a_room_has_a_readable_code_and_its_players_long_tokens(server):
    room = server.open_room("insider", NAMES)
    assert set(room.links) == {"code", "join_url", "board_url", "host_url"}
    assert re.fullmatch("[^0OQ1IL2Z5S8B]{4}", room.code)
    assert all(re.fullmatch(r"[\w-]{22,}", player.token) for player in room.players)
    document = room.players[0].document
    assert (document["phase"], document["view"]["role"]) == ("lobby", None)
    assert [option["type"] for option in document["options"]] == ["ready"]


def test_only_the_leader_and_the_insider_get_the_word_until_it_is_guessed(server):
    room = server.open_room("insider", NAMES).start()
    leader, insider, civilian = map(room.with_role, ["leader", "insider", "civilian"])
    word = leader.view["word"]
    assert word
    assert (insider.view["word"], civilian.view["word"]) == (word, None)
    room.everyone_plays("confirm")
    leader.play("guessed", player=insider.name)
    assert civilian.view["word"] == word


def test_both_hourglasses_run_out_on_the_server_with_no_page_open(server):
    room = server.open_room("insider", NAMES, question_seconds=1, discussion_seconds=1).start()
    leader = room.with_role("leader")
    room.everyone_plays("confirm")
    until(lambda: leader.phase == "time_up")
    assert room.with_role("civilian").view["word"] is None
    leader.play("guessed")
    until(lambda: leader.phase == "hands_vote")


def test_a_choice_can_be_replaced_until_the_round_resolves(server):
    ada, borek, cyril = server.open_room("rozvrat", NAMES).start().players
    ada.play("snoop", target="Bořek", risky=False)
    view = ada.play("see", target="Cyril", see_mode="mine")["view"]
    assert view["choice"] == {"type": "see", "target": "Cyril", "see_mode": "mine"}
    assert (borek.view["choice"], borek.view["waiting_for"]) == (None, ["Bořek", "Cyril"])
    borek.play("save")
    cyril.play("save")
    assert (ada.view["round"], ada.view["choice"], ada.view["result"]["answer"]) == (2, None, 0)


def test_a_missing_choice_becomes_save_when_the_round_timer_runs_out(server):
    room = server.open_room("rozvrat", NAMES, round_seconds=1, round_cap=1)
    room.get_ready()
    until(lambda: room.players[0].phase == "finished")
    assert room.players[0].view["ending"] == "capped"


def test_a_latecomer_watches_and_is_dealt_into_the_rematch(server):
    room = server.open_room("rozvrat", NAMES, round_cap=1).start()
    late = room.join("Dana")
    assert (late.view["playing"], late.view["alive"], late.document["options"]) == (
        False,
        NAMES,
        [],
    )
    room.everyone_plays("save")
    assert late.phase == "finished"
    room.get_ready()
    assert late.phase in ("lobby", "choosing")
    until(lambda: late.view["playing"])
    assert late.view["alive"] == [*NAMES, "Dana"]
    assert late.view["settings"]["round_cap"] == 1


def test_the_socket_sends_the_document_at_once_and_then_changes_and_refusals(server):
    ada, borek, _ = server.open_room("rozvrat", NAMES).players
    with server.socket(ada.path + "/live") as socket:
        first = json.loads(socket.recv(20))
        assert first == ada.document
        borek.play("ready")
        assert json.loads(socket.recv(20))["view"]["players"][1]["ready"]
        socket.send(json.dumps(first["options"][0]))
        assert json.loads(socket.recv(20))["options"] == []
        socket.send(json.dumps(first["options"][0]))
        assert json.loads(socket.recv(20))["error"] == "stale"


def test_leaving_voids_zasvecenec_and_ends_the_link(server):
    ada, borek, _ = server.open_room("insider", NAMES).start().players
    assert ada.post({"type": "leave"}).status == 200
    assert borek.view["ending"] == "void"
    assert server.request("GET", ada.path).status == 404


def test_a_match_goes_on_after_a_restart_with_the_same_links(tmp_path):
    with Server(tmp_path / "data") as server:
        room = server.open_room("rozvrat", NAMES).start()
        room.players[0].play("steal", target="Cyril")
        before = [player.document for player in room.players]
    with server:
        assert [player.document for player in room.players] == before
        room.players[1].play("save")
        assert room.players[2].play("save")["view"]["round"] == 2
