"""The join page of a group's room, what a phone remembers, handing it on, and a second room."""

import re
from html import unescape
from http.cookiejar import CookieJar
from itertools import count, product
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from hiddenroles.club.editor import editing
from hiddenroles.store.club import Person, select
from tests.support.club import SURE_HIT
from tests.support.forgetting import forget
from tools.pages import scrollbars, tap
from tools.server import Player, until

pytestmark = pytest.mark.rigged

LONG = "Anna Marie Nováková-Dvořáková z Olomouce"
NUMBERS = count()


class Group:
    """A new group, with a class list."""

    def __init__(self, server, names=(), **changes):
        self.server, self.name = server, f"<b>Class {next(NUMBERS)}"
        with editing(server.folder) as editor:
            self.group_id = editor.add_group(self.name).group_id
            if names:
                editor.add_members(self.group_id, names)
            if changes:
                editor.change_group(self.group_id, **changes)

    def room(self, *names):
        return self.server.open_room("rozvrat", names, group=self.name, **SURE_HIT)

    @property
    def members(self):
        with editing(self.server.folder) as editor:
            return {
                p.name: p.person_id for p in select(editor.db, Person, "home = ?", self.group_id)
            }


class Phone:
    """A browser with cookies and no scripts."""

    def __init__(self, server):
        self.server, self.cookies = server, CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))

    def open(self, path, **form):
        url = f"http://127.0.0.1:{self.server.port}{path}"
        try:
            reply = self.opener.open(url, urlencode(form).encode() or None)
        except HTTPError as refused:
            reply = refused
        with reply:
            self.status, self.url, self.html = reply.status, reply.url, reply.read().decode()
        self.text = unescape(self.html)
        return self

    def visit(self, room, query="", **form):
        return self.open(f"/j/{room.code}{query}", **form)

    def pick(self, room, name, query=""):
        return self.visit(room, query, name=name, answer="yes")

    @property
    def player(self):
        return Player(self.server, "", self.url.partition("/p/")[2])

    @property
    def player_id(self):
        return re.search(r"\?leaving=(\w+)", self.html)[1]

    @property
    def field(self):
        return unescape(re.search('id="name" name="name" value="([^"]*)', self.html)[1])

    @property
    def buttons(self):
        return [
            unescape(n) for n in re.findall('<button[^>]* name="name" value="([^"]*)', self.html)
        ]

    @property
    def suggested(self):
        return re.findall('<button class="primary" name="name" value="([^"]*)', self.text)


def nicknames(room):
    return [player["name"] for player in room.call().json["players"]]


def sitting_out(room):
    return [player["name"] for player in room.call().json["players"] if player["away"]]


def play_a_match(room, *phones):
    room.players += [phone.player for phone in phones]
    room.start().players[0].play("rozvrat")
    room.send("carry_on")
    room.send("stop_showing")


def follow(phone, name):
    phone.get_by_role("link", name=name).click()


def test_a_player_taps_their_name_and_a_namesake_is_asked_first(server, devices):
    names = [LONG, "W" * 40, "<i class=x>\"'=1+1", "Míla"]
    room = Group(server, names).room()
    phone, other = (devices.open("phone", room.link("join_url")) for _ in range(2))
    assert (scrollbars(phone), phone.locator(".x, main b").count()) == ([], 0)
    tap(phone, LONG)
    expect(phone.locator("#me")).to_have_text("Anna M. N. z. O.")
    tap(other, LONG)
    expect(other.get_by_role("alert")).to_contain_text("is in this room already")
    expect(other.locator(".names button")).to_have_text([names[2], "Míla", names[1]])

    other.get_by_label("Your nickname").fill("míla")
    tap(other, "Join")
    expect(other.locator("h1")).to_have_text("Are you Míla?")
    tap(other, "No, I am someone else")
    expect(other.get_by_role("alert")).to_contain_text("a name of your own")
    tap(other, "Join")
    expect(other.get_by_role("alert")).to_contain_text("another person has that name")
    other.get_by_label("Your nickname").fill("Míla K.")
    tap(other, "Join")
    expect(other.locator("#me")).to_have_text("Míla K.")


