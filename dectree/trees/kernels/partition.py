"""Send a node's rows to its children.

A node's rows are a range of `Rows`. Without gaps, splitting it reorders that range by branch, and a child's rows are
a part of it. With gaps the children need more room, and find it at the free end: at once if there are two, and
otherwise each when its turn comes.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.jit import long_step, passage, step, summing_step
from dectree.trees.kernels.state import AT_CUT, EACH_CATEGORY, NO_ROOM, TOLERANCE, Coded, Rows

_FIRST, _SECOND, _BOTH, _SIDES = range(4)
LEAST_BRANCH_WEIGHTS = 2 * _SIDES


@step
def push(rows: Rows, height: int, node: int, depth: int, start: int, end: int, free: int) -> int:
    """Put a node with the given rows on the stack, and return the stack's new height."""
    frame = rows.frames[height]
    frame.node, frame.depth, frame.start, frame.end, frame.free = node, depth, start, end, free
    frame.gap_start = frame.gap_end = 0
    frame.share, frame.entered = 1.0, False
    return height + 1


@summing_step
def count_classes(table: Coded, rows: Rows, frame: Any, counts: NDArray[np.float64]) -> float:
    """Add the frame's rows to the class `counts`, and return their sum. The labels are left in `spare_row`."""
    row, weight, labels = (
        rows.row[frame.start : frame.end],
        rows.weight[frame.start : frame.end],
        rows.spare_row,
    )
    for i in range(len(row)):
        labels[i] = table.labels[row[i]]
    if len(counts) == 2:  # sums in registers need not wait for memory
        first, second = counts[0], counts[1]
        for i in range(len(row)):
            first += 0.0 if labels[i] else weight[i]
            second += weight[i] if labels[i] else 0.0
        counts[0], counts[1] = first, second
    else:
        for i in range(len(row)):
            counts[labels[i]] += weight[i]
    total = 0.0
    for k in range(len(counts)):
        total += counts[k]
    return total


@step
def take_gaps(rows: Rows, frame: Any) -> bool:
    """Add its share of the parent's gaps to a frame's rows. False if there is no room for them."""
    n_known, n_gaps, share = frame.end - frame.start, frame.gap_end - frame.gap_start, frame.share
    if n_gaps == 0 or share <= TOLERANCE:
        return True
    if frame.free + n_known + n_gaps > len(rows.row):
        return False
    copy_rows(rows, frame.start, frame.end, frame.free, 1.0)
    copy_rows(rows, frame.gap_start, frame.gap_end, frame.free + n_known, share)
    frame.start = frame.free
    frame.end = frame.free = frame.start + n_known + n_gaps
    frame.gap_end = frame.gap_start
    return True


@step
def pool_light_parts(rows: Rows, frame: Any, least_part: float) -> None:
    """Let each part of a row that is lighter than `least_part` pass its weight on to the next such part."""
    row, weight = rows.row[frame.start : frame.end], rows.weight[frame.start : frame.end]
    n, pooled, last = np.uint64(0), 0.0, row[0]
    for i in range(len(row)):
        r, w = row[i], weight[i]
        if w < least_part:
            pooled, last = pooled + w, r
            if pooled < least_part:
                continue
            w, pooled = pooled, 0.0
        row[n], weight[n] = r, w
        n += np.uint64(1)
    if pooled > 0:
        row[n], weight[n] = last, pooled
    frame.end = frame.start + np.int64(n) + (pooled > 0)


@step
def copy_rows(rows: Rows, start: int, end: int, target: int, share: float) -> None:
    for i in range(end - start):
        rows.row[np.uint64(target + i)] = rows.row[np.uint64(start + i)]
        rows.weight[np.uint64(target + i)] = rows.weight[np.uint64(start + i)] * share


@long_step
def push_children(table: Coded, rows: Rows, node: Any, frame: Any, height: int, kept: int) -> int:
    """Split the frame's rows and stack the children, the first on top. They may overwrite the frame.

    Rows before position `kept` may be reordered, never overwritten. Return the stack's new height, or NO_ROOM.
    """
    start, end, free, depth, n = frame.start, frame.end, frame.free, frame.depth, node.n_children
    codes, gap = table.codes[node.attribute], table.columns[node.attribute].levels
    if node.kind != EACH_CATEGORY:
        return _push_two(rows, node, frame, height, kept, codes, gap)
    _sort_by_category(rows, rows.row[start:end], rows.weight[start:end], codes, gap)
    known = 0.0
    for branch in range(n):
        known += rows.branch_weight[branch]
    for branch in range(n - 1, -1, -1):
        first = start + (rows.branch_end[branch - 1] if branch else 0)
        height = push(
            rows, height, node.first_child + branch, depth + 1, first, start + rows.branch_end[branch], free
        )
        child = rows.frames[height - 1]
        child.gap_start, child.gap_end = start + rows.branch_end[n - 1], end
        child.share = rows.branch_weight[branch] / known if known >= TOLERANCE else 1 / n
    return height


