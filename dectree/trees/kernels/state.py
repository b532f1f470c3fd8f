"""The records and buffers that the growing and pruning kernels share."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Records = NDArray[Any]

TOLERANCE = 1e-6
"""C4.5 takes weights and scores this close to be equal."""
MIN_STEP = 1e-5
"""C4.5 does not cut between numbers this close."""
AVERAGE_SLACK = 1e-3
"""How far below the average gain a candidate may be."""
NEVER = 1 << 62
NO_ROOM = -1
"""What a kernel returns when a buffer is too small. The caller starts again with larger ones."""

# How a node splits.
LEAF, AT_CUT, EACH_CATEGORY, ONE_CATEGORY = range(4)
# How mixed the classes are.
ENTROPY, GINI = range(2)
# What a gain is divided by.
NO_DIVISOR, BRANCHES, CLASS_SHARE, CLASS_MIX = range(4)


class Stop(IntEnum):
    """Why a node was not split."""

    NONE = 0
    EMPTY = 1
    PURE = 2
    TOO_FEW = 3
    MAX_DEPTH = 4
    NO_GAIN = 5
    MIN_GAIN = 6


class Verdict(IntEnum):
    """What became of an attribute at a node."""

    NO_SPLIT = 0  # no two branches would hold enough weight
    PENALISED = 1  # the threshold penalty takes all of its gain
    BELOW_AVERAGE = 2
    LOST = 3
    WON = 4


def record(**fields: type) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


COLUMN = record(
    levels=np.int64,  # how many distinct values; this is also the code of a gap
    start=np.int64,  # where a number's values begin in `Coded.values`
    close=np.int64,  # no more than this many follow one of them within MIN_STEP
    numeric=np.bool_,
    has_gaps=np.bool_,
)
NODE = record(
    kind=np.int32,
    attribute=np.int32,
    cut=np.int32,  # AT_CUT: the highest code of the first branch. ONE_CATEGORY: that category.
    first_child=np.int32,
    n_children=np.int32,
    stop=np.int32,
    threshold=np.float64,
    share=np.float64,
    errors=np.float64,  # while pruning: the subtree's estimated errors, and the node's range of `Rows`
    start=np.int64,
    end=np.int64,
)
CANDIDATE = record(
    verdict=np.int64,
    below=np.int64,  # the codes on either side of the best cut; `below` is also CART's category
    above=np.int64,
    n_cuts=np.int64,
    gain=np.float64,  # before the penalty
    penalty=np.float64,
    divisor=np.float64,
    score=np.float64,
    averaged=np.bool_,  # it counts in C4.5's average gain
    # A number that is only screened. Its best cut follows a code from `below` up to, but not including, `above`.
    in_doubt=np.bool_,  # it may compete, and `gain` is only the least that it has after its penalty
    recount=np.bool_,  # finer slices may settle that
    reached=np.float64,  # the gain of a cut that it is known to have
    least_penalty=np.float64,
    most_gain=np.float64,  # after the penalty
    most_score=np.float64,
)
FRAME = record(  # a node waiting for its turn, and where its rows are in `Rows`
    node=np.int64,
    depth=np.int64,
    start=np.int64,
    end=np.int64,
    gap_start=np.int64,  # the parent's rows with a gap, of which the node takes `share`
    gap_end=np.int64,
    free=np.int64,  # the first position that no ancestor or waiting sibling uses
    share=np.float64,
    entered=np.bool_,
)


class Coded(NamedTuple):
    """The training table."""

    codes: NDArray[np.uint32]
    """(attributes, rows): the rank of each value among its column's distinct values."""
    labels: NDArray[np.uint32]
    columns: Records
    values: NDArray[np.float64]
    """Each number's distinct values, ascending."""


class Coarse(NamedTuple):
    """The numbers of a table with two classes, with their values pooled into slices."""

    attributes: NDArray[np.int64]
    cells: NDArray[np.uint32]
    """(rows, numbers / 4): a byte for each number, with its slice in seven bits and the row's class above them."""
    starts: NDArray[np.uint32]
    """(numbers, slices): the first code of each. Those that are not used start at the code of a gap."""


class Rules(NamedTuple):
    """An algorithm and its settings, as the kernels need them."""

    measure: int
    divisor: int
    c45: bool
    """C4.5's side rules: least side, least step, threshold penalty, average gain, observed thresholds."""
    two_way: bool
    min_leaf: float
    min_gain: float
    max_depth: int
    many_values: float
    """A category with this many values stays out of the average gain."""
    n_drawn: int
    """How many attributes compete at a node."""
    least_part: float
    """Parts of rows lighter than this are pooled. 0 keeps every part, as C4.5 does."""


class Nodes(NamedTuple):
    """A tree being grown or pruned. A node's children are consecutive and come after it."""

    records: Records
    counts: NDArray[np.float64]
    """(nodes, classes)"""


class Rows(NamedTuple):
    """The weighted rows of the nodes on the current path, and the stack of nodes still to visit."""

    row: NDArray[np.uint32]
    weight: NDArray[np.float64]
    spare_row: NDArray[np.uint32]
    spare_weight: NDArray[np.float64]
    sides: NDArray[np.uint32]
    branch_end: NDArray[np.int64]
    branch_weight: NDArray[np.float64]
    frames: Records


class Sorter(NamedTuple):
    """Buffers that put a node's rows in the order of one attribute."""

    keys: NDArray[np.int64]
    spare: NDArray[np.int64]
    buckets: NDArray[np.uint32]
    cell_key: NDArray[np.int64]
    cell_label: NDArray[np.uint32]
    cell_weight: NDArray[np.float64]


class Search(NamedTuple):
    """Buffers of the search for a node's split."""

    labels: NDArray[np.uint32]
    candidates: Records
    attributes: NDArray[np.int64]
    """The order in which attributes are tried."""
    asked_at: NDArray[np.int64]
    """For each category that has a branch for each value on the current path, the depth of that split."""
    by_class: NDArray[np.float64]
    """(3, classes)"""
    block: NDArray[np.float64]
    block_index: NDArray[np.uint32]
    slice_counts: NDArray[np.float64]
