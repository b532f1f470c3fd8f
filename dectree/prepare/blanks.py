"""What a blank means in each column, learned from the past class.

Only cells that are not done are read this way. Excused and unknown cells stay gaps, which a tree spreads
over its branches, so they are held against nobody.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from dectree.prepare.features import Feature

_NO_YES = pd.CategoricalDtype(["no", "yes"])
_CLEAR = 2.5  # standard errors
_FEW_BLANKS, _RARE_BLANKS, _MOSTLY_BLANK = 5, 0.15, 0.6


@dataclass(frozen=True)
class BlankRule:
    lowest: bool = False
    """Not done counts as the lowest mark."""
    in_training: bool = False
    """It does so in the past class too. A few stray blanks there are more likely slips than missed work."""
    signal: bool = False
    """Blanks went with being at risk, so whether the cell is filled is an attribute of its own."""


def learn_blank_rule(
    feature: Feature, values: pd.Series, not_done: NDArray[np.bool_], risky: NDArray[np.bool_]
) -> BlankRule:
    if feature.nature == "optional":
        return BlankRule()
    known = ~pd.isna(values.array)
    share = int(not_done.sum()) / max(1, int((known | not_done).sum()))
    blanks_fail = _association(not_done[known | not_done], risky[known | not_done]) if share else 0.0
    if not feature.may_be_work:
        return BlankRule(signal=blanks_fail > _CLEAR)
    if share > _MOSTLY_BLANK and blanks_fail < 2 * _CLEAR:
        return BlankRule()
    numbers = (values.cat.codes if feature.categories else values).to_numpy(float)
    more_is_worse = _association(numbers[known], risky[known]) > (_CLEAR if feature.nature == "work" else 0)
    rare = int(not_done.sum()) < _FEW_BLANKS or share < _RARE_BLANKS
    telling = blanks_fail > (1 if rare else 2)
    lowest = not more_is_worse and (rare or telling)
    return BlankRule(lowest, lowest and telling, blanks_fail > _CLEAR)


def as_lowest(feature: Feature, values: pd.Series, not_done: NDArray[np.bool_]) -> pd.Series:
    if not not_done.any():
        return values
    filled = values.array.copy()
    filled[not_done] = feature.categories[0] if feature.categories else min((0, *feature.quantiles))
    return pd.Series(filled, values.index, name=values.name, copy=False)


def signal_name(feature: Feature) -> str:
    return (
        f"{feature.name} {'handed in' if feature.nature == 'work' and not feature.accrues else 'filled in'}"
    )


def as_signal(not_done: NDArray[np.bool_]) -> ExtensionArray:
    return pd.Categorical.from_codes((~not_done).astype(np.int8), dtype=_NO_YES, validate=False)


def _association(a: NDArray[np.generic], b: NDArray[np.bool_]) -> float:
    """The correlation of `a` with `b`, in standard errors."""
    if len(a) < 2:
        return 0.0
    x, y = a.astype(float), b.astype(float)
    spread = x.std() * y.std()
    # Not `@`, which on a large class wakes BLAS's threads for every column.
    return float(((x - x.mean()) * (y - y.mean())).sum() / spread / len(x) ** 0.5) if spread else 0.0
