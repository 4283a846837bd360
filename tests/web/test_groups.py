"""Groups on the host's first page, their class lists, and their rooms in the API."""

import json
from contextlib import closing
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from hiddenroles.club.editor import editing
from hiddenroles.club.names import MAX_GROUPS, MAX_MEMBERS
from hiddenroles.club.people import People
from hiddenroles.store.club import Group, put
from tests.support.club import Club
from tools.pages import tap, two_taps
from tools.panel_client import big_screen, host_cookie
from tools.server import HOST_KEY, Room, Server

pytestmark = pytest.mark.rigged

ODD_NAME = '<b>"=1+1'
KEY = {"Authorization": f"Bearer {HOST_KEY}"}


@pytest.fixture(scope="module", autouse=True)
def earlier_evenings(module_folder):
    """4.A has played five evenings, the last with a newcomer. "Earlier" is not confirmed."""
    club = Club(module_folder)
    with closing(club.rooms):
        for _ in range(4):
            club.evening("Zdislava", "Kryštof", "Matylda", group="4.A")
        club.evening("Hubert", "Zdislava", "Kryštof", "Matylda", group="4.A")
        club.evening("Oldřich", "Božena", "Vilém", group="Earlier")
        with club.rooms.editing() as editor:
            editor.change_group(editor.group_called("Earlier").group_id, confirmed=False)


def open_room(server, **body):
    reply = server.request("POST", "/api/rooms", body, KEY)
    assert reply.status == 201, reply.text
    return Room(server, reply.json)


def joining(room, name):
    return room.server.request("POST", f"/api/rooms/{room.code}/players", {"name": name})


def change_list(room, names="", key=KEY, **change):
    query = f"?change={quote(json.dumps(change))}" if change else ""
    path = f"/notebook/rooms/{room.code}/class-list{query}"
    return room.server.request("POST", path, names.encode(), key)


def members(server, group):
    people = People([server.folder])
    group_id = people.group_named(group).group_id
    return [each.name for each in people.by_id.values() if each.home == group_id]


def rooms_of(server, group):
    rooms = (
        Room(server, each) for each in server.request("GET", "/notebook/rooms", None, KEY).json
    )
    return [room for room in rooms if room.call().json["group"] == group]


def first_page(server, devices):
    return devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")


@pytest.mark.big_screen
def test_a_teacher_makes_a_group_with_a_list_and_admits_a_latecomer(server, devices):
    page = first_page(server, devices)
    tap(page, "New group")
    expect(page.get_by_label("The group's name")).to_be_focused()
    page.keyboard.type(ODD_NAME + "\n")
    register = "Č.;Příjmení;Jméno\r\n1;Novák;Jan\r\n2;Černá;Šárka\r\n3;Novák;Jan".encode("cp1250")
    file = {"name": "4B.csv", "mimeType": "text/csv", "buffer": register}
    page.locator("input[type=file]").set_input_files(file)
    report = page.locator("#list-report")
    expect(report).to_contain_text("Added: Jan Novák, Šárka Černá, Jan Novák (2)")
    page.get_by_label("Names", exact=True).fill("<i>Slip")
    tap(page, "Open a room")
    expect(page.locator("#toast")).to_contain_text("First add the names")
    tap(page, "Add these names")
    expect(report).to_contain_text("Added: <i>Slip")
    tap(page, "Undo")
    expect(report).to_contain_text("Taken back")
    page.get_by_label("Admit members only").check()
    expect(report).to_contain_text("There are 3 in all")
    tap(page, "Open a room")
    page.locator("dialog[open] [data-game=rozvrat]").last.click()
    expect(page.locator(".eyebrow")).to_have_text(f"{ODD_NAME} · members only")

    (room,) = rooms_of(server, ODD_NAME)
    refused = joining(room, "Eva Malá")
    assert (refused.status, refused.json["error"]) == (403, "not_listed")
    room.send("change_settings", settings={"mode": "table"})
    expect(page.locator("#stage")).to_contain_text("game master")
    tap(page, "Players")
    tap(page, "+ Šárka Černá")
    expect(page.locator(".absent button")).to_have_text(["+ Jan Novák", "+ Jan Novák (2)"])
    tap(page, "Class list")
    page.get_by_label("Names", exact=True).fill("Eva Malá")
    tap(page, "Add these names")
    expect(report).to_contain_text("Added: Eva Malá")
    assert joining(room, "eva malá").status == 201
    assert [each["name"] for each in room.call().json["players"]] == ["Šárka Černá", "Eva Malá"]
    assert len(members(server, ODD_NAME)) == 4


