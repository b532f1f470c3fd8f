"""Limit a number's gain from its class counts in slices of its values, without sorting the rows.

With two classes, a cut inside a slice has counts within the box that the slice's borders span. Gain is convex in
those counts, so it is highest at a corner of the box.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.coarse import SLICES
from dectree.trees.kernels.criteria import divisor_from, gain, impurity, least_side, ratio, term
from dectree.trees.kernels.cuts import whole_vectors
from dectree.trees.kernels.jit import long_step, step
from dectree.trees.kernels.state import BRANCHES, TOLERANCE, Rules

_STRIDE = SLICES + 8
# Where each list begins in `Search.block`, with an entry for each slice that holds rows, or each border of one.
_SLICE, _POOLED, _FIRST, _SECOND, _GAIN, _DIVISOR, _CORNER_1, _CORNER_2 = range(0, 8 * _STRIDE, _STRIDE)
_LEFT_1, _LEFT_2, _RIGHT_1, _RIGHT_2, _NET = range(8 * _STRIDE, 13 * _STRIDE, _STRIDE)
_ROUNDING = 1e-3
"""More than the terms of one gain can lose by taking weights below TOLERANCE as zero."""


class Borders(NamedTuple):
    n: int
    """How many slices hold rows."""
    any_pooled: bool
    least: float
    """The weight that each side of a cut must exceed."""
    slack: float
    """How far the gain of the cut that is chosen can be from the highest."""
    n_allowed: int
    best_gain: float
    """At an allowed border, less the slack."""


class Limits(NamedTuple):
    gain: float
    """After the penalty."""
    score: float
    first_slice: int
    last_slice: int
    """The best cut is in one of these slices, between them, or at the end of the last."""


@long_step
def score_borders(
    block: NDArray[np.float64],
    counts: NDArray[np.float64],
    starts: NDArray[np.uint32],
    rules: Rules,
    total: float,
) -> Borders:
    """`counts` are one number's CELLS, and `starts` as in `Coarse`. The lists stay in `block`, for `upper_limits`."""
    n, any_pooled = _list_borders(block, counts, starts)
    all_first, all_second = block[_FIRST + n], block[_SECOND + n]
    measure, known = rules.measure, all_first + all_second
    before = impurity(measure, known, term(measure, all_first) + term(measure, all_second))
    for i in range(whole_vectors(n + 1)):
        first, second = block[_FIRST + i], block[_SECOND + i]
        block[_LEFT_1 + i], block[_RIGHT_1 + i] = term(measure, first), term(measure, all_first - first)
        block[_LEFT_2 + i], block[_RIGHT_2 + i] = term(measure, second), term(measure, all_second - second)
        block[_GAIN + i] = gain(before, _after(block, i, i, measure, known), total)
        block[_DIVISOR + i] = _divisor(measure, first + second, known, total)
    for i in range(whole_vectors(n) * any_pooled):
        block[_CORNER_1 + i] = gain(before, _after(block, i + 1, i, measure, known), total)
    for i in range(whole_vectors(n) * any_pooled):
        block[_CORNER_2 + i] = gain(before, _after(block, i, i + 1, measure, known), total)
    least = (least_side(rules.min_leaf, known, np.int64(2)) if rules.c45 else rules.min_leaf) - TOLERANCE
    n_allowed, best = 0, _bits(0.0)
    for i in range(whole_vectors(n)):
        left = _left(block, i + 1)
        allowed = (i < n) & (left > least) & (left < known - least)
        n_allowed, best = n_allowed + allowed, max(best, _bits(block[_GAIN + i + 1] if allowed else 0.0))
    slack = _ROUNDING / total + 2 * TOLERANCE
    return Borders(n, any_pooled, least, slack, n_allowed, _number(best) - slack)


@long_step
def upper_limits(
    block: NDArray[np.float64], borders: Borders, rules: Rules, total: float, reached: float, penalty: float
) -> Limits:
    """The most that the best cut can have, given a gain that some cut has `reached` and the least `penalty`."""
    known, least = _left(block, borders.n), borders.least
    least_divisor = _divisor(rules.measure, least, known, total)
    most = most_ratio = _bits(0.0)
    for i in range(whole_vectors(borders.n)):
        start, end = _left(block, i), _left(block, i + 1)
        limit, divisor, earlier = block[_GAIN + i + 1], block[_DIVISOR + i + 1], block[_DIVISOR + i]
        inner = max(block[_CORNER_1 + i], block[_CORNER_2 + i], block[_GAIN + i], limit)
        start, limit, divisor = (
            (start, inner, min(divisor, earlier)) if block[_POOLED + i] else (end, limit, divisor)
        )
        net = limit + borders.slack - penalty
        possible = (i < borders.n) & (end > least) & (start < known - least) & (limit > reached) & (net > 0)
        block[_NET + i] = net = net if possible else 0.0
        most, most_ratio = (
            max(most, _bits(net)),
            max(most_ratio, _bits(ratio(net, max(divisor, least_divisor)))),
        )
    first, last = 0, max(borders.n - 1, 0) * (most > 0)
    while first < last and not block[_NET + first]:
        first += 1
    while first < last and not block[_NET + last]:
        last -= 1
    score = _number(most_ratio if rules.divisor == BRANCHES else most)
    return Limits(_number(most), score, int(block[_SLICE + first]), int(block[_SLICE + last]))


@step
def _list_borders(
    block: NDArray[np.float64], counts: NDArray[np.float64], starts: NDArray[np.uint32]
) -> tuple[int, bool]:
    """Add up each class to the left of each border. Count the slices with rows, and say if any has several values."""
    n, any_pooled = 0, False
    block[_SLICE] = block[_FIRST] = block[_SECOND] = first = second = 0.0
    for i in range(SLICES - 1):
        first, second, pooled = first + counts[i], second + counts[SLICES + i], starts[i + 1] > starts[i] + 1
        block[np.uint64(n + _FIRST + 1)], block[np.uint64(n + _SECOND + 1)] = first, second
        block[np.uint64(n + _SLICE)], block[np.uint64(n + _POOLED)] = i, pooled
        n, any_pooled = n + (counts[i] + counts[SLICES + i] > 0), any_pooled | pooled
    return n, any_pooled


@step
def _left(block: NDArray[np.float64], border: int) -> float:
    return float(block[_FIRST + border] + block[_SECOND + border])


@step
def _divisor(measure: int, left: float, known: float, total: float) -> float:
    parts = term(measure, left) + term(measure, known - left)
    return divisor_from(measure, np.int64(BRANCHES), parts, known, total)


@step
def _after(block: NDArray[np.float64], first: int, second: int, measure: int, known: float) -> float:
    """The impurity after a cut that passes the first class up to one border, and the second up to another."""
    left = block[_FIRST + first] + block[_SECOND + second]
    mixed = impurity(measure, left, block[_LEFT_1 + first] + block[_LEFT_2 + second])
    return mixed + impurity(measure, known - left, block[_RIGHT_1 + first] + block[_RIGHT_2 + second])


@step
def _bits(number: float) -> np.int64:
    """Positive numbers sort as their bits do, and only a search for the largest whole number is vectorised."""
    return np.float64(number).view(np.int64)


@step
def _number(bits: np.int64) -> float:
    return np.int64(bits).view(np.float64)
