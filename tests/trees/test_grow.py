from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from benchmarks.shapes import SHAPES, synthetic
from dectree.trees import divide, memory
from dectree.trees.fit import fit_tree
from dectree.trees.params import TreeParams
from dectree.trees.route import predict_proba
from dectree.trees.search import search
from dectree.trees.serial import tree_from_dict, tree_to_dict
from dectree.trees.trace import Trace
from dectree.trees.workspace import Sample
from tests.trees import naive
from tests.trees.tables import assert_same_tree, dataset_of, random_table

CRITERIA = [
    ("c45", "branches"),
    ("id3", "branches"),
    ("cart", "branches"),
    ("taylor", "branches"),
    ("taylor", "class-share"),
    ("taylor", "class-mix"),
]


def assert_grown_like(tree, data, params, expected, node=0):
    counts, attribute, middle, children = expected
    np.testing.assert_allclose(tree.counts[node], counts, atol=1e-9)
    assert tree.attribute[node] == attribute
    if middle is not None:
        values = data.levels(attribute)
        observed = params.algorithm in ("c45", "taylor")
        assert tree.threshold[node] == pytest.approx(
            values[values < middle + 1e-6].max() if observed else middle
        )
    for child, expected_child in zip(tree.children(node), children, strict=True):
        assert_grown_like(tree, data, params, expected_child, child)


@pytest.mark.parametrize(("algorithm", "divisor"), CRITERIA)
@pytest.mark.parametrize("seed", range(12))
def test_the_tree_is_the_naive_growers(seed, algorithm, divisor):
    X, data = random_table(seed, most_rows=120)
    if seed % 3 == 0:
        data = dataset_of(X, data.y, np.random.default_rng(seed).uniform(0.2, 3, len(X)))
    params = TreeParams(algorithm, 4, 1 + seed % 3, 0.03 * (seed % 2), "none", taylor_split=divisor)
    expected = naive.grow(data, params, np.arange(data.n_rows), data.weights)
    assert_grown_like(fit_tree(data, params), data, params, expected)


@pytest.mark.parametrize("scale", [1.0, 0.002, 0.00002])
def test_long_columns_with_many_near_values_are_cut_like_the_naive_growers(scale):
    rng = np.random.default_rng(0)
    x = rng.normal(size=1200)
    data = dataset_of(
        {"x": np.append(x * scale, [1, 2])}, np.digitize(rng.normal(np.append(x, [0, 0])), [-1, 0, 1])
    )
    params = TreeParams(max_depth=2, pruning="none")
    expected = naive.grow(data, params, np.arange(data.n_rows), data.weights)
    assert_grown_like(fit_tree(data, params), data, params, expected)


@pytest.mark.parametrize("scale", [0.1, 0.01, 0.002, 0.0005, 0.00002])
@pytest.mark.parametrize("step", [1, 5, 40])
def test_no_cut_is_counted_between_values_that_are_too_close(scale, step):
    x = np.random.default_rng(step).normal(size=4000) * scale
    data = dataset_of({"x": x}, np.arange(len(x)) // step % 2)
    rows = np.arange(0, len(x), step)
    found = search(data, TreeParams(min_leaf=1), Sample(rows, np.ones(len(rows)))).candidates[0]
    values, side = np.sort(x[rows]), min(25, len(rows) // 20)
    assert found.n_cuts == (values[:-1] + 1e-5 < values[1:])[side - 1 : len(rows) - side].sum()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("params", [TreeParams(), TreeParams("cart", max_depth=9)])
def test_dividing_the_work_does_not_change_the_tree(shape, params, monkeypatch):
    data = dataset_of(*synthetic(shape, 6500))
    whole = fit_tree(data, params, threads=1)
    assert_same_tree(fit_tree(data, params, threads=3), whole)
    monkeypatch.setattr(divide, "_CACHED_ROWS", 100)
    monkeypatch.setattr(memory, "_MANY_ROWS", 1000)
    assert_same_tree(fit_tree(data, params, threads=1), whole)
    assert_same_tree(fit_tree(data, params, threads=4), whole)


def test_several_callers_can_fit_at_once():
    data = dataset_of(*synthetic("10% gaps", 6500))
    with ThreadPoolExecutor(4) as pool:
        trees = list(pool.map(lambda _: fit_tree(data, TreeParams()), range(8)))
    for tree in trees:
        assert_same_tree(tree, trees[0])


@pytest.mark.parametrize("pruning", ["error", "cost", "holdout"])
def test_the_order_of_the_rows_does_not_matter(pruning):
    X, y = synthetic("10% gaps", 400)
    order, params = np.random.default_rng(0).permutation(400), TreeParams(pruning=pruning)
    assert_same_tree(
        fit_tree(dataset_of(X.iloc[order], y[order]), params), fit_tree(dataset_of(X, y), params)
    )


def test_a_tree_deeper_than_the_recursion_limit():
    X = pd.DataFrame({"x": np.arange(6000)})
    data = dataset_of(X, X["x"] // 4 % 2)
    params = TreeParams("id3", pruning="error")
    tree = tree_from_dict(tree_to_dict(fit_tree(data, params)))
    assert tree.depth.max() > 1100
    assert (predict_proba(tree, X).argmax(axis=1) == data.y).all()
    assert_same_tree(Trace(data, params).final.tree, tree)


def test_buffers_grow_when_gaps_multiply_rows_and_nodes():
    rng = np.random.default_rng(0)
    x = np.where(rng.random(400) < 0.8, np.nan, np.arange(400))
    y = np.zeros(400, int)
    y[~np.isnan(x)] = np.arange((~np.isnan(x)).sum()) % 2
    data, params = dataset_of({"x": x}, y), TreeParams("id3", min_leaf=1)
    tree = fit_tree(data, params)
    assert tree.depth.max() > 40
    assert_grown_like(tree, data, params, naive.grow(data, params, np.arange(400), data.weights))


def test_a_perfect_split_wins_with_the_divisor_that_it_makes_zero():
    y = np.arange(40) % 2
    X = {"good": np.where(np.arange(40) == 0, 1, y).astype(str), "perfect": y.astype(str)}
    assert fit_tree(dataset_of(X, y), TreeParams("taylor", taylor_split="class-mix")).used == ["perfect"]


def test_a_midpoint_is_a_short_decimal():
    tree = fit_tree(dataset_of({"x": [0.1, 0.1, 0.2, 0.2]}, [0, 0, 1, 1]), TreeParams("id3"))
    assert tree.threshold[0] == 0.15


def test_neighbouring_floats_are_still_parted():
    X = pd.DataFrame({"x": [1.0, 1.0, np.nextafter(1, 2), np.nextafter(1, 2)]})
    tree = fit_tree(dataset_of(X, [0, 0, 1, 1]), TreeParams("id3"))
    assert predict_proba(tree, X)[:, 1].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("algorithm", ["c45", "id3", "taylor", "cart"])
@pytest.mark.parametrize("pruning", ["none", "error", "cost", "holdout"])
@pytest.mark.parametrize("y", [[0], [0, 0, 0, 0, 0], [0, 1, 0, 1, 0, 1]])
def test_tables_with_nothing_to_learn_give_one_leaf(algorithm, pruning, y):
    X = pd.DataFrame({"same": 1, "blank": np.nan, "text": pd.Series([None] * len(y), dtype="str")})
    tree = fit_tree(dataset_of(X, y), TreeParams(algorithm, pruning=pruning))
    assert tree.n_nodes == 1
    np.testing.assert_allclose(predict_proba(tree, X).sum(axis=1), 1)
