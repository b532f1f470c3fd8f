"""The fitted tree: flat arrays that every algorithm produces and every page reads."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, init=False)
class Attribute:
    """A column that a tree may test: a number, or one of `categories`."""

    name: str
    categories: tuple[str, ...] | None = None
    ordered: bool = False

    def __init__(self, name: str, categories: tuple[str, ...] | None = None, ordered: bool = False) -> None:
        # A frozen dataclass's own way is slower, and this runs for each column of each fit.
        fields = self.__dict__
        fields["name"], fields["categories"], fields["ordered"] = name, categories, ordered


class Split(IntEnum):
    """How a node sends rows to its children."""

    LEAF = 0
    THRESHOLD = 1  # up to and including the threshold to the first child, above it to the second
    CATEGORIES = 2  # by `Tree.category_branches`; a child may take one category or several


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root. A node's children are consecutive and numbered after it.

    Arrays have shape (nodes,) unless stated.
    """

    attributes: tuple[Attribute, ...]
    classes: tuple[str, ...]
    split: NDArray[np.int8]
    attribute: NDArray[np.int32]
    """Position in `attributes`; -1 at a leaf."""
    threshold: NDArray[np.float64]
    first_child: NDArray[np.int32]
    n_children: NDArray[np.int32]
    branch_start: NDArray[np.int32]
    """Where a category split's entries begin in `branches`."""
    branches: NDArray[np.int32]
    """For each category split, the branch of each category; -1 treats it as a gap."""
    gap_branch: NDArray[np.int32]
    """The branch that takes a gap whole; -1 spreads it over all branches by `share`."""
    share: NDArray[np.float64]
    """The node's share of its parent's rows of known value."""
    blend: NDArray[np.float64]
    """(nodes, 2): how far below and above the threshold both branches count. Zero for a sharp cut."""
    counts: NDArray[np.float64]
    """(nodes, classes): training weight."""
    proba: NDArray[np.float64]
    """(nodes, classes): what the node predicts."""

    @property
    def n_nodes(self) -> int:
        return len(self.split)

    @cached_property
    def leaves(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.split == Split.LEAF)

    @cached_property
    def parent(self) -> NDArray[np.intp]:
        """-1 for the root."""
        inner = np.flatnonzero(self.n_children)
        inner = inner[np.argsort(self.first_child[inner])]
        return np.concatenate([[-1], np.repeat(inner, self.n_children[inner])])

    @cached_property
    def depth(self) -> NDArray[np.intp]:
        """0 for the root."""
        ancestor = np.maximum(self.parent, 0)
        depth = (self.parent >= 0).astype(np.intp)
        while ancestor.any():  # each round looks twice as far up
            depth, ancestor = depth + depth[ancestor], ancestor[ancestor]
        return depth

    @cached_property
    def levels(self) -> list[NDArray[np.intp]]:
        """The nodes at each depth."""
        return np.split(np.argsort(self.depth, kind="stable"), np.bincount(self.depth).cumsum()[:-1])

    @property
    def used(self) -> list[str]:
        """Names of the attributes that some node tests."""
        return [self.attributes[i].name for i in np.unique(self.attribute[self.attribute >= 0])]

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.n_children[node])

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        nodes = [int(node)]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def subtree(self, node: int) -> NDArray[np.bool_]:
        """Marks the node and those below it."""
        inside = np.arange(self.n_nodes) == node
        for level in self.levels[self.depth[node] + 1 :]:
            inside[level] = inside[self.parent[level]]
        return inside

    def category_branches(self, node: int) -> NDArray[np.int32]:
        """The branch that each category of the node's attribute takes."""
        start = self.branch_start[node]
        return self.branches[start : start + len(self.attributes[self.attribute[node]].categories or ())]
