"""Find a number's best cut.

Items are taken in blocks that stay in the processor's first cache. One pass lists a block's cuts with the
weight, and the weight of the first class, to their left; a vectorised one turns those into gains. The last
class is what remains of the weight, so only the classes between those two need passes of their own.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.criteria import gain, impurity, term
from dectree.trees.kernels.jit import step
from dectree.trees.kernels.order import Items
from dectree.trees.kernels.state import MIN_STEP, TOLERANCE, Search

BLOCK = 256
_STRIDE = BLOCK + 8
BLOCK_SIZE = 8 * _STRIDE
# Where each list begins in `Search.block`. Constant offsets tell the compiler that they do not overlap.
_LEFT, _FIRST, _GAIN, _CLASS, _MIDDLE, _LEFT_TERMS, _RIGHT_TERMS, _WEIGHT = range(0, BLOCK_SIZE, _STRIDE)
# The same in `Search.block_index`.
_LAST_ITEM, _LABEL, _APART = range(0, 3 * _STRIDE, _STRIDE)
# Rows of `Search.by_class`.
KNOWN, PASSED, REST = range(3)


class Spacing(NamedTuple):
    """One attribute's part of the fields of these names in `Coded` and COLUMN."""

    values: NDArray[np.float64]
    close: int


class Scan(NamedTuple):
    """What stays the same along one attribute at one node."""

    measure: int
    least: float
    """The weight that each side needs."""
    known: float
    before: float
    """The impurity of the known rows."""
    total: float


@step
def best_cut(search: Search, items: Items, spacing: Spacing, scan: Scan) -> tuple[int, int, float, float]:
    """Return how many cuts are allowed and, of the first best one, its last item, left weight and gain."""
    block, first, last = search.block, -1, -1
    for k in range(search.by_class.shape[1]):
        search.by_class[PASSED, k] = 0.0
        if search.by_class[KNOWN, k] > 0:
            first, last = k if first < 0 else first, k
    first = max(first, 0)
    first_known = search.by_class[KNOWN, first]
    last_known = search.by_class[KNOWN, last] if last > first else 0.0
    n_cuts, left, first_left = 0, 0.0, 0.0
    best_item, best_left, best_gain, bar = -1, 0.0, 0.0, -0.5
    for start in range(0, len(items.keys) - 1, BLOCK):
        keys = items.keys[start : start + BLOCK + 1]
        for i in range(len(keys) - 1):  # a loop of its own lets these reads overlap
            block[_WEIGHT + i] = items.weights[np.uint32(keys[i])]
            search.block_index[_LABEL + i] = items.labels[np.uint32(keys[i])]
        _find_cuts(search, keys, spacing)
        found, left, first_left = _list_cuts(search, len(keys) - 1, first, left, first_left)
        if last - first > 1:
            _add_middle_classes(search, len(keys) - 1, found, scan.measure, np.int64(first), np.int64(last))
        _score_cuts(block, found, scan, first_known, last_known, last - first > 1)
        for cut in range(found):
            n_cuts += block[_GAIN + cut] > -0.5
            if block[_GAIN + cut] > bar:
                best_gain = block[_GAIN + cut] if block[_GAIN + cut] > TOLERANCE else 0.0
                best_item, best_left = start + search.block_index[_LAST_ITEM + cut], block[_LEFT + cut]
                bar = best_gain + TOLERANCE
    return n_cuts, best_item, best_left, best_gain


@step
def _list_cuts(
    search: Search, size: int, first: int, left: float, first_left: float
) -> tuple[np.int64, float, float]:
    """Return the number of cuts after the block's items, and the two running weights.

    Each item writes to the next cut's place, which spares a branch; the last one to do so is right.
    """
    found = np.uint64(0)
    for i in range(size):
        left += search.block[_WEIGHT + i]
        first_left += search.block[_WEIGHT + i] * (search.block_index[_LABEL + i] == first)
        search.block[found + np.uint64(_LEFT)] = left
        search.block[found + np.uint64(_FIRST)] = first_left
        search.block_index[found + np.uint64(_LAST_ITEM)] = i
        found += search.block_index[_APART + i]
    return np.int64(found), left, first_left


@step
def _find_cuts(search: Search, keys: NDArray[np.int64], spacing: Spacing) -> None:
    """Mark the items that a cut may follow. Values lie far apart in memory, so only those that decide it are read."""
    index, n_near = search.block_index, np.uint64(0)
    for i in range(len(keys) - 1):
        index[_APART + i] = (keys[i + 1] >> 32) - (keys[i] >> 32) > spacing.close
    if spacing.close:
        for i in range(len(keys) - 1):
            index[n_near + np.uint64(_LAST_ITEM)] = i
            n_near += np.uint64(1 - index[_APART + i])
        for j in range(n_near):
            item = np.uint64(index[_LAST_ITEM + j])
            below, above = np.uint64(keys[item] >> 32), np.uint64(keys[item + np.uint64(1)] >> 32)
            index[item + np.uint64(_APART)] = spacing.values[below] + MIN_STEP < spacing.values[above]


@step
def _add_middle_classes(search: Search, size: int, found: int, measure: int, first: int, last: int) -> None:
    """At each cut, add up these classes' weight to the left, and their terms on each side."""
    block, index = search.block, search.block_index
    for cut in range(whole_vectors(found)):
        block[_MIDDLE + cut] = block[_LEFT_TERMS + cut] = block[_RIGHT_TERMS + cut] = 0.0
    for k in range(first + 1, last):
        known, passed = search.by_class[KNOWN, k], search.by_class[PASSED, k]
        if known <= 0:
            continue
        for i in range(size):
            passed += block[_WEIGHT + i] * (index[_LABEL + i] == k)
            block[_GAIN + i] = passed
        search.by_class[PASSED, k] = passed
        for cut in range(found):
            block[_CLASS + cut] = block[np.uint64(_GAIN + index[_LAST_ITEM + cut])]
        for cut in range(whole_vectors(found)):
            block[_MIDDLE + cut] += block[_CLASS + cut]
            block[_LEFT_TERMS + cut] += term(measure, block[_CLASS + cut])
            block[_RIGHT_TERMS + cut] += term(measure, known - block[_CLASS + cut])


@step
def _score_cuts(
    block: NDArray[np.float64], found: int, scan: Scan, first_known: float, last_known: float, middle: bool
) -> None:
    """Give each cut its gain, or -1 if a side is too light."""
    measure, low, high = scan.measure, scan.least - TOLERANCE, scan.known - scan.least + TOLERANCE
    for cut in range(whole_vectors(found)):
        left, first = block[_LEFT + cut], block[_FIRST + cut]
        last = left - first - block[_MIDDLE + cut] * middle
        left_terms = block[_LEFT_TERMS + cut] * middle + term(measure, first) + term(measure, last)
        right_terms = block[_RIGHT_TERMS + cut] * middle + term(measure, first_known - first)
        right_terms += term(measure, last_known - last)
        after = impurity(measure, left, left_terms) + impurity(measure, scan.known - left, right_terms)
        block[_GAIN + cut] = gain(scan.before, after, scan.total) if (left > low) & (left < high) else -1.0


@step
def whole_vectors(n: int) -> int:
    """Round up to a multiple of eight, so that no slow remainder is left. The extra lanes are never read."""
    return (n + 7) & ~7
