"""The figures of one split, and each attribute's best split of the whole table."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dectree.trees.dataset import Dataset
from dectree.trees.grow import TAYLOR_DIVISORS, Growth, grow_here, make_rules
from dectree.trees.kernels.criteria import measure_splits
from dectree.trees.kernels.grow import place_threshold
from dectree.trees.kernels.state import BRANCHES, ENTROPY, GINI, Rules, Verdict
from dectree.trees.params import TaylorSplit, TreeParams
from dectree.trees.workspace import Sample, sample_of


class Measures(NamedTuple):
    """One criterion on several splits. Each is (splits,), except `branches`, which is (splits, branches)."""

    gain: NDArray[np.float64]
    divisor: NDArray[np.float64]
    ratio: NDArray[np.float64]
    before: NDArray[np.float64]
    branches: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Figures:
    """Every criterion on one split, before any threshold penalty. Gains are scaled by the known share."""

    counts: NDArray[np.float64]
    """(branches, classes), of the rows whose value is known."""
    gap_weight: float
    entropy: float
    """Of the known rows, in bits."""
    branch_entropy: NDArray[np.float64]
    gain: float
    split_info: float
    gain_ratio: float
    gini: float
    """G = 1 - sum(p^2) of the known rows, which is also the Taylor form of their entropy."""
    branch_gini: NDArray[np.float64]
    gini_gain: float
    """Also the Taylor gain."""
    taylor_divisor: float
    taylor: float


class Question(NamedTuple):
    """A number against `threshold`; one `category` against the rest; with neither, a branch a category."""

    attribute: int
    threshold: float | None = None
    category: int | None = None


def measure(tables: NDArray[np.float64], total: float, impurity: int, divisor: int) -> Measures:
    """`tables` is (splits, branches, classes), and `total` the node's weight with its gaps."""
    tables = np.ascontiguousarray(np.concatenate([tables.sum(axis=1, keepdims=True), tables], axis=1))
    out = np.empty((len(tables), 3 + tables.shape[1]))
    measure_splits(tables, float(total), impurity, divisor, out)
    return Measures(out[:, 0], out[:, 1], out[:, 2], out[:, 3], out[:, 4:])


def split_figures(
    counts: ArrayLike, gap_weight: float = 0.0, taylor_split: TaylorSplit = "branches"
) -> Figures:
    """The figures of a split given as class counts, (branches, classes)."""
    table = np.array(counts, dtype=np.float64)
    total = table.sum() + gap_weight or 1.0
    exact = measure(table[None], total, ENTROPY, BRANCHES)
    taylor = measure(table[None], total, GINI, TAYLOR_DIVISORS[taylor_split])
    return Figures(
        counts=table,
        gap_weight=float(gap_weight),
        entropy=exact.before.item(),
        branch_entropy=exact.branches[0],
        gain=exact.gain.item(),
        split_info=exact.divisor.item(),
        gain_ratio=exact.ratio.item(),
        gini=taylor.before.item(),
        branch_gini=taylor.branches[0],
        gini_gain=taylor.gain.item(),
        taylor_divisor=taylor.divisor.item(),
        taylor=taylor.ratio.item(),
    )


def level_counts(data: Dataset, sample: Sample, attribute: int) -> NDArray[np.float64]:
    """(levels + 1, classes): the sample's weight at each of the attribute's levels, then in its gaps."""
    n_classes, n_levels = len(data.classes), int(data.coded.columns["levels"][attribute])
    cells = data.codes[attribute, sample.rows].astype(np.int64) * n_classes + data.y[sample.rows]
    return (
        np.bincount(cells, sample.weights, (n_levels + 1) * n_classes)
        .astype(np.float64)
        .reshape(-1, n_classes)
    )


def level_branches(data: Dataset, question: Question) -> tuple[NDArray[np.int64], int]:
    """The branch that each of the attribute's levels takes, and the number of branches."""
    levels = data.levels(question.attribute)
    if question.threshold is not None:
        return (levels > question.threshold).astype(np.int64), 2
    if question.category is not None:
        return (levels != question.category).astype(np.int64), 2
    return levels.astype(np.int64), len(levels)


def figures_of(
    data: Dataset, sample: Sample, question: Question, taylor_split: TaylorSplit = "branches"
) -> Figures:
    by_level = level_counts(data, sample, question.attribute)
    branches, n_branches = level_branches(data, question)
    counts = np.column_stack([np.bincount(branches, column, n_branches) for column in by_level[:-1].T])
    return split_figures(counts, by_level[-1].sum(), taylor_split)


def search_node(data: Dataset, rules: Rules, sample: Sample) -> Growth:
    """Let the grower search one node, whatever its depth."""
    return grow_here(data, rules._replace(max_depth=1), sample)


def best_question(data: Dataset, rules: Rules, growth: Growth, attribute: int) -> Question | None:
    """The attribute's best question in a searched node. None for a number, or in CART, if none is allowed."""
    found, numeric = growth.search.candidates[attribute], data.attributes[attribute].categories is None
    if not numeric and not rules.two_way:
        return Question(attribute)
    if found["verdict"] == Verdict.NO_SPLIT:
        return None
    if not numeric:
        return Question(attribute, category=int(found["below"]))
    _, threshold = place_threshold.py_func(data.levels(attribute), found["below"], found["above"], rules.c45)
    return Question(attribute, threshold=float(threshold))


def attribute_scores(
    data: Dataset, params: TreeParams | None = None, sample: Sample | None = None
) -> pd.DataFrame:
    """Each attribute's best split of the whole table, as the algorithm in `params` would choose it.

    Indexed by attribute: gain, split_info, gain_ratio, gini (its decrease) and taylor, all before the
    threshold penalty; that `penalty`, in the algorithm's units; and a number's `cut`, NaN if it has none.
    """
    params = params or TreeParams()
    sample = sample_of(data.weights) if sample is None else sample
    return scores_of(data, params, sample, search_node(data, make_rules(data, params), sample))


def scores_of(data: Dataset, params: TreeParams, sample: Sample, growth: Growth) -> pd.DataFrame:
    """`attribute_scores` for a sample that has been searched already."""
    rules = make_rules(data, params)
    scores = np.zeros((len(data.attributes), 7))
    scores[:, 5], scores[:, 6] = growth.search.candidates["penalty"], np.nan
    for attribute in range(len(data.attributes)):
        if question := best_question(data, rules, growth, attribute):
            f = figures_of(data, sample, question, params.taylor_split)
            scores[attribute, :5] = f.gain, f.split_info, f.gain_ratio, f.gini_gain, f.taylor
            scores[attribute, 6] = np.nan if question.threshold is None else question.threshold
    index = pd.Index([attribute.name for attribute in data.attributes], name="attribute")
    return pd.DataFrame(
        scores, index, ["gain", "split_info", "gain_ratio", "gini", "taylor", "penalty", "cut"]
    )
