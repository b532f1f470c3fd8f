"""Pool each number's values into a few slices, so that one pass over a node's rows counts all numbers at once."""

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.cuts import BLOCK
from dectree.trees.kernels.jit import kernel, step
from dectree.trees.kernels.order import bit_length
from dectree.trees.kernels.state import MIN_STEP, Coarse, Coded, Search

SLICES = 128
"""The last holds the gaps."""
CELLS = 2 * SLICES + 8
"""From one number's counts to the next's. A power of two would crowd them into the same lines of the cache."""
LOOKUP_BITS = 13
WORD = 4
"""How many numbers share an entry of `Coarse.cells`."""
_STRETCH = BLOCK


@kernel
def coarsen(table: Coded, coarse: Coarse, lookup: NDArray[np.uint8], start: int, end: int) -> None:
    """Fill in `coarse.starts`, and add these rows to `coarse.cells`. `lookup` is (numbers, 2 ** LOOKUP_BITS)."""
    for place in range(len(lookup)):
        column = table.columns[coarse.attributes[place]]
        values = table.values[column.start : column.start + column.levels]
        _place_borders(values, lookup[place], coarse.starts[place])
    for first in range(start, end, _STRETCH):
        labels, words = table.labels[first : min(first + _STRETCH, end)], coarse.cells[first:]
        for place in range(len(lookup)):
            attribute, word, byte = coarse.attributes[place], place // WORD, place % WORD
            codes, gap, slices = (
                table.codes[attribute, first:],
                table.columns[attribute].levels,
                lookup[place],
            )
            shift = _shift(gap)
            for i in range(len(labels)):
                found = slices[np.uint64(codes[i] >> shift)] | (SLICES - 1) * (codes[i] == gap)
                words[i, word] |= (found + SLICES * labels[i]) << 8 * byte


@step
def _shift(levels: int) -> int:
    return max(bit_length(levels) - LOOKUP_BITS, 0)


@step
def _place_borders(
    values: NDArray[np.float64], slices: NDArray[np.uint8], starts: NDArray[np.uint32]
) -> None:
    """Slices end only where C4.5 may cut. They narrow towards both ends, where a few rows change the gain most."""
    levels, shift = len(values), _shift(len(values))
    starts[0], current, due = 0, 0, 1
    for entry in range((levels >> shift) + 1):
        code = entry << shift
        if due <= code < levels and values[code - 1] + MIN_STEP < values[code]:
            current += 1
            starts[current], share = code, (current + 1) / (SLICES - 1)
            due = 1 if levels < SLICES else int(levels * share * share * (3 - 2 * share))
        slices[entry] = current
    for unused in range(current + 1, SLICES):
        starts[unused] = levels


@step
def count_slices(
    coarse: Coarse, search: Search, row: NDArray[np.uint32], weight: NDArray[np.float64]
) -> None:
    """Fill in CELLS of `slice_counts` for each number: the first class's weight in each slice, then the second's."""
    words, fetched = coarse.cells, search.block_index
    for cell in range(len(search.slice_counts)):
        search.slice_counts[cell] = 0.0
    for start in range(0, len(row), _STRETCH):
        own_row, own_weight = row[start : start + _STRETCH], weight[start : start + _STRETCH]
        for word in range(words.shape[1]):
            counts = search.slice_counts[word * WORD * CELLS :]
            for i in range(len(own_row)):  # a loop of its own lets these reads overlap
                fetched[i] = words[own_row[i], word]
            following = fetched[0]
            for i in range(len(own_row)):
                cells, following, w = following, fetched[i + 1], own_weight[i]
                for k in range(WORD):
                    counts[np.uint64(k * CELLS + (cells >> 8 * k & 255))] += w


@step
def count_between(
    search: Search,
    codes: NDArray[np.uint32],
    gap: int,
    row: NDArray[np.uint32],
    weight: NDArray[np.float64],
    low: int,
    high: int,
) -> None:
    """Count one number into the first CELLS, in even slices of its codes from `low` up to `high`.

    The codes on either side get a slice each. `block_index` is left with `starts` that show only the even slices
    as having several values.
    """
    counts, fetched = search.slice_counts, search.block_index
    scale = ((SLICES - 3) << 32) // (high - low)
    for cell in range(2 * CELLS):
        counts[cell] = 0.0
    for start in range(0, len(row), _STRETCH):
        own_row, own_weight, labels = row[start : start + _STRETCH], weight[start:], search.labels[start:]
        for i in range(len(own_row)):
            fetched[i] = codes[own_row[i]]
        for i in range(len(own_row)):
            code = np.int64(fetched[i])
            found = (
                0
                if code < low
                else SLICES - 2 + (code == gap)
                if code >= high
                else 1 + ((code - low) * scale >> 32)
            )
            fetched[i] = found + SLICES * labels[i] + CELLS * (i & 1)  # taking turns, the sums wait less
        for i in range(len(own_row)):
            counts[fetched[i]] += own_weight[i]
    for cell in range(2 * SLICES):
        counts[cell] += counts[CELLS + cell]
    for i in range(SLICES):
        search.block_index[i] = 2 * min(max(i, 1), SLICES - 2)