@passage
def _push_two(
    rows: Rows, node: Any, frame: Any, height: int, kept: int, codes: NDArray[np.uint32], gap: int
) -> int:
    start, free, depth = frame.start, frame.free, frame.depth + 1
    row, weight = rows.row[start : frame.end], rows.weight[start : frame.end]
    low = 0 if node.kind == AT_CUT else node.cut
    for i in range(len(row)):  # a loop of its own lets these reads overlap
        rows.sides[i] = codes[row[i]]
    n_first, n_second, first_share, second_share = _find_sides(rows.sides, weight, low, node.cut, gap)
    n_gaps = len(row) - n_first - n_second
    n_first, n_second = (
        n_first + n_gaps * (first_share > TOLERANCE),
        n_second + n_gaps * (second_share > TOLERANCE),
    )
    first = second = start
    # With gaps, the larger child takes its parent's place, unless that is kept.
    if n_gaps and (start < kept or n_first < n_second):
        first, free = free, free + n_first + 1
    if n_gaps and (start < kept or n_first >= n_second):
        second, free = free, free + n_second + 1
    if free > len(rows.row):
        return NO_ROOM
    second_row = rows.row[second:] if n_gaps else rows.spare_row
    second_weight = rows.weight[second:] if n_gaps else rows.spare_weight
    _deal(rows, row, weight, first, second_row, second_weight, first_share, second_share)
    if not n_gaps:
        second += n_first
        for i in range(n_second):
            row[np.uint64(n_first + i)], weight[np.uint64(n_first + i)] = second_row[i], second_weight[i]
    push(rows, height, node.first_child + 1, depth, second, second + n_second, free)
    push(rows, height + 1, np.int64(node.first_child), depth, first, first + n_first, free)
    rows.frames[height].share, rows.frames[height + 1].share = second_share, first_share
    return height + 2


@passage
def _deal(
    rows: Rows,
    row: NDArray[np.uint32],
    weight: NDArray[np.float64],
    first: int,
    second_row: NDArray[np.uint32],
    second_weight: NDArray[np.float64],
    first_share: float,
    second_share: float,
) -> None:
    """Send rows by their `sides`. To avoid a branch, each is written to both children, which need a place to spare."""
    first_row, first_weight, parts = rows.row[first:], rows.weight[first:], rows.branch_weight
    parts[_FIRST], parts[_BOTH] = 1.0, first_share
    parts[_SIDES + _SECOND], parts[_SIDES + _BOTH] = 1.0, second_share
    in_first = 1 << _FIRST | (first_share > TOLERANCE) << _BOTH  # a bit for each side that the child takes
    in_second = 1 << _SECOND | (second_share > TOLERANCE) << _BOTH
    at_first = at_second = np.uint64(0)
    for i in range(len(row)):
        r, w, side = row[i], weight[i], rows.sides[i]
        one, other = w * parts[side], w * parts[np.uint64(_SIDES + side)]
        first_row[at_first], first_weight[at_first] = r, one
        second_row[at_second], second_weight[at_second] = r, other
        at_first, at_second = (
            at_first + np.uint64(in_first >> side & 1),
            at_second + np.uint64(in_second >> side & 1),
        )


@summing_step
def _find_sides(
    sides: NDArray[np.uint32], weight: NDArray[np.float64], low: int, high: int, gap: int
) -> tuple[int, int, float, float]:
    """Turn codes into sides. Return how many rows of known value go each way, and their shares of the weight."""
    n_first = n_second = 0
    first = second = 0.0
    for i in range(len(weight)):
        code, w = sides[i], weight[i]
        to_first = (code >= low) & (code <= high)
        to_second = (code != gap) ^ to_first
        sides[i] = _FIRST if to_first else _SECOND if to_second else _BOTH
        n_first, n_second = n_first + to_first, n_second + to_second
        first, second = first + w * to_first, second + w * to_second
    if first + second < TOLERANCE:
        return n_first, n_second, 0.5, 0.5
    return n_first, n_second, first / (first + second), second / (first + second)


@step
def _sort_by_category(
    rows: Rows, row: NDArray[np.uint32], weight: NDArray[np.float64], codes: NDArray[np.uint32], gap: int
) -> None:
    places = rows.branch_end
    for code in range(gap + 1):
        places[code], rows.branch_weight[code] = 0, 0.0
    for i in range(len(row)):
        r, w = row[i], weight[i]
        category = codes[r]
        rows.spare_row[i], rows.spare_weight[i] = r, w
        places[category] += 1
        rows.branch_weight[category] += w
    start = 0
    for code in range(gap + 1):
        places[code], start = start, start + places[code]
    for i in range(len(row)):
        r, w = rows.spare_row[i], rows.spare_weight[i]
        category = codes[r]
        place = np.uint64(places[category])
        places[category] += 1
        row[place], weight[place] = r, w
