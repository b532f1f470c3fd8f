"""Turn the grower's nodes into a Tree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dectree.trees.dataset import Dataset
from dectree.trees.kernels.shape import FINISHED, breadth_first, finish_nodes
from dectree.trees.kernels.state import LEAF, NODE, Nodes
from dectree.trees.tree import Tree
from dectree.trees.workspace import new_nodes


class Tidy(NamedTuple):
    """A tree without its cut-off nodes, numbered breadth first as a Tree is."""

    nodes: Nodes
    proba: NDArray[np.float64]
    origin: NDArray[np.int64]
    """Each node's number before tidying."""


def tidy(nodes: Nodes) -> Tidy:
    order, proba = np.empty(len(nodes.records), np.int64), np.empty(nodes.counts.shape)
    tidied = new_nodes(*nodes.counts.shape)
    n = breadth_first(nodes, tidied, order, proba)
    return Tidy(Nodes(tidied.records[:n], tidied.counts[:n].copy()), proba[:n].copy(), order[:n])


def copy_nodes(nodes: Nodes) -> Nodes:
    """Copied as bytes, because numpy copies padded records field by field."""
    return Nodes(nodes.records.view(np.uint8).copy().view(nodes.records.dtype), nodes.counts.copy())


def cut(nodes: Nodes, which: NDArray[np.bool_] | NDArray[np.int64]) -> Nodes:
    """A copy in which these nodes are leaves."""
    pruned = copy_nodes(nodes)
    for field, value in (("kind", LEAF), ("attribute", -1), ("n_children", 0)):
        pruned.records[field][which] = value
    return pruned


def graft(parts: list[Nodes], joints: list[tuple[int, int]]) -> Nodes:
    """Join trees. The root of each part but the first replaces a joint: a node of an earlier part."""
    sizes = np.array([len(part.records) for part in parts])
    offsets = sizes.cumsum() - sizes
    records = np.concatenate([part.records.view(np.uint8) for part in parts]).view(NODE)
    counts = np.concatenate([part.counts for part in parts])
    records["first_child"] += np.repeat(offsets, sizes)
    places, roots = [offsets[part] + node for part, node in joints], offsets[1:]
    records["share"][roots] = records["share"][places]
    records[places], counts[places] = records[roots], counts[roots]
    return Nodes(records, counts)


def build_tree(data: Dataset, nodes: Nodes) -> Tree:
    (records, counts), proba, _ = tidy(nodes)
    finished = np.empty(len(records), FINISHED)
    widest = finish_nodes(records, data.coded.columns, finished)
    return Tree(
        attributes=data.attributes,
        classes=data.classes,
        split=finished["split"],
        attribute=finished["attribute"],
        threshold=finished["threshold"],
        first_child=finished["first_child"],
        n_children=finished["n_children"],
        branch_start=finished["branch_start"],
        branches=_category_branches(widest),
        gap_branch=finished["gap_branch"],
        share=finished["share"],
        blend=np.zeros((len(records), 2)),
        counts=counts,
        proba=proba,
    )


def _category_branches(widest: int) -> NDArray[np.int32]:
    """Splits share their entries, so that a many-valued attribute is not listed at every node.

    A branch for each category reads 0, 1, 2 and so on. After those comes a run of ones with a single zero in
    the middle; one category against the rest is a window on it.
    """
    branches = np.arange(3 * widest - 1, dtype=np.int32)
    if widest:
        branches[widest:], branches[2 * widest - 1] = 1, 0
    return branches
