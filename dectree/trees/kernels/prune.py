"""C4.5's pruning: collapse, then error-based pruning with subtree raising."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.jit import kernel, long_step, passage, step
from dectree.trees.kernels.partition import copy_rows, count_classes, push, push_children, take_gaps
from dectree.trees.kernels.state import LEAF, NO_ROOM, TOLERANCE, Coded, Nodes, Records, Rows, record

COLLAPSE_SLACK = 1e-3
PRUNE_SLACK = 0.1
"""How many more estimated errors the simpler choice may have."""


class Action(IntEnum):
    KEEP = 0
    CUT = 1
    RAISE = 2


STEP = record(
    node=np.int64,
    action=np.int64,
    child=np.int64,  # the heaviest
    weight=np.float64,
    errors=np.float64,
    as_leaf=np.float64,
    as_subtree=np.float64,
    as_branch=np.float64,
)


class Estimate(NamedTuple):
    confidence: float
    z: float
    """The normal quantile of 1 - confidence."""
    raising: bool
    gapless: bool
    """No attribute that the tree tests has a gap."""


@step
def leaf_errors(counts: NDArray[np.float64]) -> tuple[float, float]:
    """The weight of some class counts, and how much of it is outside the largest class."""
    weight = largest = 0.0
    for k in range(len(counts)):
        weight += counts[k]
        if counts[k] - largest > TOLERANCE:
            largest = counts[k]
    return weight, weight - largest


@step
def estimated_errors(weight: float, errors: float, estimate: Estimate) -> float:
    """The upper confidence limit of the errors in a leaf of this weight."""
    if weight < TOLERANCE:
        return 0.0
    whole, z = max(errors, 1.0), estimate.z
    if whole + 0.5 >= weight:
        extra = max(weight - whole, 0.0)
    else:
        rate = (whole + 0.5) / weight
        spread = z * np.sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
        extra = weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight) - whole
    if errors < 1:
        at_zero = weight * (1 - estimate.confidence ** (1 / weight))
        extra = at_zero + errors * (extra - at_zero)
    return errors + extra


@kernel
def training_errors(nodes: Nodes, errors: NDArray[np.float64], elsewhere: float, collapse: bool) -> None:
    """Fill in `errors`, (3, nodes): as a leaf, as a subtree, and 1 if the subtree is no better, or else 0.

    The root's subtree has more errors `elsewhere`. With `collapse`, those that are no better become leaves.
    """
    for i in range(len(nodes.records) - 1, -1, -1):
        node = nodes.records[i]
        as_leaf = leaf_errors(nodes.counts[i])[1]
        as_subtree = (0.0 if node.n_children else as_leaf) + (0.0 if i else elsewhere)
        for child in range(node.first_child, node.first_child + node.n_children):
            as_subtree += errors[1, child]
        errors[0, i], errors[1, i], errors[2, i] = as_leaf, as_subtree, as_subtree >= as_leaf - COLLAPSE_SLACK
        if collapse and errors[2, i]:
            node.kind, node.attribute, node.n_children = LEAF, -1, 0


@kernel
def prune(
    table: Coded,
    estimate: Estimate,
    nodes: Nodes,
    rows: Rows,
    scratch: NDArray[np.float64],
    n_rows: int,
    steps: Records,
    max_steps: int,
) -> int:
    """Prune bottom up, in place. Count the decisions, or return NO_ROOM; `steps` takes those that fit.

    A subtree whose `errors` are above zero has been pruned already, and is left alone unless it is raised.
    """
    n_steps, origin = 0, np.int64(0)
    height = push(rows, origin, origin, origin, origin, n_rows, n_rows)
    while height and n_steps < max_steps:
        frame = rows.frames[height - 1]
        node = nodes.records[frame.node]
        node.start, node.end = frame.start, frame.end
        weight, errors = leaf_errors(nodes.counts[frame.node])
        if node.kind == LEAF or node.errors > 0:
            if node.kind == LEAF:
                node.errors = estimated_errors(weight, errors, estimate)
            height -= 1
            continue
        if not frame.entered and not _only_leaves_below(nodes, node, estimate):
            if not take_gaps(rows, frame):
                return NO_ROOM
            frame.entered = True
            height = push_children(table, rows, node, frame, height, frame.free)
            if height == NO_ROOM:
                return NO_ROOM
            continue
        decision = steps[min(n_steps, len(steps) - 1)]
        decision.node, decision.weight, decision.errors = frame.node, weight, errors
        decision.as_leaf = estimated_errors(weight, errors, estimate)
        if not _decide(table, estimate, nodes, rows, scratch, height, decision):
            return NO_ROOM
        n_steps += 1
        if decision.action == Action.RAISE.value:
            _take_split(node, nodes.records[decision.child])
            push(rows, height, frame.node, origin, frame.start, frame.end, frame.free)
            if _send_down(table, estimate, nodes, rows, scratch, height, np.bool_(True)) < 0:
                return NO_ROOM
            frame.entered = False
        elif decision.action == Action.CUT.value:
            node.kind, node.attribute, node.n_children = LEAF, -1, 0
        else:
            node.errors = decision.as_subtree
            height -= 1
    return n_steps


@step
def _only_leaves_below(nodes: Nodes, node: Any, estimate: Estimate) -> bool:
    """If so, give the leaves their errors: the node can be judged without its rows."""
    for child in range(node.first_child, node.first_child + node.n_children):
        if nodes.records[child].kind != LEAF:
            return False
    for child in range(node.first_child, node.first_child + node.n_children):
        weight, errors = leaf_errors(nodes.counts[child])
        nodes.records[child].errors = estimated_errors(weight, errors, estimate)
    return True


@passage
def _decide(
    table: Coded,
    estimate: Estimate,
    nodes: Nodes,
    rows: Rows,
    scratch: NDArray[np.float64],
    height: int,
    decision: Any,
) -> bool:
    """Compare the stack's top node as a leaf, as it is, and as its heaviest child. False if no room."""
    frame = rows.frames[height - 1]
    node = nodes.records[frame.node]
    decision.as_subtree = heaviest = 0.0
    for child in range(node.first_child, node.first_child + node.n_children):
        decision.as_subtree += nodes.records[child].errors
        weight = leaf_errors(nodes.counts[child])[0]
        if heaviest - weight < TOLERANCE:
            decision.child, heaviest = child, weight
    if not estimate.raising:
        decision.as_branch = np.inf
    elif nodes.records[decision.child].kind == LEAF:
        decision.as_branch = decision.as_leaf
    else:
        start, end, free = frame.start, frame.end, frame.free
        if estimate.gapless:
            start, end, free = _other_rows(rows, frame, nodes.records[decision.child])
        push(rows, height, decision.child, frame.depth, start, end, free)
        decision.as_branch = _send_down(table, estimate, nodes, rows, scratch, height, np.bool_(False))
    slack = PRUNE_SLACK + TOLERANCE
    if decision.as_leaf < min(decision.as_subtree, decision.as_branch) + slack:
        decision.action = Action.CUT.value
    elif decision.as_branch < decision.as_subtree + slack:
        decision.action = Action.RAISE.value
    else:
        decision.action = Action.KEEP.value
    return decision.as_branch >= 0


