"""The grower's search at one node, laid open: every candidate, and the gain along a number."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.trees.dataset import Dataset
from dectree.trees.grow import make_rules
from dectree.trees.kernels.criteria import least_side
from dectree.trees.kernels.grow import average_gain, place_threshold
from dectree.trees.kernels.state import MIN_STEP, TOLERANCE, Stop, Verdict
from dectree.trees.params import TreeParams
from dectree.trees.scores import (
    Figures,
    Question,
    best_question,
    figures_of,
    level_counts,
    measure,
    search_node,
)
from dectree.trees.workspace import Sample


@dataclass(frozen=True, eq=False)
class Candidate:
    """An attribute's best split at a node. `gain` to `score` are the grower's own, in its criterion."""

    attribute: int
    name: str
    verdict: Verdict
    question: Question | None
    figures: Figures | None
    """None, as is `question`, when no cut is allowed."""
    n_cuts: int
    gain: float
    penalty: float
    divisor: float
    score: float
    """(gain - penalty) / divisor"""


@dataclass(frozen=True, eq=False)
class NodeSearch:
    counts: NDArray[np.float64]
    stop: Stop
    candidates: tuple[Candidate, ...]
    """One for each attribute; none at a node that is empty, pure or too small."""
    average_gain: float | None
    """The gain after its penalty that C4.5 asks of a winner, give or take 0.001."""

    @property
    def winner(self) -> Candidate | None:
        """The best candidate. The node is still a leaf if `stop` is MAX_DEPTH or MIN_GAIN."""
        return next((c for c in self.candidates if c.verdict == Verdict.WON), None)

    def frame(self) -> pd.DataFrame:
        """The candidates, indexed by attribute. `gain` to `taylor` are before the threshold penalty."""
        shown = ["entropy", "gain", "split_info", "gain_ratio", "gini", "gini_gain", "taylor"]
        rows = [
            [
                c.question.threshold if c.question and c.question.threshold is not None else np.nan,
                *(getattr(c.figures, name, np.nan) for name in shown),
                c.penalty,
                c.score,
                c.verdict.name.lower().replace("_", " "),
            ]
            for c in self.candidates
        ]
        index = pd.Index([c.name for c in self.candidates], name="attribute")
        return pd.DataFrame(rows, index, ["cut", *shown, "penalty", "score", "verdict"])


def search(data: Dataset, params: TreeParams, sample: Sample, depth: int = 0) -> NodeSearch:
    """What the grower finds at a node with these rows."""
    rules = make_rules(data, params)
    growth = search_node(data, rules, sample)
    counts, stop = growth.nodes.counts[0].copy(), Stop(growth.nodes.records["stop"][0])
    if stop in (Stop.EMPTY, Stop.PURE, Stop.TOO_FEW):
        return NodeSearch(counts, stop, (), None)
    candidates = []
    for i, (attribute, found) in enumerate(zip(data.attributes, growth.search.candidates, strict=True)):
        question = best_question(data, rules, growth, i)
        figures = figures_of(data, sample, question, params.taylor_split) if question else None
        own = {name: found[name].item() for name in ("n_cuts", "gain", "penalty", "divisor", "score")}
        verdict = Verdict(found["verdict"])
        candidates.append(Candidate(i, attribute.name, verdict, question, figures, **own))
    average = average_gain.py_func(growth.search, len(candidates))
    return NodeSearch(
        counts,
        Stop.MAX_DEPTH if depth >= rules.max_depth else stop,
        tuple(candidates),
        float(average) if rules.c45 and np.isfinite(average) else None,
    )


def gain_curve(data: Dataset, params: TreeParams, sample: Sample, attribute: int) -> pd.DataFrame:
    """A row for each cut between neighbouring values of a number, in the algorithm's own criterion.

    Columns: the neighbours `below` and `above`, `threshold`, the weights `left` and `right`, `gain` and
    `ratio` before the penalty, and whether the cut is `allowed`.
    """
    rules, values = make_rules(data, params), data.levels(attribute)
    by_level = level_counts(data, sample, attribute)[:-1]
    present = np.flatnonzero(by_level.any(axis=1))
    known, left = by_level.sum(axis=0), by_level[present[:-1]].cumsum(axis=0)
    tables = np.stack([left, known - left], axis=1)
    measured, sides = measure(tables, sample.weights.sum(), rules.measure, rules.divisor), tables.sum(axis=2)
    below, above = values[present[:-1]], values[present[1:]]
    least = least_side.py_func(rules.min_leaf, known.sum(), len(known)) if rules.c45 else rules.min_leaf
    return pd.DataFrame(
        {
            "below": below,
            "above": above,
            "threshold": [place_threshold.py_func(values, *pair, rules.c45)[1] for pair in pairwise(present)],
            "left": sides[:, 0],
            "right": sides[:, 1],
            "gain": measured.gain,
            "ratio": measured.ratio,
            "allowed": (sides > least - TOLERANCE).all(axis=1) & (below + MIN_STEP * rules.c45 < above),
        }
    )
