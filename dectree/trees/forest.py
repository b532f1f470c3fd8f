"""A forest: unpruned trees, each on its own sample of the rows and with few attributes at each node."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.progress import Progress
from dectree.trees.bootstrap import Bootstrap
from dectree.trees.build import build_tree
from dectree.trees.dataset import Dataset
from dectree.trees.grow import grow_here, make_rules
from dectree.trees.params import ForestParams
from dectree.trees.route import make_router, matrix_proba, mean_proba
from dectree.trees.threads import spread, thread_count
from dectree.trees.tree import Tree
from dectree.trees.workspace import sample_of

_LEAST_PART = 0.5
"""Gaps would otherwise multiply the rows of a deep tree many times over, for parts too light to matter."""


@dataclass(frozen=True, eq=False)
class Forest:
    params: ForestParams
    trees: tuple[Tree, ...]
    oob_error: NDArray[np.float64]
    """(trees,): after each tree, the error on the rows that some tree so far left out. NaN while none has."""
    oob_proba: NDArray[np.float64]
    """(rows, classes): the mean prediction of the trees that left the row out. NaN if none did."""

    def predict_proba(self, X: pd.DataFrame, *, threads: int | None = None) -> NDArray[np.float64]:
        return mean_proba(self.trees, X, threads=threads)


class _Member(NamedTuple):
    tree: Tree
    left_out: NDArray[np.int64]
    proba: NDArray[np.float64]


def fit_forest(
    data: Dataset, params: ForestParams, progress: Progress | None = None, *, threads: int | None = None
) -> Forest:
    """The result depends on neither `threads` nor the order of the rows. `progress` runs on this thread."""
    rules = make_rules(data, params.tree_params())
    rules = rules._replace(
        n_drawn=_n_drawn(params, len(data.attributes)), least_part=_LEAST_PART * data.outline.has_gaps
    )
    bootstrap, matrix, lined_up = Bootstrap(data, params), data.matrix, data.take(data.content_order)

    def grow_member(number: int) -> _Member:
        draw = bootstrap.draw(number)
        sample = sample_of(draw.times.take(data.content_order))
        tree = build_tree(data, grow_here(lined_up, rules, sample, seed=draw.seed).nodes)
        return _Member(
            tree, draw.left_out, matrix_proba(make_router(tree), matrix.take(draw.left_out, axis=1))
        )

    trees, errors, votes = [], [], _Votes(data)
    # With few rows, a tree's time goes to Python, where threads only wait for each other.
    for member in spread(grow_member, range(params.n_trees), thread_count(threads, 400 * data.n_rows)):
        trees.append(member.tree)
        errors.append(votes.add(member.left_out, member.proba))
        if progress:
            progress(len(trees) / params.n_trees, f"Grown {len(trees)} of {params.n_trees} trees")
    return Forest(params, tuple(trees), np.array(errors), votes.mean())


def _n_drawn(params: ForestParams, n_attributes: int) -> int:
    if params.max_features == "sqrt":
        return math.isqrt(n_attributes)
    return n_attributes if params.max_features == "all" else min(int(params.max_features), n_attributes)


class _Votes:
    """The out-of-bag predictions so far."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.sums = np.zeros((data.n_rows, len(data.classes)))
        self.judged, self.wrong = np.zeros((2, data.n_rows))

    def add(self, rows: NDArray[np.int64], proba: NDArray[np.float64]) -> float:
        """Count one tree's predictions, and return the error rate."""
        sums = self.sums.take(rows, axis=0) + proba
        self.sums[rows] = sums
        self.judged[rows] = weights = self.data.weights[rows]
        self.wrong[rows] = weights * (sums.argmax(axis=1) != self.data.y[rows])
        judged = self.judged.sum()
        return float(self.wrong.sum() / judged) if judged else math.nan

    def mean(self) -> NDArray[np.float64]:
        times = self.sums.sum(axis=1, keepdims=True)
        return self.sums / np.where(times, times, np.nan)
