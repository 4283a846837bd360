"""A table's rows as the text of a CSV file.

The text is what `DataFrame.to_csv` gives, in a fifth of the time. Arrow's own writer is as quick,
but it quotes all text and writes `true` and `1` for `True` and `1.0`.
"""

import pyarrow as pa
import pyarrow.compute as pc

from hiddenroles.analysis.columns import INTEGER, TEXT, TIME, Columns, Kind

_FORMULA_START = r"^[=+\-@\t\r]"
_LINE_END = "\r\n"


def csv_heading(columns: Columns) -> bytes:
    """The first line, after the mark by which Excel knows UTF-8."""
    return (",".join(_quoted(pa.array(columns)).to_pylist()) + _LINE_END).encode("utf-8-sig")


def csv_lines(columns: Columns, rows: pa.Table) -> pa.Buffer:
    cells = [_cells(rows[name].combine_chunks(), kind) for name, kind in columns.items()]
    lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
    ended = pa.concat_arrays([lines, pa.array([""])])
    return pc.binary_join(pa.ListArray.from_arrays([0, len(ended)], ended), _LINE_END)[
        0
    ].as_buffer()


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
