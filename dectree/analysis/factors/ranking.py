"""How strongly each attribute goes with the outcome, and how far its rank can be relied on."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dectree.analysis.factors.correlation import Floats, pearson_scores
from dectree.analysis.factors.luck import LONG_SHOT, mean_g
from dectree.errors import InputError
from dectree.trees.dataset import Dataset, make_dataset
from dectree.trees.grow import Growth, make_rules
from dectree.trees.params import TreeParams
from dectree.trees.scores import level_counts, scores_of, search_node
from dectree.trees.workspace import Sample, sample_of
from dectree.wording import listed

FEW_VALUES = 4
RARE_SHARE = 0.05
COMMONPLACE = 0.2
"""A gain that luck reaches this often counts for nothing."""
HALVES = 30
_LOPSIDED = 0.286  # the split information when `RARE_SHARE` goes one way
_USUAL = (0.1, 0.9)
_CLEAR = 0.05
_SEPARATE_CUTS = 30  # neighbouring cuts part the students alike, so more of them are hardly more tries
_G_PER_BIT = 2 * np.log(2)


class _Luck(NamedTuple):
    n_rows: int
    mean: Floats
    """(attributes,): the mean G statistic of an unrelated attribute of the same shape."""
    allowance: Floats
    """(attributes,): the bits that come off the gain of one with many values or a rare one."""


def rank_attributes(
    X: pd.DataFrame,
    y: ArrayLike,
    *,
    grade: ArrayLike | None = None,
    unbinned: pd.DataFrame | None = None,
    stability: bool = False,
    students: ArrayLike | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """One row an attribute, highest `fair_ratio` first; among the zeros, what luck explains least comes first.

    `gain`, `gain_ratio` and `gini` are the textbook figures. `fair_ratio` is the gain ratio less what luck can
    give a column with many values or a rare one. `beyond_chance` allows for the number of attributes tried.

    `y` holds classes. `pearson` is taken against `grade`, or else against the classes numbered in sorted
    order, and from the numbers in `unbinned` where `X` holds their bins. Gaps are left out pair by pair.

    `stability` adds each ranking's place and its usual range over random halves of the students: `rank`,
    `rank_best`, `rank_worst`, and the same with `pearson_` before them. Rows that share a value in `students`
    stay together.
    """
    X = pd.DataFrame(X)
    data = labelled_dataset(X, y)
    numbers, target = X if unbinned is None else unbinned, _target(y, grade, data)
    everyone = sample_of(data.weights)
    growth = _search(data, everyone)
    found = growth.search.candidates
    luck = _luck(data, everyone, found)
    pearson = pearson_scores(numbers, target, np.ones((1, len(X)), bool))[0]
    ranking = scores_of(data, TreeParams(), everyone, growth)[["gain", "gain_ratio", "gini"]].set_axis(
        X.columns.rename("attribute")
    )
    ranking.insert(0, "pearson", pearson)
    fair, by_luck = _fair(found, luck), _by_luck(found, luck)
    paired = numbers.notna().to_numpy()[~np.isnan(target)].sum(axis=0)
    ranking["fair_ratio"] = fair
    ranking["beyond_chance"] = _beyond_chance(found, by_luck, pearson**2 * (paired - 1).clip(0))
    order = np.lexsort((by_luck, -fair.round(12)))
    if stability:
        halves = _halves(np.arange(len(X)) if students is None else students, len(X), seed)
        ratios = _half_ratios(data, halves)
        by_pearson = order[np.argsort(-np.abs(pearson[order]), kind="stable")]
        ranking = ranking.assign(
            **_places("rank", order, ratios),
            **_places("pearson_rank", by_pearson, np.abs(pearson_scores(numbers, target, halves))),
        )
    return ranking.iloc[order]


def labelled_dataset(X: pd.DataFrame, y: ArrayLike) -> Dataset:
    """`y` holds each row's class, in any type."""
    codes, classes = pd.factorize(pd.Series(y), sort=True)
    if len(codes) != len(X) or (codes < 0).any():
        raise InputError("Every row needs an outcome before the attributes can be ranked.")
    return make_dataset(X, codes, tuple(map(str, classes)))


def ranking_text(ranking: pd.DataFrame) -> str:
    """Gain ratio favours what touches few students, so as in C4.5 only an above-average gain is named."""
    clear = ranking[ranking["beyond_chance"]]
    clear = clear[clear["gain"] >= min(ranking["gain"].mean(), clear["gain"].max())].head(3)
    if not len(clear):
        return "No attribute says more about who ends up at risk than luck could, so do not go by this order."
    return f"{listed(clear.index)} {'says' if len(clear) == 1 else 'say'} most about who ends up at risk."


