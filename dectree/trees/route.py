"""Where rows go in a fitted tree, and what it predicts for them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.errors import InputError
from dectree.trees.cells import Cells, column_cells, column_names, read_labels, read_numbers
from dectree.trees.kernels.route import (
    BLENDED,
    BY_CATEGORY,
    END,
    FORK,
    GROUP,
    PART,
    SHARP,
    Router,
    add_proba,
    list_leaves,
)
from dectree.trees.threads import spread, thread_count
from dectree.trees.tree import Attribute, Split, Tree

_CHUNK = 8_000
"""Rows routed at a time, so that their values stay in the processor's cache."""


class Reach(NamedTuple):
    """Sorted by row. A gap or a blended cut gives a row several leaves, whose weights add up to one."""

    row: NDArray[np.int64]
    leaf: NDArray[np.int64]
    weight: NDArray[np.float64]


def predict_proba(tree: Tree, X: pd.DataFrame, *, threads: int | None = None) -> NDArray[np.float64]:
    """(rows, classes). Columns are found by name, and only those that the tree tests are needed."""
    return mean_proba([tree], X, threads=threads)


def mean_proba(trees: Sequence[Tree], X: pd.DataFrame, *, threads: int | None = None) -> NDArray[np.float64]:
    """The mean prediction of trees that have the same attributes and classes."""
    n_threads = thread_count(threads, len(X) * len(trees) * 4)
    columns = _read_columns(trees, X, n_threads)
    routers = [make_router(tree) for tree in trees]
    out = np.zeros((len(X), len(trees[0].classes)))
    size = max(min(_CHUNK, -(-len(X) // n_threads)), 1)

    def predict(start: int) -> None:
        values = np.empty((len(trees[0].attributes), min(size, len(X) - start)))
        for i, column in columns.items():
            values[i] = column[start : start + size]
        for router in routers:
            _add_proba(router, values, out[start : start + size])

    list(spread(predict, range(0, len(X), size), n_threads))
    return out / len(trees) if len(trees) > 1 else out


def reach(tree: Tree, X: pd.DataFrame, sharp: bool = False) -> Reach:
    """The leaves that each row reaches. `sharp` ignores the tree's blending."""
    return matrix_reach(tree, tested_values(tree, X), sharp)


def tested_values(tree: Tree, X: pd.DataFrame) -> NDArray[np.float64]:
    """X laid out as `Dataset.matrix`. Unseen categories, and attributes that no node tests, are NaN."""
    values = np.full((len(tree.attributes), len(X)), np.nan)
    for i, column in _read_columns([tree], X, 1).items():
        values[i] = column
    return values


def node_weights(tree: Tree, X: pd.DataFrame, node: int, sharp: bool = False) -> NDArray[np.float64]:
    """(rows,): how much of each row passes through the node."""
    reached = reach(tree, X, sharp)
    inside = tree.subtree(node)[reached.leaf]
    return np.bincount(reached.row[inside], reached.weight[inside], len(X)).astype(np.float64)


def matrix_proba(router: Router, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """`predict_proba` for values laid out as `Dataset.matrix`."""
    out = np.zeros((values.shape[1], router.proba.shape[1]))
    _add_proba(router, np.ascontiguousarray(values), out)
    return out


def matrix_reach(tree: Tree, values: NDArray[np.float64], sharp: bool = False) -> Reach:
    """`reach` for values laid out as `Dataset.matrix`."""
    router, parts = make_router(tree, sharp), np.empty(tree.n_nodes, PART)
    values, size = np.ascontiguousarray(values), values.shape[1] + tree.n_nodes
    pieces: list[Reach] = []
    start = 0
    while start < values.shape[1] or not pieces:
        rows, found = np.empty(size, np.int64), np.empty(size, PART)
        start, n = list_leaves(router, values, parts, start, rows, found)
        pieces.append(Reach(rows[:n], found["node"][:n], found["weight"][:n]))
    return Reach(*map(np.concatenate, zip(*pieces, strict=True)))


def node_counts(
    tree: Tree, values: NDArray[np.float64], y: NDArray[np.integer[Any]], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """(nodes, classes): the weight of these rows, laid out as `Dataset.matrix`, that reaches each node."""
    row, leaf, weight = matrix_reach(tree, values)
    counts = np.zeros_like(tree.counts)
    np.add.at(counts.reshape(-1), leaf * len(tree.classes) + y[row], weight * weights[row])
    for level in tree.levels[:0:-1]:
        np.add.at(counts, tree.parent[level], counts[level])
    return counts


def make_router(tree: Tree, sharp: bool = False) -> Router:
    forks = np.empty(tree.n_nodes, FORK)
    blended = False if sharp else (tree.blend[:, 0] > 0) | (tree.blend[:, 1] > 0)
    inner = np.where(tree.split == Split.CATEGORIES, BY_CATEGORY, np.where(blended, BLENDED, SHARP))
    forks["kind"] = np.where(tree.split == Split.LEAF, END, inner)
    forks["attribute"] = np.maximum(tree.attribute, 0)
    for name in ("first_child", "n_children", "branch_start", "gap_branch", "threshold", "share"):
        forks[name] = getattr(tree, name)
    forks["below"], forks["above"] = tree.blend.T
    return Router(
        forks, np.require(tree.branches, np.int32, ["C", "W"]), np.require(tree.proba, np.float64, ["C", "W"])
    )


def _add_proba(router: Router, values: NDArray[np.float64], out: NDArray[np.float64]) -> None:
    add_proba(router, values, np.empty(len(router.forks) + 2 * GROUP, PART), out)


def _read_columns(trees: Sequence[Tree], X: pd.DataFrame, threads: int) -> dict[int, NDArray[Any]]:
    """The values of each attribute that some tree tests."""
    attributes, names = trees[0].attributes, column_names(X)
    tested = np.bincount(np.concatenate([tree.attribute for tree in trees]) + 1)[1:]
    cells, columns = column_cells(X), {}
    for i in np.flatnonzero(tested).tolist():
        name = attributes[i].name
        if name not in names:
            raise InputError(f'The model needs the column "{name}", which is missing.')
        if names.count(name) > 1:
            raise InputError(f'More than one column is named "{name}".')
        columns[i] = cells[names.index(name)]
    values = spread(lambda i: _read_column(attributes[i], columns[i]), columns, threads)
    return dict(zip(columns, values, strict=True))


def _read_column(attribute: Attribute, cells: Cells) -> NDArray[Any]:
    if attribute.categories is None:
        return read_numbers(cells, attribute.name)
    codes, names = read_labels(cells)
    position = {name: code for code, name in enumerate(attribute.categories)}
    return np.array([*(position.get(name, np.nan) for name in names), np.nan]).take(codes, mode="wrap")
