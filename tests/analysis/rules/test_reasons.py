from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from dectree.analysis.rules.reasons import explain
from dectree.trees.route import predict_proba
from tests.built_trees import QUIZ, VIDEOS, Ask, build, deep_tree, quiz_tree

RULE = "Quiz ≤ 60 and Videos is S: 18 of 25 past students like this were at risk."
BLENDS = " The risk blends this rule with others: "


@pytest.mark.parametrize(
    ("quiz", "videos", "risk", "leaf", "ending"),
    [
        (60, "S", 18 / 25, 3, RULE),
        (61, None, 3 / 60, 2, "Quiz > 60: 3 of 60 past students like this were at risk."),
        (50, None, 23 / 40, 3, f"{RULE}{BLENDS}no value for Videos."),
        (50, "XL", 23 / 40, 3, f"{RULE}{BLENDS}no similar past student had this Videos."),
        (
            np.nan,
            "S",
            0.4 * 18 / 25 + 0.6 * 3 / 60,
            2,
            f"{BLENDS}no value for Quiz. With Quiz ≤ 60 and Videos is S, the risk is 72%.",
        ),
        (50, "L", 23 / 40, 5, "no past student was like this, so the risk is that of the wider group."),
    ],
)
def test_reason(quiz, videos, risk, leaf, ending):
    X = pd.DataFrame({"Videos": [videos], "Quiz": [quiz]}, index=["s1"])
    row = explain(quiz_tree(), X, [1]).loc["s1"]
    assert (row.risk, row.leaf) == (pytest.approx(risk), leaf)
    assert row.reason.endswith(ending)


def test_a_blend_is_mentioned_exactly_where_it_changes_the_risk():
    tree = build(Ask(QUIZ, [(2, 8), (9, 1)], cut=60, blend=(5, 10)))
    found = explain(tree, pd.DataFrame({"Quiz": [55, 55.1, 60, 69.9, 70]}), [1])
    assert found.reason.str.contains("near the cut on Quiz").tolist() == [False, True, True, True, False]
    assert found.risk.between(0.1, 0.8, inclusive="neither").tolist() == [False, True, True, True, False]


def test_a_smoothed_risk_is_told_from_the_record():
    tree = replace(build((0, 4)), proba=np.array([[0.2, 0.8]]))
    assert explain(tree, pd.DataFrame(index=[0]), [1]).reason[0] == (
        "All students: 4 of 4 past students like this were at risk. "
        "The risk also draws on other past students, so it differs from this record."
    )


def test_a_few_students_record_is_not_set_beside_a_risk_that_it_contradicts():
    tree = replace(build((4, 0)), proba=np.array([[0.56, 0.44]]))
    assert explain(tree, pd.DataFrame(index=[0]), [1]).reason[0] == (
        "All students: too few past students were just like this (4), so the risk is estimated from similar ones."
    )


def test_a_risk_that_a_blend_takes_far_from_the_record_names_the_other_rule():
    tree = build(Ask(QUIZ, [(2, 8), (10, 0)], cut=60, blend=(10, 10)))
    near, further = explain(tree, pd.DataFrame({"Quiz": [61, 69.5]}), [1]).reason
    assert "0 of 10" in near and near.endswith("With Quiz ≤ 60, the risk is 80%.")
    assert further.endswith("near the cut on Quiz.")


def test_a_new_category_that_follows_the_blanks_is_mentioned():
    tree = build(Ask(VIDEOS, [(2, 8), (9, 1)], branches=(0, 1, 1), gap=0))
    new, blank = explain(tree, pd.DataFrame({"Videos": ["XL", None]}), [1]).reason
    assert new == f"{blank} No past student had this Videos, so it counts as blank."


def test_risk_sums_the_at_risk_classes_and_rows_do_not_affect_each_other():
    inner = Ask(VIDEOS, [(1, 5.5, 2), (4, 1, 1)], branches=(0, 1, 1))
    tree = build(Ask(QUIZ, [inner, (3, 1, 0)], cut=60, blend=(5, 5)), classes=("pass", "fail", "left"))
    random = np.random.default_rng(1)
    X = pd.DataFrame({"Quiz": random.uniform(45, 75, 40), "Videos": random.choice(["S", "M", "XL"], 40)})
    X = X.mask(random.random(X.shape) < 0.3)
    together = explain(tree, X, [1, 2])
    assert together.risk.tolist() == predict_proba(tree, X)[:, 1:].sum(axis=1).tolist()
    assert together.reason.tolist() == [explain(tree, X.loc[[row]], [1, 2]).reason[row] for row in X.index]
    assert together.reason.str.contains("about 8 of 8").any()


def test_a_long_rule_is_shortened():
    X = pd.DataFrame({f"Week {week}": [0] for week in range(1, 9)})
    assert "Week 5 ≤ 50 and 3 more conditions: 1 of 4" in explain(deep_tree(8), X, [1]).reason[0]


def test_no_students():
    assert explain(quiz_tree(), pd.DataFrame({"Quiz": [], "Videos": []}), [1]).shape == (0, 3)
