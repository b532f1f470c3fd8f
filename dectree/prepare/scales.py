"""Noticing that this term's numbers are on another scale, and bringing them to last term's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.errors import InputError
from dectree.prepare import vocabulary as say
from dectree.prepare.features import QUANTILES, Feature
from dectree.wording import number_text

Scale = Literal["auto", "same", "standing"]
_SEVERAL, _FEWEST_FOR_STANDING = 5, 10
_MOST_TIED, _FEW_VALUES = 0.9, 7
# Ratios between the classes, either way round. Out of 8 against out of 10 is 1.25.
_ALIKE, _MOVED, _FAR = 1.14, 1.25, 1.6


class ScaleError(InputError):
    """The user has to say what scale `column` is on."""

    def __init__(self, column: str, message: str) -> None:
        super().__init__(message)
        self.column = column


@dataclass(frozen=True, eq=False)
class Rescaled:
    values: pd.Series
    note: str = ""


@dataclass(frozen=True, eq=False)
class Marks:
    """A current column beside the past one."""

    feature: Feature
    values: pd.Series
    maximum: float | None = None
    choice: Scale = "auto"

    @property
    def numbers(self) -> NDArray[np.float64]:
        return self.values.dropna().to_numpy(float)

    @property
    def stated(self) -> float | None:
        """What to multiply by, where both files say what the marks are out of."""
        past = self.feature
        if self.choice != "auto" or past.accrues or not (past.maximum and self.maximum):
            return None
        # A share of the course completed is out of 100 all term long, and still grows.
        grows = past.name in say.ACTIVITY or not (past.nature == "work" or _is_mark(past))
        return past.maximum / self.maximum if past.maximum != self.maximum or not grows else None

    @property
    def level(self) -> float:
        """The mean as a share of the past class's."""
        return float(self.numbers.mean() * (self.stated or 1) / _spread_out(self.feature).mean())


def rescale(marks: Marks, others: Sequence[Marks] = ()) -> Rescaled:
    """The values in the past class's terms. The class's `others` show whether it is weaker or stronger."""
    feature, values, numbers = marks.feature, marks.values, marks.numbers
    if marks.choice == "same" or marks.stated == 1 or not feature.quantiles or not len(numbers):
        return Rescaled(values)
    if marks.stated and marks.maximum and feature.maximum:
        note = (
            f"was rescaled from out of {number_text(marks.maximum)} to out of {number_text(feature.maximum)}"
        )
        return Rescaled((values * marks.stated).round(9), f"“{feature.name}” {note}.")
    ranges = (
        f"“{feature.name}” reaches {numbers.max():.4g} in the current class "
        f"against {feature.quantiles[-1]:.4g} in the past one"
    )
    if marks.choice == "auto":
        shift = _shift(marks)
        level = _class_level(others) if shift == "possible" else None
        if shift == "none" or (
            level and not _within(level, _ALIKE**0.5) and _within(marks.level / level, _ALIKE)
        ):
            return Rescaled(values)
        if len(numbers) < _FEWEST_FOR_STANDING or _tied(numbers):
            raise ScaleError(
                feature.name,
                f"{ranges}, and there are too few different values to compare students by their standing; "
                "say whether it is on the same scale.",
            )
        if shift == "possible" and not (level and _within(level, _ALIKE)):
            raise ScaleError(
                feature.name,
                f"{ranges}, and the files do not show whether it is out of another total or this class is "
                f"{'weaker' if marks.level < 1 else 'stronger'}; say whether it is on the same scale.",
            )
    standing = (values.rank() - 0.5) / len(numbers)
    matched = pd.Series(np.interp(standing, QUANTILES, feature.quantiles), values.index)
    # Nothing is nothing on any scale, however many students share it.
    return Rescaled(
        matched.mask(values == 0, 0),
        f"{ranges}, so students were compared by their standing within the class.",
    )