@step
def _other_rows(rows: Rows, frame: Any, child: Any) -> tuple[int, int, int]:
    """The range of a node's rows that are not this child's, and the first free position. They may be reordered."""
    if child.start == frame.start:
        return child.end, frame.end, frame.free
    if child.end == frame.end:
        return frame.start, child.start, frame.free
    middle = frame.free + child.start - frame.start
    copy_rows(rows, frame.start, child.start, frame.free, 1.0)
    copy_rows(rows, child.end, frame.end, middle, 1.0)
    end = middle + frame.end - child.end
    return frame.free, end, end


@step
def _take_split(node: Any, child: Any) -> None:
    node.kind, node.attribute = child.kind, child.attribute
    node.cut, node.threshold = child.cut, child.threshold
    node.first_child, node.n_children = child.first_child, child.n_children


@long_step
def _send_down(
    table: Coded,
    estimate: Estimate,
    nodes: Nodes,
    rows: Rows,
    scratch: NDArray[np.float64],
    base: int,
    keep: bool,
) -> float:
    """The estimated errors of the subtree stacked at `base` on that frame's rows, or NO_ROOM.

    With `keep`, the subtree takes the new counts and shares. Otherwise, and if there are no gaps to change
    the shares, the frame holds only the rows that the subtree has not counted yet.
    """
    adding = estimate.gapless and not keep
    total, height, kept = 0.0, base + 1, rows.frames[base].free
    while height > base:
        height -= 1
        frame = rows.frames[height]
        node = nodes.records[frame.node]
        if adding and frame.start == frame.end:
            total += node.errors
            continue
        if not take_gaps(rows, frame):
            return NO_ROOM
        counts = nodes.counts[frame.node] if keep else scratch
        if keep or node.kind == LEAF:
            for k in range(len(counts)):
                counts[k] = nodes.counts[frame.node, k] if adding else 0.0
            count_classes(table, rows, frame, counts)
        if keep:
            node.errors = 0.0
            if frame.depth:
                node.share = frame.share
        if node.kind == LEAF:
            weight, errors = leaf_errors(counts)
            total += estimated_errors(weight, errors, estimate)
        else:
            height = push_children(table, rows, node, frame, height, kept)
    return NO_ROOM if height == NO_ROOM else total
