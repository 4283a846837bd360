"""Whatever is uploaded gives a sound list or a refusal, and nothing else."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, tidy
from hiddenroles.i18n import translator
from hiddenroles.words.reader import read_words
from tests.support.workbooks import pack, unpack, workbook

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
BOOK = workbook([["slovo", "téma"], ["žirafa", "zvířata"], ["les", 3]])
MEMBERS = unpack(BOOK)
SHEET = "xl/worksheets/sheet1.xml"
PIECES = [*'\n\r,;\t|" #:\x00\u200b\u0301', "word", "téma", "level", "sep=", "1. ", "Pes", "kůň"]
EDITS = st.lists(
    st.tuples(st.integers(0, 9999), st.integers(0, 4), st.binary(max_size=3) | st.just(b"99")),
    min_size=1,
    max_size=3,
)


def check(data):
    try:
        result = read_words(data)
    except Refusal as refusal:
        assert refusal.text(translator("cs"))  # noqa: PT017
        return
    assert len({identity(word.text) for word in result.words}) == len(result.words) > 0
    for word in result.words:
        assert 1 <= len(word.text) <= 40
        assert word.text.encode().decode() == tidy(word.text)
    assert all(remark.text(translator("cs")) for remark in result.remarks)


def mutated(data, edits):
    data = bytearray(data)
    for position, length, replacement in edits:
        start = position % len(data)
        data[start : start + length] = replacement
    return bytes(data)


@seeded
@given(st.binary(max_size=60))
def test_any_bytes(data):
    check(data)


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["utf-8", "utf-16", "cp1250"]))
def test_any_jumble_of_separators_and_headers(pieces, encoding):
    check("".join(pieces).encode(encoding, "ignore"))


@seeded
@given(EDITS)
def test_a_damaged_archive(edits):
    check(mutated(BOOK, edits))


@seeded
@given(st.just(SHEET) | st.sampled_from(sorted(MEMBERS)), EDITS)
def test_a_sound_archive_with_a_damaged_part(name, edits):
    check(pack(MEMBERS | {name: mutated(MEMBERS[name], edits)}))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda xml: xml + b" " * 20_000_000, "20 MB"),
        (lambda xml: xml.replace(b"</row>", b"</row>" + b"<row/>" * 50_000, 1), "more rows"),
        (lambda xml: xml.replace(b'<row r="3"', b'<row r="99999999999"'), "more rows"),
    ],
    ids=["padded", "long", "endless"],
)
def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused(change, cause):
    with pytest.raises(Refusal, match=cause):
        read_words(pack(MEMBERS | {SHEET: change(MEMBERS[SHEET])}))
