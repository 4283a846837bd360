"""The projected standings, a phone's own record and the debrief, on a real server."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from html import unescape

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from hiddenroles import load
from hiddenroles.background.pool import Pool
from hiddenroles.background.seasons import Seasons, ShownTable
from hiddenroles.cli import commands
from hiddenroles.club.tonight import Ranking, Score, TableRow
from hiddenroles.i18n import translator
from hiddenroles.web.dashboard.standings import OPENING_SECONDS, PAGE_SECONDS, draw_standings
from tests.support.club import SURE_HIT, Club, scoreboard
from tests.support.forgetting import forget
from tests.support.rooms import DAY
from tools.evening import expect_live
from tools.pages import finish_drawing, next_step, tap
from tools.server import Server, until

PUPILS = [f"Pupil {number}" for number in range(18)]


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """A server on which 4.A has 21 people with a match, and three of them with a rating."""
    club = Club(tmp_path_factory.mktemp("school") / "data")
    club.date_is_off_by = -5 * 365 * DAY
    for winner in "Zora", "Zora", "Zora", "Bob", "Anna":
        club.evening(winner, *{"Zora", "Anna", "Bob"} - {winner}, group="4.A")
    for names in PUPILS[:9], PUPILS[9:]:
        club.evening(*names, group="4.A")
    club.evening("Anička", "Ludmila", "Bob", group="Club")
    club.rooms.close()
    with Server(club.folder) as server:
        yield server
    server.assert_clean_log()


def win(room, winner):
    room.start()
    winner.play("rozvrat")
    room.send("carry_on")
    room.send("stop_showing")


def text_of(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def board_of(room):
    reply = room.server.request("GET", f"/notebook/rooms/{room.code}", None, room.bearer)
    return text_of(json.dumps(reply.json, ensure_ascii=False).replace("\\n", " "))


def wait_for_record(socket, text):
    until(lambda: text in text_of(json.loads(socket.recv(20))["regions"].get("main", "")))


@pytest.mark.big_screen
def test_the_host_projects_the_season_and_each_phone_has_its_own_record(school, devices):
    room = school.open_room("rozvrat", ["Anna", "Bob", "<b>Cyril"], "4.A", **SURE_HIT)
    anna, _bob, cyril = room.players
    host = devices.open("projector", room.link("host_url"), reduced_motion="reduce")
    phone = devices.open("phone", anna.url)
    expect(phone.locator("#record")).to_contain_text("1/5")
    with school.socket(f"/p/{cyril.token}/live") as socket:
        wait_for_record(socket, "Your record starts")
        win(room, cyril)
        wait_for_record(socket, "new 4 more matches to a rating 1/1 matches won")
    expect(phone.locator("#record")).to_contain_text(re.compile(r"of 3.*−\d+ tonight.*1/6", re.S))
    assert "Zora" not in phone.content()
    expect_live(host)
    expect(host.get_by_role("button", name="Show the lobby")).to_be_visible()
    finish_drawing(host)
    tap(host, "Standings")
    rows, page = host.locator(".standings li"), host.locator(".standings .page")
    expect(page).to_have_text("Page 1 of 2")
    first, medals = rows.all_inner_texts(), host.locator(".standings [class*=medal] bdi")
    assert set(medals.all_inner_texts()) == {"Zora", "Anna", "Bob"}
    assert first[3].split() == ["<b>Cyril", "1/1", "new"]
    expect(page).to_have_text("Page 2 of 2")
    assert len(first) + rows.count() == 22

    tap(host, "The season's start")
    host.get_by_label("Or from this day:").fill("2020-09-01")
    tap(host, "Count from it")
    expect(host.locator(".standings")).to_contain_text("Since 2020-09-01 · 8 matches · 22 people")
    expect(phone.locator("#record")).to_contain_text("Since 2020-09-01")
    with next_step(host):
        room.start()
    expect(host.locator(".standings")).to_have_count(0)
    expect(phone.locator("#record")).to_have_count(0)


def test_another_class_is_greeted_as_new_and_its_board_names_nobody_of_the_first(school):
    room = school.open_room("rozvrat", ["Anna", "Bob", "Tereza"], "4.B", **SURE_HIT)
    with school.socket(f"/p/{room.players[0].token}/live") as socket:
        wait_for_record(socket, "Welcome! Your record starts")
    win(room, room.players[0])
    room.send("show_standings")
    until(lambda: "1 match · 3 people" in board_of(room))
    assert "Anna 1/1 new Bob 0/1 new Tereza 0/1 new" in board_of(room)
    assert not re.search(r"Zora|Pupil|4\.A", board_of(room))


def test_the_table_a_record_and_the_debrief_follow_the_command_line(school):
    def people(*flags):
        arguments = ["people", "--group", "Club", *flags, "--data-dir", str(school.folder)]
        assert CliRunner().invoke(commands, arguments, catch_exceptions=False).exit_code == 0

    def evening_tab():
        return scoreboard(school.request("GET", f"/debrief/{room.code}").text)

    room = school.open_room("rozvrat", ["Anna", "Bob", "Cyril"], "Club", **SURE_HIT)
    win(room, room.players[0])
    assert room.players.pop().post({"type": "leave"}).status < 300
    win(room, room.join("Cyrda"))
    room.send("show_standings")
    assert (evening_tab()["Cyril"], evening_tab()["Cyrda"]) == ((0, 1), (1, 1))
    with school.socket(f"/p/{room.players[0].token}/live") as socket:
        wait_for_record(socket, "1/2 matches won")
        people("--merge", "Anička", "Anna")
        wait_for_record(socket, "2/3 matches won")
        people("--undo")
        wait_for_record(socket, "1/2 matches won")
    people("--merge", "Cyril", "Cyrda")
    assert evening_tab() == {"Anna": (1, 2), "Cyrda": (1, 2), "Bob": (0, 2)}
    people("--rename", "Anička", "Anežka")
    until(lambda: "Anežka 1/1" in board_of(room) and "Cyrda 1/2" in board_of(room))

    for name in "Ludmila", "Cyrda":  # One has never been in this room, and one is there.
        forget(school.folder, "--person", name)
        assert name not in board_of(room)
        until(lambda: "Anežka 1/1" in board_of(room))
        assert name not in board_of(room) + str(evening_tab())
    forget(school.folder, "--match", load(school.folder).matches.match_id.iloc[-2])
    until(lambda: "Anna 0/1" in board_of(room))
    assert evening_tab()["Anna"] == (0, 1)


def test_a_phone_has_no_gain_of_tonight_once_the_evening_is_over(tmp_path):
    async def gain(seasons, seat):
        while not (record := seasons.record(seat)):
            await asyncio.sleep(0.02)
        return record.scores[""][0].gain

    async def three_weeks():
        club = Club(tmp_path)
        table = club.table("Anna", "Bob", "Cyril")
        for days in 0, 0, 0, 0, 0, 7:
            club.now += days * DAY
            table.won_by("Anna")
        with closing(club.rooms), closing(Pool()) as pool:
            seasons = Seasons(club.rooms, pool)
            seat = club.rooms.seat(table.tokens["Anna"])
            assert await gain(seasons, seat) > 0
            club.now += 7 * DAY
            club.wait(1)
            while await gain(seasons, seat) is not None:
                await asyncio.sleep(0.02)

    with ThreadPoolExecutor(1) as thread:  # The browser's driver may have this thread's loop.
        thread.submit(asyncio.run, asyncio.wait_for(three_weeks(), 60)).result()


@pytest.mark.parametrize(
    ("people", "pages"), [(1, 1), (16, 1), (17, 2), (30, 2), (33, 4), (600, 39)]
)
def test_the_pages_of_a_table_name_everyone_in_order_and_begin_again(tmp_path, people, pages):
    club = Club(tmp_path)
    board = club.table("Anna").command("show_standings").host
    rows = [TableRow(f"P{n}", None, Score(0, 5, n, 1500, 100)) for n in range(1, people)]
    rows.append(TableRow("Anna", board.lobby.players[0].player_id, Score(1, 1)))
    ranking = Ranking({row.name: row.score for row in rows}, people - 1, 9)

    def names_on(turn):
        table = ShownTable(rows, ranking, OPENING_SECONDS + PAGE_SECONDS * turn + 1)
        return re.findall("<bdi[^>]*>(.*?)</bdi>", draw_standings(board, table, translator("en")))

    shown = [names_on(turn) for turn in range(pages)]
    in_the_room_first = ["Anna"] * (pages > 2)
    assert [n for page in shown for n in page] == in_the_room_first + [row.name for row in rows]
    assert all(1 <= len(page) <= 16 for page in shown)
    assert names_on(pages) == shown[0]
    club.rooms.close()
