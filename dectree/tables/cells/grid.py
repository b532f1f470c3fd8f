"""A file's cells as text, before anything is known of headers or types."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dectree.tables.titles import tidy

Rows = range | NDArray[np.intp]
"""Rising row positions, from 0. A range costs no memory and no copy."""


@dataclass(eq=False)
class Grid:
    columns: list[pa.ChunkedArray]
    """Strings; null is an empty cell."""
    delimiter: str | None = None
    """None for a sheet, whose numbers always have a decimal point."""
    stored_at: NDArray[np.intp] | None = None
    """Where in `columns` each row of the file lies, if not in the file's order."""
    width: int = 0
    """How many cells most lines of a text file have."""
    odd_widths: dict[int, int] = field(default_factory=dict)
    """The number of cells, by position, of the lines that have more or fewer."""
    ends_mid_line: bool = False

    def __post_init__(self) -> None:
        self.height = len(self.columns[0]) if self.columns else 0

    def cells(self, column: int, rows: Rows) -> pa.ChunkedArray:
        data, rows = self.columns[column], self._stored(rows)
        return data.slice(rows.start, len(rows)) if isinstance(rows, range) else data.take(rows)

    def texts(self, rows: Rows) -> list[list[str]]:
        """A few whole rows as tidy strings."""
        # Taking rows would first copy all of a large table; slices copy nothing.
        stored = self._stored(rows)
        runs = [stored] if isinstance(stored, range) else _runs(stored)
        chunks = [
            chunk
            for column in self.columns
            for run in runs
            for chunk in column.slice(run.start, len(run)).chunks
        ]
        cells = pa.concat_arrays(chunks).to_pylist() if chunks else []
        tidied = {cell: tidy(cell or "") for cell in set(cells)}
        cells = list(map(tidied.get, cells))
        return [cells[row :: len(rows)] for row in range(len(rows))]

    def take_column(self, column: int, rows: Rows) -> pa.ChunkedArray:
        """Give up a column's cells, so that a large file is never held twice."""
        cells, self.columns[column] = self.cells(column, rows), None
        return cells

    def _stored(self, rows: Rows) -> Rows:
        if self.stored_at is None:
            return rows
        return compact(self.stored_at[slice(rows.start, rows.stop) if isinstance(rows, range) else rows])


def compact(positions: NDArray[np.intp]) -> Rows:
    """The same positions, as a range if they follow one another."""
    if len(positions) and (np.diff(positions) == 1).all():
        return range(positions[0], positions[-1] + 1)
    return positions


def _runs(positions: NDArray[np.intp]) -> list[range]:
    parts = np.split(positions, np.flatnonzero(np.diff(positions) != 1) + 1)
    return [range(part[0], part[-1] + 1) for part in parts if len(part)]


def cast_cells(cells: pa.ChunkedArray, dtype: str) -> NDArray[Any]:
    """Floats or times, with NaN or NaT for empty cells. Raises `ArrowInvalid` if any cell is neither."""
    values = np.empty(len(cells), dtype)
    target, start = pa.from_numpy_dtype(values.dtype), 0
    for chunk in cells.chunks:
        values[start : start + len(chunk)] = chunk.cast(target).to_numpy(zero_copy_only=False)
        start += len(chunk)
    return values


def string_columns(rows: Sequence[Sequence[str]]) -> list[pa.Array]:
    """Rows of any lengths, turned into columns."""
    return [pa.array([cell or None for cell in column], pa.string()) for column in zip_longest(*rows)]
