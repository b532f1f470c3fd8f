"""The baseline of ranking students by one attribute alone."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.analysis.accuracy.scoring import Predictions, centred_ranks

_PRIOR_ROWS = 5
_ENOUGH_TO_CHOOSE = 4_000


class Single(NamedTuple):
    attribute: str
    risk: NDArray[np.float64]


def best_single(X: pd.DataFrame, risky: NDArray[np.bool_], test: pd.DataFrame) -> Single:
    """Choose the attribute on `X` alone, and give the rows of `test` a risk by it."""
    from sklearn.linear_model import LogisticRegression

    rows = np.random.default_rng(0).permutation(len(X))[:_ENOUGH_TO_CHOOSE]
    some, their_risk = X.iloc[rows], risky[rows]
    name = X.columns[int(np.argmax([_worth(_as_array(values), their_risk) for _, values in some.items()]))]
    if risky.all() or not risky.any():
        return Single(name, np.full(len(test), risky.mean()))
    everyone = _as_array(pd.concat([X[name], test[name]]))
    learned, tested = np.split(_scores(everyone[: len(X)], risky, everyone), [len(X)])
    scale = learned.std() or 1
    curve = LogisticRegression().fit(learned[:, None] / scale, risky)
    return Single(name, curve.predict_proba(tested[:, None] / scale)[:, 1])


def _worth(values: NDArray[Any], risky: NDArray[np.bool_]) -> float:
    """The AUC of each half of the rows as scored from the other, so that many categories earn nothing."""
    half = np.empty(len(risky), np.intp)
    half[np.argsort(risky, kind="stable")] = np.arange(len(risky)) % 2
    scores = np.empty(len(risky))
    for own in (half == 0, half == 1):
        scores[own] = _scores(values[~own], risky[~own], values[own])
    return float(np.nan_to_num(Predictions(scores, risky, risky, half, half).auc))


def _scores(learn: NDArray[Any], risky: NDArray[np.bool_], values: NDArray[Any]) -> NDArray[np.float64]:
    """Higher is riskier, and a gap or a new category is 0: a number's signed rank, a category's excess rate."""
    excess = risky - risky.mean()
    if learn.dtype.kind == "f":
        known = np.sort(learn[~np.isnan(learn)])
        return centred_ranks(known, values) * np.sign(centred_ranks(known, learn) @ excess)
    # A gap, coded -1, picks the zero at the end.
    size = max(learn.max(initial=0), values.max(initial=0)) + 2
    seen = learn >= 0
    sums, counts = (np.bincount(learn[seen], weights, size) for weights in (excess[seen], None))
    return (sums / (counts + _PRIOR_ROWS))[values]


def _as_array(values: pd.Series) -> NDArray[Any]:
    """Numbers as floats; categories as codes, with -1 for a gap."""
    return values.to_numpy(float) if values.dtype.kind in "iuf" else pd.factorize(values)[0]