def test_a_typed_name_seats_its_member_only_after_a_yes(server):
    group = Group(server, ["Míla", "Šárka"])
    room, phone = group.room(), Phone(server)
    assert "Are you Míla?" in phone.visit(room, name="mila").text
    assert nicknames(room) == []
    phone.pick(room, *phone.buttons)
    assert "Are you Šárka?" in Phone(server).visit(room, name="Sarka", declined="Míla").text
    Phone(server).visit(room, name="Sarka", declined="Sarka")
    assert (nicknames(room), list(group.members)) == (["Míla", "Sarka"], ["Míla", "Šárka", "Sarka"])


def test_a_first_name_alone_finds_its_members_or_is_new(server):
    room = Group(server, ["Anna Malá", "Nová, Anna", "Hanna", "Annabel"]).room()
    phone = Phone(server).visit(room, name="anna")
    assert (phone.buttons, "No, I am new: anna" in phone.text) == (
        ["Anna Malá", "Nová, Anna"],
        True,
    )
    phone.visit(room, name="anna", declined="anna")
    assert nicknames(room) == ["anna"]


def test_a_tap_on_a_name_that_has_changed_seats_nobody(server):
    group = Group(server, ["Míla", "Mila", "Petr"])
    room, members = group.room(), group.members
    with editing(server.folder) as editor:
        editor.rename(members["Míla"], "Miloslava")
        editor.remove_member(members["Petr"])
    assert "Are you Mila?" in Phone(server).pick(room, "Míla").text
    phone = Phone(server).pick(room, "Petr")
    assert (phone.status, phone.buttons, nicknames(room)) == (409, ["Mila", "Miloslava"], [])


def test_each_of_600_names_is_two_taps_away_on_a_small_page(server):
    first = ["Adam", "Čeněk", "Chantal", "Eva", "Jan", "Jana", "Jiří", "Šárka", "Tereza", "7"]
    names = [f"{name} Nováková {number}" for name, number in product(first, range(60))]
    room, found = Group(server, names).room(), []
    phone = Phone(server).visit(room)
    assert phone.buttons == []
    for link in re.findall(r'href="([^"]*letter=[^"#]*)', phone.html):
        assert len(phone.open(link).html) < 25_000
        found += phone.buttons
    assert "More names: 30" in phone.visit(room, "?letter=J").text
    assert set(names) - set(found) <= {name for name in names if name.startswith("Jiří")}
    assert "More names: 450" in phone.visit(room, name="nov").text
    assert phone.visit(room, name="jir nov 59").buttons == ["Jiří Nováková 59"]
    assert phone.visit(room, f"?letter={quote('<b>')}").buttons == []


def test_members_only_says_why_and_what_to_do(server):
    room = Group(server, ["Míla"], members_only=True).room()
    for form in {"name": "Petr"}, {"name": "Mila", "declined": "Mila"}:
        phone = Phone(server).visit(room, **form)
        assert (phone.status, phone.buttons) == (403, ["Míla"])
        assert "is not on this group's list" in phone.text
    assert "ask the host to add it" in phone.visit(room, name="Míla", answer="no").text
    assert nicknames(room) == []


def test_a_locked_room_names_no_member(server):
    room = Group(server, ["Míla Nová"]).room()
    room.send("change_room", locked=True)
    for form in {}, {"name": "mila"}, {"name": "mila nova"}, {"name": "x", "answer": "no"}:
        text = Phone(server).visit(room, **form).text
        assert ("Míla" in text, "This room is locked" in text) == (False, True)


def test_an_unconfirmed_group_names_nobody_beyond_what_was_typed(server):
    group, phone = Group(server, ["Míla", "Anna Nová"], confirmed=False), Phone(server)
    earlier = group.room()
    assert "Míla" in phone.pick(earlier, "mila").text
    earlier.send("close")
    room = group.room()
    forms = (
        {},
        {"name": "mila"},
        {"name": "mila", "answer": "no"},
        {"name": "anna", "answer": "yes"},
    )
    pages = [phone.visit(room, "?letter=M", **form).text for form in forms]
    assert "Are you mila?" in pages[1]
    assert not re.search("Míla|Nová", "".join(pages))
    assert "Nová" not in phone.visit(room, name="Anna").text


