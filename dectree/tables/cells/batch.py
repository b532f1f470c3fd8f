"""Work on several columns of one length at a time. On a class's file, a call to Arrow costs more than its cells."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dectree.tables.cells import marks
from dectree.tables.cells.grid import cast_cells
from dectree.tables.cells.parsed import Parsed
from dectree.tables.identity import SAMPLE, spread_rows

CELLS_A_BATCH = 50_000


def sample_columns(columns: Sequence[pa.ChunkedArray]) -> list[list[str]]:
    """For each column, up to `SAMPLE` cells that are not empty, from all over it and as written."""
    sparse = [cells.null_count * 2 > len(cells) for cells in columns]
    dense = iter(_spread_cells([cells for cells, few in zip(columns, sparse, strict=True) if not few]))
    return [
        _spread_cells([cells.drop_null()])[0] if few else next(dense)
        for cells, few in zip(columns, sparse, strict=True)
    ]


def plain_numbers(columns: Sequence[pa.ChunkedArray], maxima: Sequence[float | None]) -> list[Parsed | None]:
    """The quick way to read numbers. None for a column that holds more than ordinary numbers and empty cells."""
    if not columns:
        return []
    try:
        values = cast_cells(_end_to_end(columns), "float64").reshape(len(columns), -1)
    except pa.ArrowInvalid:
        if len(columns) == 1:
            return [None]
        return [plain_numbers([cells], [maximum])[0] for cells, maximum in zip(columns, maxima, strict=True)]
    gaps, suspect = ~np.isfinite(values), marks.may_hold_sentinels(values)
    return [
        None
        if np.count_nonzero(gaps[at]) > cells.null_count
        or (suspect[at] and marks.sentinels(values[at], maxima[at]))
        else Parsed("number", values[at], gaps[at].view(np.int8))
        for at, cells in enumerate(columns)
    ]


def _end_to_end(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    if len(columns) == 1:
        return columns[0]
    return pa.chunked_array([pa.concat_arrays([chunk for cells in columns for chunk in cells.chunks])])


def _spread_cells(columns: Sequence[pa.ChunkedArray]) -> list[list[str]]:
    if not columns or not len(columns[0]):
        return [[] for _ in columns]
    cells, length = _end_to_end(columns), len(columns[0])
    if length > SAMPLE:
        # Taking from a chunked array would first copy all of it.
        parts, rows = [], np.add.outer(np.arange(0, len(cells), length), spread_rows(length)).ravel()
        for chunk in cells.chunks:
            parts.append(chunk.take(rows[rows < len(chunk)]))
            rows = rows[rows >= len(chunk)] - len(chunk)
        cells = pa.chunked_array(parts)
    texts, size = cells.to_pylist(), min(length, SAMPLE)
    return [list(filter(None, texts[start : start + size])) for start in range(0, len(texts), size)]
