"""Turn columns into ranks.

Numbers are sorted as whole-number keys that hold a value's high bits and then its row. numpy sorts those in
place, in the memory that the distinct values will take, and several times as fast as it finds an order.
"""

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.jit import kernel, step
from dectree.trees.kernels.order import bit_length
from dectree.trees.kernels.state import MANY_NEAR, MIN_STEP, Coded

_STRETCH = 1024
_HIGHEST = np.iinfo(np.int64).max


@kernel
def make_keys(numbers: NDArray[np.float64], keys: NDArray[np.int64]) -> None:
    """Both are (columns, rows)."""
    row_mask = (1 << bit_length(numbers.shape[1])) - 1
    for place in range(len(numbers)):
        for i in range(numbers.shape[1]):
            keys[place, i] = _in_order(numbers[place, i]) & ~row_mask | i


@kernel
def rank_numbers(
    numbers: NDArray[np.float64],
    attributes: NDArray[np.int64],
    table: Coded,
    start: int,
) -> np.int64:
    """Fill in these attributes' `columns` and `codes`. Return one that holds an infinite number, or -1.

    Their sorted keys lie from `start` on in `table.values`, and are overwritten by the distinct values.
    """
    n_rows = numbers.shape[1]
    bits, infinite = bit_length(n_rows), np.int64(-1)
    for place in range(len(numbers)):
        column, codes = table.columns[attributes[place]], table.codes[attributes[place]]
        column.start = start + place * n_rows
        values = table.values[column.start : column.start + n_rows]
        keys, levels, previous, any_near = values.view(np.int64), 0, np.nan, False
        _break_ties(numbers[place], keys, bits)
        for i in range(len(values)):
            row = np.uint64(keys[i] & ((1 << bits) - 1))
            value = numbers[place, row] + 0.0  # -0.0 becomes 0.0
            if np.isnan(value):
                codes[row], column.has_gaps = levels, True
                continue
            levels += value != previous
            any_near |= (value != previous) & (previous + MIN_STEP >= value)
            values[np.uint64(levels - 1)] = previous = value
            codes[row] = levels - 1
        column.levels, column.numeric = levels, True
        column.close = _count_near(values[:levels], table.near[column.start :]) if any_near else 0
        if levels and (np.isinf(values[0]) or np.isinf(previous)):
            infinite = attributes[place]
    return infinite


@step
def _in_order(value: float) -> int:
    """A whole number that sorts as the value does, gaps last."""
    bits = np.float64(value).view(np.int64)
    return _HIGHEST if np.isnan(value) else bits ^ ((bits >> 63) & _HIGHEST)


@step
def _break_ties(numbers: NDArray[np.float64], keys: NDArray[np.int64], bits: int) -> None:
    """Sort each run of keys with the same high bits by the low bits, which the rows displaced."""
    row_mask, start = (1 << bits) - 1, 0
    for end in range(1, len(keys) + 1):
        if end < len(keys) and keys[np.uint64(end)] >> bits == keys[np.uint64(start)] >> bits:
            continue
        if end - start > 1:
            run, rising = keys[start:end], True
            for i in range(len(run)):
                row = run[i] & row_mask
                run[i] = (_in_order(numbers[np.uint64(row)]) & row_mask) << bits | row
            for i in range(len(run) - 1):
                rising &= run[i] < run[np.uint64(i + 1)]
            if not rising:
                _shell_sort(run)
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
def _count_near(values: NDArray[np.float64], near: NDArray[np.uint8]) -> int:
    """Fill in `Coded.near` and return the highest count; give up once that is above MANY_NEAR.

    Each stretch of values is compared with itself moved by one, two and so on, which vectorises.
    """
    close = 0
    for start in range(0, len(values), _STRETCH):
        own, counts = values[start : start + _STRETCH], near[start : start + _STRETCH]
        for i in range(len(own)):
            counts[i] = 0
        for distance in range(1, MANY_NEAR + 2):
            later, found = values[start + distance :], 0
            for i in range(min(len(own), len(later))):
                within = own[i] + MIN_STEP >= later[i]
                counts[i] += within
                found += within
            if not found:
                break
            close = max(close, distance)
        if close > MANY_NEAR:
            break
    return close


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
