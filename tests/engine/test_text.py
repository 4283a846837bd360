import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, short_text


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  Šárka \n", "Šárka"),
        ("S\u030ca\u0301rka", "Šárka"),
        ("Jan \u00a0 Novák", "Jan Novák"),
        ("\u202eEva\u200b", "Eva"),
        ("z\u030c" * 20, "ž" * 20),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("<b>$$x$$</b>", "<b>$$x$$</b>"),
        ("7", "7"),
    ],
)
def test_a_nickname_is_trimmed_and_normalised(typed, kept):
    assert short_text(typed) == kept


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *(
            (text, "visible")
            for text in ("", " ", "\u200b", "\u200d", "\u3164", "\u2800", "\u0301")
        ),
        *((f"a{char}b", "Control") for char in "\n\t\x00\x1b\x85\u2028\ud800\uffff"),
        ("x" * 21, "at most 20"),
    ],
    ids=ascii,
)
def test_a_bad_nickname_is_refused_with_the_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        short_text(typed)


@pytest.mark.parametrize(
    "twin",
    ["šárka ", "ŠÁRKA", "S\u030ca\u0301rka", "Šár\u200bka", "S\u200d\u030cárka", "Šárｋa\ufe0f"],
)
def test_names_that_look_the_same_are_one_name(twin):
    assert identity(short_text(twin)) == identity(twin) == identity("Šárka")


def test_accents_and_spaces_tell_names_apart():
    assert len({identity(name) for name in ("Šárka", "Sarka", "Šár ka")}) == 3


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text(st.characters() | st.sampled_from("a \u200b\u200d\u0301\u3164"), max_size=8))
def test_a_kept_nickname_is_stable_and_can_be_stored(typed):
    with suppress(Refusal):
        kept = short_text(typed)
        assert unicodedata.is_normalized("NFC", kept)
        assert kept.encode().decode() == kept.strip() == short_text(kept)
        assert identity(kept) == identity(typed) != ""
