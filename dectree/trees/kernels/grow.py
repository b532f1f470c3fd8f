"""Grow a tree, depth first, from a stack."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.candidates import Whole, score_attribute
from dectree.trees.kernels.criteria import weigh
from dectree.trees.kernels.jit import kernel, passage, step
from dectree.trees.kernels.order import evenly_weighted
from dectree.trees.kernels.partition import count_classes, pool_light_parts, push, push_children, take_gaps
from dectree.trees.kernels.screen import next_to_score, screen
from dectree.trees.kernels.state import (
    AT_CUT,
    AVERAGE_SLACK,
    EACH_CATEGORY,
    ENTROPY,
    LEAF,
    NEVER,
    NO_ROOM,
    ONE_CATEGORY,
    TOLERANCE,
    Coarse,
    Coded,
    Nodes,
    Records,
    Rows,
    Rules,
    Search,
    Sorter,
    Stop,
    Verdict,
)

_WORTH_SCREENING = 64
"""A node with fewer rows is quicker to search in full."""


@kernel
def grow(
    table: Coded,
    coarse: Coarse,
    rules: Rules,
    nodes: Nodes,
    rows: Rows,
    sorter: Sorter,
    search: Search,
    n_rows: int,
    depth: int,
    seed: int,
    hand_over: int,
    handed: Records,
) -> tuple[int, int]:
    """Grow from the first `n_rows` of `rows`. Count the nodes, or return NO_ROOM, and the handed frames.

    A child of the root with `hand_over` rows or more is not grown. Its frame is put in `handed`, so that
    another thread can take it.
    """
    n_nodes, n_handed, origin = 1, 0, np.int64(0)
    height = push(rows, origin, origin, depth, origin, n_rows, n_rows)
    while height:
        height -= 1
        frame = rows.frames[height]
        node, counts = nodes.records[frame.node], nodes.counts[frame.node]
        node.kind, node.attribute, node.cut, node.first_child, node.n_children = LEAF, -1, 0, 0, 0
        node.threshold, node.share, node.errors = 0.0, frame.share, 0.0
        for k in range(len(counts)):
            counts[k] = 0.0
        if frame.depth == depth + 1 and frame.end - frame.start >= hand_over:
            handed[n_handed] = frame
            n_handed += 1
            continue
        if not take_gaps(rows, frame):
            return NO_ROOM, 0
        if rules.least_part and frame.end > frame.start:
            pool_light_parts(rows, frame, rules.least_part)
        row, weight = rows.row[frame.start : frame.end], rows.weight[frame.start : frame.end]
        total = count_classes(table, rows, frame, counts)
        node.stop = _reason_to_stop(rules, counts, total, frame.depth)
        if node.stop:
            continue
        for i in range(len(search.asked_at)):  # forget the splits that are not above this node
            search.asked_at[i] = search.asked_at[i] if search.asked_at[i] < frame.depth else NEVER
        n_tried, seed = _score_attributes(
            table, coarse, rules, sorter, search, row, weight, counts, total, seed
        )
        winner = _choose(rules, search, n_tried)
        if winner < 0:
            node.stop = Stop.NO_GAIN.value
        elif search.candidates[winner].gain - search.candidates[winner].penalty < rules.min_gain:
            node.stop = Stop.MIN_GAIN.value
        else:
            _set_split(table, rules, node, winner, search.candidates[winner])
            if node.kind == EACH_CATEGORY:
                search.asked_at[winner] = frame.depth
            node.first_child = n_nodes
            n_nodes += node.n_children
            if n_nodes > len(nodes.records):
                return NO_ROOM, 0
            height = push_children(table, rows, node, frame, height, origin)
            if height == NO_ROOM:
                return NO_ROOM, 0
    return n_nodes, n_handed


@step
def _reason_to_stop(rules: Rules, counts: NDArray[np.float64], total: float, depth: int) -> int:
    if total < TOLERANCE:
        return Stop.EMPTY.value
    for k in range(len(counts)):
        if total - counts[k] < TOLERANCE:
            return Stop.PURE.value
    if 2 * rules.min_leaf - total > TOLERANCE:
        return Stop.TOO_FEW.value
    return Stop.MAX_DEPTH.value if depth >= rules.max_depth else Stop.NONE.value


@passage
def _score_attributes(
    table: Coded,
    coarse: Coarse,
    rules: Rules,
    sorter: Sorter,
    search: Search,
    row: NDArray[np.uint32],
    weight: NDArray[np.float64],
    counts: NDArray[np.float64],
    total: float,
    seed: int,
) -> tuple[int, int]:
    """Score `n_drawn` random ones and more until one gains. Return how many, and a seed."""
    order, n = search.attributes, len(search.attributes)
    mixed, units = weigh(rules.measure, counts)[1], 1.0
    if rules.c45 and rules.measure != ENTROPY:
        units = mixed / weigh(np.int64(ENTROPY), counts)[1]
    whole = Whole(row, weight, evenly_weighted(weight, len(counts)), counts, total, mixed, units)
    screened = len(coarse.attributes) > 0 and len(row) >= _WORTH_SCREENING
    if screened:
        screen(coarse, rules, search, whole)
    gains, tried = False, 0
    while True:
        if tried == n:
            attribute = next_to_score(table, rules, search, whole) if screened else -1
            if attribute < 0:
                return n, seed
        elif tried >= rules.n_drawn and gains:
            return tried, seed
        else:
            if rules.n_drawn < n:
                seed = seed * 6364136223846793005 + 1442695040888963407  # Knuth's 64-bit generator
                drawn = tried + ((((seed >> 33) & 0x7FFFFFFF) * (n - tried)) >> 31)
                order[tried], order[drawn] = order[drawn], order[tried]
            attribute, tried = order[tried], tried + 1
            if screened and table.columns[attribute].numeric:
                continue
        candidate = search.candidates[attribute]
        if search.asked_at[attribute] != NEVER:  # the rows have one value of it
            candidate.verdict, candidate.averaged = Verdict.NO_SPLIT.value, False
            continue
        score_attribute(table, rules, sorter, search, attribute, whole)
        gains |= candidate.score > TOLERANCE


@step
def _choose(rules: Rules, search: Search, n_tried: int) -> int:
    """The first attribute with the highest positive score, or -1. C4.5 wants an average gain as well."""
    least_gain = average_gain(search, n_tried) - AVERAGE_SLACK if rules.c45 else -np.inf
    winner, best = -1, 0.0
    for i in range(n_tried):
        candidate = search.candidates[search.attributes[i]]
        if candidate.verdict != Verdict.LOST.value:
            continue
        if candidate.gain - candidate.penalty < least_gain:
            candidate.verdict = Verdict.BELOW_AVERAGE.value
        elif candidate.score - best > TOLERANCE:
            winner, best = search.attributes[i], candidate.score
    if winner >= 0:
        search.candidates[winner].verdict = Verdict.WON.value
    return winner


@step
def average_gain(search: Search, n_tried: int) -> float:
    """Over the competing attributes, without many-valued categories. Infinite if that leaves none."""
    total, n = 0.0, 0
    for i in range(n_tried):
        candidate = search.candidates[search.attributes[i]]
        if candidate["averaged"]:
            total += candidate["gain"] - candidate["penalty"]
            n += 1
    return total / n if n else np.inf


@step
def _set_split(table: Coded, rules: Rules, node: Any, attribute: int, candidate: Any) -> None:
    column = table.columns[attribute]
    node.attribute, node.n_children = attribute, 2
    if column.numeric:
        node.kind = AT_CUT
        values = table.values[column.start :]
        node.cut, node.threshold = place_threshold(values, candidate.below, candidate.above, rules.c45)
    elif rules.two_way:
        node.kind, node.cut = ONE_CATEGORY, candidate.below
    else:
        node.kind, node.n_children = EACH_CATEGORY, column.levels


@step
def place_threshold(values: NDArray[np.float64], below: int, above: int, c45: bool) -> tuple[int, float]:
    """The highest code that goes left, and the threshold: the midpoint or, for C4.5, that code's value."""
    middle = values[below] / 2 + values[above] / 2
    if not c45 and 1e-9 < abs(middle) < 1e9:  # 0.15 rather than 0.15000000000000002
        scale = 1.0
        while abs(middle) * scale < 1e12:
            scale *= 10
        middle = np.rint(middle * scale) / scale
    if not values[below] <= middle < values[above]:
        middle = values[below]
    while above - below > 1:
        probe = (below + above) >> 1
        if values[probe] <= middle or (c45 and values[probe] - middle < TOLERANCE):
            below = probe
        else:
            above = probe
    return below, values[below] if c45 else middle
