"""No module of the package imports itself by way of others, not even inside a function."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import hiddenroles

PACKAGE = Path(hiddenroles.__file__).parent


def imported_names(node, with_types):
    """All that a node imports. Only `with_types` does that include `if TYPE_CHECKING`."""
    children = ast.iter_child_nodes(node)
    match node:
        case ast.Import(names=names):
            yield from (each.name for each in names)
        case ast.ImportFrom(module=module, names=names):
            yield from (f"{module}.{each.name}" for each in names)
        case ast.If(test=ast.Name(id="TYPE_CHECKING")) if not with_types:
            children = node.orelse
    for child in children:
        yield from imported_names(child, with_types)


def import_graph(package, with_types=False):
    trees = {}
    for path in package.rglob("*.py"):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        trees[name.removesuffix(".__init__")] = ast.parse(path.read_text("utf-8"))
    return {
        module: {
            name if name in trees else name.rpartition(".")[0]
            for name in imported_names(tree, with_types)
        }
        for module, tree in trees.items()
    }


def importers_of_the_kit(package):
    """The modules, other than a game's, that import the root of `kit`."""
    graph, root = import_graph(package, with_types=True), package.name
    games = tuple(f"{root}.games.{each.parent.name}" for each in package.glob("games/*/*.py"))
    return [name for name in graph if f"{root}.kit" in graph[name] and not name.startswith(games)]


def test_the_imports_have_no_cycle():
    TopologicalSorter(import_graph(PACKAGE)).prepare()


def test_a_cycle_through_a_function_is_found(tmp_path):
    (package := tmp_path / "ring").mkdir()
    (package / "a.py").write_text("from ring import b")
    (package / "b.py").write_text("def later():\n    from ring.a import b")
    with pytest.raises(CycleError, match=r"ring\.a"):
        TopologicalSorter(import_graph(package)).prepare()


def test_only_the_games_import_the_root_of_the_kit():
    """It exports `check_game`, which draws rooms and pages, so they would import themselves."""
    assert importers_of_the_kit(PACKAGE) == []


def test_an_import_of_the_kit_for_a_type_alone_is_found(tmp_path):
    modules = {
        "kit/__init__.py": "",
        "kit/game.py": "",
        "games/toy/rules.py": "from house.kit import Game",
        "menu.py": "from house.kit.game import Game",
        "room.py": "if TYPE_CHECKING:\n    from house.kit import Game",
    }
    for name, text in modules.items():
        (path := tmp_path / "house" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert importers_of_the_kit(tmp_path / "house") == ["house.room"]
