import numpy as np
import pandas as pd
import pytest

import dectree
from dectree.analysis.factors.importance import Findings


def two_terms(n=400):
    """Truancy matters in autumn and lateness in spring. The other columns are many-valued noise."""
    rng = np.random.default_rng(0)
    term = np.repeat(["autumn", "spring"], n // 2)
    X = pd.DataFrame(rng.random((n, 2)) < 0.4, columns=["truant", "late"])
    X["locker"], X["street"] = rng.random(n), rng.integers(0, 40, n).astype(str)
    return X, rng.random(n) < np.where(np.where(term == "autumn", X["truant"], X["late"]), 0.85, 0.1), term


def test_each_group_has_its_own_factors_and_noise_does_not_lead():
    X, y, term = two_terms()
    seen = []
    report = dectree.forest_importance(
        X, y, groups=term, n_trees=60, progress=lambda done, _: seen.append(done)
    )
    assert report.top(1).loc[1, ["autumn", "spring"]].tolist() == ["truant (100)", "late (100)"]
    overall = report.overall.importance
    assert overall["gini"].idxmax() in ("locker", "street")
    assert set(overall.index[:2]) == {"truant", "late"}
    assert overall["scaled"].tolist() == pytest.approx(
        100 * overall["importance"] / overall["importance"].max()
    )
    assert report.errors.shape == (60, 3)
    assert report.summary.loc["autumn", "error"] == pytest.approx(0.12, abs=0.06)
    assert seen == sorted(seen) and seen[-1] == 1


def test_a_forest_on_noise_names_no_factor():
    X, y, _ = two_terms(200)
    shuffles = [np.random.default_rng(seed).permutation(y) for seed in range(10)]
    reports = [dectree.forest_importance(X, shuffled, n_trees=30) for shuffled in shuffles]
    assert all(report.top().empty and "not clearly better" in report.overall.text for report in reports)


def test_groups_that_cannot_have_a_forest_are_named():
    X, y, term = two_terms()
    groups = np.where(np.arange(len(y)) < 5, "tiny", np.where(~y & (term == "spring"), "all fine", "rest"))
    report = dectree.forest_importance(X, y, groups=groups, n_trees=5)
    assert (list(report.forests), report.skipped) == (["Everyone", "rest"], ("all fine", "tiny"))
    with pytest.raises(dectree.InputError, match="same result"):
        dectree.forest_importance(X, np.zeros(len(X)))


@pytest.mark.parametrize(
    ("errors", "trees"),
    [([0.4] * 9 + [0.2] * 91, 10), ([np.nan] + [0.2] * 99, 2), (np.linspace(0.6, 0.1, 100), None)],
)
def test_where_the_error_settles(errors, trees):
    assert Findings(10_000, np.array(errors), 0.5, True, pd.DataFrame()).settles_at == trees


def test_a_students_other_terms_do_not_flatter_the_error():
    rng = np.random.default_rng(0)
    students = np.repeat(np.arange(150), 4)
    X, y = pd.DataFrame(rng.random((150, 5))[students]).add_prefix("x"), (rng.random(150) < 0.5)[students]
    by_row = dectree.forest_importance(X, y, n_trees=60).overall
    by_student = dectree.forest_importance(X, y, students=students, groups=students % 2, n_trees=60)
    assert by_row.errors[-1] < 0.2
    assert by_student.summary["error"].between(0.35, 0.65).all()
    assert not any(found.beyond_chance for found in by_student.forests.values())
