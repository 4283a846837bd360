"""Every table of an archive as CSV, Parquet or one workbook."""

import os
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetWriter

from hiddenroles.analysis.anonymous import MATCH_ID, Disguise
from hiddenroles.analysis.match_set import MatchSet
from hiddenroles.analysis.tables import (
    INTEGER,
    TEXT,
    TIME,
    Batch,
    Columns,
    Kind,
    as_frame,
    parquet_schema,
    read_all,
)
from hiddenroles.analysis.workbook import write_workbook
from hiddenroles.engine.refusal import Refusal, not_among
from hiddenroles.i18n import N_
from hiddenroles.progress import ShareDone, part_of, reporting
from hiddenroles.store.folder import user_path

FORMATS = ("csv", "parquet", "xlsx")
WORKBOOK = "hiddenroles.xlsx"
_FILES_LISTED = 3
_FORMULA_START = r"^[=+\-@\t\r]"
_LINE_END = "\r\n"


def export(
    matches: MatchSet,
    out_dir: str | os.PathLike[str],
    format: str = "csv",
    anonymous: bool = False,
    progress: ShareDone = lambda share: None,
    *,
    link_people: bool = False,
) -> list[Path]:
    """Write the tables, and give the files' paths. Older files go only once all are written."""
    if format not in FORMATS:
        raise not_among("unknown_format", "There is no format “{name}”.", format, FORMATS)
    if link_people and not anonymous:
        raise Refusal(
            "export_failed",
            "Nothing was written: linking people is a choice of the anonymous export, "
            "and this one would have names.",
        )
    disguise = Disguise(matches, link_people) if anonymous else None
    folder = user_path(out_dir)
    try:
        _refuse_to_mix(folder, bool(anonymous), matches.tables)
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".export-", dir=folder) as draft:
            files = _write(matches, disguise, Path(draft), format, progress)
            files = [file.replace(folder / file.name) for file in files]
    except OSError as error:
        cause = error.strerror or error
        raise Refusal(
            "export_failed", "Cannot export to {path}: {cause}.", path=folder, cause=cause
        ) from error
    progress(1.0)
    return files


def _write(
    matches: MatchSet, disguise: Disguise | None, folder: Path, format: str, progress: ShareDone
) -> list[Path]:
    """Write the files. The rows are read afresh, since an archive's frames may have been edited."""
    if format == "xlsx":  # It needs one table after another, and they are read together.
        tables = _write(matches, disguise, folder, "parquet", part_of(progress, 0, 0.2))
        write_workbook(tables, folder / WORKBOOK, part_of(progress, 0.2, 0.9))
        return [folder / WORKBOOK]
    columns = {name: table.columns for name, table in matches.tables.items()}
    write = _write_csv if format == "csv" else _write_parquet
    if disguise:
        write(columns, disguise.batches(progress), folder)
    else:
        write(columns, read_all(matches.tables, reporting(matches.sources, progress)), folder)
    return [folder / f"{name}.{format}" for name in columns]


def _write_csv(columns: Mapping[str, Columns], batches: Iterable[Batch], folder: Path) -> None:
    def append(batch: Batch) -> None:
        for name, rows in batch.items():
            if rows:
                with (folder / f"{name}.csv").open("ab") as file:
                    file.write(csv_lines(columns[name], rows))

    for name in columns:
        heading = ",".join(_quoted(pa.array(columns[name])).to_pylist()) + _LINE_END
        (folder / f"{name}.csv").write_bytes(heading.encode("utf-8-sig"))  # So Excel knows UTF-8.
    with ThreadPoolExecutor(1) as writer:  # Arrow formats one batch while Python reads the next.
        written = writer.submit(append, {})
        for batch in batches:
            written.result()
            written = writer.submit(append, batch)
        written.result()


