"""The lab and the debrief for games that are not ours: the example, and that of `new-game`."""

import os
import sys
from dataclasses import replace
from importlib import import_module

import pytest
from playwright.sync_api import expect

import hiddenroles
from hiddenroles import Refusal
from hiddenroles.debrief.evening import role_scores
from hiddenroles.i18n import translator
from hiddenroles.simulation import bot_match
from hiddenroles.starter import write_game
from tests.support.example import example_game, install_example, playable
from tools.pages import tap
from tools.server import HOST_KEY, Server


@pytest.fixture
def werewolf():
    with playable(example_game()):
        yield "werewolf"


@pytest.fixture
def cake(tmp_path, monkeypatch):
    """It counts no rounds, declares no lab, and its neighbours do not win together."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / write_game("cake"))
    with playable(game := import_module("cake").GAME):
        yield game
    for module in [each for each in sys.modules if each.partition(".")[0] == "cake"]:
        del sys.modules[module]


def test_a_comparison_gives_each_sides_wins_as_a_simulation_does(werewolf):
    rules = {"pack": {"roles": ["werewolf", "werewolf", "seer"]}, "usual": {}}
    table = {"players": 9, "bots": "sensible", "matches": 20, "seed": 0}
    found = hiddenroles.compare_rules(rules, game=werewolf, **table)
    assert list(found.filter(like="wins_")) == ["wins_werewolf", "wins_villager"]
    for name, settings in rules.items():
        seats = hiddenroles.simulate(werewolf, settings=settings, **table).seats
        rates = seats.groupby("role", observed=True).won.mean()
        assert found.wins_werewolf[name] == pytest.approx(rates["werewolf"])
        assert found.wins_villager[name] == pytest.approx(rates["seer"])


def test_a_list_of_roles_can_be_swept_and_drawn(werewolf):
    lists = [["werewolf"], ["werewolf"] * 3]
    table = hiddenroles.sweep({"roles": lists}, game=werewolf, players=9, matches=30)
    few, many = table.query("measure == 'wins_werewolf'").itertuples()
    assert (few.roles, many.roles) == ("werewolf", "werewolf,werewolf,werewolf")
    assert few.value < many.value
    chart = hiddenroles.charts.sweep_curves(table, show="roles")
    drawn = chart.renderers[-1].data_source.data["value"]
    assert drawn[:2] == pytest.approx([100 * few.value, 100 * many.value])
    assert chart.title.text == "Wins by role (simulated)"


def test_a_tournament_takes_the_games_own_bots(werewolf):
    table = hiddenroles.tournament(game=werewolf, matches=3)
    assert set(table.bot) == set(table.against) == {"sensible", "random"}
    with pytest.raises(Refusal, match="does not declare"):
        hiddenroles.action_worth(game=werewolf)


def test_a_role_that_is_no_team_gets_the_win_rate_of_one_seat(cake, tmp_path):
    table = {"players": 12, "matches": 10, "seed": 0}
    run = hiddenroles.simulate("cake", data_dir=tmp_path / "data", **table)
    neighbours = run.seats.query("role == 'neighbour'")
    rate = neighbours.groupby("match_id").won.mean().mean()
    assert 0 < rate < 0.2
    assert f"neighbour{rate:18.1%}" in run.report()
    found = hiddenroles.compare_rules(game="cake", **table)
    assert found.wins_neighbour["defaults"] == pytest.approx(rate)
    assert found["median"]["defaults"] == 1  # Minutes: twelve moves of five seconds.

    archive = hiddenroles.load(tmp_path / "data")
    evening = archive.match(archive.matches.match_id.iloc[-1]).evening
    bars = {bar.label: (bar.wins, bar.played) for bar in role_scores(evening, translator("en"))}
    assert bars["Neighbour"] == (neighbours.won.sum(), len(neighbours))


def test_a_match_that_never_ends_is_abandoned(cake, monkeypatch):
    monkeypatch.setattr(bot_match, "MOST_STEPS", 100)
    monkeypatch.setitem(vars(cake), "rules", replace(cake.rules, decide=lambda *move: ()))
    assert set(hiddenroles.simulate("cake", players=3, matches=2).matches.ending) == {"void"}


def test_a_designer_tries_a_list_of_roles_and_reads_a_debrief_of_18(werewolf, tmp_path, devices):
    folder, site = tmp_path / "data", install_example(tmp_path / "site")
    path = os.pathsep.join([os.environ.get("PYTHONPATH", "."), str(site)])
    run = hiddenroles.simulate(werewolf, players=18, matches=1, seed=1, data_dir=folder)

    with Server(folder, env={"PYTHONPATH": path}) as server:
        page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
        page.goto(f"{server.url}/analysis?tab=lab")
        page.get_by_label("Game", exact=True).last.select_option(label="Městečko Palermo")
        page.get_by_role("button", name="+").first.click()
        expect(page.locator("p.row", has_text="Werewolf")).to_contain_text("1")
        page.get_by_label("Matches a trial").select_option("10")
        tap(page, "Simulate")
        expect(page.get_by_text("Done. Matches played: 20")).to_be_visible()
        tap(page, "Simulate")  # The same rules again get no second row.
        row = page.locator(".comparison tr", has_text="Variant")
        rules = {"own": {"roles": ["werewolf", "seer", "doctor"]}}
        wins = hiddenroles.compare_rules(rules, game=werewolf, matches=10).wins_villager.own
        expect(row.locator("td b").last).to_have_text(f"{wins:.0%}")
        row.get_by_role("button", name="Save…").click()
        page.get_by_label("The variant's name").fill("Lone wolf")
        tap(page, "Save the variant")
        expect(page.locator(".comparison tr", has_text="Lone wolf")).to_contain_text("Werewolf")
    server.assert_clean_log()

    page = devices.open("projector", "about:blank")
    page.set_content(hiddenroles.load(folder).match(run.matches.match_id[0]).debrief())
    players = page.locator(".roster li")
    expect(players).to_have_count(18)
    expect(players.last).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".roster").get_by_role("img", name="Won")).to_have_count(
        run.seats.won.sum().item()
    )
