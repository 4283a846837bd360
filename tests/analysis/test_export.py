import csv
import errno
import re
import zipfile
from contextlib import closing

import pandas as pd
import pytest
from click.testing import CliRunner
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from hiddenroles import Refusal, load
from hiddenroles.analysis import export as exporting
from hiddenroles.analysis import tables, workbook
from hiddenroles.analysis.export import FORMATS, WORKBOOK, export
from hiddenroles.cli import commands
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.rozvrat.rules.messages import Choice
from hiddenroles.store.writer import Database
from tests.support.archives import START, TABLES, Script, rows

AWKWARD = ("=1+1", "-2", "007", "NA", "@Žofka", "+420", "#N/A", "_x0041_", 'a,"b"', "True")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    talk = Script(
        "insider",
        AWKWARD,
        word="=A1",
        voting="phones",
        questions="typed",
        started_at=START + 0.1234,
    )
    talk.confirm_all().do(talk.state.holder("civilian"), m.Ask("=A2"), 1 / 7)
    talk.lead(m.Answer("yes"), 1 / 3).lead(m.Guessed(talk.state.holder("insider")), 7)
    talk.lead(m.EndDiscussion()).lead(m.RaiseHand(True)).abort().save(folder)
    Script("rozvrat", AWKWARD).round(Choice("rozvrat", 1), Choice("snoop", 0)).abort().save(folder)
    return load(folder)


def contents(files):
    """Every value of an export as one text."""
    if files[0].suffix == ".xlsx":
        with zipfile.ZipFile(files[0]) as book:
            return "".join(book.read(name).decode() for name in book.namelist())
    if files[0].suffix == ".parquet":
        return "".join(pd.read_parquet(file).to_csv() for file in files)
    return "".join(file.read_text(encoding="utf-8") for file in files)


def sheets(path):
    return {sheet.title: list(sheet.values) for sheet in load_workbook(path)}


def test_parquet_gives_the_frames_back(archive, tmp_path):
    assert [file.stem for file in archive.export(tmp_path, "parquet")] == list(TABLES)
    for name in TABLES:
        read = pd.read_parquet(tmp_path / f"{name}.parquet")
        assert len(read) > 0
        pd.testing.assert_frame_equal(read, getattr(archive, name), check_categorical=False)
    assert tuple(archive.seats.player) == AWKWARD * 2


def test_xlsx_holds_every_value_exactly_and_no_formula(archive, tmp_path):
    book = load_workbook(*archive.export(tmp_path, "xlsx"))
    assert book.sheetnames == list(TABLES)
    for sheet in book:
        table = getattr(archive, sheet.title).copy()
        for column in table.select_dtypes("datetimetz"):
            table[column] = table[column].dt.tz_localize(None)
        assert list(sheet.values) == [tuple(table.columns), *rows(table, *table.columns)]
        assert {cell.data_type for row in sheet for cell in row} <= {"s", "n", "b", "d"}
    assert book["matches"]["I2"].value is False
    assert "_x0041_" not in contents([tmp_path / WORKBOOK])  # Excel would read that as "A".


def test_xlsx_escapes_the_characters_that_xml_cannot_hold(tmp_path):
    Script("insider", word="a\x07\rb\uffff").abort().save(tmp_path)
    insider = sheets(*load(tmp_path).export(tmp_path / "out", "xlsx"))["insider"]
    assert unescape(insider[1][1]) == "a\x07\rb\uffff"


@pytest.mark.parametrize(
    "word", [" </t><f>1</f>&amp;\n", "<r><t>a</t></r>", "{=1+1}", "<r>_x0041_ & </r>", "mailto:a"]
)
def test_xlsx_keeps_markup_and_spaces_as_text(tmp_path, word):
    Script("insider", word=word).abort().save(tmp_path)
    (book,) = load(tmp_path).export(tmp_path / "out", "xlsx")
    assert pd.read_excel(book, "insider").word[0] == word


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 40)
    book = sheets(*archive.export(tmp_path, "xlsx"))
    parts = [book[name] for name in ("holdings", "holdings_2", "holdings_3")]
    assert [len(part) for part in parts] == [41, 41, 11]
    assert [row for part in parts for row in part[1:]] == rows(archive.holdings, *parts[2][0])


def test_csv_has_a_bom_plain_values_and_no_formula(archive, tmp_path):
    tables = {}
    for file in archive.export(tmp_path):
        assert file.read_bytes().startswith(b"\xef\xbb\xbfmatch_id,")
        with file.open(encoding="utf-8-sig", newline="") as lines:
            tables[file.stem] = list(csv.DictReader(lines))
        assert len(tables[file.stem]) == len(getattr(archive, file.stem))
    cells = [cell for table in tables.values() for row in table for cell in row.values()]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r"))]
    assert [row["player"] for row in tables["seats"][:4]] == ["'=1+1", "'-2", "007", "NA"]
    first = tables["matches"][0]
    assert (first["simulated"], first["round_cap"], first["rounds"]) == ("False", "", "1")
    times = pd.read_csv(tmp_path / "events.csv", parse_dates=["at"])["at"]
    assert list(times) == list(archive.events["at"])


