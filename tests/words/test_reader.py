import pickle
import subprocess
import sys
import unicodedata
from pathlib import Path
from random import Random

import pytest

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.words.builtin import Word, builtin_deck
from hiddenroles.words.reader import MAX_BYTES, MAX_WORDS, read_file, read_words
from tests.support.workbooks import workbook

LISTS = Path(__file__).with_name("lists")
EIGHT = (LISTS / "expected.txt").read_text(encoding="utf-8").splitlines()


def read(source):
    return read_words(source.encode() if isinstance(source, str) else source)


def texts(source):
    return [word.text for word in read(source).words]


def remarks(source):
    return [(remark.line, remark.reason) for remark in read(source).remarks]


@pytest.mark.parametrize(
    "name", ["excel-czech-windows.csv", "title-and-blank-rows.csv", "typed-with-commas.txt"]
)
def test_lists_as_hosts_save_them_give_the_same_eight_words(name):
    assert [word.text for word in read_file(LISTS / name).words] == EIGHT


@pytest.mark.parametrize("separator", ["\n", "\r\n", "\r", "\n\n", ", ", ";", "\t", ",\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250"]
)
def test_every_encoding_and_separator(encoding, separator):
    result = read(separator.join(EIGHT).encode(encoding))
    assert result.words == tuple(map(Word, EIGHT))
    has_no_mark = encoding in ("cp1250", "utf-16-le", "utf-16-be")
    assert [remark.reason for remark in result.remarks] == ["old_encoding"] * has_no_mark


@pytest.mark.parametrize(
    "data", ["žirafa\nles".encode("iso-8859-2"), "žirafa".encode() + "\nkůň".encode("cp1250")]
)
def test_an_encoding_that_passes_for_another_is_not_read_in_silence(data):
    assert (0, "old_encoding") in remarks(data)


def test_decomposed_accents_and_stray_spaces_are_tidied():
    typed = "\n".join(f" \u00a0{word.replace(' ', '  ')}\u200b " for word in EIGHT)
    assert texts(unicodedata.normalize("NFD", typed)) == EIGHT


@pytest.mark.parametrize(
    "text",
    [
        "Slovo\npes\nmyš\nles",
        "Zvířata:\npes, myš\nles",
        "Slova na pátek\npes\nmyš\nles",
        "Páteční večer\n\npes\nmyš\nles",
        "Páteční večer\nWord\npes\nmyš\nles",
        "Zvířata\n\npes, myš, les",
        "# comment, with a comma\npes\nmyš\n\nPříroda:\nles",
        "1. pes\n2. myš\n3) les",
        "- pes\n• myš\nles",
        'pes; "myš" , les',
        "sep=;\nid;Slovo;Poznámka\n1;pes;štěká, kouše\n2;myš;\n3;les;",
        'word,note\npes,"two\nlines"\nmyš,\nword,note\nles,',
        "Word,Points\npes,1\nmyš,2\nles,2",
        "1,pes\n2,myš\n3,les",
        "| word | category |\n|---|---|\n| pes | a |\n| myš | a |\n| les | b |",
        '{"slova": [\n  "pes",\n  "my\\u0161",\n  "les"\n]}',
        '[{"id": 1, "word": "pes"}, {"word": "myš", "id": 2}, {"word": "les"}]',
        "['pes', 'myš', 'les']",
        "[pes, myš, les]",
        '["pes", null, "myš", "les"]',
        '```json\n["pes", "myš", "les"]\n```',
        '// exported\nconst words = ["pes", "myš", "les",];',
        "„pes“, „myš“, „les“",
        "1. **pes**\n2. **myš**\n3. **les**",
        "1520 pes\n977 myš\n12 les",
    ],
)
def test_titles_headers_numbering_and_notes_are_not_words(text):
    assert texts(text) == ["pes", "myš", "les"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pes\nslovo\nles", ["pes", "slovo", "les"]),
        ("pes, word, les", ["pes", "word", "les"]),
        ("horská dráha\n\npes\nles", ["horská dráha", "pes", "les"]),
        ("Karlův most\n\nPraha\n\nBrno", ["Karlův most", "Praha", "Brno"]),
        ("1. máj\npes\nles", ["1. máj", "pes", "les"]),
        ('"Já, robot"\npes', ["Já, robot", "pes"]),
        ("Apollo 13\nFormule 1\nles", ["Apollo 13", "Formule 1", "les"]),
        ("a, " * 15 + "b\nc\nd", ["a", "b", "c", "d"]),
        ("tým 1\ntým 2\ntým 3", ["tým 1", "tým 2", "tým 3"]),
        ("AC/DC\npes\nrock 'n' roll", ["AC/DC", "pes", "rock 'n' roll"]),
    ],
)
def test_words_that_look_like_something_else_are_kept(text, words):
    assert texts(text) == words


