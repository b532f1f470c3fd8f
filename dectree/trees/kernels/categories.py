"""Score a category: a branch for each of its values, or the best of them against the rest.

Branches are taken a few at a time, side by side, so that the loops over them are vectorised.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.criteria import divisor_part, gain, impurity, term
from dectree.trees.kernels.cuts import KNOWN, Scan
from dectree.trees.kernels.jit import step
from dectree.trees.kernels.order import Items
from dectree.trees.kernels.state import TOLERANCE, Rules, Search

LANES = 8
# Where each list begins in `Search.block`. The class counts come last, LANES for each class.
_WEIGHT, _MIXED, _REST_MIXED, _PART, COUNTS = range(0, 5 * LANES, LANES)


@step
def count_directly(
    search: Search,
    codes: NDArray[np.uint32],
    column: Any,
    row: NDArray[np.uint32],
    weight: NDArray[np.float64],
) -> bool:
    """Count the classes of each branch of a category whose values and gap fit in the LANES.

    On a few rows that is quicker than ordering them. Take the gaps off KNOWN, and say if there are any.
    """
    block, any_gaps = search.block, False
    _clear_counts(search)
    for i in range(len(row)):
        block[np.uint64(COUNTS + search.labels[i] * LANES + codes[row[i]])] += weight[i]
    for lane in range(LANES):
        search.block_index[lane] = lane
    for k in range(search.by_class.shape[1] * column.has_gaps):
        cell = np.uint64(COUNTS + k * LANES + column.levels)
        any_gaps |= block[cell] > 0
        search.by_class[KNOWN, k] -= block[cell]
        block[cell] = 0.0
    return any_gaps


@step
def score_categories(candidate: Any, search: Search, rules: Rules, items: Items, n: int, scan: Scan) -> float:
    """Fill in the candidate's `n_cuts`, `gain` and `below`, and return the parts of its divisor.

    With no `items`, `n` branches have been counted directly.
    """
    block, least = search.block, scan.least - TOLERANCE
    after = parts = 0.0
    start = large_branches = np.int64(0)
    while True:
        if len(items.keys):
            start, n = _count_branches(search, items, start)
        _measure_branches(search, rules, scan.known, (n + LANES - 1) & -LANES)
        for lane in range(n):
            weight, mixed = block[_WEIGHT + lane], block[_MIXED + lane]
            if not rules.two_way:
                large_branches += weight > least
                after += mixed
                parts += block[_PART + lane]
            elif (weight > least) & (scan.known - weight > least):
                candidate.n_cuts += 1
                found = gain(scan.before, mixed + block[_REST_MIXED + lane], scan.total)
                if found - candidate.gain > TOLERANCE or candidate.n_cuts == 1:
                    candidate.gain, candidate.below = max(found, 0.0), search.block_index[lane]
        if start == len(items.keys):
            break
    if large_branches >= 2:
        candidate.n_cuts, candidate.gain = 1, max(gain(scan.before, after, scan.total), 0.0)
    return parts


@step
def _clear_counts(search: Search) -> None:
    for k in range(search.by_class.shape[1]):
        for lane in range(LANES):
            search.block[np.uint64(COUNTS + k * LANES + lane)] = 0.0


@step
def _count_branches(search: Search, items: Items, start: int) -> tuple[int, int]:
    """Count the classes of up to LANES branches, and list their codes. Return the next item, and how many."""
    _clear_counts(search)
    lane = previous = -1
    for i in range(start, len(items.keys)):
        code, position = items.keys[np.uint64(i)] >> 32, np.uint32(items.keys[np.uint64(i)])
        lane, previous = lane + (code != previous), code
        if lane == LANES:
            return i, LANES
        search.block_index[np.uint64(lane)] = code
        search.block[np.uint64(COUNTS + items.labels[position] * LANES + lane)] += items.weights[position]
    return len(items.keys), lane + 1


@step
def _measure_branches(search: Search, rules: Rules, known: float, lanes: int) -> None:
    """Each branch's weight and impurity, and its part of the divisor or the impurity of the other rows."""
    block, measure = search.block, rules.measure
    for cell in range(COUNTS):
        block[cell] = 0.0
    for k in range(search.by_class.shape[1]):
        counts, in_class = block[COUNTS + k * LANES :], search.by_class[KNOWN, k]
        if in_class <= 0:
            continue
        for lane in range(lanes):
            count = counts[lane]
            block[_WEIGHT + lane] += count
            block[_MIXED + lane] += term(measure, count)
            block[_REST_MIXED + lane] += term(measure, in_class - count) if rules.two_way else 0.0
    for lane in range(lanes):
        weight = block[_WEIGHT + lane]
        block[_MIXED + lane] = mixed = impurity(measure, weight, block[_MIXED + lane])
        if rules.two_way:
            block[_REST_MIXED + lane] = impurity(measure, known - weight, block[_REST_MIXED + lane])
        else:
            block[_PART + lane] = divisor_part(measure, rules.divisor, weight, block[COUNTS + lane], mixed)