def _write_parquet(columns: Mapping[str, Columns], batches: Iterable[Batch], folder: Path) -> None:
    with ExitStack() as opened:
        writers = {}
        for name in columns:
            writer = ParquetWriter(folder / f"{name}.parquet", parquet_schema(columns[name]))
            writers[name] = opened.enter_context(writer)
        for batch in batches:
            for name, rows in batch.items():
                if rows:
                    frame = as_frame(columns[name], rows)
                    writers[name].write(pa.Table.from_pandas(frame, writers[name].schema))


def csv_lines(columns: Columns, rows: pa.Table) -> pa.Buffer:
    """The text that `DataFrame.to_csv` gives, in a fifth of the time.

    Arrow's own writer quotes all text, and writes `true` and `1` for `True` and `1.0`.
    """
    cells = [_cells(rows[name].combine_chunks(), kind) for name, kind in columns.items()]
    lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
    ended = pa.concat_arrays([lines, pa.array([""])])
    one_list = pa.ListArray.from_arrays([0, len(ended)], ended)
    return pc.binary_join(one_list, _LINE_END)[0].as_buffer()


def _cells(values: pa.Array, kind: Kind) -> pa.Array:
    if kind == INTEGER:
        return values.cast(pa.string())
    if kind == TIME:
        spaced = values.cast(pa.timestamp("ms")).cast(pa.string())
        return pc.binary_join_element_wise(pc.replace_substring(spaced, " ", "T"), "Z", "")
    encoded = values.dictionary_encode()  # Values repeat, so each is formatted once.
    if kind == TEXT:
        texts = pc.replace_substring_regex(encoded.dictionary, _FORMULA_START, r"'\0")
    else:
        texts = pa.array(map(str, encoded.dictionary.to_pylist()), pa.string())
    return _quoted(texts.cast(pa.string())).take(encoded.indices)


def _quoted(texts: pa.Array) -> pa.Array:
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(texts, '[",\r\n]'), quoted, texts)


def _refuse_to_mix(folder: Path, anonymous: bool, tables: Iterable[str]) -> None:
    """Refuse if the folder holds an export of the other kind, since a folder is shared whole."""
    found = sorted(folder.rglob("*") if anonymous else folder.glob("*"))
    names = "|".join(map(re.escape, ["hiddenroles", *tables]))
    # "seats (1).csv" counts too, and so does GAME.TABLE of any game, installed or not.
    pattern = re.compile(rf"({names})\b.*\.(csv|parquet|xlsx)|[a-z]\w*\.[a-z].*\.(csv|parquet)")
    exported = (file for file in found if pattern.fullmatch(file.name) and file.is_file())
    others = [
        file.relative_to(folder).as_posix()
        for file in exported
        if _is_anonymous(file) not in (anonymous, None)
    ]
    files = ", ".join([*others[:_FILES_LISTED], *["…"] * (len(others) > _FILES_LISTED)])
    holds_names = N_(
        "Nothing was written: {path} holds an export with names ({files}), which would be "
        "shared with the anonymous one. Choose another folder."
    )
    holds_anonymous = N_(
        "Nothing was written: {path} holds an anonymous export ({files}), and this one has "
        "names. Choose another folder."
    )
    if others:
        why = holds_names if anonymous else holds_anonymous
        raise Refusal("export_failed", why, path=folder, files=files)


def _is_anonymous(file: Path) -> bool | None:
    """None if the file holds no match's id. An unreadable one may hold names, and gives False."""
    try:
        match_id = _first_match_id(file)
    except Exception:  # A damaged file can raise nearly anything in its library.
        return False
    return bool(MATCH_ID.match(str(match_id))) if match_id else None


def _first_match_id(file: Path) -> object:
    if file.suffix == ".csv":
        return next(iter(pd.read_csv(file, nrows=1).get("match_id", ())), None)
    if file.suffix == ".parquet":
        return next(iter(pd.read_parquet(file, columns=["match_id"]).match_id), None)
    from openpyxl import load_workbook  # It is slow to import.

    with closing(load_workbook(file, read_only=True)) as book:
        return book["matches"]["A2"].value
