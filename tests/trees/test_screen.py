"""Screening may spare work, and must never change a tree."""

import numpy as np
import pandas as pd
import pytest

from dectree.trees import divide
from dectree.trees.coarse import UNSCREENED, coarse_copy
from dectree.trees.fit import fit_tree
from dectree.trees.grow import grow_here, make_rules
from dectree.trees.kernels.state import TOLERANCE, Verdict
from dectree.trees.params import TreeParams
from dectree.trees.workspace import sample_of
from tests.trees import naive
from tests.trees.tables import assert_same_tree, dataset_of
from tests.trees.test_grow import assert_grown_like

ALGORITHMS = ["c45", "taylor", "id3", "cart"]


def two_class_table(seed, most_rows=4000):
    """Numbers with ties, near values and twins, some categories, and at times gaps and uneven weights."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(600, most_rows))
    shapes = [
        lambda x: x,
        lambda x: x * rng.choice([1e-2, 1e-3, 1e-5]),
        lambda x: (x * rng.choice([1, 20, 200])).round(),
        lambda x: np.maximum(x, 0),
        lambda x: np.sign(x),
        lambda x: pd.Series(np.digitize(x, np.linspace(-1, 1, rng.integers(1, 12))).astype(str)),
    ]
    score, columns, gaps = rng.normal(size=n) * rng.choice([0.05, 1, 3]), {}, rng.choice([0, 0.1, 0.4])
    for i in range(rng.integers(3, 10)):
        trait = rng.normal(size=n)
        score += rng.choice([0, 0.3, 1]) * rng.choice([trait, np.abs(trait), 5 * (trait > 2)])
        column = pd.Series(shapes[0 if i < 3 else rng.integers(len(shapes))](trait))
        columns[f"c{i}"] = column.mask(rng.random(n) < gaps * rng.random())
    if seed % 4 == 0:
        columns["twin"] = -columns["c0"]
    weights = rng.lognormal(0, 1.5, n) * rng.choice([0.01, 1, 100]) if seed % 3 == 0 else None
    data = dataset_of(columns, score > np.quantile(score, rng.choice([0.03, 0.3, 0.5])), weights)
    return data, int(rng.choice([1, 2, 7, 40]))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(15))
def test_the_tree_is_the_one_that_scoring_every_number_gives(seed, algorithm, monkeypatch):
    data, min_leaf = two_class_table(seed)
    params = TreeParams(algorithm, 8, min_leaf, 0.01 * (seed % 2), "none")
    assert coarse_copy(data, make_rules(data, params)) is not UNSCREENED
    screened = fit_tree(data, params)
    monkeypatch.setattr(divide, "coarse_copy", lambda *_: UNSCREENED)
    assert_same_tree(screened, fit_tree(data, params))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_screened_tree_is_the_naive_growers(algorithm):
    data, _ = two_class_table(1, most_rows=700)
    params = TreeParams(algorithm, 2, pruning="none")
    expected = naive.grow(data, params, np.arange(data.n_rows), data.weights)
    assert_grown_like(fit_tree(data, params), data, params, expected)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_limits_hold_the_true_scores_and_spare_most_numbers(algorithm):
    spared = scored = 0
    for seed in range(30):
        data, min_leaf = two_class_table(seed)
        rules, sample = make_rules(data, TreeParams(algorithm, 1, min_leaf)), sample_of(data.weights)
        coarse = coarse_copy(data, rules)
        limits = grow_here(data, rules, sample, coarse=coarse).search.candidates[coarse.attributes]
        true = grow_here(data, rules, sample).search.candidates[coarse.attributes]
        competes, unscored = true["verdict"] >= Verdict.BELOW_AVERAGE, limits["n_cuts"] == 0
        net = (true["gain"] - true["penalty"]) * competes
        assert (net <= limits["most_gain"] + TOLERANCE).all()
        assert (true["score"] * competes <= limits["most_score"] + TOLERANCE).all()
        assert (limits["gain"] <= net)[unscored].all()
        spared, scored = spared + unscored.sum(), scored + (~unscored).sum()
    assert spared > scored
