"""A match of Rozvrat on every kind of screen, and what its database holds."""

import json
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from hiddenroles.store.folder import DATABASE
from tools.pages import tap
from tools.server import HOST_KEY

NAMES = ["Ada", "Bob", "Cyril"]
TWELVE = [f"Player {n}" for n in range(1, 13)]
LONG_NAMES = [f"Maxmilián Novotný {n}" for n in range(10, 22)]
PATIENCE_MS = 60_000  # A big screen loads slowly on a busy machine.


def open_screens(devices, room, origin, kinds=("phone", "dashboard", "board", "console")):
    """The phone is the first player's."""
    pages, host_link = {}, f"{origin}/enter?room={room.code}&key={HOST_KEY}"
    for kind in kinds:
        if kind == "phone":
            page = devices.open("phone", f"{origin}/p/{room.players[0].token}")
        elif kind == "dashboard":
            page = devices.open("projector", host_link)
        elif kind == "board":
            page = devices.open("projector", f"{origin}/board/{room.code}")
        else:
            page = devices.open("tablet", f"{origin}/enter?key={HOST_KEY}")
            page.goto(f"{origin}/console/{room.code}")
            page.locator("form[method=post]:not([action*=ask]) button").click()
            page.wait_for_url("**/host?console=*")
        expect_live(page)
        pages[kind] = page
    return pages


def expect_live(page):
    expect(page.locator("body:not([inert]) #title")).to_be_visible(timeout=PATIENCE_MS)
    expect(page.locator("#offline")).to_be_hidden(timeout=PATIENCE_MS)


def expect_round(page, number):
    expect(page.locator("#title")).to_contain_text(f"Round {number}", timeout=PATIENCE_MS)
    expect_live(page)


def save_on(phone):
    tap(phone, "Save", exact=False)
    phone.locator("#confirm [data-confirmed]").click()


def topple(room, attacker, target):
    """With leaks from round 1, round 19 leaves nothing to chance."""
    while attacker.view["round"] < 19:
        room.send("carry_on")
    attacker.play("rozvrat", target=target)
    room.send("carry_on")


def query(server, sql, *values):
    with closing(sqlite3.connect(f"file:{server.folder / DATABASE}?mode=ro", uri=True)) as db:
        return db.execute(sql, values).fetchall()


def stored(room, kind):
    """A room's stored events of one type."""
    sql = "SELECT data FROM events JOIN matches ON match = id WHERE room = ? AND type = ?"
    rows = query(room.server, sql + " ORDER BY id, seq", room.code, kind)
    return [json.loads(data) for (data,) in rows]