@pytest.mark.big_screen
def test_a_card_names_nobody_until_it_is_opened_and_opens_one_room_as_it_was(server, devices):
    last = open_room(server, group="4.A", game="insider", settings={"question_seconds": 77})
    last.join("Zdislava")
    with big_screen(server, "/host", host_cookie(server)) as sent:
        assert "4 members" in sent.document
        assert not any(name in sent.document for name in ("Zdislava", "Matylda", "Hubert"))
    page = first_page(server, devices)
    card = page.locator(".group-cards li", has_text="4.A")
    expect(card.get_by_role("link")).to_have_text(f"Back to the room {last.code}")
    expect(card).to_contain_text("Last evening: 2030-")
    earlier = page.locator(".group-cards li", has_text="Earlier")
    assert "tab=people" in earlier.get_by_text("Confirm or divide").get_attribute("href")

    card.get_by_text("Members and standings").click()
    expect(page.locator(".members li")).to_have_text(["Hubert", "Kryštof", "Matylda", "Zdislava"])
    rows = page.locator(".leaders tbody tr")
    expect(rows.first.locator("td")).to_contain_text(["1", "Zdislava", "4/5"])
    expect(rows.last.locator("td")).to_have_text(["", "Hubert", "1/1", "new"])
    assert "tab=season" in page.get_by_text("The whole season").get_attribute("href")
    page.keyboard.press("Escape")

    last.send("close")
    with two_taps(card.get_by_role("button", name="Open a room"), gap_ms=400):
        pass
    expect(page.locator(".eyebrow")).to_have_text("4.A")
    (room,) = rooms_of(server, "4.A")
    assert room.call().json["settings"]["question_seconds"] == 77
    room.send("close")


@pytest.mark.big_screen
def test_an_old_page_gets_the_open_room_and_another_only_on_purpose(server):
    room = open_room(server, group="Twice", game="insider")
    wanted = {"group_id": People([server.folder]).group_named("Twice").group_id}
    with big_screen(server, "/host", host_cookie(server)) as page:
        page.post({"type": "open_groups_room", **wanted})
        assert room.code in page.next_with('"go"')
        for _ in "ab":
            page.post({"type": "open_groups_room", **wanted, "rooms_seen": 1})
            assert room.code not in page.next_with('"go"')
        assert len(rooms_of(server, "Twice")) == 2
        with_no_group = len(rooms_of(server, None))
        for _ in "ab":
            page.post({"type": "open_room", "game": "insider"})
            page.next_with('"go"')
        assert len(rooms_of(server, None)) == with_no_group + 1
        assert page.refusal_of({"type": "open_groups_room", "group_id": "x"}) == "unknown_group"
        page.post({"type": "open", "dialog": "new_group"})
        assert page.refusal_of({"type": "create_group", "name": "twice"}) == "name_taken"


@pytest.mark.big_screen
def test_a_rooms_key_or_code_reaches_no_other_group(server):
    room, other = (open_room(server, group=name, game="insider") for name in ("Mine", "Theirs"))
    own_key = {"Authorization": "Bearer " + room.links["host_url"].partition("key=")[2]}
    assert change_list(room, "Ada", own_key).status == 200
    assert change_list(other, "Ada", own_key).status == change_list(room, "Eva", {}).status == 401
    assert server.request("POST", "/api/rooms", {"group": "4.A"}, own_key).status == 401
    cookie = host_cookie(server, room)
    assert "Theirs" not in server.request("GET", "/host", headers=cookie).text
    with big_screen(server, f"/host?room={room.code}", cookie) as dashboard:
        assert "Mine" in dashboard.document
        assert "Theirs" not in dashboard.document
    with big_screen(server, f"/host?board={room.code}") as board:
        assert "Mine" in board.document
        assert board.refusal_of({"type": "open", "dialog": "class-list"}) == "forbidden"
    assert (members(server, "Mine"), members(server, "Theirs")) == (["Ada"], [])


