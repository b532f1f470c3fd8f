from math import inf

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dectree.analysis.rules.conditions import all_hold, branch_condition, conditions_of, node_conditions
from dectree.trees.dataset import make_dataset
from dectree.trees.fit import fit_tree
from dectree.trees.params import TreeParams
from dectree.trees.route import node_weights
from dectree.trees.tree import Attribute
from dectree.wording import cut_text
from tests.built_trees import QUIZ, Ask, build

LEAF = (1, 1)


def texts(tree):
    return [" & ".join(c.text for c in found) for found in conditions_of(tree, tree.leaves)]


def test_repeated_cuts_merge_into_a_range():
    tree = build(Ask(QUIZ, [Ask(QUIZ, [LEAF, LEAF], cut=40), LEAF], cut=59.5))
    assert texts(tree) == ["Quiz > 59.5", "Quiz ≤ 40", "40 < Quiz ≤ 59.5"]


def test_blanks_are_stated_only_where_every_split_takes_them():
    tree = build(Ask(QUIZ, [Ask(QUIZ, [LEAF, LEAF], cut=40, gap=0), LEAF], cut=60, gap=0))
    assert texts(tree) == ["Quiz > 60", "Quiz ≤ 40 (or blank)", "40 < Quiz ≤ 60"]
    assert branch_condition(tree, 1).label == "≤ 60 or blank"


def test_an_infinite_cut_asks_whether_the_cell_is_blank():
    assert texts(build(Ask(QUIZ, [LEAF, LEAF], cut=inf, gap=1))) == ["Quiz is not blank", "Quiz is blank"]
    below = build(Ask(QUIZ, [Ask(QUIZ, [LEAF, LEAF], cut=inf, gap=1), LEAF], cut=60, gap=0))
    assert texts(below)[1:] == ["Quiz ≤ 60", "Quiz is blank"]


@pytest.mark.parametrize(
    ("names", "ordered", "branches", "first", "second"),
    [
        (("Sec A, Sec B", "Sec A", "Sec B"), False, (0, 1, 1), "“Sec A, Sec B”", "Sec A or Sec B"),
        (("< 15", "15 to 20", "blank"), True, (0, 1, 1), "“< 15”", "“15 to 20” or “blank”"),
        (tuple("ABCDE"), True, (0, 1, 1, 1, 0), "A or E", "from B to D"),
        (tuple("ABCDE"), False, (0, 1, 1, 1, 0), "A or E", "none of A and E"),
        (tuple("ABCDE"), False, (0, 1, 1, 1, 1), "A", "not A"),
        (("及格", "不及格"), False, (0, 1), "及格", "不及格"),
    ],
)
def test_category_names_stay_whole_and_distinct(names, ordered, branches, first, second):
    tree = build(Ask(Attribute("X", names, ordered), [LEAF, LEAF], branches=branches))
    assert texts(tree) == [f"X is {first}", f"X is {second}"]


def test_repeated_categories_intersect():
    group = Attribute("Group", tuple("ABCD"))
    tree = build(Ask(group, [LEAF, Ask(group, [LEAF, LEAF], branches=(1, 0, 1, 1))], branches=(0, 1, 1, 1)))
    assert texts(tree) == ["Group is A", "Group is B", "Group is C or D"]


@settings(derandomize=True)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_printed_cut_is_the_cut(cut):
    assert float(cut_text(cut)) == cut
    assert cut_text(cut).startswith(cut_text(cut, brief=True).removesuffix("…"))


def test_a_brief_cut_shows_that_it_is_cut_short():
    assert [cut_text(x, brief=True) for x in (37 / 3, 59.125, 0.00001234)] == [
        "12.333…",
        "59.125",
        "0.00001234",
    ]


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_conditions_pick_the_rows_that_routing_sends_whole(algorithm):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"a": random.integers(0, 30, 200) / 7, "b": random.choice(list("pqrst"), 200)})
    y = ((X.a > 2) ^ (X.b < "r") ^ (random.random(200) < 0.1)).to_numpy(int)
    X = X.mask(random.random(X.shape) < 0.1)
    tree = fit_tree(make_dataset(X, y, ("no", "yes")), TreeParams(algorithm, max_depth=5, pruning="none"))
    known = X.dropna()
    assert tree.n_nodes > 5
    for node in range(tree.n_nodes):
        whole = node_weights(tree, known, node) > 1 - 1e-9
        assert all_hold(node_conditions(tree, node), known).tolist() == whole.tolist()


def test_a_blank_meets_only_a_condition_that_takes_blanks():
    tree = build(Ask(QUIZ, [LEAF, LEAF], cut=60, gap=0))
    frame = pd.DataFrame({"Quiz": [60, 60.01, np.nan]})
    assert all_hold([branch_condition(tree, 1)], frame).tolist() == [True, False, True]
    assert all_hold([branch_condition(tree, 2)], frame).tolist() == [False, True, False]