def _is_mark(feature: Feature) -> bool:
    """By its title or, under one that says nothing, by many values that lie mostly in the upper half."""
    if feature.accrues or not feature.quantiles or feature.name in say.ACTIVITY:
        return False
    if feature.nature == "unclear":
        past = feature.quantiles
        return len(set(past)) > _FEW_VALUES and past[len(past) // 2] > past[-1] / 2
    named = feature.name in say.MARK or feature.name in say.COURSEWORK
    return feature.nature in ("work", "optional") or (feature.nature == "fact" and named)


def _class_level(columns: Sequence[Marks]) -> float | None:
    """How this class does beside the past one, by the marks whose scale is not in doubt."""
    levels = [
        1.0 if marks.choice == "standing" else marks.level
        for marks in columns
        if _is_mark(marks.feature) and len(marks.numbers) and _spread_out(marks.feature).sum() > 0
        if marks.choice != "auto" or marks.stated or (_shift(marks) == "none" and _same_top(marks))
    ]
    return float(np.median(levels)) if levels else None


def _shift(marks: Marks) -> Literal["none", "possible", "clear"]:
    """A possible shift could as well be a weaker or stronger class."""
    feature, numbers, past = marks.feature, marks.numbers, np.array(marks.feature.quantiles)
    mark = _is_mark(feature)
    if (feature.nature == "fact" and not mark) or feature.name in say.DAYS_AWAY or past[-2] <= 0:
        return "none"
    if len(numbers) < _FEWEST_FOR_STANDING:
        # A handful of students may all be weak or all be strong, so only a blatant change counts.
        some = numbers[numbers > 0]
        far_below = len(some) >= (1 if mark else 3) and some.max() < min(past[-2] / 4, past[2])
        several = mark and len(some) >= _SEVERAL
        far_below = far_below or (several and some.max() < min(past[-2] / _FAR, past[len(past) // 4]))
        far_above = len(some) and np.median(some) > (_MOVED if several else 3) * past[-1]
        return "clear" if far_below or far_above else "none"
    # A weak class still has someone near the top; another scale moves the top as well as the middle.
    top = float(np.quantile(numbers, QUANTILES[-2]) / past[-2])
    least = _ALIKE if mark else _MOVED
    before, now = np.minimum(_spread_out(feature), past[-2]), np.minimum(numbers, top * past[-2])
    if mark and now.any():
        before, now = before[before > 0], now[now > 0]
    beyond = mark and (numbers > 1.05 * past[-1]).sum() >= max(3, 0.1 * len(numbers))
    # A class with hardly a failure to its name has no other scale.
    spotless = feature.nature == "shortfall" and not feature.accrues and _tied(numbers)
    if spotless or not (beyond or (not _within(top, least) and _mean_moved(before, now, least))):
        return "none"
    if (feature.accrues and not _tied(numbers)) or not _within(top, _FAR):
        return "clear"
    if not _within(top, _MOVED) and _reaches_full_marks(numbers if top < 1 else past):
        return "clear"
    return "possible" if mark and (beyond or not _same_top(marks)) else "none"


def _same_top(marks: Marks) -> bool:
    return _within(marks.numbers.max() / marks.feature.quantiles[-1], _ALIKE)


def _within(ratio: float, factor: float) -> bool:
    return bool(1 / factor < ratio < factor)


def _tied(numbers: NDArray[np.float64]) -> bool:
    return bool(np.unique(numbers, return_counts=True)[1].max() > _MOST_TIED * len(numbers))


def _spread_out(feature: Feature) -> NDArray[np.float64]:
    """Equally likely values that stand for the past class."""
    past = np.array(feature.quantiles)
    return (past[1:] + past[:-1]) / 2


def _reaches_full_marks(numbers: NDArray[np.float64]) -> bool:
    """Whether the best marks pile up on a round number, as they do when no more can be had."""
    best = numbers.max()
    return bool(best % 5 == 0 and (numbers == best).sum() >= max(2, 0.03 * len(numbers)))


def _mean_moved(past: NDArray[np.float64], now: NDArray[np.float64], factor: float) -> bool:
    """By that factor or more, and by more than the luck of a small class."""
    if past.mean() <= 0:
        return False
    error = max(now.std(), past.std() / 2) / len(now) ** 0.5
    return not _within(now.mean() / past.mean(), factor) and bool(abs(now.mean() - past.mean()) > 3 * error)
