"""The Explorer's lab, in a browser and as a notebook's object."""

import re
import shutil
from html import unescape

import pandas as pd
import panel as pn
import pytest
from playwright.sync_api import expect

import hiddenroles
from hiddenroles.games.rozvrat import GAME
from hiddenroles.store.variants import Variant, Variants
from hiddenroles.web.components.widgets import Markup
from tests.support.archives import Script
from tools.pages import expect_chart, scrollbars, tap, tap_and_confirm
from tools.server import HOST_KEY, Server, until

NAME = "<img src=//x.org/a> {n}"
BOTS = "casual,defender,racer"


def row(page, name):
    return page.locator(".comparison tr", has_text=name)


def simulate(page, played):
    tap(page, "Simulate")
    expect(page.get_by_text(f"Done. Matches played: {played}")).to_be_visible()


def compare_and_save(page, server):
    limit, leaks = page.get_by_label("Round limit"), page.get_by_label("Leaks from round")
    page.get_by_label("Players").select_option("3")
    page.get_by_label("Matches a trial").select_option("10")
    limit.fill("20")
    leaks.fill("40")
    leaks.blur()
    expect(page.get_by_text("Leaks never begin")).to_be_visible()
    presets = len(GAME.simulated_presets)
    simulate(page, 10 * (presets + 1))
    tap(page, "Reset")
    expect(limit).to_have_value("")
    tap(page, "The numbers", exact=False)
    page.get_by_label("Starting ST").fill("9")
    simulate(page, 10 * (presets + 2))
    expect(row(page, "Variant 1")).to_contain_text("Leaks never begin")
    rules = {"own": {"starting_secrets": 9}}
    median = hiddenroles.compare_rules(rules, players=3, bots=BOTS, matches=10)["median"].own
    expect(row(page, "Variant 2").locator("td b").first).to_have_text(f"{median:g}")

    variants = Variants(server.folder, GAME)
    for label in "Variant 1", "Variant 2":
        row(page, label).get_by_role("button", name="Save…").click()
        expect(page.get_by_label("The variant's name")).to_be_focused()
        page.keyboard.type(NAME)
        page.keyboard.press("Enter")
        expect(page.locator(".saved b")).to_have_text(NAME)
    expect(page.get_by_text("Replace this variant?")).to_be_visible()
    assert variants.all() == [Variant(NAME, {"round_cap": 20, "leaks_from": 40})]
    tap(page, "Confirm")
    expect(row(page, NAME)).to_contain_text("Starting ST")
    row(page, "Variant 1").get_by_role("button", name="Remove").click()
    expect(row(page, "Variant 1")).to_have_count(0)

    room = server.open_room("rozvrat")
    until(lambda: room.call({"type": "change_settings", "variant": NAME}).status == 200)
    assert room.call().json["settings"]["starting_secrets"] == 9
    page.reload()
    page.locator(".saved").get_by_role("button", name="Load").click()
    expect(page.get_by_label("Starting ST")).to_have_value("9")
    tap_and_confirm(page, "Delete")
    expect(page.locator(".saved")).to_have_count(0)
    assert variants.all() == []


def sweep_and_stop(page):
    tap(page, "Sweep a number")
    page.get_by_label("Second number").select_option(label="Strength of Save")
    page.get_by_label("Matches a trial").select_option("1000")
    expect(page.get_by_label("To", exact=True).last).to_have_value("2")
    tap(page, "Simulate")
    expect_chart(page)
    expect(page.get_by_role("progressbar")).to_have_attribute("max", "21000")
    expect(page.get_by_text("Strength of Save: 0.")).to_be_visible()
    tap(page, "Stop")
    stopped = page.get_by_text("Stopped.").inner_text()
    with page.expect_download() as download:
        tap(page, "Download the figures")
    points = pd.read_csv(download.value.path()).query("measure == 'rounds'")
    assert len(points) == 21
    assert f"played: {points.matches.sum():,} of 21,000" in stopped


def look_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 640})
    until(lambda: any("sideways" in bar for bar in scrollbars(page)))
    tap(page, "Compare")
    expect(page.get_by_label("Second number")).to_have_count(0)
    page.get_by_label("Matches a trial").select_option("10")
    tap(page, "Simulate")
    median = page.locator(".comparison td b").first
    expect(median).to_be_visible()
    page.locator(".comparison tbody th").first.scroll_into_view_if_needed()
    expect(median).to_be_in_viewport(ratio=0.99)


@pytest.mark.big_screen
def test_a_designer_compares_saves_sweeps_and_stops(tmp_path, devices):
    with Server(tmp_path / "data") as server:
        page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
        page.goto(f"{server.url}/analysis?tab=lab")
        compare_and_save(page, server)
        sweep_and_stop(page)
        look_on_a_phone(page)
    server.assert_clean_log()


