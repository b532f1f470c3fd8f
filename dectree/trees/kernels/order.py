"""Put a node's rows in the order of one attribute: by a histogram if it has few values, else by sorting."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.jit import step
from dectree.trees.kernels.state import Sorter

MAX_DIGIT_BITS = 11
MAX_CELLS = 1 << 16
"""The largest histogram; a larger one would not stay in the processor's cache."""
_FEW_CELLS = 256
_FEW_KEYS = 32
_MANY_KEYS = 1000


class Items(NamedTuple):
    """Weights of one class and one code each, by ascending code, and so with the gaps last."""

    keys: NDArray[np.int64]
    """The code in the high half; in the low half, the position in `labels` and `weights`."""
    labels: NDArray[np.uint32]
    weights: NDArray[np.float64]


@step
def evenly_weighted(weights: NDArray[np.float64], n_classes: int) -> bool:
    """Whether many rows all weigh the same."""
    if len(weights) < max(_MANY_KEYS, n_classes) or n_classes > MAX_CELLS:
        return False
    same = 0
    for i in range(len(weights)):
        same += weights[i] == weights[0]
    return same == len(weights)


@step
def order_rows(
    sorter: Sorter,
    codes: NDArray[np.uint32],
    levels: int,
    n_classes: int,
    rows: NDArray[np.uint32],
    labels: NDArray[np.uint32],
    weights: NDArray[np.float64],
    even: bool,
) -> Items:
    """`even` is what `evenly_weighted` says of these rows."""
    n = len(rows)
    keys, n_cells = sorter.keys, (levels + 1) * n_classes
    if n_cells <= min(len(sorter.cell_weight), 4 * n):
        cells = sorter.cell_weight
        # With few cells, each sum would wait for the one before; four histograms take turns instead.
        stride = n_cells if n_cells <= min(n // 16, _FEW_CELLS) else 0
        for cell in range(n_cells + 3 * stride):
            cells[cell] = 0.0
        for i in range(n):
            cells[np.uint64(codes[rows[i]] * n_classes + labels[i] + (i & 3) * stride)] += weights[i]
        for cell in range(stride):
            for turn in range(1, 4):
                cells[cell] += cells[np.uint64(cell + turn * stride)]
        return Items(keys[: _list_cells(sorter, n_cells)], sorter.cell_label, cells)
    if even:  # a key then needs only the row's class, and nothing is left to look up out of order
        for i in range(n):
            keys[i] = (np.int64(codes[rows[i]]) << 32) | labels[i]
        labels = sorter.cell_label
    else:
        for i in range(n):
            keys[i] = (np.int64(codes[rows[i]]) << 32) | i
    if n <= _FEW_KEYS:
        _rank_sort(keys[:n], sorter.spare[:n])
    elif _radix_sort(keys[:n], sorter.spare[:n], sorter.buckets, levels) % 2 == 0:
        return Items(keys[:n], labels, weights)
    return Items(sorter.spare[:n], labels, weights)


@step
def _list_cells(sorter: Sorter, n_cells: int) -> int:
    """List the keys of the histogram cells that hold weight, and count them."""
    n = 0
    for cell in range(n_cells):
        sorter.keys[np.uint64(n)] = sorter.cell_key[cell]
        n += sorter.cell_weight[cell] > 0
    return n


@step
def _rank_sort(keys: NDArray[np.int64], out: NDArray[np.int64]) -> None:
    """Place each key after those below it. Quadratic, but with no branch to mispredict."""
    for i in range(len(keys)):
        rank = 0
        for j in range(len(keys)):
            rank += keys[j] < keys[i]
        out[np.uint64(rank)] = keys[i]


@step
def _radix_sort(
    keys: NDArray[np.int64], spare: NDArray[np.int64], buckets: NDArray[np.uint32], highest: int
) -> int:
    """Sort by code, lowest digit first. Count the passes; an odd number leaves the result in `spare`."""
    bits = bit_length(highest)
    widest = min(bit_length(len(keys)) + 1, MAX_DIGIT_BITS)
    passes = (bits + widest - 1) // widest
    for done in range(passes):
        width = (bits + passes - 1) // passes
        shift, mask = 32 + done * width, (1 << width) - 1
        for bucket in range(mask + 1):
            buckets[bucket] = 0
        for i in range(len(keys)):
            buckets[np.uint64((keys[i] >> shift) & mask)] += 1
        start = 0
        for bucket in range(mask + 1):
            buckets[bucket], start = start, start + buckets[bucket]
        for i in range(len(keys)):
            key = keys[i]
            digit = np.uint64((key >> shift) & mask)
            place = buckets[digit]
            buckets[digit] = place + 1
            spare[place] = key
        keys, spare = spare, keys
    return passes


@step
def bit_length(number: int) -> int:
    bits = 0
    while number >> bits:
        bits += 1
    return bits