@pytest.mark.parametrize(
    "header", ["Obtížnost;Slovo;Kategorie", "difficulty;WORD;Category", "obtiznost;Slova:;Téma"]
)
def test_a_header_names_the_labels_in_czech_or_english(header):
    assert read(f"{header}\nLehká;pes;zvířata\nhard;les;\n;myš").words == (
        Word("pes", "zvířata", "easy"),
        Word("les", None, "hard"),
        Word("myš"),
    )


def test_a_category_in_another_letter_case_is_the_same_category():
    assert {word.category for word in read("slovo,téma\npes,Zvíře\nmyš,ZVÍŘE ").words} == {"Zvíře"}


def test_whatever_is_skipped_is_reported_with_its_line_and_never_quoted():
    lines = [
        ("Tajný seznam", "title"),
        ("word,category,difficulty", None),
        ("tajné,,", None),
        ("", None),
        ("TAJNE\u0301,,", "repeat"),
        ("taj" + "n" * 37, None),
        ("taj" + "n" * 38, "too_long"),
        ("1234", "no_letter"),
        ("taj\ufffd", "damaged"),
        (",tajná", "no_word"),
        ("taj a," + "taj" * 20, "bad_category"),
        ("taj b,,tajná", "bad_difficulty"),
        ("taj c,,,tajná", "extra_cells"),
    ]
    text = "\n".join(line for line, _ in lines)
    assert remarks(text) == [(n, reason) for n, (_, reason) in enumerate(lines, 1) if reason]
    assert texts(text) == ["tajné", "taj" + "n" * 37, "taj a", "taj b", "taj c"]
    for remark in read(text).remarks:
        sentence = remark.text(translator("en"))
        assert sentence.startswith(f"Line {remark.line}: ")
        assert "taj" not in sentence.lower()


@pytest.mark.parametrize(
    "text", ["seznam\nkočka\npes", "Red Fox\nBlue Whale\nMagic words\nOwl", "a,b\na,c\nd,e\nf,g"]
)
def test_ordinary_entries_are_taken_for_neither_titles_nor_categories(text):
    assert set(texts(text)) == set(text.replace(",", "\n").splitlines())


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("array.json", ["pes", "kočka", "strom"]),
        ("single-quotes.txt", ["pes", "kočka", "strom"]),
        ("frequencies.txt", ["pes", "kočka", "strom"]),
        ("comma-in-one-line.txt", ["pes", "kočka", "Romeo, Julie a tma", "strom", "hrad"]),
        ("starts-like-a-header.txt", ["téma", "okruh", "pes", "kočka"]),
        ("slovak-windows.txt", ["ľad", "koľaj", "chlieb"]),
        ("capitals-utf8.txt", ["MIKROSKOP", "CUKROVÍ", "ÚDOLÍ"]),
    ],
)
def test_lists_from_the_web_are_read_rightly(name, words):
    assert texts((LISTS / "odd" / name).read_bytes()) == words


@pytest.mark.parametrize(
    ("name", "cause"),
    [("two-languages.json", "several lists"), ("flashcards.txt", "flashc")],
)
def test_lists_with_two_sides_are_refused(name, cause):
    with pytest.raises(Refusal, match=cause):
        read_file(LISTS / "odd" / name)


def test_pairs_counts_markup_and_a_line_kept_whole_are_remarked_on():
    for pairs in "dog = pes\nles = forest", "dog – pes\nles – forest\nmyš", "dog:pes\ncat:kočka":
        assert remarks(pairs) == [(1, "pairs")]
    assert remarks((LISTS / "odd" / "pairs.txt").read_bytes()) == [(1, "pairs")]
    assert remarks("pes 15\nmyš 9\nles 6") == [(1, "counts")]
    assert remarks("pes\n<b>myš</b>\nles") == [(2, "markup")]
    assert remarks("pes\nJá, robot\nles") == [(2, "kept_whole")]


def test_columns_are_remarked_on_although_one_line_has_a_second_comma():
    assert remarks((LISTS / "odd" / "word-and-hint.txt").read_bytes()) == [(1, "no_header")]
    assert remarks("pes, myš, les\nsob, los\nrak, mák, lev, sýr") == []


