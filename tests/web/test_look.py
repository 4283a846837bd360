"""Every phone screen is accessible, and the big screens fit their projector."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.conftest import skip_or_fail
from tests.support.numbers import ODD
from tools.evening import LONG_NAMES, NAMES, expect_live, open_screens, topple
from tools.pages import holding, scrollbars, tap

AXE = Path(sys.prefix) / "node_modules" / "axe-core" / "axe.min.js"

BOXES = "html, #app, #title, #stage, #roster, .controls, .steps"
# A tall font's line box may stick out by a few empty pixels.
OVERFLOWING = """(boxes) => boxes
    .filter((box) => box.scrollHeight > box.clientHeight + innerHeight / 120
        || box.scrollWidth > box.clientWidth + 2)
    .map((box) => box.id || box.className || box.tagName)"""


@pytest.fixture
def phone(devices):
    if not AXE.exists():
        skip_or_fail(f"axe-core is missing: npm install --no-save --prefix {sys.prefix} axe-core")
    phone = devices.open("phone", reduced_motion="reduce")
    phone.add_init_script(path=AXE)
    return phone


def serious_faults(page):
    faults = page.evaluate("axe.run()")["violations"]
    serious = [f for f in faults if f["impact"] in ("serious", "critical")]
    return [(f["id"], f["nodes"][0]["html"]) for f in serious]


def audit(phone, url=None):
    if url:
        phone.goto(url)
    assert serious_faults(phone) == []
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_pages_around_a_match_pass_axe(server, phone):
    room = server.open_room("rozvrat", ["Ada"], first_strike=True)
    paths = [
        "/",
        "/j/NONE",
        "/rules/insider",
        f"/rules/rozvrat?room={room.code}",
        f"/j/{room.code}",
    ]
    for path in [*paths, f"/console/{room.code}"]:
        audit(phone, server.url + path)
    tap(phone, "Ask the host for the console")
    expect(phone.locator(".number")).to_be_visible()
    audit(phone)
    audit(phone, room.players[0].url)
    for label in "More", "Rename", "Change my nickname":
        tap(phone, label)
        audit(phone)
    first, second = (server.open_room("insider", group="Axe") for _ in range(2))
    first.join("Míla")
    audit(phone, second.link("join_url"))
    phone.get_by_label("Your nickname").fill("mila")
    tap(phone, "Join")
    expect(phone.locator("h1")).to_have_text("Are you Míla?")
    audit(phone)


def test_the_offline_banner_and_its_later_hint_pass_axe(server, phone):
    phone.goto(server.open_room("rozvrat", ["Ada"]).players[0].url)
    phone.context.set_offline(True)
    expect(phone.get_by_text("Check your Wi-Fi")).to_be_visible()
    audit(phone)


@pytest.mark.parametrize("voting", ["table", "phones"])
def test_each_screen_of_zasvecenec_passes_axe(server, phone, voting):
    room = server.open_room("insider", LONG_NAMES[:4], voting=voting, custom_word=True).start()
    leader, civilian = room.with_role("leader"), room.with_role("civilian")
    audit(phone, leader.url)
    leader.play("set_word", text="maják")
    audit(phone, civilian.url)
    with holding(phone):
        audit(phone)
    steps = [
        ("confirm", {}), ("guessed", {"player": civilian.name}), ("end_discussion", {}),
        ("hands", {"majority": False}), ("raise_hand", {"raised": False}),
        ("accuse", {}), ("vote", {}), ("break_tie", {}), ("reveal", {}),
    ]  # fmt: skip
    for kind, fields in steps:
        room.everyone_plays(kind, **fields)
        audit(phone, leader.url)
    assert leader.phase == "finished"


def test_rozvrat_passes_axe_and_plays_by_keyboard(server, phone):
    room = server.open_room("rozvrat", LONG_NAMES[:3], round_seconds=600, round_cap=1).start()
    audit(phone, room.players[0].url)
    phone.get_by_role("button", name="Sabotage").first.focus()
    for _ in ("action", "target", "blocked action", "risk"):
        phone.keyboard.press("Enter")
        audit(phone)
    phone.keyboard.press("Tab")
    phone.keyboard.press("Enter")
    expect(phone.get_by_text("Your choice is in.")).to_be_visible()
    audit(phone)

    phone.locator("[data-hold]").focus()
    phone.keyboard.down("Space")
    expect(phone.locator(".secret")).to_be_visible()
    phone.keyboard.up("Space")
    phone.keyboard.press("Tab")
    phone.keyboard.press("Enter")
    expect(phone.locator("#spoken")).to_contain_text("Sabotage")
    expect(phone.locator(".secret")).to_be_hidden()

    audit(phone, room.players[0].url + "/history")
    room.everyone_plays("save")
    audit(phone, room.players[0].url)


def test_the_phones_party_screens_pass_axe(server, phone):
    room = server.open_room("rozvrat", LONG_NAMES, leaks_from=1, news=True, ghosts=True)
    host, fallen = room.players[:2]
    phone.goto(host.url)
    host.post({"type": "ask_to_host"})
    number = int(phone.locator(".code").inner_text())
    audit(phone)
    room.send("answer_request", number=number, approve=True)
    tap(phone, "Host")
    phone.get_by_text("Who sits out").click()
    audit(phone)
    room.send("practise")
    room.send("carry_on")
    audit(phone, host.url)
    room.send("stop_showing")
    room.start()
    audit(phone, host.url)  # With a hint.
    tap(phone, "Notes")
    audit(phone)
    topple(room, host, fallen.name)
    audit(phone, fallen.url)
    fallen.play("become_ghost")
    audit(phone, fallen.url)
    with holding(phone):
        audit(phone)


@pytest.mark.parametrize("size", [(1280, 720), (768, 1024)], ids=["projector", "tablet"])
@pytest.mark.big_screen
def test_the_party_fits_the_czech_dashboard_and_passes_axe(server, devices, phone, size):
    room = server.open_room("rozvrat", LONG_NAMES, leaks_from=1, news=True, ghosts=True)
    room.send("change_room", language="cs")
    is_tablet, viewport = size[0] < size[1], dict(zip(("width", "height"), size, strict=True))
    board = devices.open("tablet", viewport=viewport, reduced_motion="reduce", has_touch=is_tablet)
    board.add_init_script(path=AXE)
    board.goto(room.link("host_url"))

    def check(selector, count=1):
        expect(board.locator(selector)).to_have_count(count)
        assert board.locator(BOXES).evaluate_all(OVERFLOWING) == []
        assert serious_faults(board) == []

    check(".invite")
    for button in board.locator(".controls button").all() if is_tablet else ():
        assert button.bounding_box()["height"] >= 44
    room.send("show_slides")
    check(".slide")
    room.send("practise")
    room.everyone_plays("snoop", risky=False)
    check(".prompt.lesson")
    room.send("stop_showing")
    room.start()
    for player, target in zip(room.players, LONG_NAMES[1:] + LONG_NAMES[:1], strict=True):
        player.play("rozvrat", target=target)
    check(".news .flash", 12)


def test_an_insiders_screen_looks_like_a_civilians(server, devices):
    room = server.open_room("insider", LONG_NAMES[:4], traitor=True).start()
    phone, pictures = devices.open("phone"), set()
    for role in ("insider", "traitor", "civilian"):
        phone.goto(room.with_role(role).url)
        pictures.add(phone.screenshot(mask=[phone.locator("nav > .grow")]))
    assert len(pictures) == 1


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
@pytest.mark.big_screen
def test_twelve_long_names_fit_the_czech_board(server, devices, size):
    room = server.open_room("insider", LONG_NAMES, voting="phones", false_trail=True)
    viewport = dict(zip(("width", "height"), size, strict=True))
    board = devices.open(
        "projector", room.link("host_url"), viewport=viewport, reduced_motion="reduce"
    )

    def fits_after(step):
        before = board.locator("#stage").text_content()
        step()
        expect(board.locator("#stage")).not_to_have_text(before)
        assert board.locator(BOXES).evaluate_all(OVERFLOWING) == []

    tap(board, "Room")
    tap(board, "Česky")
    expect(board.locator("html[lang=cs] #roster")).to_contain_text("12 hráčů")
    assert board.locator(BOXES).evaluate_all(OVERFLOWING) == []
    fits_after(room.start)
    leader, civilian = room.with_role("leader"), room.with_role("civilian")
    fits_after(lambda: room.everyone_plays("confirm"))
    fits_after(lambda: leader.play("answer"))
    fits_after(lambda: leader.play("guessed", player=civilian.name))
    fits_after(lambda: leader.play("end_discussion"))
    fits_after(lambda: room.everyone_plays("raise_hand", raised=False))
    fits_after(lambda: [p.post(p.options("vote")[n % 9]) for n, p in enumerate(room.players)])
    room.everyone_plays("break_tie")
    leader.play("reveal")
    expect(board.locator(".cards li")).to_have_count(12)
    assert board.locator(BOXES).evaluate_all(OVERFLOWING) == []

    room = server.open_room("rozvrat", LONG_NAMES, open_table=True, round_seconds=600).start()
    room.everyone_plays("snoop", risky=True)
    board.goto(room.link("board_url"))
    expect(board.locator(".steps li:has(> p)")).to_have_count(12)
    assert board.locator(BOXES).evaluate_all(OVERFLOWING) == []


IS_ON_TOP = """(boxes) => boxes.map((box) => {
    const { left, top, bottom, width } = box.getBoundingClientRect();
    const at = (y) => box.getRootNode().elementFromPoint(left + width / 2, y);
    return box.contains(at(top + 2)) && box.contains(at(bottom - 2));
})"""


@pytest.mark.parametrize("language", ["cs", "en"])
def test_every_action_and_target_is_above_the_fold_of_a_small_phone(server, devices, language):
    room = server.open_room("rozvrat", LONG_NAMES, leaks_from=2, news=True, round_seconds=600)
    url = f"{room.start().players[0].url}?lang={language}"
    phone = devices.open("phone", url, reduced_motion="reduce")
    actions = phone.locator("[data-panel=home] .tile")

    def check():
        for width, height in (375, 667), (360, 640), (320, 568):
            phone.set_viewport_size({"width": width, "height": height})
            assert actions.evaluate_all(IS_ON_TOP) == [True] * 6
            assert min(each.bounding_box()["height"] for each in actions.all()) >= 44

    check()
    expect(actions.locator("> small").last).to_be_in_viewport(ratio=1)
    actions.nth(1).click()
    assert phone.locator("[data-panel=target] .pairs button").evaluate_all(IS_ON_TOP) == [True] * 11
    for attacker, target in zip(room.players[1:3], LONG_NAMES[3:5], strict=True):
        attacker.play("rozvrat", target=target)
    room.send("carry_on")
    expect(phone.locator(".missed")).to_be_visible()  # Under the news, a leak and a hint.
    check()


@pytest.mark.big_screen
def test_every_hit_and_the_rematch_sentence_are_whole_on_the_czech_dashboard(server, devices):
    room = server.open_room("rozvrat", LONG_NAMES, base_faces=20, first_strike=True)
    room.send("change_room", language="cs")
    board = devices.open("projector", room.link("host_url"), reduced_motion="reduce")
    for targets in LONG_NAMES[10:], LONG_NAMES[6:], LONG_NAMES[11:] * 11:
        room.start().players[0].play("snoop", target=LONG_NAMES[1], risky=False)  # A miscount.
        room.send("carry_on")
        for attacker, target in zip(room.players, targets, strict=False):
            attacker.play("rozvrat", target=target)
        room.send("carry_on")
        expect(board.locator(".steps .hit")).to_have_count(len(targets))
        assert all(board.locator(".steps .hit, .now").evaluate_all(IS_ON_TOP))
        assert set(board.locator(BOXES).evaluate_all(OVERFLOWING)) <= {"steps"}


@pytest.mark.big_screen
def test_uncover_paints_the_resolution_without_waiting_for_an_animation(server, devices):
    room = server.open_room("rozvrat", NAMES).start()
    room.everyone_plays("snoop", risky=False)
    dashboard = devices.open("projector", room.link("host_url"))
    expect_live(dashboard)
    freeze_animations(dashboard)
    room.send("uncover", uncovered=True)
    rows = dashboard.locator(".steps li")
    expect(rows).to_have_count(3)
    assert rows.evaluate_all("(all) => all.map((li) => getComputedStyle(li).opacity)") == ["1"] * 3


def freeze_animations(page):
    """At their start, when what slides in lies furthest from its place."""
    page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})


@pytest.mark.big_screen
def test_no_scrollbar_strays_onto_the_projector(server, devices):
    room = server.open_room("rozvrat", NAMES, round_cap=1)
    dashboard = devices.open("projector", room.link("host_url"))
    expect_live(dashboard)
    freeze_animations(dashboard)
    assert scrollbars(dashboard) == []
    for dialog, its_end in ("Game and settings", "Open table"), ("Players", "If a phone dies"):
        tap(dashboard, dialog)
        expect(dashboard.locator("dialog[open]")).to_contain_text(its_end)
        assert scrollbars(dashboard) == []
        dashboard.keyboard.press("Escape")

    room.start().everyone_plays("snoop", risky=False)
    expect(dashboard.locator(".steps li").first).to_be_attached()
    assert scrollbars(dashboard) == []


@pytest.mark.big_screen
def test_the_numbers_and_a_variant_fit_the_projector(server, devices, saved_variants):
    name, variants = "<img src=x> WWWWWWWWWWWWWWWWWW", saved_variants
    variants.save(name, ODD | {"first_strike": True, "news": True})
    room = server.open_room("rozvrat", NAMES)
    room.send("change_room", language="cs")
    dashboard = devices.open("projector", room.link("host_url"))
    tap(dashboard, "Hra a nastavení")
    picker, dice = map(dashboard.get_by_label, ["Uložené varianty", "Nejvyšší počet kostek"])
    expect(picker).to_be_visible()
    expect(dice).to_have_count(0)
    picker.select_option(label=name)
    expect(dice).to_have_value("8")
    expect(dashboard.locator("#stage .summary b").first).to_have_text(name)
    expect(dashboard.locator("#stage .numbers li")).to_have_count(7)
    assert scrollbars(dashboard) == []

    dice.fill("9")
    dice.press("Enter")
    expect(dashboard.locator("#toast")).to_contain_text("8")
    expect(dice).to_have_value("8")
    tap(dashboard, "Podle pravidel")
    expect(dice).to_have_value("4")
    expect(picker).not_to_have_value(name)
    variants.delete(name)
    expect(picker).to_be_hidden()


def test_no_scrollbar_strays_into_the_debrief(server, devices):
    room = server.open_room("insider", NAMES).start()
    leader = room.with_role("leader")
    room.everyone_plays("confirm")
    leader.play("guessed", player=room.with_role("insider").name)
    leader.play("end_discussion")
    leader.play("hands", majority=True)
    leader.play("reveal")
    page = devices.open("projector", f"{server.url}/debrief/{room.code}")
    freeze_animations(page)
    page.reload()
    expect(page.locator(".highlights li").first).to_be_attached()
    for tab in page.get_by_role("tab").all():
        tab.click()
        expect(page.locator("[role=tabpanel]:visible")).to_have_attribute("aria-busy", "false")
        assert set(scrollbars(page)) <= {"div.box.log y"}  # The replay is as long as the match.


@pytest.mark.big_screen
def test_a_long_console_scrolls_inside_its_page_and_in_its_colours(server, devices):
    room = server.open_room("rozvrat", LONG_NAMES, mode="table")
    console = open_screens(devices, room, server.url, ["console"])["console"]
    console.locator("[data-send*=start_at_table]").click()
    expect(console.locator(".entry")).to_have_count(12)
    assert {"div#stage y"} <= set(scrollbars(console)) <= {"div#stage y", "div#roster y"}
    stage = console.locator("#stage")
    assert stage.evaluate("(box) => box.offsetWidth > box.clientWidth")  # Playwright can hide it.
    expect(stage).not_to_have_css("scrollbar-color", "auto")
