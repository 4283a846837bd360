"""What programs may rely on. A line of `public_surface.txt` may be added, but never taken away."""

import inspect
import re
from pathlib import Path

import msgspec

import hiddenroles
from hiddenroles.cli import commands
from hiddenroles.games import GAMES
from hiddenroles.web.server.base import STATUS
from hiddenroles.web.server.routes import ROUTES
from tools.evening import NAMES

ROOT = Path(__file__).parents[1]
PLUMBING = (
    "/ask/",
    "/forget",
    "/proof",
    "/slides/",
    "/backup",
    "/language/",
    "/words/",
    "/ping",
    "/tab/",
    "/notebook/",
    "/p/TOKEN/",
)
TABLES = "matches seats insider answers votes questions actions holdings events".split()  # noqa: SIM905


def functions(prefix, owner, names):
    for name in names:
        yield f"{prefix}.{name}"
        if inspect.isroutine(function := getattr(owner, name)):
            for place, argument in enumerate(inspect.signature(function).parameters.values()):
                where = "by name" if argument.kind is argument.KEYWORD_ONLY else f"at {place}"
                yield f"{prefix}.{name}: {argument.name} {where}"


def members(label, value):
    return functions(label, value, [name for name in dir(value) if not name.startswith("_")])


def fields(label, document):
    """The path of every field, but for those inside the settings, the options and the roles."""
    for name, value in document.items():
        yield f"{label}.{name}"
        inner = value[0] if isinstance(value, list) and value else value
        if isinstance(inner, dict) and name not in ("settings", "options", "roles"):
            yield from fields(f"{label}.{name}", inner)


def seat_documents(server):
    insider = server.open_room("insider", NAMES, voting="phones")
    rozvrat = server.open_room("rozvrat", NAMES, round_seconds=600)
    rozvrat.get_ready()
    insider.start().everyone_plays("confirm")
    leader = insider.with_role("leader")
    yield from fields("seat insider", leader.document)
    leader.play("guessed")
    leader.play("end_discussion")
    insider.everyone_plays("raise_hand")
    yield from fields("seat insider", leader.document)
    rozvrat.start().everyone_plays("see")
    yield from fields("seat rozvrat", rozvrat.players[0].play("sabotage"))


def error_codes():
    sources = (path.read_text("utf-8") for path in (ROOT / "hiddenroles").rglob("*.py"))
    return {
        code
        for source in sources
        for code in re.findall(r'(?:Refusal|not_among)\(\s*"(\w+)"', source)
    }


def surface(running, folder):
    archive = hiddenroles.load(ROOT / "data" / "sample")
    run = hiddenroles.simulate("rozvrat", players=3, matches=1, seed=1)
    yield from functions("hiddenroles", hiddenroles, hiddenroles.__all__)
    yield from functions("charts", hiddenroles.charts, hiddenroles.charts.__all__)
    yield from (f"kit.{name}" for name in hiddenroles.kit.__all__)
    yield from members("archive", archive)
    match = archive.match(archive.matches["match_id"].iloc[0])
    yield from functions(
        "match", match, ["debrief", "evening", "branch", "win_chances", "suspicion"]
    )
    yield from members("stepped", hiddenroles.new_match("rozvrat", ["A", "B", "C"]))
    yield from functions("rozvrat_v0", hiddenroles.envs.rozvrat_v0, ["env", "parallel_env"])
    yield from members("simulation", run)
    with hiddenroles.serve(port=0, address="127.0.0.1", data_dir=folder) as server:
        yield from members("server", server)
        yield from members("room", room := server.open_room("rozvrat"))
        room.add_bot("random")
        yield from fields("room document", room.send({"type": "change_settings", "settings": {}}))
    yield from seat_documents(running)
    yield from (f"error {code} {STATUS.get(code, 400)}" for code in error_codes())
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


def test_the_public_surface_is_the_pinned_one(server, tmp_path):
    pinned = (ROOT / "tests" / "public_surface.txt").read_text("utf-8").splitlines()
    assert set(surface(server, tmp_path)) == set(pinned)
