"""Read a DataFrame's columns as numbers or as categories, the same way in training and in predicting."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dectree.errors import InputError
from dectree.trees.kernels.hashing import FEW_VALUES, SLOTS, WORD, Texts, number_texts
from dectree.wording import as_text

Cells = Any
"""One column, as a Series, a numpy array or one of pandas' own."""

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
_PADDING = pa.array([" " * WORD], pa.large_string())


class Labels(NamedTuple):
    codes: NDArray[np.int32]
    """Each cell's position in `names`; -1 for a gap."""
    names: list[str]
    """May repeat, and may hold names that no cell has."""


def column_names(X: pd.DataFrame) -> list[str]:
    return list(map(str, column_labels(X)))


def column_labels(X: pd.DataFrame) -> list[Any]:
    labels: Any = X.columns.array
    return labels.__arrow_array__().to_pylist() if is_text(labels) else X.columns.tolist()


def column_cells(X: pd.DataFrame) -> list[Cells]:
    """pandas' public ways make a Series of each column, which takes as long as fitting a class's tree."""
    return list(X._iter_column_arrays())  # type: ignore[operator]


def is_text(cells: Cells) -> bool:
    return isinstance(cells, pd.arrays.ArrowStringArray)


def holds_numbers(name: str, cells: Cells) -> bool:
    kind = cells.dtype.kind
    if kind in "mMc":
        raise InputError(f'The column "{name}" holds neither plain numbers nor categories.')
    if kind == "O" and isinstance(cells, np.ndarray):
        return pd.api.types.infer_dtype(cells) in _NUMBERS
    return kind in "iuf"


def read_numbers(cells: Cells, name: str | None = None) -> NDArray[Any]:
    """NaN for a gap. A numpy column is not copied, and keeps its type. A Series needs no `name`."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "iuf":
        return cells
    fault = f'The column "{cells.name if name is None else name}" must hold numbers, as it did in training.'
    if cells.dtype.kind in "mMc":
        raise InputError(fault)
    try:
        return pd.Series(cells).to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError):
        raise InputError(fault) from None


def read_labels(cells: Cells) -> Labels:
    if is_text(cells):
        return read_text([cells])
    codes, distinct = (
        (cells.codes, cells.categories) if isinstance(cells, pd.Categorical) else pd.factorize(cells)
    )
    return Labels(codes.astype(np.int32), [as_text(value) for value in distinct.tolist()])


def read_text(columns: Sequence[Cells]) -> Labels:
    """Text columns laid end to end. One call for several spares a small table most of the overhead."""
    chunks: list[pa.Array] = []
    for cells in columns:
        column = cells.__arrow_array__()
        chunks += [column.chunk(0)] if column.num_chunks == 1 else column.chunks
    joined = pa.concat_arrays([*chunks, _PADDING])
    valid, offsets, data = joined.buffers()
    texts = Texts(
        np.frombuffer(valid or bytearray(), np.uint8),
        np.frombuffer(offsets, np.int64),
        np.frombuffer(data, np.uint8),
    )
    codes, found = np.empty(len(joined) - 1, np.int32), np.empty((FEW_VALUES, 3), np.int64)
    n = number_texts(texts, np.zeros(SLOTS, np.uint32), found, codes)
    if n < 0:
        many = joined[:-1].dictionary_encode()
        return Labels(many.indices.fill_null(-1).to_numpy().copy(), many.dictionary.to_pylist())
    view = texts.data.data
    return Labels(codes, [str(view[start:end], "utf-8") for start, end, _ in found[:n].tolist()])
