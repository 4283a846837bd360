"""Notes and predictions: recorded beside play, and private until the end."""

import json

import pytest

import hiddenroles
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games.rozvrat.narration.pads_and_tips import prophets
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.server.api import Documents
from tests.support.rooms import phone_text


def refused(seat, code, **command):
    with pytest.raises(Refusal) as refusal:
        seat.submit(command)
    assert refusal.value.code == code


def note(seat, player, secrets, count="mine"):
    seat.submit({"type": "note", "player": player, "count": count, "secrets": secrets})


def predict(seat, question, player):
    seat.submit({"type": "predict", "question": question, "player": player})


def document(seat):
    return json.loads(Documents(seat).current())


def topple(evening, attacker, target):
    """With leaks from round 1, round 19 leaves nothing to chance."""
    while evening.host.public.round < 19:
        evening.command("carry_on")
    evening.play(attacker, "rozvrat", target=target)
    evening.command("carry_on")


def test_a_pad_is_empty_until_its_owner_writes_and_survives_a_restart_and_a_move(evening):
    evening.open("rozvrat")
    evening.start()
    a = evening.seats[0]
    evening.play(a, "snoop", target="B")
    evening.command("carry_on")
    assert document(a)["view"]["notes"] == []
    before = document(a)["options"]
    note(a, "B", 2)
    note(a, "C", 1, "theirs")
    note(a, "B", 3)
    assert document(a)["options"] == before  # Stamps and all.

    evening.restart()
    token = evening.host.ask(a.player_id)
    evening.command("answer_request", number=evening.host.request_of(token).number, approve=True)
    frame = PhoneScreen(evening.rooms.seat(token), "en").frame()
    assert frame["counters"] == {"1-mine": 3, "2-theirs": 1}
    assert document(evening.seats[1])["view"]["notes"] == []


def test_a_note_does_not_bring_back_someone_who_sits_out(evening):
    evening.open("rozvrat")
    evening.start()
    evening.play(evening.seats[0], "sit_out")
    note(evening.seats[0], "B", 1)
    assert evening.seats[0].player.away


def test_a_bad_note_is_refused_by_its_cause(evening):
    evening.open("rozvrat", round_cap=1)
    good = {"type": "note", "player": "B", "count": "mine", "secrets": 1}
    refused(evening.seats[0], "not_allowed", **good)
    evening.start()
    a, late = evening.seats[0], evening.rooms.seat(evening.host.join("Zora"))
    refused(a, "bad_request", **good | {"secrets": -1})
    refused(a, "bad_request", **good | {"player": None})
    refused(a, "unknown_player", **good | {"player": "Zora"})
    refused(a, "not_allowed", **good | {"player": "A"})
    refused(late, "not_allowed", **good)
    of_the_last_match = a.stamp
    evening.command("carry_on")
    evening.play(late, "ready")
    evening.start()
    refused(a, "stale", **good, stamp=of_the_last_match)


def test_the_debrief_sets_the_pad_beside_the_truth(evening):
    evening.open("rozvrat", round_cap=2)
    evening.start()
    a = evening.seats[0]
    evening.play(a, "snoop", target="B")
    note(a, "B", 1)
    evening.command("carry_on")  # B's Save stops it.
    evening.play(a, "rozvrat", target="B")
    evening.command("carry_on")
    page = debrief(evening)
    assert "Holds: noted 1, in truth 0" in page
    assert "The pad said 1 ST" in page


def debrief(evening):
    archive = hiddenroles.load(evening.folder)
    return archive.match(archive.matches["match_id"].iloc[-1]).debrief()


def test_the_best_prophet_is_right_soonest_and_most_often(evening, tmp_path):
    evening.open("rozvrat", "ABCD", leaks_from=1, ghosts=True)
    evening.start()
    a = evening.seats[0]
    zora, ivo = (evening.rooms.seat(evening.host.join(name)) for name in ("Zora", "Ivo"))
    refused(a, "not_allowed", type="predict", question="wins", player="A")
    predict(zora, "falls_next", "B")
    predict(zora, "falls_next", "D")  # The latest stands.
    predict(zora, "wins", "A")
    predict(ivo, "falls_next", "C")
    assert 'aria-pressed="true"' not in PhoneScreen(a, "en").frame()["regions"]["main"]
    topple(evening, a, "D")
    refused(ivo, "not_allowed", type="predict", question="wins", player="D")
    evening.restart()
    a, b, _c, d = evening.seats
    predict(d, "wins", "A")
    assert PhoneScreen(d, "en").frame()["regions"]["main"].count('aria-pressed="true"') == 1
    evening.play(d, "become_ghost")
    refused(d, "not_allowed", type="predict", question="falls_next", player="C")
    topple(evening, a, "C")
    topple(evening, a, "B")

    ranking = [(prophet.name, prophet.points) for prophet in prophets(a.hindsight)]
    assert ranking == [("Zora", 4 + 4), ("D", 3), ("Ivo", 0)]
    assert "The best prophet: Zora" in phone_text(b)
    assert "The best prophet: Zora" in debrief(evening)
    files = hiddenroles.load(evening.folder).export(tmp_path / "out", anonymous=True)
    exported = "".join(file.read_text("utf-8") for file in files)
    assert "predicted" in exported
    assert "Zora" not in exported


def test_a_ghost_who_leaves_and_returns_cannot_predict(evening):
    evening.open("rozvrat", "ABCD", leaks_from=1, ghosts=True)
    evening.start()
    a, _b, _c, d = evening.seats
    topple(evening, a, "D")
    evening.play(d, "become_ghost")
    evening.play(d, "leave")
    back = evening.rooms.seat(evening.host.join("D"))
    refused(back, "not_allowed", type="predict", question="wins", player="A")
    assert document(back)["view"]["seen"] is None
