"""Every table of an archive as CSV, Parquet or one workbook."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from hiddenroles.analysis.anonymous import Disguise
from hiddenroles.analysis.columns import Columns, as_frame, parquet_schema
from hiddenroles.analysis.csv_text import csv_heading, csv_lines
from hiddenroles.analysis.earlier_exports import refuse_to_mix
from hiddenroles.analysis.match_set import MatchSet
from hiddenroles.analysis.tables import Batch, read_all
from hiddenroles.analysis.workbook import write_workbook
from hiddenroles.engine.refusal import Refusal
from hiddenroles.progress import ShareDone, part_of, reporting
from hiddenroles.store.folder import user_path

FORMATS = ("csv", "parquet", "xlsx")
WORKBOOK = "hiddenroles.xlsx"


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
        raise Refusal(
            "unknown_format",
            "There is no format “{name}”. Choose from: {valid}.",
            name=format,
            valid=", ".join(FORMATS),
        )
    if link_people and not anonymous:
        raise Refusal(
            "export_failed",
            "Nothing was written: linking people is a choice of the anonymous export, "
            "and this one would have names.",
        )
    disguise = Disguise(matches, link_people) if anonymous else None
    folder = user_path(out_dir)
    try:
        refuse_to_mix(folder, bool(anonymous), matches.tables)
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".export-", dir=folder) as draft:
            files = _write(matches, disguise, Path(draft), format, progress)
            files = [file.replace(folder / file.name) for file in files]
    except OSError as error:
        raise Refusal(
            "export_failed",
            "Cannot export to {path}: {cause}.",
            path=folder,
            cause=error.strerror or error,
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
        (folder / f"{name}.csv").write_bytes(csv_heading(columns[name]))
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
