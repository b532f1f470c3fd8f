"""Score one attribute at one node."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.categories import LANES, count_directly, score_categories
from dectree.trees.kernels.criteria import (
    divisor_from,
    divisor_part,
    least_side,
    ratio,
    threshold_penalty,
    weigh,
)
from dectree.trees.kernels.cuts import KNOWN, PASSED, REST, Scan, Spacing, best_cut
from dectree.trees.kernels.jit import passage, step
from dectree.trees.kernels.order import Items, order_rows
from dectree.trees.kernels.state import (
    CLASS_MIX,
    CLASS_SHARE,
    TOLERANCE,
    Coded,
    Rules,
    Search,
    Sorter,
    Verdict,
)

_FEW_ROWS = 256


class Whole(NamedTuple):
    """What is the same for every attribute at one node."""

    row: NDArray[np.uint32]
    weight: NDArray[np.float64]
    even: bool
    """As `evenly_weighted` finds."""
    counts: NDArray[np.float64]
    total: float
    mixed: float
    """Its impurity."""
    units: float
    """As `threshold_penalty` takes them."""


@passage
def score_attribute(
    table: Coded, rules: Rules, sorter: Sorter, search: Search, attribute: int, whole: Whole
) -> None:
    """Fill in the attribute's candidate. It is LOST, until a winner is chosen, if it may compete."""
    column, candidate, codes = table.columns[attribute], search.candidates[attribute], table.codes[attribute]
    candidate.verdict = Verdict.NO_SPLIT.value
    candidate.gain = candidate.penalty = candidate.score = candidate.divisor = 0.0
    candidate.n_cuts, candidate.in_doubt, candidate.averaged = 0, False, False
    counts, total = whole.counts, whole.total
    for k in range(len(counts)):
        search.by_class[KNOWN, k] = counts[k]
    if not column.numeric and column.levels + column.has_gaps <= LANES and len(whole.row) < _FEW_ROWS:
        items = Items(sorter.keys[:0], search.labels, whole.weight)
        any_gaps = count_directly(search, codes, column, whole.row, whole.weight)
    else:
        ordered = order_rows(
            sorter, codes, column.levels, len(counts), whole.row, search.labels, whole.weight, whole.even
        )
        items = _without_gaps(ordered, column.levels, search.by_class[KNOWN])
        any_gaps = len(items.keys) < len(ordered.keys)
        if len(items.keys) < 2 or items.keys[0] >> 32 == items.keys[-1] >> 32:
            return
    known, before = weigh(rules.measure, search.by_class[KNOWN]) if any_gaps else (total, whole.mixed)
    least = least_side(rules.min_leaf, known, len(counts)) if column.numeric and rules.c45 else rules.min_leaf
    scan = Scan(rules.measure, least, known, before, total)
    if column.numeric:
        spacing = Spacing(table.values[column.start :], column.close * rules.c45)
        parts = _score_number(candidate, search, rules, items, spacing, scan)
    else:
        parts = score_categories(candidate, search, rules, items, column.levels, scan)
    if candidate.n_cuts == 0:
        return
    candidate.verdict = Verdict.LOST.value
    if column.numeric and rules.c45:
        candidate.penalty = threshold_penalty(candidate.n_cuts, total, whole.units)
        if candidate.gain - candidate.penalty < TOLERANCE:
            candidate.verdict = Verdict.PENALISED.value
    few_values = column.numeric or column.levels < rules.many_values
    candidate.averaged = few_values and candidate.verdict == Verdict.LOST.value
    candidate.divisor = divisor_from(rules.measure, rules.divisor, parts, known, total)
    candidate.score = ratio(candidate.gain - candidate.penalty, candidate.divisor)


@step
def _without_gaps(items: Items, gap: int, known: NDArray[np.float64]) -> Items:
    """Drop the gaps, and take them off the `known` class counts."""
    n = len(items.keys)
    while n and items.keys[n - 1] >> 32 == gap:
        n -= 1
        position = np.uint32(items.keys[n])
        known[items.labels[position]] -= items.weights[position]
    return Items(items.keys[:n], items.labels, items.weights)


@passage
def _score_number(
    candidate: Any, search: Search, rules: Rules, items: Items, spacing: Spacing, scan: Scan
) -> float:
    """Find the best cut, and return the parts of its divisor."""
    candidate.n_cuts, last, left, candidate.gain = best_cut(search, items, spacing, scan)
    if candidate.n_cuts == 0:
        return 0.0
    candidate.below, candidate.above = items.keys[last] >> 32, items.keys[last + 1] >> 32
    by_class, left_mixed, right_mixed = search.by_class, 0.0, 0.0
    if rules.divisor in (CLASS_SHARE, CLASS_MIX):  # only these need each side's class counts
        _count_sides(by_class, items, last)
        left_mixed = weigh(rules.measure, by_class[PASSED])[1]
        right_mixed = weigh(rules.measure, by_class[REST])[1]
    parts = divisor_part(rules.measure, rules.divisor, left, by_class[PASSED, 0], left_mixed)
    right = scan.known - left
    return parts + divisor_part(rules.measure, rules.divisor, right, by_class[REST, 0], right_mixed)


@step
def _count_sides(by_class: NDArray[np.float64], items: Items, last: int) -> None:
    """Count the classes of the items up to the `last` into PASSED, and those of the others into REST."""
    for k in range(by_class.shape[1]):
        by_class[PASSED, k] = 0.0
    for i in range(last + 1):
        position = np.uint32(items.keys[i])
        by_class[PASSED, items.labels[position]] += items.weights[position]
    for k in range(by_class.shape[1]):
        by_class[REST, k] = by_class[KNOWN, k] - by_class[PASSED, k]
