"""What programs may rely on. A line of `public_surface.txt` may be added, but never taken away."""

import inspect
from pathlib import Path

import msgspec

import hiddenroles
from hiddenroles.cli import commands
from hiddenroles.games import GAMES
from hiddenroles.web.routes import ROUTES

ROOT = Path(__file__).parents[1]
PLUMBING = ("/ask/", "/language/", "/words/", "/ping", "/p/TOKEN/")
TABLES = ("matches", "seats", "insider", "answers", "votes", "actions", "holdings", "events")


def functions(prefix, owner, names):
    for name in names:
        yield f"{prefix}.{name}"
        if inspect.isroutine(function := getattr(owner, name)):
            for place, argument in enumerate(inspect.signature(function).parameters.values()):
                where = "by name" if argument.kind is argument.KEYWORD_ONLY else f"at {place}"
                yield f"{prefix}.{name}: {argument.name} {where}"


def members(label, value):
    return functions(label, value, [name for name in dir(value) if not name.startswith("_")])


def surface():
    archive = hiddenroles.load(ROOT / "data" / "sample")
    run = hiddenroles.simulate("rozvrat", players=3, matches=1, seed=1)
    yield from functions("hiddenroles", hiddenroles, hiddenroles.__all__)
    yield from functions("charts", hiddenroles.charts, hiddenroles.charts.__all__)
    yield from members("archive", archive)
    match = archive.match(archive.matches["match_id"].iloc[0])
    yield from functions("match", match, ["debrief", "evening"])
    yield from members("simulation", run)
    yield from members("bot", hiddenroles.Bot)
    for name, command in commands.commands.items():
        yield from (f"command {name} {flag.opts[0]}" for flag in command.params)
    yield from (f"route {path}" for path in ROUTES if not path.startswith(PLUMBING))
    for name, game in GAMES.items():
        defaults = msgspec.to_builtins(game.rules.settings())
        yield from (f"setting {name} {key}={value}" for key, value in defaults.items())
    frames = {table: getattr(archive, table) for table in TABLES}
    frames |= {"simulation.matches": run.matches, "simulation.seats": run.seats}
    for name, frame in frames.items():
        yield from (f"column {name}.{column}" for column in frame)


def test_the_public_surface_is_the_pinned_one():
    pinned = (ROOT / "tests" / "public_surface.txt").read_text("utf-8").splitlines()
    assert set(surface()) == set(pinned)
