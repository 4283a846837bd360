"""Who is sent a typed text, and as what, by the real server."""

import json
import re

import pytest
from playwright.sync_api import expect

from hiddenroles import load
from tools.pages import tap
from tools.panel_client import big_screen, host_cookie

NAMES = ["Ada", "Bořek", "Cyril", "Dana", "Emil"]
MARKUP = "</script><img src=x onerror=alert(1)>\"'{name}{{7*7}}$$x$$"


def asking(server, word="wolf"):
    """A room whose questions have begun, its Leader, and the others."""
    room = server.open_room("insider", NAMES, questions="typed", custom_word=True).start()
    leader = room.with_role("leader")
    leader.play("set_word", text=word)
    room.send("carry_on")
    return room, leader, [player for player in room.players if player is not leader]


def send(player, /, kind, **fields):
    return player.post({"type": kind, "stamp": player.document["stamp"], **fields})


def finish(room):
    for kind, fields in ("end_discussion", {}), ("hands", {"majority": True}), ("reveal", {}):
        room.send(kind, **fields)


def served(room):
    """All that is sent to anyone who connects now."""
    server = room.server
    paths = [path for p in room.players for path in (p.path, f"/p/{p.token}")]
    paths += [f"/p/{player.token}/history" for player in room.players]
    if room.players[0].phase == "finished":
        paths += [f"/debrief/{room.code}", f"/debrief/{room.code}?lang=cs"]
    replies = {path: server.request("GET", path) for path in paths}
    assert {reply.status for reply in replies.values()} == {200}
    texts = {path: reply.text for path, reply in replies.items()} | {"host": room.call().text}
    for player in room.players:
        with server.socket(f"/p/{player.token}/live") as socket:
            texts[f"socket of {player.name}"] = socket.recv(20)
    with (
        big_screen(server, f"/host?room={room.code}", host_cookie(server, room)) as dashboard,
        big_screen(server, f"/host?board={room.code}") as board,
    ):
        return texts | {"dashboard": dashboard.document, "board": board.document}


def holding(texts, pattern):
    return [where for where, text in texts.items() if re.search(pattern, text)]


def test_the_api_says_why_it_refuses_a_question_and_takes_the_unlisted_commands(server):
    room, leader, (one, two, *_) = asking(server)
    assert [(each["type"], each["text"]) for each in one.document["options"]] == [
        ("ask", None),
        ("guess", None),
    ]
    refused = send(one, "ask", text="x" * 101)
    assert (refused.status, "at most 100 characters" in refused.text) == (400, True)
    one.play("ask", text="Is it alive?")
    assert "still open" in send(one, "guess", text="cat").text
    assert one.document["options"] == []
    two.play("guess", text="cat")
    assert send(one, "withdraw").status == 200
    leader.play("answer", answer="no")
    assert two.options("ask")
    assert [each["number"] for each in one.view["questions"]] == [2]
    assert send(two, "strike", number=2).status != 200
    room.send("strike", number=2)
    assert leader.view["questions"] == []


@pytest.mark.big_screen
def test_a_struck_withdrawn_or_dropped_text_is_sent_to_nobody_again(server):
    room, leader, (one, two, three, four) = asking(server)
    for player, text in (one, "Kept?"), (two, "Gone answered?"), (three, "Gone claimed?"):
        player.play("ask", text=text)
        leader.play("answer", answer="yes")
    one.play("ask", text="Gone open?")
    two.play("ask", text="Gone withdrawn?")
    three.play("ask", text="Gone undone, then dropped?")
    four.play("guess", text="Gone winning")
    assert len(holding(served(room), "Gone")) >= 3 * len(NAMES)
    send(leader, "strike", number=2)
    room.send("strike", number=4)
    send(two, "withdraw")
    leader.play("answer", answer="no")
    send(leader, "undo")
    assert holding(served(room), "Gone (answered|open|withdrawn)") == []
    leader.play("guessed", player=four.name)
    assert send(one, "suspect", player=three.name, number=3).status == 200
    assert {"dashboard", "board"} < {*holding(served(room), "Gone winning")}
    for number in 3, 7:
        room.send("strike", number=number)
    assert holding(served(room), "Gone") == []
    finish(room)
    texts = served(room)
    assert holding(texts, "Gone") == []
    assert f"/debrief/{room.code}" in holding(texts, "Kept")
    archive = load(server.folder)
    match_id = archive.matches.query("room == @room.code").match_id.item()
    assert "Gone" not in archive.match(match_id)._repr_html_()


