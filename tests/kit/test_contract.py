"""What the kit promises to the author of a game."""

import ast
import os
import pickle
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import pytest
from markupsafe import Markup

from hiddenroles import kit
from hiddenroles.engine.settings import read_settings
from hiddenroles.games import BUILT_IN, GAMES
from hiddenroles.i18n import translator
from hiddenroles.web.dashboard.snapshot import draw_board
from tests.support.example import playable
from tests.support.rooms import Evening, phone_text

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs" / "developing" / "new-game.md").read_text("utf-8")
# Only what a game must have: no narrator, templates, settings or package.
ONE_MODULE = """
from dataclasses import dataclass
from hiddenroles.kit import EVERYONE, Command, Ended, Event, Game, Rules, SeatNumber, State

class Point(Command, frozen=True):
    at: SeatNumber

class CoinGiven(Event, frozen=True):
    seat: SeatNumber

@dataclass(kw_only=True)
class View(State):
    holder: SeatNumber | None = None

def evolve(view, event):
    view.holder = event.seat

def begin(referee, moment):
    yield (1, 2), CoinGiven(moment.rng.choice([1, 2]))

def options(view, seat):
    return [Point(1), Point(2)] if seat == 0 else []

def decide(referee, seat, move, moment):
    yield EVERYONE, Ended("won", (0,) if move.at == referee.holder else (1, 2))

RULES = Rules(
    players=range(3, 4), state=View, moves=(Point,), events=(CoinGiven,),
    evolve=evolve, begin=begin, options=options, decide=decide,
)
GAME = Game(
    name="coin", module=__name__, title="Coin", rules=RULES,
    reveals=lambda referee, viewer, message: viewer in (1, 2),
)
"""


def run(script, *folders):
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [ROOT, *folders]))}
    return subprocess.check_output([sys.executable, "-c", script], env=env, text=True).splitlines()


def test_importing_the_kit_and_our_games_loads_nothing_heavy():
    script = """import sys, hiddenroles.kit, hiddenroles.games
print(sorted({"bokeh", "jinja2", "numpy", "pandas", "panel"} & set(sys.modules)))"""
    assert run(script) == ["[]"]


def test_a_game_of_one_module_plays_by_nickname_and_in_workers(tmp_path):
    (tmp_path / "coin.py").write_text(ONE_MODULE)
    (metadata := tmp_path / "coin-1.dist-info").mkdir()
    (metadata / "entry_points.txt").write_text("[hiddenroles.games]\ncoin = coin:GAME")
    script = """import coin, hiddenroles, hiddenroles.kit
hiddenroles.kit.check_game(coin.GAME, setups=1)
match = hiddenroles.new_match("coin", ["Ada", "Bob", "Eva"], seed=1)
holder = match.view("Bob")["holder"]
print(match.view("Ada")["holder"], holder in ("Bob", "Eva"), match.options("Ada")[0])
match.play("Ada", {"type": "point", "at": holder})
print(match.winners)
runs = (hiddenroles.simulate("coin", players=3, matches=40, seed=1, jobs=n) for n in (1, 2))
alone, shared = (list(each.seats.won) for each in runs)
print(len(alone), alone == shared)"""
    printed = run(script, tmp_path)
    assert printed == ["None True {'type': 'point', 'at': 'Bob'}", "['Ada']", "120 True"]


def test_a_game_with_no_narrator_names_the_awaited_once_and_the_roles_at_the_end(tmp_path):
    source = ONE_MODULE.replace(
        "| None = None\n",
        "| None = None\n    def role_of(self, seat):\n"
        "        return 'rich' if seat == self.holder else 'poor'\n",
    ).replace("if seat == 0 else", "if seat < 2 else")
    declared = {"__name__": __name__}
    exec(source, declared)
    with playable(replace(declared["GAME"], roles={"rich": "Rich", "poor": "Poor"})):
        evening = Evening(tmp_path)
        evening.open("coin", ["Ada", "Bob", "Eva"])
        evening.start()
        assert phone_text(evening.seats[0]).count("Still to move") == 1
        assert "Rich" not in repr(draw_board(evening.host, translator("en")))
        rich, poor = ("Bob", "Eva") if evening.seats[1].view.holder == 1 else ("Eva", "Bob")
        evening.play(evening.seats[0], "point", at="Bob")
        board = Markup(draw_board(evening.host, translator("en"))[0]).striptags()
        assert f"Rich: {rich}. Poor: Ada, {poor}." in board
        evening.rooms.close()


@pytest.mark.parametrize(("fewest", "most", "bots"), [(2, 12, 4), (2, 3, 2), (7, 9, 7), (6, 6, 5)])
def test_the_default_demo_leaves_a_seat_for_its_visitor(fewest, most, bots):
    assert kit.GameBots().demo_bots(range(fewest, most + 1)) == ("random",) * bots


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_game_is_itself_after_pickling(name):
    assert pickle.loads(pickle.dumps(GAMES[name])) is GAMES[name]


class Undecorated(kit.State):
    voted: list[int] = []  # noqa: RUF012


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"state": Undecorated}, "Put @dataclass"),
        ({"moves": kit.Undo}, "need `moves`: a tuple"),
        ({"waiting": None}, "Did you mean 'waiting_for'"),
    ],
)
def test_rules_that_are_declared_wrongly_say_how(change, told):
    with pytest.raises(kit.BrokenGame, match=told):
        replace(GAMES["insider"].rules, **change)


@pytest.mark.parametrize(
    ("part", "told"),
    [
        ({"tabels": ".tables:TABLES"}, "Did you mean 'tables'"),
        ({"tables": ".table:TABLES"}, "Did you mean '.tables'"),
        ({"tables": ".tables:TABLE"}, "Did you mean 'TABLES'"),
        ({"tables": ".tables"}, "takes a value or its address"),
        ({"tables": ".bots:BOTS"}, "must be an instance of GameTables"),
    ],
)
def test_a_part_that_is_named_wrongly_says_how(part, told):
    ours = GAMES["insider"]
    with pytest.raises(kit.BrokenGame, match=told):
        _ = kit.Game(name="x", module=ours.module, title="X", rules=ours.rules, **part).tables


def test_the_setting_in_the_guide_works():
    names = {name: getattr(kit, name) for name in kit.__all__} | {"Annotated": Annotated}
    exec(re.search(r"```py\n(.*?)```", GUIDE, re.DOTALL)[1], names)
    assert read_settings(names["Settings"], {"cakes": 5}).cakes == 5
    with pytest.raises(kit.Refusal, match="1–5"):
        read_settings(names["Settings"], {"cakes": 6})


@pytest.mark.parametrize("name", BUILT_IN)
def test_our_games_take_from_the_kit_whatever_it_offers(name):
    offered = {id(getattr(kit, each)) for each in kit.__all__}
    from_elsewhere = [
        f"{path.name}: {node.module}.{alias.name}"
        for path in Path(GAMES[name].folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
        and re.match(r"hiddenroles\.(engine|i18n|kit\.)", node.module)
        for alias in node.names
        if id(getattr(__import__(node.module, fromlist=["*"]), alias.name, None)) in offered
    ]
    assert from_elsewhere == []