def test_a_tablet_suggests_to_each_class_only_its_own(server):
    a, b, tablet = Group(server, ["Anna", "Jakub"]), Group(server, ["Anna", "Zora"]), Phone(server)
    tablet.pick(a.room(), "Anna")
    assert (tablet.visit(b.room()).suggested, tablet.field) == ([], "")
    tablet.pick(b.room(), "Zora")
    tonight = server.open_room("insider")
    assert (tablet.visit(tonight).buttons, tablet.field) == ([], "")
    tablet.visit(tonight, name="Jakub")
    assert (tablet.visit(a.room()).suggested, tablet.field) == (["Anna"], "")
    assert tablet.visit(b.room()).suggested == ["Zora"]
    assert tablet.visit(a.room("Anna")).suggested == []
    assert not re.search("Anna|Zora", str(tablet.cookies))


def test_a_suggestion_follows_a_rename_a_merge_a_removal_and_an_erasure(server):
    group, phone, other = Group(server, ["Josef", "Eva"]), Phone(server), Phone(server)
    room = group.room("Bob", "Cyril")
    play_a_match(room, phone.visit(room, name="Pepa"))
    other.pick(room, "Eva")
    room.send("close")
    members = group.members
    with editing(server.folder) as editor:
        editor.rename(members["Pepa"], "Pepík")
        editor.remove_member(members["Eva"])
    assert phone.visit(group.room()).suggested == ["Pepík"]
    with editing(server.folder) as editor:
        editor.merge(members["Pepa"], members["Josef"])
    assert phone.visit(group.room()).suggested == ["Josef"]
    assert "Eva" not in other.visit(group.room()).text
    forget(server.folder, "Josef", "--group", group.name)
    assert (phone.visit(group.room()).suggested, phone.buttons) == ([], ["Bob", "Cyril"])


def test_with_no_group_a_shared_phone_offers_its_owner_first_and_its_guests_beside(server):
    phone, rooms = Phone(server), [server.open_room("insider") for _ in range(4)]

    def offers(room, query=""):
        return phone.visit(room, query).field, phone.buttons

    assert offers(rooms[0]) == ("", [])
    phone.visit(rooms[0], name="Anna")
    assert offers(rooms[0], "?add=1") == ("", [])
    phone.visit(rooms[0], "?add=1", name="Bob")

    assert offers(rooms[1]) == ("Anna", ["Bob"])
    phone.visit(rooms[1], name="Anča")
    assert offers(rooms[1], "?add=1") == ("", ["Bob"])
    assert offers(rooms[2]) == ("Anča", ["Bob"])
    rooms[3].join("anča")
    assert offers(rooms[3]) == ("", ["Bob"])


def test_with_no_group_a_leavers_name_is_asked_about_unless_it_was_this_phones(server):
    room, phone = server.open_room("rozvrat", ["Bob", "Cyril"], **SURE_HIT), Phone(server)
    play_a_match(room, phone.visit(room, name="Anna"))
    phone.player.post({"type": "leave"})
    assert "Are you Anna?" in Phone(server).visit(room, name="Anna").text
    assert "/p/" in phone.visit(room, name="Anna").url


def test_a_damaged_cookie_offers_nothing(server):
    damaged = "|:|a:%00|%00'%ff:x|b:" + "x" * 99
    for room in server.open_room("insider"), Group(server).room():
        cookies = {"Cookie": f"names={damaged.replace(':x|', '|')}; members={damaged}; seats_=."}
        reply = server.request("GET", f"/j/{room.code}", None, cookies)
        assert (reply.status, re.findall('name="name" value="([^"]*)', reply.text)) == (200, [""])


