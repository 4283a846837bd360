"""The example as its users meet it: installed by pip, and found through its entry point."""

import ast
import os
import subprocess
import sys
from textwrap import dedent

import pytest
from babel.messages.extract import extract_from_dir
from playwright.sync_api import expect

from hiddenroles.i18n import translator
from tests.support.example import EXAMPLE, example_game, install_example
from tools.catalogue import KEYWORDS, python_calls
from tools.pages import holding, tap, tap_and_confirm
from tools.server import HOST_KEY, Server, until

NAMES = ["Ada", "Bořek", "Cyril", "Dana", "Eliška"]


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    site = install_example(tmp_path_factory.mktemp("site"))
    return {"PYTHONPATH": os.pathsep.join([str(site), str(EXAMPLE.parents[1])]), "PYTHONUTF8": "1"}


def python(env, folder, *arguments):
    done = subprocess.run(
        [sys.executable, *arguments], env=os.environ | env, cwd=folder, capture_output=True,
        encoding="utf-8",
    )  # fmt: skip
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_it_imports_only_the_kit_and_the_standard_library():
    imported = set()
    for path in (EXAMPLE / "werewolf").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    outside = {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert outside == {"hiddenroles.kit"}


def test_all_its_texts_have_their_czech():
    methods = [("**.py", python_calls), ("**.html", "jinja2")]
    texts = {found[2] for found in extract_from_dir(EXAMPLE / "werewolf", methods, {}, KEYWORDS)}
    _ = translator("cs", example_game().package)
    values = {name: f"{{{name}}}" for name in ("n", "name", "names", "role", "target")}
    assert len(texts) > 50
    assert [text for text in texts if _(text, **values) == text] == []


@pytest.mark.slow
def test_its_own_tests_pass(env):
    assert " passed" in python(env, EXAMPLE / "tests", "-m", "pytest", "-p", "no:cacheprovider")


def test_it_plays_on_phones_and_the_board_through_a_restart(env, tmp_path, devices):
    with Server(tmp_path / "data", env=env) as server:
        room = server.open_room("insider", NAMES)
        phones = {each.name: devices.open("phone", each.url) for each in room.players}
        board = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
        board.goto(room.link("host_url"))
        tap(board, "Game and settings")
        tap(board, "Městečko Palermo")
        board.get_by_role("button", name="−").last.click()  # The doctor.
        until(lambda: room.players[0].view["settings"].get("roles") == ["seer"])
        tap(board, "Close")
        expect(board.locator("#stage")).to_contain_text("Roles: Seer")
        styles = phones["Ada"].locator("link[rel=stylesheet]")
        expect(styles).to_have_attribute("href", "/assets/phone.css?game=werewolf")
        for phone in phones.values():
            tap(phone, "I'm ready")

        roles = {}
        for name, phone in phones.items():
            with holding(phone) as card:
                roles[name] = card.locator("h2").inner_text()
        wolf, seer, victim, *others = sorted(NAMES, key=lambda n: "WSV".index(roles[n][0]))
        tap_and_confirm(phones[wolf], victim)
        tap_and_confirm(phones[seer], wolf)
        expect(phones[seer].get_by_text("Your choice is in.")).to_be_visible()
        server.kill()
        server.start()
        for name in victim, *others:
            tap_and_confirm(phones[name], seer)

        expect(board.locator("#stage")).to_contain_text(f"{victim} does not wake up.")
        expect(phones[victim].get_by_text("You are dead")).to_be_visible()
        expect(phones[seer].get_by_role("heading", name="Day 1")).to_be_visible()
        with holding(phones[seer]) as card:
            expect(card).to_contain_text(f"Werewolves: {wolf}")
        for name in seer, *others:
            tap_and_confirm(phones[name], wolf)
        tally = board.locator(".tally b")
        expect(tally).to_have_text(f"3 {wolf}")
        expect(tally).not_to_have_css("text-align", "center")  # As Zasvěcenec's `.tally` is.
        tap_and_confirm(phones[wolf], "Spare everyone")

        for page in board, phones[victim]:
            expect(page.get_by_role("heading", name="The town wins")).to_be_visible()
        tap(board, "What really happened")
        debrief = board.frame_locator("#debrief iframe")
        expect(debrief.get_by_role("heading", name="The town wins")).to_be_visible()
        debrief.get_by_role("tab", name="Replay").click()
        expect(debrief.get_by_text(f"{wolf} attacks: {victim}.")).to_be_visible()
        assert "Komisař" in server.request("GET", "/rules/werewolf?lang=cs").text
        board.goto(f"{server.url}/analysis")
        expect(board.get_by_role("gridcell", name="Městečko Palermo")).to_be_visible()
    server.assert_clean_log()


@pytest.mark.slow
def test_its_matches_are_loaded_rated_exported_and_forgotten(env, tmp_path):
    with Server(tmp_path / "data", env=env) as server:
        room = server.open_room("werewolf", NAMES, roles=["seer", "werewolf"]).start()
        wolf = room.with_role("werewolf")
        room.everyone_plays("attack")
        for kind in "inspect", "suspect":
            room.everyone_plays(kind)
        room.everyone_plays("vote", target=wolf.name)
        wolf.play("vote", target=None)
    script = """
        import sys, pandas, hiddenroles
        archive, wolf = hiddenroles.load("data"), sys.argv[1]
        assert list(archive.matches["werewolf.roles"]) == ["werewolf,seer"]
        votes = archive.table("votes", game="werewolf")
        assert list(votes.target_role.dropna()) == ["werewolf"] * 3, votes
        ratings = archive.standings("werewolf").set_index("person").rating
        assert ratings[wolf] < 1500 < ratings.drop(wolf).min(), ratings
        assert "Vyhrává městečko" in archive.match(votes.match_id[0]).debrief("cs")
        files = {path.stem: path for path in archive.export("out", anonymous=True)}
        assert list(pandas.read_csv(files["werewolf.votes"]).voter_role) == list(votes.voter_role)
        assert not any("Bořek" in path.read_text("utf-8") for path in files.values())
    """
    python(env, tmp_path, "-c", dedent(script), wolf.name)

    python(env, tmp_path, "-m", "hiddenroles", "forget", "Bořek", "--yes", "--data-dir", "data")
    files = [path for path in (tmp_path / "data").rglob("*") if path.is_file()]
    assert [path for path in files if "Bořek".encode() in path.read_bytes()] == []
    script = "import hiddenroles; print(hiddenroles.load('data').seats.won.sum())"
    assert python(env, tmp_path, "-c", script) == "4\n"


@pytest.mark.slow
def test_its_simulated_votes_leave_those_of_another_game_alone(env, tmp_path):
    def simulate(game, *flags):
        common = "--matches", "5", "--seed", "1", "--data-dir", "data"
        python(env, tmp_path, "-m", "hiddenroles", "simulate", game, *common, *flags)

    simulate("insider", "--players", "5", "--set", "voting=phones")
    simulate("werewolf", "--players", "18", "--bots", "sensible", "--set", "roles=seer,seer")
    script = """
        import hiddenroles
        archive = hiddenroles.load("data")
        assert len(archive.votes) == len(archive.filter(game="insider").votes) > 0
        ours = archive.filter(game="werewolf")
        assert set(archive.table("votes", game="werewolf").match_id) == set(ours.matches.match_id)
        dealt = ours.seats.role.value_counts()
        assert dict(dealt[dealt > 0]) == {"villager": 60, "werewolf": 20, "seer": 10}, dealt
    """
    python(env, tmp_path, "-c", dedent(script))
