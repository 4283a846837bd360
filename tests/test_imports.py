"""No module of the package imports itself by way of others, not even inside a function."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import hiddenroles


def imported_names(node):
    """All that a node may import as it runs, so nothing under `if TYPE_CHECKING`."""
    match node:
        case ast.Import(names=names):
            yield from (each.name for each in names)
        case ast.ImportFrom(module=module, names=names):
            yield from (f"{module}.{each.name}" for each in names)
        case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=children):
            for child in children:
                yield from imported_names(child)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from imported_names(child)


def refuse_cycles(package):
    trees = {}
    for path in package.rglob("*.py"):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        trees[name.removesuffix(".__init__")] = ast.parse(path.read_text("utf-8"))
    graph = {
        module: {
            name if name in trees else name.rpartition(".")[0] for name in imported_names(tree)
        }
        for module, tree in trees.items()
    }
    TopologicalSorter(graph).prepare()


def test_the_imports_have_no_cycle():
    refuse_cycles(Path(hiddenroles.__file__).parent)


def test_a_cycle_through_a_function_is_found(tmp_path):
    (package := tmp_path / "ring").mkdir()
    (package / "a.py").write_text("from ring import b")
    (package / "b.py").write_text("def later():\n    from ring.a import b")
    with pytest.raises(CycleError, match=r"ring\.a"):
        refuse_cycles(package)
