"""Rozvrat at a table, through the game master's console."""

import pytest
from playwright.sync_api import expect

import hiddenroles
from tools.pages import next_step, tap, tap_and_confirm

pytestmark = pytest.mark.big_screen


def press(console, place, name):
    button = place.get_by_role("button", name=name).first
    button.wait_for()
    with next_step(console):
        button.click()


def enter(console, **shown):
    for name, taps in shown.items():
        row = console.locator(".entry", has=console.locator(".name", has_text=name))
        for button in taps:
            press(console, row, button)


def cue(console, name):
    return console.locator(".card", has_text=f"Wake: {name}")


def resolve(console, **rolls):
    for name, face in rolls.items():
        press(console, cue(console, name), str(face))
    press(console, console, "Resolve the round")


def attack(console, attacker, roll):
    cue(console, attacker).get_by_label("d20").fill(str(roll))
    press(console, cue(console, attacker), "Enter")


def risky_snoop(target):
    return ["Snoop", "Both hands", target]


def test_the_worked_example_with_typed_dice(server, devices):
    room = server.open_room("rozvrat", mode="table")
    dashboard = devices.open("projector", room.link("host_url"))
    tap(dashboard, "Players")
    dashboard.get_by_label("Names, separated by commas").fill("Ada, Bořek, Cyril")
    tap(dashboard, "Add")
    tap(dashboard, "Close")
    console = devices.open("tablet", room.link("join_url"))
    console.get_by_role("link", name="I am the game master").click()
    tap(console, "Ask the host for the console")
    number = console.locator(".number").inner_text()
    expect(dashboard.locator(".requests")).to_contain_text(f"Device {number}")
    tap_and_confirm(dashboard, "Approve")
    press(console, console, "Start the match")
    expect(console.locator("h1")).to_have_text("Round 1")

    # Three rounds lead to the printed table.
    enter(console, Ada=risky_snoop("Bořek"), Bořek=risky_snoop("Cyril"), Cyril=risky_snoop("Ada"))
    resolve(console, Ada=6, Bořek=6, Cyril=6)
    enter(console, Ada=["Snoop", "Bořek"], Bořek=risky_snoop("Cyril"), Cyril=risky_snoop("Bořek"))
    resolve(console, Bořek=5, Cyril=5)
    enter(console, Ada=["Snoop", "Cyril"], Bořek=["Snoop", "Ada"], Cyril=["Steal", "Ada"])
    resolve(console)
    with next_step(console):
        tap_and_confirm(console, "Undo round 3")
    expect(dashboard.locator("h1")).to_have_text("Round 3")
    enter(console, Cyril=risky_snoop("Ada"))
    resolve(console, Cyril=1)

    enter(console, Ada=risky_snoop("Bořek"), Bořek=["Save"], Cyril=["See"])
    press(console, cue(console, "Ada"), "5")
    press(console, cue(console, "Cyril"), "Bořek")
    expect(cue(console, "Cyril")).to_contain_text("Show 2 fingers.")
    resolve(console)
    expect(console.locator(".steps")).to_contain_text("Roll: 5 · +1 ST · Save stopped 1 ST")

    enter(console, Ada=["Save"], Bořek=["Rozvrat", "Cyril"], Cyril=["Save"])
    expect(cue(console, "Bořek")).to_contain_text("1× d20. The lowest must be 16 or more.")
    attack(console, "Bořek", 8)
    cue(console, "Bořek").get_by_label("d20").fill("18")
    expect(console.get_by_role("button", name="Resolve the round")).to_be_hidden()
    attack(console, "Bořek", 18)
    resolve(console)
    expect(dashboard.locator("#stage h2")).to_have_text("Out of the game: Cyril")
    expect(dashboard.locator(".steps, .heatmap canvas")).to_have_count(0)

    enter(console, Ada=["Rozvrat", "Bořek"], Bořek=["Sabotage", "Ada"])
    press(console, cue(console, "Bořek"), "Steal")
    attack(console, "Ada", 16)
    tap(console, "Resolve the round", exact=False)
    expect(console.locator("#confirm")).to_contain_text("This round ends the match")
    expect(dashboard.locator("h1")).to_have_text("Round 6")
    tap(console, "Confirm")
    expect(dashboard.locator("#stage h2")).to_have_text("Victory: Ada")

    archive = hiddenroles.load(server.folder).filter(room=room.code)
    printed = archive.holdings.query("round == 3").set_index(["holder", "subject"])["secrets"]
    assert printed.to_dict() == {
        ("Bořek", "Ada"): 1, ("Cyril", "Ada"): 2,
        ("Ada", "Bořek"): 3, ("Cyril", "Bořek"): 2,
        ("Ada", "Cyril"): 1, ("Bořek", "Cyril"): 4,
    }  # fmt: skip
    assert "steal" not in archive.actions["action"].tolist()


def test_a_host_who_projects_nothing_opens_the_console_and_the_phones_are_told(server, devices):
    room = server.open_room("rozvrat", ["Ada", "Bořek", "Cyril"]).start()
    laptop = devices.open("tablet", room.link("host_url"))
    phone = devices.open("phone", room.players[0].url)
    laptop.goto(f"{server.url}/console/{room.code}")
    tap(laptop, "Nothing is projected: open it here")
    expect(phone.locator("#status")).to_contain_text("console is open")
    room.players[1].play("steal", target="Ada")
    expect(laptop.locator("#stage")).to_contain_text("Steal → Ada")