def test_csv_is_what_pandas_writes_of_the_frames(tmp_path):
    names = ("Žofka", 'a,"b"', "NA", "x y")
    Script("insider", names, word="a\nb").guessed_by("insider").hands(True).save(tmp_path)
    Script("rozvrat", names).round(Choice("rozvrat", 1), Choice("snoop", 0)).abort().save(tmp_path)
    archive = load(tmp_path)
    for file in archive.export(tmp_path / "out"):
        frame = archive.table(file.stem)
        times = {
            name: column.dt.strftime("%Y-%m-%dT%H:%M:%S.%f").str[:-3] + "Z"
            for name, column in frame.select_dtypes("datetimetz").items()
        }
        expected = frame.assign(**times).to_csv(index=False, lineterminator="\r\n")
        assert file.read_bytes().decode("utf-8-sig") == expected


@pytest.mark.parametrize("word", ["\t=1", "\r=1", "a\r=1"])
def test_csv_keeps_a_tab_or_a_return_inside_its_cell(tmp_path, word):
    Script("insider", word=word).abort().save(tmp_path)
    load(tmp_path).export(tmp_path)
    with (tmp_path / "insider.csv").open(encoding="utf-8-sig", newline="") as lines:
        assert [row["word"] for row in csv.DictReader(lines)] == [
            word if word[0] == "a" else f"'{word}"
        ]


@pytest.mark.parametrize("format", FORMATS)
def test_an_anonymous_export_holds_no_nickname_and_no_export_a_secret(tmp_path, format):
    names = ("Alžběta", "Bohumil", "Ctirad")
    Script("rozvrat", names).rename(0, "Between").round().rename(0, "Lastly").abort().save(tmp_path)
    Script("insider", names).guessed_by("insider").hands(True).save(tmp_path)
    with closing(Database(tmp_path)) as store:
        store.save_room("evening", "secrets", {"host": "sesame"})
    archive = load(tmp_path)

    named = contents(archive.export(tmp_path / "named", format))
    anonymous = contents(archive.export(tmp_path / "anonymous", format, anonymous=True))
    for nickname in (*names, "Between", "Lastly"):
        assert nickname in named
        assert nickname not in anonymous
    assert "sesame" not in named + anonymous


@pytest.mark.parametrize("anonymous", [False, True])
@pytest.mark.parametrize("format", FORMATS)
def test_progress_rises_in_steps_to_the_whole(archive, tmp_path, format, anonymous):
    shares = []
    export(archive._set, tmp_path, format, anonymous, shares.append)
    assert shares == sorted(shares)
    assert (len(set(shares)) >= len(archive), shares[-1]) == (True, 1)


@pytest.mark.parametrize("format", FORMATS)
def test_batches_leave_no_seam(archive, tmp_path, monkeypatch, format):
    whole = contents(archive.export(tmp_path / "whole", format))
    monkeypatch.setattr(tables, "BATCH_ROWS", 7)
    monkeypatch.setattr(workbook, "_BATCH_ROWS", 7)
    assert contents(archive.export(tmp_path / "batched", format)) == whole


def test_pseudonyms_leave_text_that_merely_equals_a_nickname_alone(tmp_path):
    names = ("yes", "insider", "bear", "seat", "everyone", "0")
    script = Script("insider", names, word="bear", voting="phones").guessed_by("insider")
    script.lead(m.RaiseHand(True)).abort().save(tmp_path)
    archive = load(tmp_path)
    archive.export(tmp_path, "parquet", anonymous=True)
    for table, column in [
        ("events", "data"), ("events", "audience"), ("votes", "choice"),
        ("insider", "word"), ("seats", "role"),
    ]:  # fmt: skip
        read = pd.read_parquet(tmp_path / f"{table}.parquet")
        assert list(read[column]) == list(getattr(archive, table)[column])


@pytest.mark.parametrize("format", FORMATS)
def test_an_archive_without_matches_exports_its_columns(tmp_path, format):
    Database(tmp_path).close()
    assert "eliminated_round" in contents(load(tmp_path).export(tmp_path / "out", format))


