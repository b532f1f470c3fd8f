"""Code a table's columns as ranks."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.errors import InputError
from dectree.trees.cells import Cells, Labels, holds_numbers, is_text, read_labels, read_numbers, read_text
from dectree.trees.kernels.encode import make_keys, rank_categories, rank_keys, recode
from dectree.trees.kernels.hashing import FEW_VALUES, SLOTS, number_values
from dectree.trees.kernels.state import COLUMN, Coded
from dectree.trees.threads import spread
from dectree.trees.tree import Attribute

_CELLS_A_BATCH = 50_000


def encode_table(
    names: list[str], columns: list[Cells], labels: NDArray[np.uint32], threads: int
) -> tuple[tuple[Attribute, ...], Coded]:
    n_rows = len(labels)
    text: list[int] = []
    numbers: list[int] = []
    others: list[int] = []
    for i, cells in enumerate(columns):
        (text if is_text(cells) else numbers if holds_numbers(names[i], cells) else others).append(i)
    # Each number has a short place for its values and a long one. Memory that is not written costs nothing.
    place, few = {i: nth for nth, i in enumerate(numbers)}, FEW_VALUES if n_rows > FEW_VALUES else 0
    codes, values = np.empty((len(names), n_rows), np.uint32), np.empty(len(numbers) * (few + n_rows))
    coded = Coded(codes, labels, np.zeros(len(names), COLUMN), values)
    attributes: list[Any] = [None] * len(names)

    def encode(batch: list[int]) -> None:
        first = batch[0]
        if first in place:
            read = [read_numbers(columns[i], names[i]) for i in batch]
            block = np.ascontiguousarray(read if len(read) > 1 else read[0][None], dtype=np.float64)
            starts = place[first] * few, len(numbers) * few + place[first] * n_rows
            if (infinite := _encode_numbers(block, coded, batch, *starts)) >= 0:
                raise InputError(f'The column "{names[batch[infinite]]}" holds an infinite number.')
            for i in batch:
                attributes[i] = Attribute(names[i])
            return
        cells = columns[first]
        found = read_text([columns[i] for i in batch]) if is_text(cells) else read_labels(cells)
        ordered = isinstance(cells, pd.Categorical) and bool(cells.ordered)
        for i, categories in zip(batch, _encode_categories(found, ordered, coded, batch), strict=True):
            attributes[i] = Attribute(names[i], categories, ordered)

    size = max(_CELLS_A_BATCH // n_rows, 1)
    batches = _batches(text, size) + _batches(numbers, 1 if few else size) + _batches(others, 1)
    list(spread(encode, batches, threads))
    return tuple(attributes), coded


def _batches(attributes: list[int], size: int) -> list[list[int]]:
    return [attributes[i : i + size] for i in range(0, len(attributes), size)]


def _encode_numbers(block: NDArray[np.float64], coded: Coded, batch: list[int], short: int, long: int) -> int:
    """Return the place of a column with an infinite number, or -1. Long columns come one at a time.

    A long column with few distinct values is hashed, so that only those need sorting.
    """
    block, first = _read_only(block), batch[0]
    if block.shape[1] > FEW_VALUES:
        distinct = np.empty(FEW_VALUES)
        if (n := number_values(block[0], np.zeros(SLOTS, np.uint32), distinct, coded.codes[first])) >= 0:
            ranks = np.empty((1, n), np.uint32)
            alone = coded._replace(codes=ranks, columns=coded.columns[first:])
            infinite = _rank(_read_only(distinct[None, :n]), alone, [0], short)
            recode(coded.codes[first], ranks[0])
            return infinite
    return _rank(block, coded, batch, long)


def _rank(block: NDArray[np.float64], coded: Coded, batch: list[int], start: int) -> int:
    attributes = np.array(batch)
    make_keys(block, attributes, coded, start)
    coded.values[start : start + block.size].view(np.int64).reshape(block.shape).sort()
    return int(rank_keys(attributes, coded))


def _encode_categories(found: Labels, ordered: bool, coded: Coded, batch: list[int]) -> list[tuple[str, ...]]:
    """Return each column's categories."""
    names = list(dict.fromkeys(found.names)) if ordered else sorted(set(found.names))
    rank = {name: i for i, name in enumerate(names)}
    ranks = np.array([len(names), *map(rank.get, found.names)], np.uint32)
    present, ends = np.empty(len(found.codes), np.int64), np.empty(len(batch), np.int64)
    scratch = np.empty(len(names) + 1, np.uint32)
    rank_categories(found.codes, ranks, np.array(batch), coded, scratch, present, ends)
    categories = tuple([names[i] for i in present[: ends[-1]].tolist()])
    return [categories[start:end] for start, end in pairwise([0, *ends.tolist()])]


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    """pandas gives some arrays so. Making all of them so spares a second compilation."""
    view = array.view()
    view.setflags(write=False)
    return view
