"""The review reaches each screen after the rest, and only for a match that has ended."""

import json

from tools.evening import NAMES
from tools.server import until

SURE = {"starting_secrets": 19, "first_strike": True}
"""Every Rozvrat wins, so any other move is a costly one."""


def ada_strikes(room):
    """Ada wins in the first round, while Bob saves and Cyril snoops."""
    ada, bob, cyril = room.start().players[:3]
    ada.play("rozvrat", target=bob.name)
    bob.play("save")
    cyril.play("snoop", target=ada.name, risky=False)
    return room


def phone_text(player):
    return player.server.request("GET", f"/p/{player.token}").text


def next_main(socket):
    while "main" not in (regions := json.loads(socket.recv(60)).get("regions", {})):
        pass
    return regions["main"]


def test_each_phone_hears_of_its_own_move_after_the_result(server):
    room = ada_strikes(server.open_room("rozvrat", NAMES, **SURE))
    ada, bob, cyril = room.players
    latecomer = room.join("Dita")
    with server.socket(f"/p/{cyril.token}/live") as socket:
        first, second = next_main(socket), next_main(socket)
    assert "What really happened" in first
    assert "Bots are weighing" in first
    assert "Your costliest move: round 1" in second
    assert "Snoop → Ada" in second.partition("You played")[2].partition("Better")[0]
    assert "Rozvrat → " in second.partition("Better")[2]
    assert "estimate by bots" in second
    until(lambda: "<b>Save</b>" in phone_text(bob).partition("You played")[2], 60)
    until(lambda: "found no move of yours" in phone_text(ada), 60)
    assert 'id="advice"' not in phone_text(latecomer)

    room.start()
    assert 'id="advice"' not in phone_text(cyril)
    room.send("end_match")
    assert 'id="advice"' not in phone_text(cyril)  # No round was played.
