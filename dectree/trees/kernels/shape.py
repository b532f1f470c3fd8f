"""Passes over a grown tree that need no rows."""

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.jit import kernel, step
from dectree.trees.kernels.state import AT_CUT, LEAF, ONE_CATEGORY, TOLERANCE, Nodes, Records, record
from dectree.trees.tree import Split

FINISHED = record(  # the arrays of a Tree that have one entry a node
    threshold=np.float64,
    share=np.float64,
    attribute=np.int32,
    first_child=np.int32,
    n_children=np.int32,
    branch_start=np.int32,
    gap_branch=np.int32,
    split=np.int8,
)
LINK = record(  # a subtree that cost-complexity pruning cuts in one step, and its place in a heap of them
    alpha=np.float64, errors=np.float64, leaves=np.int64, left=np.int64, right=np.int64, heap=np.int64
)


@kernel
def breadth_first(nodes: Nodes, tidied: Nodes, order: NDArray[np.int64], proba: NDArray[np.float64]) -> int:
    """Copy the nodes that the root still reaches, list them and what each predicts, and count them.

    A node without rows predicts as its parent does.
    """
    order[0], n, done = 0, 1, 0
    while done < n:
        counts, node = nodes.counts[order[done]], nodes.records[order[done]]
        tidied.records[done] = node
        tidied.records[done].first_child = n if node.n_children else 0
        weight = 0.0
        for k in range(len(counts)):
            tidied.counts[done, k] = counts[k]
            weight += counts[k]
        if weight >= TOLERANCE or done == 0:
            for k in range(len(counts)):
                proba[done, k] = counts[k] / weight
        for branch in range(node.n_children):
            order[n] = node.first_child + branch
            for k in range(len(counts)):
                proba[n, k] = proba[done, k]
            n += 1
        done += 1
    return n


@kernel
def finish_nodes(records: Records, columns: Records, finished: Records) -> int:
    """Write tidy nodes as a Tree has them. Return the most categories of an attribute that they test.

    Splits share their entries of `Tree.branches`, as `build._category_branches` lays them out.
    """
    widest = 0
    for i in range(len(records)):
        if records[i].kind > AT_CUT:
            widest = max(widest, columns[records[i].attribute].levels)
    for i in range(len(records)):
        node, out = records[i], finished[i]
        inner = Split.THRESHOLD.value if node.kind == AT_CUT else Split.CATEGORIES.value
        out.split = Split.LEAF.value if node.kind == LEAF else inner
        out.attribute, out.first_child, out.n_children = node.attribute, node.first_child, node.n_children
        out.threshold = node.threshold if node.kind == AT_CUT else 0.0
        out.share, out.gap_branch = node.share, -1
        out.branch_start = 2 * widest - 1 - node.cut if node.kind == ONE_CATEGORY else 0
    return widest


@kernel
def weakest_links(records: Records, errors: NDArray[np.float64], links: Records) -> None:
    """Give each inner node the price of a leaf, in errors, at which it is cut, and what the cut changes.

    Bottom up, a node starts as the cut of its own split and absorbs the cuts below it that would come later,
    dearest first. Those wait in skew heaps, which makes the whole path O(n log n).
    """
    for i in range(len(records) - 1, -1, -1):
        node, link = records[i], links[i]
        link.alpha, link.errors, link.leaves = 0.0, errors[i], node.n_children - 1
        link.left = link.right = link.heap = -1
        if node.n_children == 0:
            continue
        heap = np.int64(-1)
        for child in range(node.first_child, node.first_child + node.n_children):
            link.errors -= errors[child]
            heap = _merge(links, heap, links[child].heap)
        while heap >= 0 and links[heap].alpha > link.errors / link.leaves - TOLERANCE:
            link.errors += links[heap].errors
            link.leaves += links[heap].leaves
            heap = _merge(links, links[heap].left, links[heap].right)
        link.alpha = link.errors / link.leaves if link.errors > TOLERANCE else 0.0
        link.left, link.heap = heap, i


@step
def _merge(links: Records, first: int, second: int) -> int:
    """Merge two skew heaps, highest alpha on top, and return the top. -1 is the empty heap."""
    top = last = -1
    while first >= 0 or second >= 0:
        if first < 0 or (second >= 0 and links[second].alpha > links[first].alpha):
            first, second = second, first
        if last < 0:
            top = first
        else:
            links[last].left = first
        if second < 0:
            break
        last, first = first, links[first].right
        links[last].right = links[last].left
    return top
