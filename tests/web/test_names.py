"""What people type is tidied, never takes another's seat, and stays text on every page."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tools.evening import expect_round, open_screens
from tools.pages import expect_chart, holding, open_tab, tap, tap_and_confirm
from tools.panel_client import big_screen, host_cookie

pytestmark = [pytest.mark.big_screen, pytest.mark.rigged]

TYPED = [
    "<img src=x class=x>",
    "![a](//x.test/a)",
    "$$x$$ @down {{7*7}}",
    "\"'><i class=x>&lt;",
    "\u202eשלום\u200f Eva\u2067",
]
NAMES = [*TYPED[:-1], "שלום Eva"]
WORD = "\"<u class=x>$$y$$'"
PACK = "\"'><img src=x class=x>![a](b) $$x$$ \u202e&amp;.txt"
MARKUP = ".x, img:not([src^='data:']), mjx-container, .katex"
LOOK_ALIKES = ["Šárka", "šárka ", "ŠÁRKA", "S\u030ca\u0301rka", "Šár\u200bka", "\u200fŠárka\u3164"]


def join_by_form(room, name):
    return room.server.request("POST", f"/j/{room.code}", urlencode({"name": name}).encode())


def join_by_api(room, name):
    return room.server.request("POST", f"/api/rooms/{room.code}/players", {"name": name})


def roster(room):
    return [player["name"] for player in room.players[0].view["players"]]


def expect_text(place, *texts):
    """All are there letter for letter, and nothing there has become an element."""
    for text in texts:
        expect(place.get_by_text(text).first).to_be_attached()
    expect(place.locator(MARKUP)).to_have_count(0)


def expect_plain_heatmap(page):
    """Down one column, whose tooltips name every player between them."""
    canvas = expect_chart(page)
    canvas.scroll_into_view_if_needed()
    box, shown = canvas.bounding_box(), ""
    for step in range(4, 20):
        page.mouse.move(box["x"] + box["width"] * 0.93, box["y"] + box["height"] * step / 20)
        shown += "".join(page.locator(".bk-tooltip-content").all_inner_texts())
    assert [name for name in NAMES if name not in shown] == []
    labels = canvas.evaluate(
        """(canvas) => Bokeh.index.roots.flatMap((root) => [...root.model.references()])
            .flatMap((model) => [...(model.major_label_overrides?.values() ?? [])])
            .map((label) => label.type ?? "a string, in which $$ starts TeX")"""
    )
    assert set(labels) == {"PlainText"}


@pytest.mark.parametrize("join", [join_by_form, join_by_api])
def test_a_nickname_is_trimmed_normalised_and_1_to_20_characters_long(server, join):
    room = server.open_room("insider", ["Ada"])
    for typed in "  Jan \u00a0 Novák ", "z\u030c" * 20, "7":
        assert join(room, typed).status in (201, 303)
    refused = {"": "visible", " \u200b\u3164": "visible", "a\nb": "Control", "x" * 21: "at most 20"}
    for typed, cause in refused.items():
        reply = join(room, typed)
        assert (reply.status, cause in reply.text) == (400, True), typed
    assert roster(room) == ["Ada", "Jan Novák", "ž" * 20, "7"]


@pytest.mark.parametrize("phase", ["lobby", "match"])
def test_a_look_alike_is_asked_for_another_name_and_never_gets_the_seat(server, phase):
    room = server.open_room("insider", ["Šárka", "Bob", "Cyril"])
    sarka = (room.start() if phase == "match" else room).players[0]
    before = sarka.document
    for name in LOOK_ALIKES:
        for reply in join_by_form(room, name), join_by_api(room, name):
            assert reply.status == 409
            assert "Pick another" in reply.text
            assert sarka.token not in reply.text + str(reply.headers)
    assert sarka.document == before


def test_no_other_way_to_a_name_lets_a_look_alike_in(server):
    room = server.open_room("rozvrat", ["Šárka", "Bob"], mode="table")
    bob = room.players[1]
    page = server.request("GET", f"/j/{room.code}").text
    bobs_id = page.split('name="player_id" value="')[2].partition('"')[0]
    with big_screen(server, f"/host?room={room.code}", host_cookie(server)) as host:
        for name in LOOK_ALIKES:
            assert bob.post({"type": "rename", "name": name}).json["error"] == "name_taken"
            for command in (
                {"type": "rename_player", "player_id": bobs_id, "name": name},
                {"type": "add_players", "names": f"Cyril, {name}"},
            ):
                assert host.refusal_of(command) == "name_taken"
        assert host.refusal_of({"type": "add_players", "names": "Eva, EVA"}) == "name_taken"
    assert roster(room) == ["Šárka", "Bob"]


def test_nicknames_stay_text_on_every_screen_of_rozvrat(server, devices):
    room = server.open_room("rozvrat", TYPED, round_cap=2, open_table=True)
    assert roster(room) == NAMES
    newcomer = devices.open("phone", room.link("join_url"))
    newcomer.get_by_label("Your nickname").fill(NAMES[3])
    tap(newcomer, "Join")
    expect(newcomer.get_by_role("alert")).to_contain_text("Pick another")
    expect(newcomer.get_by_label("Your nickname")).to_have_value(NAMES[3])
    expect_text(newcomer, *NAMES)

    pages = open_screens(devices, room, server.url, ("phone", "dashboard", "console"))
    phone, dashboard, console = pages.values()
    for page in pages.values():
        expect_text(page, *NAMES)
    tap(dashboard, "Players")
    for number, name in enumerate(NAMES):
        expect(dashboard.get_by_label("Nickname").nth(number)).to_have_value(name)
    dashboard.get_by_role("button", name="Remove").first.click()
    expect_text(dashboard.locator("#confirm[open]"), NAMES[0])
    tap(dashboard, "Back")
    tap(dashboard, "Close")
    for player, target in zip(room.start().players, NAMES[1:] + NAMES[:1], strict=True):
        player.play("snoop", target=target, risky=False)
    room.players[0].play("steal", target=NAMES[3])
    for page in pages.values():
        expect_round(page, 2)
        expect_text(page, *NAMES)
    expect(console.locator("#stage")).to_contain_text(f"Steal → {NAMES[3]}")
    expect_plain_heatmap(dashboard)
    phone.goto(f"{room.players[0].url}/history")
    expect_text(phone, NAMES[1])

    room.everyone_plays("save")
    dashboard.goto(f"{server.url}/debrief/{room.code}")
    for tab in dashboard.get_by_role("tab").all():
        tab.click()
        panel = dashboard.get_by_role("tabpanel")
        expect(panel).to_have_attribute("aria-busy", "false")
        if panel.get_attribute("id") == "rounds":
            expect_plain_heatmap(dashboard)
    expect_text(dashboard, *NAMES)


def test_a_pack_a_custom_word_and_nicknames_stay_text_through_to_the_analysis(server, devices):
    (server.folder / "packs").mkdir(exist_ok=True)
    (server.folder / "packs" / PACK).write_text("bear\nwolf\n")
    room = server.open_room("insider", TYPED, custom_word=True)
    dashboard = open_screens(devices, room, server.url, ["dashboard"])["dashboard"]
    tap(dashboard, "Words")
    dashboard.get_by_label("Packs in the data folder").select_option(PACK)
    tap(dashboard, "Use this pack")
    expect(dashboard.locator("#words [role=status] bdi")).to_have_text(PACK)
    expect_text(dashboard)

    leader, insider = room.start().with_role("leader"), room.with_role("insider")
    phone = devices.open("phone", leader.url)
    leader.play("set_word", text=f"\u202e{WORD}")
    expect(phone.get_by_label("The secret word")).to_have_count(0)
    with holding(phone) as card:
        expect(card.locator(".word")).to_have_text(f"The word: {WORD}")
    room.everyone_plays("confirm")
    tap(dashboard, "Tap for the Leader")
    askers = set(NAMES) - {leader.view["name"]}
    expect_text(dashboard.locator("#submenu"), *askers)
    tap(dashboard, "The word is guessed")
    expect(dashboard.get_by_label("Who asked", exact=True)).to_have_count(0)
    expect_text(dashboard.locator("#submenu"), *askers)
    tap_and_confirm(dashboard, insider.view["name"])
    for page in phone, dashboard:
        expect(page.get_by_role("main")).to_contain_text(WORD)
        expect_text(page)
    leader.play("end_discussion")
    leader.play("hands", majority=True)
    if leader.options("reveal"):
        leader.play("reveal")
    assert leader.phase == "finished"
    for page in phone, dashboard:
        expect(page.get_by_role("main")).to_contain_text("The group wins")
        expect_text(page, *NAMES)

    dashboard.goto(f"{server.url}/analysis")
    winners = dashboard.locator(".tabulator-cell[tabulator-field=winners]").first
    for name in set(NAMES) - {insider.view["name"]}:
        expect(winners).to_contain_text(name)
    expect_text(dashboard)
    tap(dashboard, "Debrief")
    expect_text(dashboard.frame_locator("iframe"), WORD, *NAMES)
    tap(dashboard, "Close")
    open_tab(dashboard, "Summaries")
    dashboard.get_by_label("Grouped by", exact=True).select_option(label="Player")
    for name in NAMES:
        expect(dashboard.get_by_role("gridcell", name=f"Zasvěcenec · {name}")).to_be_visible()
    expect_text(dashboard)
