"""Turn columns into ranks.

Numbers are sorted as whole-number keys in which the row displaces the value's lowest bits. numpy sorts those in place,
in the memory that the distinct values will take. Meanwhile the displaced bits wait in the row's code.
"""

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.jit import kernel, step
from dectree.trees.kernels.order import bit_length
from dectree.trees.kernels.state import MIN_STEP, Coded

_GAP = np.int64(np.iinfo(np.int64).max)


@kernel
def make_keys(numbers: NDArray[np.float64], attributes: NDArray[np.int64], table: Coded, start: int) -> None:
    """Lay the keys of `numbers`, (attributes, rows), end to end from `start` in `table.values`."""
    n_rows = numbers.shape[1]
    row_mask = (1 << bit_length(n_rows)) - 1
    for place in range(len(attributes)):
        column, codes = table.columns[attributes[place]], table.codes[attributes[place]]
        column.start, column.numeric = start + place * n_rows, True
        keys = table.values[column.start :].view(np.int64)
        for i in range(n_rows):
            value = numbers[place, i] + 0.0  # -0.0 becomes 0.0
            whole = _GAP if np.isnan(value) else _flip(np.float64(value).view(np.int64))
            keys[i], codes[i] = whole & ~row_mask | i, whole & row_mask


@kernel
def rank_keys(attributes: NDArray[np.int64], table: Coded) -> int:
    """Turn sorted keys into distinct values and codes. Return the place of an attribute with an infinity, or -1."""
    n_rows, infinite = table.codes.shape[1], -1
    bits = bit_length(n_rows)
    row_mask = (1 << bits) - 1
    for place in range(len(attributes)):
        column, codes = table.columns[attributes[place]], table.codes[attributes[place]]
        values = table.values[column.start : column.start + n_rows]
        keys, levels, previous = values.view(np.int64), 0, np.nan
        _break_ties(keys, codes, bits)
        for i in range(n_rows):
            row = np.uint64(keys[i] & row_mask)
            if keys[i] | row_mask == _GAP:
                codes[row], column.has_gaps = levels, True
                continue
            value = np.int64(_flip(keys[i] & ~row_mask | codes[row])).view(np.float64)
            levels += value != previous
            values[np.uint64(levels - 1)] = previous = value
            codes[row] = levels - 1
        column.levels = levels
        column.close = _most_near(values[:levels])
        if levels and (np.isinf(values[0]) or np.isinf(previous)):
            infinite = place
    return infinite


@step
def _flip(bits: np.int64) -> np.int64:
    """From a float's bits to a whole number that sorts as the float does, and back."""
    return bits ^ ((bits >> 63) & _GAP)


@step
def _break_ties(keys: NDArray[np.int64], low_bits: NDArray[np.uint32], bits: int) -> None:
    """Sort each run of keys with the same high bits by the low bits that the rows displaced."""
    row_mask, start = (1 << bits) - 1, 0
    for end in range(1, len(keys) + 1):
        high = keys[np.uint64(start)] & ~row_mask
        if end < len(keys) and keys[np.uint64(end)] & ~row_mask == high:
            continue
        if end - start > 1:
            run, rising, previous = keys[start:end], True, -1
            for i in range(len(run)):
                row = run[i] & row_mask
                run[i] = np.int64(low_bits[np.uint64(row)]) << bits | row
                rising, previous = rising & (run[i] > previous), run[i]
            if not rising:
                _shell_sort(run)
            for i in range(len(run)):
                run[i] = high | run[i] & row_mask
        start = end


@step
def _shell_sort(keys: NDArray[np.int64]) -> None:
    """numba's own sort allocates, and takes a second to compile."""
    stride = len(keys)
    while stride > 1:
        stride = max(stride * 4 // 9, 1)
        for i in range(stride, len(keys)):
            key, place = keys[i], i
            while place >= stride and keys[np.uint64(place - stride)] > key:
                keys[np.uint64(place)] = keys[np.uint64(place - stride)]
                place -= stride
            keys[np.uint64(place)] = key


@step
def _most_near(values: NDArray[np.float64]) -> int:
    """A column's `close`."""
    close = 0
    for i in range(len(values)):
        while i > close and values[np.uint64(i - close - 1)] + MIN_STEP >= values[i]:
            close += 1
    return close


@kernel
def take_codes(codes: NDArray[np.uint32], rows: NDArray[np.uint32], out: NDArray[np.uint32]) -> None:
    """`codes[:, rows]`, quicker than numpy takes them."""
    for attribute in range(len(codes)):
        source, target = codes[attribute], out[attribute]
        for i in range(len(rows)):
            target[i] = source[rows[i]]


@kernel
def recode(codes: NDArray[np.uint32], ranks: NDArray[np.uint32]) -> None:
    for i in range(len(codes)):
        codes[i] = ranks[codes[i]]


@kernel
def rank_categories(
    cells: NDArray[np.int32],
    ranks: NDArray[np.uint32],
    attributes: NDArray[np.int64],
    table: Coded,
    scratch: NDArray[np.uint32],
    present: NDArray[np.int64],
    ends: NDArray[np.int64],
) -> None:
    """Code some attributes, whose `cells` are laid end to end, by the names that each of them has.

    `ranks[1 + cell]` is the place of a cell's name among all names; that of a gap is the last of `scratch`.
    Each attribute's names are listed in `present`, up to its entry in `ends`.
    """
    n_rows, gap, n = len(table.labels), len(scratch) - 1, 0
    for place in range(len(attributes)):
        codes, column = table.codes[attributes[place]], table.columns[attributes[place]]
        for rank in range(gap + 1):
            scratch[rank] = 0
        for i in range(n_rows):
            codes[i] = ranks[np.uint32(cells[np.uint64(place * n_rows + i)] + 1)]
            scratch[codes[i]] = 1
        column.has_gaps = scratch[gap] > 0
        for rank in range(gap):
            if scratch[rank]:
                present[n], scratch[rank] = rank, column.levels
                n, column.levels = n + 1, column.levels + 1
        scratch[gap], ends[place] = column.levels, n
        for i in range(n_rows):
            codes[i] = scratch[codes[i]]