def _target(y: ArrayLike, grade: ArrayLike | None, data: Dataset) -> Floats:
    given = pd.Series(y if grade is None else grade)
    if len(given) != data.n_rows or (grade is not None and given.dtype.kind not in "biuf"):
        raise InputError("The grade must be one number for each row.")
    return np.asarray(given.astype(float) if given.dtype.kind in "biuf" else data.y, np.float64)


def _search(data: Dataset, sample: Sample) -> Growth:
    """Each attribute's best split of the sample, as C4.5 finds it."""
    return search_node(data, make_rules(data, TreeParams()), sample)


def _luck(data: Dataset, sample: Sample, found: np.ndarray) -> _Luck:
    from scipy.special import chdtri

    numeric, n_rows = data.coded.columns["numeric"], len(sample.rows)
    favoured = (data.coded.columns["levels"] > FEW_VALUES) | (numeric & (found["divisor"] < _LOPSIDED))
    mean = np.full(len(numeric), len(data.classes) - 1.0)
    for attribute in np.flatnonzero(~numeric).tolist():
        counts = level_counts(data, sample, attribute)[:-1]
        mean[attribute] = mean_g(counts)
        favoured[attribute] |= (counts.sum(axis=1) < RARE_SHARE * n_rows).any()
    mean = mean.clip(1)
    # A number is lucky by its choice of cuts, which C4.5's threshold penalty prices.
    reach = np.maximum(
        chdtri(mean, LONG_SHOT) / (_G_PER_BIT * n_rows), found["penalty"] + mean / (_G_PER_BIT * n_rows)
    )
    return _Luck(n_rows, mean, reach * favoured)


def _by_luck(found: np.ndarray, luck: _Luck) -> Floats:
    """How often an unrelated attribute of the same shape gains as much, at any of its cuts."""
    from scipy.special import chdtrc

    once = chdtrc(luck.mean, _G_PER_BIT * luck.n_rows * found["gain"])
    return np.asarray(1 - (1 - once) ** found["n_cuts"].clip(1, _SEPARATE_CUTS))


def _fair(found: np.ndarray, luck: _Luck) -> Floats:
    gain = (found["gain"] - luck.allowance).clip(0) * (_by_luck(found, luck) < COMMONPLACE)
    return np.asarray(gain / np.where(found["divisor"] > 0, found["divisor"], np.inf))


def _beyond_chance(found: np.ndarray, by_gain: Floats, trend: Floats) -> NDArray[np.bool_]:
    """By its gain or by `trend`, its Pearson coefficient as a chi-square, allowing for all those tries."""
    from scipy.special import chdtrc

    # A coefficient can rest on a handful of students, where C4.5 finds no split or a lopsided one.
    by_trend = np.where((found["n_cuts"] > 0) & (found["divisor"] >= _LOPSIDED), chdtrc(1, trend), 1)
    return np.asarray(np.minimum(by_gain, by_trend) * 2 * len(found) < _CLEAR)


def _half_ratios(data: Dataset, halves: NDArray[np.bool_]) -> Floats:
    """(halves, attributes): the fair ratios. The halves are alike in shape, so the first one's luck serves all."""
    samples = [sample_of(half.astype(np.float64)) for half in halves]
    searches = [_search(data, sample).search.candidates for sample in samples]
    luck = _luck(data, samples[0], searches[0])
    return np.array([_fair(found, luck) for found in searches])


def _halves(students: ArrayLike, n_rows: int, seed: int) -> NDArray[np.bool_]:
    """(HALVES, rows). A half varies as a bootstrap sample does, but has no repeats to flatter many values."""
    codes, distinct = pd.factorize(pd.Series(students), use_na_sentinel=False)
    if len(codes) != n_rows:
        raise InputError("There must be one student for each row.")
    rng = np.random.default_rng(seed)
    return np.array([(rng.permutation(len(distinct)) < len(distinct) / 2)[codes] for _ in range(HALVES)])


def _places(name: str, order: NDArray[np.intp], scores: Floats) -> dict[str, NDArray[np.intp]]:
    """From the order on all rows and (halves, attributes) scores. A tie could take any of its places."""
    place, ranked = np.argsort(order) + 1, pd.DataFrame(-scores.round(12))
    best = np.quantile(ranked.rank(axis=1, method="min"), _USUAL[0], axis=0, method="nearest")
    worst = np.quantile(ranked.rank(axis=1, method="max"), _USUAL[1], axis=0, method="nearest")
    return {
        name: place,
        f"{name}_best": np.minimum(best, place).astype(np.intp),
        f"{name}_worst": np.maximum(worst, place).astype(np.intp),
    }