def test_a_failed_export_leaves_the_earlier_one_as_it_was(tmp_path, monkeypatch):
    Script("rozvrat").round().abort().save(tmp_path)
    archive, out = load(tmp_path), tmp_path / "out"
    before = {file: file.read_bytes() for file in archive.export(out)}

    def fill_the_disk(columns, rows):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(exporting, "csv_lines", fill_the_disk)
    with pytest.raises(Refusal, match="No space left"):
        archive.export(out)
    assert {file: file.read_bytes() for file in out.iterdir()} == before


@pytest.mark.parametrize("anonymous", [False, True])
@pytest.mark.parametrize("first", FORMATS)
def test_named_and_anonymous_exports_never_share_a_folder(archive, tmp_path, first, anonymous):
    before = {file: file.read_bytes() for file in archive.export(tmp_path, first, anonymous)}
    held = "an anonymous export" if anonymous else "an export with names"
    for second in FORMATS:
        with pytest.raises(Refusal, match=rf"Nothing was written: .* holds {held} \(.*\.{first}"):
            archive.export(tmp_path, second, not anonymous)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    assert archive.export(tmp_path, first, anonymous) == list(before)


@pytest.mark.parametrize("left", ["votes.csv", "seats (1).csv", "2026/named/seats.csv"])
def test_one_stale_file_with_names_stops_an_anonymous_export(archive, tmp_path, left):
    archive.export(tmp_path / "named")
    stale = tmp_path / "out" / left
    stale.parent.mkdir(parents=True)
    (tmp_path / "named" / "seats.csv").rename(stale)
    with pytest.raises(Refusal, match=re.escape(f"with names ({left})")):
        archive.export(tmp_path / "out", "xlsx", anonymous=True)


@pytest.mark.parametrize("format", FORMATS)
def test_empty_tables_and_other_files_stop_no_export(archive, tmp_path, format):
    archive.filter(room="NONE").export(tmp_path, format)
    (tmp_path / "budget.csv").write_text("item,price\ncake,3\n")
    assert archive.export(tmp_path, format, anonymous=True)


def test_the_command_names_the_format_for_excel_only_after_csv(tmp_path):
    Script("rozvrat").abort().save(tmp_path)
    for format in FORMATS:
        flags = ["export", str(tmp_path / "out"), "--data-dir", str(tmp_path), "--format", format]
        told = CliRunner().invoke(commands, flags, catch_exceptions=False).output.splitlines()
        assert sum("Excel" in line and "xlsx" in line for line in told) == (format == "csv")


def test_the_command_exports_one_group_whose_name_stays_text(tmp_path):
    odd = '=1+1 <b>"'
    for number, group in enumerate([odd, "4.B", odd, None]):
        Script("rozvrat", session_id=str(number), group=group).abort().save(tmp_path)

    def run(out, *flags):
        words = ["export", str(tmp_path / out), "--data-dir", str(tmp_path), *flags]
        return CliRunner().invoke(commands, words)

    def column(out, table, name):
        return list(pd.read_csv(tmp_path / out / f"{table}.csv")[name])

    run("named", "--group", odd)
    assert column("named", "matches", "group") == [f"'{odd}"] * 2
    assert "4.B" not in contents(list((tmp_path / "named").iterdir()))
    run("named", "--group", odd, "--format", "xlsx")
    cells = [
        cell for row in load_workbook(tmp_path / "named" / WORKBOOK)["matches"] for cell in row
    ]
    assert [cell.data_type for cell in cells if cell.value == odd] == ["s", "s"]

    run("apart", "--group", odd, "--anonymous")
    run("linked", "--group", odd, "--anonymous", "--link-people")
    assert [len(set(column(out, "seats", "person"))) for out in ("apart", "linked")] == [8, 4]
    for flags, cause in (["--group", "4.C"], "4.B"), (["--link-people"], "would have names"):
        refused = run("refused", *flags)
        assert cause in str(refused.exception)
    assert not (tmp_path / "refused").exists()


def test_a_bad_format_or_folder_is_refused(archive, tmp_path):
    with pytest.raises(Refusal, match="csv, parquet, xlsx"):
        archive.export(tmp_path, "pdf")
    (tmp_path / "taken").touch()
    with pytest.raises(Refusal, match=r"Cannot export to .*taken"):
        archive.export(tmp_path / "taken")


def test_tables_with_long_names_get_sheets_of_their_own(tmp_path):
    tables = [tmp_path / f"{'a' * 30}.{name}.parquet" for name in ("votes", "visits")]
    for number, table in enumerate(tables):
        pd.DataFrame({"n": [number]}).to_parquet(table)
    workbook.write_workbook(tables, tmp_path / WORKBOOK, lambda share: None)
    assert sheets(tmp_path / WORKBOOK) == {
        f"{'a' * 30}.": [("n",), (0,)],
        f"{'a' * 29}_2": [("n",), (1,)],
    }