class NotebookLab:
    """The lab of `archive.dashboard()`. Like a browser, it can give a widget any value."""

    def __init__(self, folder):
        self.screen = hiddenroles.load(folder).dashboard()
        tabs, self.refusals = self.screen.select(pn.Tabs)[0], []
        tabs.active = len(tabs) - 1
        self.layout = tabs[-1]
        self.screen.tell = lambda **told: self.refusals.append(told.get("message"))

    def widgets(self, label):
        everything = (
            w for part in (self.layout, self.dialog) for w in part.select(pn.widgets.Widget)
        )
        return [each for each in everything if label in (each.label, *each.css_classes)]

    @property
    def dialog(self):
        return self.screen.parts[1].body

    def tap(self, label):
        self.widgets(label)[-1].clicks += 1

    def fill(self, values):
        for label, value in values.items():
            widget = self.widgets(label)[0]
            widget.value = str(value) if isinstance(widget, pn.widgets.TextInput) else value

    def simulate(self):
        self.tap("Simulate")
        until(lambda: "Done." in self.text)

    @property
    def text(self):
        html = " ".join(each.html for each in self.layout.select(Markup))
        return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())

    def python(self):
        (code,) = re.findall(r"hiddenroles\.\w+\(.*\)", self.text)
        return eval(code, {"hiddenroles": hiddenroles})


@pytest.fixture
def lab(tmp_path):
    Script("insider").missed().save(tmp_path / "data")
    return NotebookLab(tmp_path / "data")


@pytest.mark.parametrize(
    ("question", "values", "cause"),
    [
        ("Compare", {"Round limit": 401}, "“Round limit” can be at most 400"),
        ("Compare", {"Leaks from round": 0}, "“Leaks from round” takes 1–10000"),
        ("Compare", {"Matches a trial": 10**6}, "<= 2000"),
        ("Compare", {"Players": 2}, "3 to 12 players"),
        ("Compare", {"chips": ["hiddenroles.games.rozvrat.bots.simple:Racer"]}, "There is no bot"),
        ("Bot against bot", {"chips": []}, "at least one bot"),
        ("Sweep a number", {"To": 20}, "“Starting ST” takes 0–19"),
        ("Sweep a number", {"From": ""}, "“Starting ST” takes 0–19"),
        ("Sweep a number", {"Step": "0,5"}, "“Step” takes a whole number, not “0,5”"),
        ("Compare", {"Round limit": "2 5"}, "“Round limit” takes a whole number"),
        ("Sweep a number", {"Step": 0}, "step must be"),
        ("Sweep a number", {"Number": "leaks_from", "Step": 1}, "at most 20 values"),
        ("Sweep a number", {"Number": "round_cap", "To": 500, "Step": 480}, "at most 400"),
        ("Sweep a number", {"Second number": "starting_secrets"}, "two different numbers"),
        ("Sweep a number", {"Second number": "max_dice", "Matches a trial": 2000}, "at most 40000"),
    ],
)
def test_what_is_too_large_or_makes_no_sense_is_refused(lab, question, values, cause):
    lab.tap(question)
    lab.fill(values)
    before = lab.text
    lab.tap("Simulate")
    (refusal,) = lab.refusals
    assert cause in refusal
    assert lab.text == before


def test_the_duels_are_the_tournaments(lab):
    lab.tap("Bot against bot")
    lab.fill({"Matches a trial": 10, "Players": 3, "chips": ["racer", "casual"]})
    lab.simulate()
    rates = hiddenroles.tournament("casual,racer", players=3, matches=10).itertuples()
    expected = [f"{r.win_rate:.0%} {100 * r.low:.0f}–{r.high:.0%}" for r in rates]
    assert re.findall(r"\d+% \d+–\d+%", lab.text) == expected


def test_the_worth_of_actions_is_that_of_its_python(lab):
    lab.tap("Worth of actions")
    lab.fill({"Matches a trial": 10, "Players": 3, "Leaks from round": 2})
    lab.simulate()
    table = lab.python()
    assert set(table.index) == set(GAME.lab.actions)
    assert table.loc["rozvrat", "denied_rate"] <= table.loc["rozvrat", "full_rate"]
    for each in table.dropna().itertuples():
        worth, low, high = (f"{round(100 * n, 1) + 0:g}" for n in (each.worth, each.low, each.high))
        assert f"{worth} {low} to {high}" in lab.text
    assert "not trained anew" in lab.text


def test_an_action_that_is_never_played_gets_no_verdict_from_chance(lab):
    lab.tap("Worth of actions")
    lab.fill({"Matches a trial": 10, "Players": 3, "Round limit": 1})
    lab.simulate()
    unplayed = [name.capitalize() for name in lab.python().query("played == 0").index]
    assert 0 < len(unplayed) < len(GAME.lab.actions)
    assert re.findall(r"(\w+) never played", lab.text) == unplayed
    assert lab.text.count("never played The bot has nothing to lose here") == len(unplayed)


def test_a_notebook_saves_into_its_archives_folder_while_that_is_there(lab, tmp_path):
    folder = tmp_path / "data"
    lab.fill({"Leaks from round": 3})
    for name in " ", "Leaky":
        lab.tap("Save as…")
        lab.fill({"The variant's name": name})
        lab.tap("Save the variant")
    assert lab.refusals == ["Type at least one visible character."]
    assert Variants(folder, GAME).all() == [Variant("Leaky", {"leaks_from": 3})]
    shutil.rmtree(folder)
    lab.tap("Save as…")
    lab.fill({"The variant's name": "Late"})
    lab.tap("Save the variant")
    assert "is gone" in lab.refusals[-1]
    assert not folder.exists()