def test_rename_asks_which_is_meant_and_the_phone_follows_either(server, devices):
    room = server.open_room("rozvrat", ["Bob"])
    phone = devices.open("phone", room.link("join_url"))
    phone.get_by_label("Your nickname").fill("Marek")
    for label in "Join", "More", "Rename":
        tap(phone, label)
    mareks = phone.url
    follow(phone, "Someone else is taking this phone")
    phone.get_by_label("Your nickname").fill("bob")
    tap(phone, "Join")
    expect(phone.get_by_role("alert")).to_contain_text("Pick another")
    assert nicknames(room) == ["Bob", "Marek"]
    phone.get_by_label("Your nickname").fill("Lucie")
    for label in "Join", "More", "Rename", "Change my nickname":
        tap(phone, label)
    assert (nicknames(room), phone.url == mareks) == (["Bob", "Lucie"], False)

    phone.get_by_label("A new nickname").fill('Lucka; "|:')
    with phone.expect_response("**/renamed"):
        tap(phone, "Rename")
    phone.goto(server.open_room("insider").link("join_url"))
    expect(phone.get_by_label("Your nickname")).to_have_value('Lucka; "|:')
    assert "Marek" not in phone.content()


def test_an_open_page_stops_offering_a_rename_once_the_host_lists_its_player(server):
    group = Group(server)
    anna = group.room("Anna").players[0]
    with server.socket(f"/p/{anna.token}/live") as socket:
        assert "Change my nickname" in socket.recv(20)
        with editing(server.folder) as editor:
            editor.add_members(group.group_id, ["Anna"])
        menu = until(lambda: "Someone else is taking" in (frame := socket.recv(20)) and frame)
    assert "Change my nickname" not in menu


def test_a_wrong_tap_is_mended_by_i_am_not_and_frees_the_name(server):
    group, phone = Group(server, ["Anna", "Anežka"]), Phone(server)
    room = group.room()
    phone.pick(room, "Anežka", f"?instead={phone.pick(room, 'Anna').player_id}")
    assert (nicknames(room), Phone(server).visit(room).buttons) == (["Anežka"], ["Anna"])
    assert phone.visit(group.room()).suggested == ["Anežka"]


def test_only_a_seats_own_phone_can_hand_it_over_and_its_other_seats_stay(server):
    room, phone = server.open_room("insider"), Phone(server)
    phone.visit(room, name="Ada")
    leaving = f"?leaving={phone.visit(room, '?add=1', name='Bob').player_id}"
    Phone(server).visit(room, leaving, name="Cyril")
    assert nicknames(room) == ["Ada", "Bob", "Cyril"]
    phone.visit(room, leaving, name="Dana")
    assert nicknames(room) == ["Ada", "Cyril", "Dana"]
    assert re.findall("Ada|Bob|Cyril|Dana", phone.visit(room).text) == ["Ada", "Dana"]


def test_back_after_a_hand_over_leads_to_the_new_seat_and_adds_no_other(server):
    room, phone = server.open_room("insider"), Phone(server)
    leaving = f"?leaving={phone.visit(room, name='Marek').player_id}"
    seat = phone.visit(room, leaving, name="Lucie").url
    assert phone.visit(room, leaving).url == phone.visit(room, leaving, name="Lucka").url == seat
    assert nicknames(room) == ["Lucie"]


def test_all_seats_of_a_phone_sit_out_once_it_has_joined_another_room(server):
    first, second = server.open_room("rozvrat", ["Cyril", "Dana"]), Group(server, ["Eva"]).room()
    phone = Phone(server)
    first.players.append(phone.visit(first, name="Ada").player)
    first.players.append(phone.visit(first, "?add=1", name="Bob").player)
    first.start()
    for form in {}, {"name": "eva"}, {"name": ""}:
        phone.visit(second, **form)
    assert sitting_out(first) == []
    phone.pick(second, "Eva")
    assert (sitting_out(first), sitting_out(second)) == (["Ada", "Bob"], [])
    for player in first.players[:2]:
        player.play("save")
    until(lambda: first.players[0].view["round"] == 2)
    phone.open(f"/p/{first.players[2].token}")  # An old tab reloads by itself.
    assert sitting_out(second) == []


def test_coming_back_to_the_first_room_sits_out_in_the_second(server, devices):
    first, second = server.open_room("insider", ["Ada"]), server.open_room("insider")
    phone = devices.open("phone", first.players[0].url)
    other_tab = phone.context.new_page()
    other_tab.goto(second.link("join_url"))
    tap(other_tab, "Join")
    until(lambda: sitting_out(first) == ["Ada"])
    tap(phone, "I'm back, and ready")
    until(lambda: (sitting_out(first), sitting_out(second)) == ([], ["Ada"]))
