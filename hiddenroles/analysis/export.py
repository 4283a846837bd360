"""Every table of an archive as CSV, Parquet or one workbook."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from hiddenroles.analysis.anonymous import Disguise
from hiddenroles.analysis.columns import TEXT, TIME
from hiddenroles.analysis.earlier_exports import refuse_to_mix
from hiddenroles.analysis.match_set import MatchSet
from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.folder import user_path
from hiddenroles.store.sources import Source, undamaged

FORMATS = ("csv", "parquet", "xlsx")
WORKBOOK = "hiddenroles.xlsx"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
BATCH_MATCHES = 100
BATCH_ROWS = 50_000

Progress = Callable[[float], object]
"""Is told the share of the work that is done, from 0 to 1."""


def export(
    archive: MatchSet,
    out_dir: str | os.PathLike[str],
    format: str = "csv",
    anonymous: bool = False,
    progress: Progress = lambda share: None,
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
    disguise = Disguise(archive.people, link_people) if anonymous else None
    folder, meter = user_path(out_dir), _Meter(progress)
    try:
        refuse_to_mix(folder, bool(anonymous))
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".export-", dir=folder) as draft:
            files = _write(_tables(archive, disguise, meter), Path(draft), format, meter)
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


class _Meter:
    """Turns the steps of each stage into a share of the whole."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._done = self._step = self._end = 0.0

    def stage(self, until: float, steps: int) -> None:
        self._done, self._step, self._end = self._end, (until - self._end) / (steps or 1), until

    def advance(self, steps: int = 1) -> None:
        self._done = min(self._end, self._done + steps * self._step)
        self._progress(self._done)

    def batches(self, sources: Sequence[Source]) -> Iterator[Sequence[Source]]:
        """One at least, so that an empty table gets its columns."""
        for start in range(0, len(sources) or 1, BATCH_MATCHES):
            yield (batch := sources[start : start + BATCH_MATCHES])
            self.advance(len(batch))


def _tables(archive: MatchSet, disguise: Disguise | None, meter: _Meter) -> dict[str, pd.DataFrame]:
    """Fresh frames, since the archive's own may have been edited."""
    meter.stage(0.1, len(archive.sources))
    # First, so that all the tables skip the same matches.
    sound = [each for batch in meter.batches(archive.sources) for each in undamaged(batch)]
    if not disguise:
        return _read(archive.part(sound), meter)
    meter.stage(0.35, len(sound))
    with TemporaryDirectory() as scratch:  # Not in the folder that is to be shared.
        copy = disguise.copy(sound, Path(scratch), meter.advance)
        tables = _read(copy, meter)
    return {
        name: disguise.finish(name, copy.tables[name].columns, table)
        for name, table in tables.items()
    }


def _read(archive: MatchSet, meter: _Meter) -> dict[str, pd.DataFrame]:
    meter.stage(0.6, len(archive.sources))
    parts = [
        [part.frame(name) for name in archive.tables]
        for part in map(archive.part, meter.batches(archive.sources))
    ]
    joined = map(partial(pd.concat, ignore_index=True), zip(*parts, strict=True))
    return dict(zip(archive.tables, joined, strict=True))


def _write(tables: dict[str, pd.DataFrame], folder: Path, format: str, meter: _Meter) -> list[Path]:
    meter.stage(0.99, sum(map(len, tables.values())))
    if format == "xlsx":
        from hiddenroles.analysis.workbook import write_workbook  # openpyxl is slow to import.

        write_workbook(tables, folder / WORKBOOK, meter.advance)
        return [folder / WORKBOOK]
    files = [folder / f"{name}.{format}" for name in tables]
    for (name, table), file in zip(tables.items(), files, strict=True):
        if format == "csv":
            _write_csv(name, table, file, meter)
        else:
            table.to_parquet(file, index=False)
            meter.advance(len(table))
    return files


def _write_csv(name: str, table: pd.DataFrame, file: Path, meter: _Meter) -> None:
    for start in range(0, len(table) or 1, BATCH_ROWS):
        batch = _for_csv(table.iloc[start : start + BATCH_ROWS])
        batch.to_csv(
            file,
            mode="a",
            header=not start,
            index=False,
            encoding="utf-8" if start else "utf-8-sig",
            lineterminator="\r\n",  # With a bare "\n", a return inside a cell would go unquoted.
        )
        meter.advance(len(batch))


def _for_csv(table: pd.DataFrame) -> pd.DataFrame:
    changed = {}
    for column, values in table.items():
        kind = values.dtype
        if kind == TEXT:
            changed[column] = values.mask(values.str.startswith(FORMULA_STARTS), "'" + values)
        elif kind == TIME:
            # pandas would drop the fraction of a whole second, and then fail to read the mix.
            naive = values.dt.tz_localize(None).to_numpy()
            changed[column] = np.datetime_as_string(naive, timezone="UTC")
    return table.assign(**changed)