def test_a_list_and_its_switch_are_undone_latest_first(server):
    room = open_room(server, group="Undone", game="insider")
    assert "Add the names first" in change_list(room, members_only=True).json["message"]
    added = change_list(room, "Ada\nBořek").json["edit"]
    again = change_list(room, "Bořek\nAda").json
    assert (again["edit"], again["lines"][0]) == (None, "Names read: 2. New members: 0.")
    switched = change_list(room, members_only=True).json["edit"]
    assert joining(room, "Cyril").json["error"] == "not_listed"
    assert change_list(room, undo=added).json["error"] == "not_allowed"
    assert change_list(room, undo=switched).json["members_only"] is False
    assert change_list(room, undo=added).status == 200
    assert members(server, "Undone") == []
    assert joining(room, "Cyril").status == 201
    assert "no group" in change_list(open_room(server, game="insider"), "Ada").json["message"]


def test_the_api_opens_a_groups_room_by_its_name_and_seats_its_members(server):
    first = open_room(server, group="  Chess   club ", game="rozvrat", settings={"round_cap": 7})
    change_list(first, "Šárka\nMíla")
    room = open_room(server, group="CHESS CLUB")
    document = room.call().json
    assert (document["group"], document["game"]) == ("Chess club", "rozvrat")
    assert document["settings"]["round_cap"] == 7
    assert [room.join(name).view["name"] for name in ("šárka", "Mila", "Ota")] == [
        "Šárka", "Míla", "Ota",
    ]  # fmt: skip
    assert joining(room, "Šárka").json["error"] == "name_taken"
    assert members(server, "Chess club") == ["Šárka", "Míla", "Ota"]
    assert open_room(server, game="rozvrat").call().json["group"] is None
    assert open_room(server, group="x" * 60).call().json["group"] == "x" * 60


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({}, "“group”"),
        ({"group": ""}, "visible character"),
        ({"group": " \u200b"}, "visible character"),
        ({"group": "y" * 61}, "at most 60"),
        ({"group": "4.\nA"}, "line breaks"),
        ({"group": 4}, "$.group"),
        ({"group": "Refused", "game": "chess"}, "insider, rozvrat"),
        ({"group": "Refused", "settings": {"hints": 1}}, "question_seconds"),
    ],
)
def test_a_refused_room_names_the_cause_and_makes_no_group(server, body, named):
    before = People([server.folder]).groups
    reply = server.request("POST", "/api/rooms", body, KEY)
    assert (reply.status, named in reply.json["message"]) == (400, True), reply.text
    assert People([server.folder]).groups == before


@pytest.mark.big_screen
def test_the_most_groups_and_members_fit_and_one_more_is_refused(tmp_path):
    with Server(tmp_path / "data") as server:
        room = open_room(server, group="Žáci", game="insider")
        with editing(server.folder) as editor:
            put(editor.db, [Group(f"id{n}", f"Club {n}") for n in range(1, MAX_GROUPS)])
        one_more = server.request("POST", "/api/rooms", {"group": "One more"}, KEY)
        assert (one_more.status, "1000 groups" in one_more.json["message"]) == (429, True)
        assert change_list(room, "\n".join(f"Pupil{n}" for n in range(MAX_MEMBERS))).status == 200
        assert joining(room, "One more").status == change_list(room, "One more").status == 429
        assert joining(room, "Pupil7").status == 201

        with big_screen(server, "/host", host_cookie(server)) as page:
            assert page.document.count("Members and standings") == 12
            assert "5000 members" in page.document
            page.post({"type": "find_groups", "text": "CLUB 12"})
            assert page.next_with("Club 12").count("Members and standings") == 11