@pytest.mark.big_screen
def test_markup_in_a_question_stays_text_in_every_page(server, devices):
    room, leader, (one, two, three, _four) = asking(server)
    links = room.link("host_url"), room.link("board_url")
    pages = [devices.open("phone", player.url) for player in (leader, three)]
    pages += [devices.open("projector", link) for link in links]

    def look():
        for page in pages:
            page.get_by_text(MARKUP).filter(visible=True).first.wait_for()
            assert page.locator("img[src=x]").count() == 0

    one.play("ask", text=MARKUP)
    look()
    leader.play("answer", answer="yes")
    two.play("guess", text=MARKUP)
    leader.play("answer", answer="yes")
    assert send(three, "suspect", player=one.name, number=1).status == 200
    look()
    finish(room)
    page = devices.open("projector", f"{server.url}/debrief/{room.code}")
    for tab in page.get_by_role("tab").all():
        tab.click()
    assert page.get_by_text(MARKUP).count() >= 2
    assert page.locator("img[src=x]").count() == 0
    archive = load(server.folder)
    match = archive.match(archive.matches.query("room == @room.code").match_id.item())
    assert "<img src=x" not in match._repr_html_() + archive.questions._repr_html_()


@pytest.mark.big_screen
def test_open_pages_lose_a_struck_text_also_from_their_hidden_panels(server, devices):
    room, leader, (one, two, *_) = asking(server)
    one.play("ask", text="Gone answered?")
    leader.play("answer", answer="yes")
    two.play("ask", text="Gone open?")
    pages = [devices.open("phone", player.url) for player in (leader, two)]
    pages += [devices.open("projector", room.link(link)) for link in ("board_url", "host_url")]
    tap(pages[-1], "Strike a question")
    for number, text in enumerate(["Gone answered?", "Gone open?"], 1):
        for page in pages:
            expect(page.get_by_text(text).first).to_be_attached()
        send(leader, "strike", number=number)
        for page in pages:
            expect(page.get_by_text(text)).to_have_count(0)


def test_suggestions_and_the_reading_of_a_text_are_the_same_whatever_the_word_and_the_card(server):
    def reply(socket, wanted, **command):
        socket.send(json.dumps(command))
        return next(filter(None, (wanted(json.loads(frame)) for frame in socket)))

    def suggestions(frame):
        return frame.get("regions", {}).get("suggestions")

    seen = set()
    for word in "wolf", "bear":
        _room, _leader, askers = asking(server, word)
        for player in askers:
            with server.socket(f"/p/{player.token}/live") as socket:
                texts = "", "wol", "Is it a wolf?", "does it howl", "bear"
                offered = [reply(socket, suggestions, type="typing", text=text) for text in texts]
                for text in texts[1:]:
                    sent = {"type": "typed", "text": text, "stamp": player.document["stamp"]}
                    assert reply(socket, lambda frame: frame.get("done"), **sent)
                    (question,) = player.view["questions"]
                    offered.append((question["text"], question["guess"]))
                    send(player, "withdraw")
            seen.add(tuple(offered))
    ((*offered, partial, wolf, _howl, bear),) = seen
    assert len(set(offered)) == len(offered)
    assert (partial, wolf, bear) == (("wol", False), ("wolf", True), ("bear", True))


def test_a_burst_of_keystrokes_shares_its_searches_and_ends_on_the_last_text(server):
    _room, _leader, (player, *_) = asking(server)
    texts = [f"does it live in house {number}" for number in range(200)] + ["x" * 9000, "zebra"]
    with server.socket(f"/p/{player.token}/live") as socket:
        for text in texts:
            socket.send(json.dumps({"type": "typing", "text": text}))
        assert next(at for at, frame in enumerate(socket) if "zebra" in frame) < len(texts) / 2