def test_pairs_with_only_a_space_between_are_remarked_on():
    pairs = (LISTS / "odd" / "pairs-with-a-space.txt").read_bytes()
    assert remarks(pairs) == [(1, "two_parts")]
    assert remarks(pairs + b"\nZmrzlina Ice cream") == [(1, "two_parts")]
    assert remarks("horská dráha\nmořský lev\nzlatá rybka\npes\nles") == []
    assert remarks("tým 1\ntým 2\ntým 3") == []


def test_a_workbooks_cell_is_always_one_entry():
    assert texts(workbook([["Já, robot"], ["Romeo, Julie a tma"]])) == [
        "Já, robot",
        "Romeo, Julie a tma",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1250"])
def test_short_czech_lists_keep_their_accents(encoding):
    chance, deck = Random(1), [word.text for word in builtin_deck("cs")]
    for _ in range(200):
        words = ["pes", *chance.sample(deck, chance.randrange(2, 9))]
        assert texts("\r\n".join(words).encode(encoding)) == list(dict.fromkeys(words))


def test_a_guess_about_columns_is_reported():
    assert remarks("pes,les\nmyš,sob") == [(1, "no_header")]
    assert remarks("pes,slovo\nmyš,sob") == [(1, "unsure_header")]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "no usable word"),
        ("word,category\n", "no usable word"),
        ("tajné " * 20, "at most 40"),
        ("tajné;a\nles;a\nmyš;a", "Line 1: .* no header"),
        ("Věc;Kategorie\ntajné;a", "Line 1: .* no header"),
        ("slovo,word,category\ntajné,secret,a", "more than one column"),
        ('pes\n"tajné\nles', "Line 2: .* quotation mark"),
        ("tajná Šárka".encode("iso-8859-2"), "encoding"),
        ('{"cs": ["tajné"], "en": ["secret"]}', "several lists"),
        ('[{"cs": "tajné", "en": "secret"}]', "several lists"),
        ('["tajné", "les"', "cut short"),
        ("tajné".encode("utf-16")[:-1], "encoding"),
        (b"%PDF-1.7 tajne", "not a list"),
        (b"\xd0\xcf\x11\xe0tajne", "not a list"),
        (b"PK\x03\x04tajne", "damaged"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_refusal_names_the_cause_and_no_word(source, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        read(source)
    assert "taj" not in str(refusal.value)


def test_a_workbook_is_read_like_a_table():
    rows = [["Na pátek"], [], [None, "Slovo", "Obtížnost"], *([None, word, 2] for word in EIGHT)]
    data = workbook([*rows, [None, 1984], [None, "#N/A"]], [], [["Poznámky"]])
    assert read(data).words == tuple(Word(word, None, "medium") for word in EIGHT)
    assert remarks(data) == [(1, "title"), (12, "no_letter"), (13, "damaged")]


@pytest.mark.parametrize(
    "rows",
    [[EIGHT], [[word] for word in EIGHT], [["slovo;téma"], *([f"{word};a"] for word in EIGHT)]],
)
def test_a_workbook_of_one_row_one_column_or_an_unsplit_csv(rows):
    assert texts(workbook(rows)) == EIGHT


def test_a_workbook_with_several_lists_is_ambiguous():
    with pytest.raises(Refusal, match="several sheets"):
        read(workbook([["pes"]], [["les"]]))


def test_the_limit_on_bytes():
    assert texts(b"pes".ljust(MAX_BYTES, b"\n")) == ["pes"]
    with pytest.raises(Refusal, match="larger than 1 MB"):
        read(b"pes".ljust(MAX_BYTES + 1, b"\n"))


def test_the_limit_on_words():
    words = "".join(f"w{n}\n" for n in range(MAX_WORDS))
    assert len(texts(words)) == 20_000
    with pytest.raises(Refusal, match="more than 20000"):
        read(words + "one more")


def test_a_file_that_cannot_be_read_is_refused(tmp_path):
    for path in (tmp_path / "missing.txt", tmp_path):
        with pytest.raises(Refusal, match="Cannot read"):
            read_file(path)


def test_a_result_crosses_processes():
    result = read("pes\nPES")
    assert pickle.loads(pickle.dumps(result)) == result


def test_reading_text_does_not_load_openpyxl():
    code = (
        "import sys; from hiddenroles.words.reader import read_words; read_words(b'pes');"
        "assert 'openpyxl' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
