"""Every table of an archive as CSV, Parquet or one workbook."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from hiddenroles.analysis.archive import Archive
from hiddenroles.analysis.columns import TABLES, TEXT, TIME
from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.folder import user_path
from hiddenroles.store.sources import undamaged

FORMATS = ("csv", "parquet", "xlsx")
WORKBOOK = "hiddenroles.xlsx"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def export(
    archive: Archive,
    out_dir: str | os.PathLike[str],
    format: str = "csv",
    anonymous: bool = False,
) -> list[Path]:
    """Write the tables, and give the files' paths. Older files go only once all are written."""
    if format not in FORMATS:
        raise Refusal(
            "unknown_format",
            "There is no format “{name}”. Choose from: {valid}.",
            name=format,
            valid=", ".join(FORMATS),
        )
    folder = user_path(out_dir)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".export-", dir=folder) as draft:
            files = _write(archive, Path(draft), format, anonymous)
            return [file.replace(folder / file.name) for file in files]
    except OSError as error:
        raise Refusal(
            "export_failed",
            "Cannot export to {path}: {cause}.",
            path=folder,
            cause=error.strerror or error,
        ) from error


def _write(archive: Archive, folder: Path, format: str, anonymous: bool) -> list[Path]:
    archive = archive._part(
        undamaged(archive._sources)
    )  # So that all the tables skip the same ones.
    # An archive for each table, so that no frame is kept once it is written.
    tables = ((name, getattr(archive._for_export(anonymous), name)) for name in TABLES)
    if format == "xlsx":
        from hiddenroles.analysis.workbook import write_workbook  # openpyxl is slow to import.

        write_workbook(tables, folder / WORKBOOK)
        return [folder / WORKBOOK]
    files = []
    for name, table in tables:
        files.append(folder / f"{name}.{format}")
        if format == "csv":
            # With a bare "\n", a return inside a cell would go unquoted and start a new row.
            _for_csv(name, table).to_csv(
                files[-1], index=False, encoding="utf-8-sig", lineterminator="\r\n"
            )
        else:
            table.to_parquet(files[-1], index=False)
    return files


def _for_csv(name: str, table: pd.DataFrame) -> pd.DataFrame:
    for column, kind in TABLES[name].items():
        values = table[column]
        if kind == TEXT:
            table[column] = values.mask(values.str.startswith(FORMULA_STARTS), "'" + values)
        elif kind == TIME:
            # pandas would drop the fraction of a whole second, and then fail to read the mix.
            naive = values.dt.tz_localize(None).to_numpy()
            table[column] = np.datetime_as_string(naive, timezone="UTC")
    return table
