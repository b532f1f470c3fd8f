"""Allocate the kernels' buffers. Memory that is never written costs nothing, so they are generous."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.categories import COUNTS, LANES
from dectree.trees.kernels.coarse import CELLS, WORD
from dectree.trees.kernels.cuts import BLOCK_SIZE
from dectree.trees.kernels.order import MAX_CELLS, MAX_DIGIT_BITS
from dectree.trees.kernels.partition import LEAST_BRANCH_WEIGHTS
from dectree.trees.kernels.state import (
    CANDIDATE,
    FRAME,
    NEVER,
    NODE,
    Coarse,
    Coded,
    Nodes,
    Rows,
    Search,
    Sorter,
)
from dectree.trees.memory import is_even, scratch


class Sample(NamedTuple):
    """Rows of a Dataset, each with a weight above zero."""

    rows: NDArray[np.integer]
    weights: NDArray[np.float64]


def sample_of(weights: NDArray[np.float64]) -> Sample:
    """The rows that have weight, from one weight for each row of the Dataset."""
    if is_even(weights):
        return Sample(np.arange(len(weights), dtype=np.uint32), weights)
    rows = weights.nonzero()[0].astype(np.uint32)
    return Sample(rows, weights[rows])


def new_nodes(n_nodes: int, n_classes: int) -> Nodes:
    return Nodes(np.empty(n_nodes, NODE), np.empty((n_nodes, n_classes)))


def new_rows(sample: Sample, n_copies: int, n_nodes: int, n_branches: int) -> Rows:
    """Buffers that start with the sample, and have room for this many copies of rows."""
    n = len(sample.rows)
    size, spare = n + n_copies, n + 1
    memory = scratch(n, 3 * size + 5 * spare, np.uint32)
    weights = memory[: 2 * size + 4 * spare].view(np.float64)
    rows = Rows(
        memory[-size:],
        weights[:size],
        memory[-size - spare : -size],
        weights[size:],
        weights[size + spare :].view(np.uint32),
        np.empty(n_branches + 1, np.int64),
        np.zeros(max(n_branches + 1, LEAST_BRANCH_WEIGHTS)),
        np.empty(n_nodes + 2, FRAME),
    )
    rows.row[:n], rows.weight[:n] = sample
    return rows


def new_sorter(rows: Rows, n_classes: int) -> Sorter:
    """Rows are never sorted and split at the same time, so the two share their spare buffer."""
    n, keys = len(rows.spare_row), rows.spare_weight.view(np.int64)
    cell_key, cell_label = _cell_tables(n_classes)
    return Sorter(
        keys[n:],
        keys[:n],
        np.empty(1 << MAX_DIGIT_BITS, np.uint32),
        cell_key,
        cell_label,
        np.empty(min(MAX_CELLS, 4 * n)),
    )


@lru_cache(maxsize=4)
def _cell_tables(n_classes: int) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    """The key and the class of each histogram cell. Kernels only read these."""
    cells = np.arange(MAX_CELLS)
    return (cells // n_classes) << 32 | cells, (cells % n_classes).astype(np.uint32)


def new_search(table: Coded, coarse: Coarse, rows: Rows, n_classes: int) -> Search:
    return Search(
        rows.spare_row,
        np.zeros(len(table.columns), CANDIDATE),
        np.arange(len(table.columns)),
        np.full(len(table.columns), NEVER),
        np.zeros((3, n_classes)),
        np.zeros(max(BLOCK_SIZE, COUNTS + LANES * n_classes)),
        np.empty(BLOCK_SIZE, np.uint32),
        np.empty(CELLS * WORD * coarse.cells.shape[1]),
    )
