"""docs/analysis/data-dictionary.md against the frames of the sample."""

import re
from pathlib import Path

import pytest

from hiddenroles import load
from tests.support.archives import TABLES

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "analysis" / "data-dictionary.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^## `(\w+)`$(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL))
DTYPES = {
    "text": "str",
    "integer": "Int64",
    "number": "float64",
    "boolean": "boolean",
    "category": "category",
    "time": "datetime64[ms, UTC]",
}


@pytest.fixture(scope="module")
def sample():
    return load(ROOT / "data" / "sample")


def documented(table):
    """Each column's name, type, meaning and when it is missing."""
    return re.findall(r"^\| `(\w+)` \| (\w+) \| (.+) \|(.*)\|$", SECTIONS[table], re.MULTILINE)


def test_every_table_has_a_section():
    assert list(SECTIONS) == list(TABLES)


@pytest.mark.parametrize("table", TABLES)
def test_columns_and_types_are_as_documented(sample, table):
    actual = [(name, str(dtype)) for name, dtype in getattr(sample, table).dtypes.items()]
    expected = [("match_id", "str")]
    expected += [(name, DTYPES[kind]) for name, kind, _, _ in documented(table)]
    settings = {
        (name, DTYPES[kind])
        for kind, names in re.findall(r"^- Type (\w+): ([^.]+)", SECTIONS[table], re.MULTILINE)
        for name in re.findall(r"`(\w+)`", names)
    }
    assert settings <= set(actual)
    assert [column for column in actual if column not in settings] == expected


@pytest.mark.parametrize("table", TABLES)
def test_every_category_and_missing_value_is_explained(sample, table):
    for name, kind, meaning, missing_when in documented(table):
        column = getattr(sample, table)[name]
        assert missing_when.strip() or column.notna().all(), name
        if kind == "category":
            text = SECTIONS[table] if name == "type" else meaning
            assert [value for value in column.cat.categories if f"`{value}`" not in text] == []
