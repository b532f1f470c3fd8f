"""Which of last term's columns are filled in yet for this term's class."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.prepare.features import Feature
from dectree.prepare.matching import in_past_names
from dectree.tables.joins import meaning
from dectree.tables.table import EXCUSED, NOT_DONE, Table

_ABOUT_AS_FILLED, _FILLED_WHEN_DATED = 0.75, 0.5
FEW = 5
_MOST = 0.6


def not_due(
    features: Sequence[Feature], table: Table, matches: Mapping[str, str], today: date
) -> dict[str, str]:
    """Why each feature cannot be used yet. `matches` gives each one's name in `table`."""
    if not features:
        return {}
    current = in_past_names(table, matches)
    filled = pd.DataFrame({f.name: f.is_filled(current.frame[f.name]) for f in features}, table.frame.index)
    work = [feature.name for feature in features if feature.may_be_work]
    active = ~has_done_nothing(current.frame[work])
    # A handful of students who have all done nothing are the ones to find, not a sign that nothing is due.
    if len(filled) < FEW and work and not active.any():
        return {}
    # A student who has done nothing at all says nothing about what is due, unless there are so
    # many of them that a section has more likely not been marked.
    if filled[work].any().sum() >= 2 and active.mean() >= _MOST:
        filled = filled[active]
    sections = _sections(table.frame.loc[filled.index])
    reasons = {
        feature.name: _reason(feature, current, filled[feature.name].to_numpy(np.bool_), today)
        or _unmarked_section(feature, filled[feature.name].to_numpy(np.bool_), sections)
        for feature in features
    }
    return {name: reason for name, reason in reasons.items() if reason}


def has_done_nothing(work: pd.DataFrame) -> pd.Series:
    """Per student: every one of these marks and counts is blank or 0."""
    return (work.isna() | (work == 0)).all(axis=1)


def _reason(feature: Feature, current: Table, filled: NDArray[np.bool_], today: date) -> str:
    values, states = current.frame[feature.name], current.states[feature.name]
    if values.count() == 0:
        if not (states == EXCUSED).any():
            return "empty in the current class"
        harmless = len(values) < FEW and not (states == NOT_DONE).any()
        return "" if harmless else "not marked yet in the current class"
    expected = feature.filled * len(filled)
    if not filled.any():
        return "nobody in the current class has a mark for it" if expected >= FEW else ""
    if _still_zero(feature, values):
        return "nearly all zeros in the current class"
    due = current.columns[feature.name].due
    enough = _FILLED_WHEN_DATED if due is not None and pd.Timestamp(due).date() < today else _ABOUT_AS_FILLED
    if feature.nature != "optional" and filled.sum() < min(enough * expected, expected - 2):
        return f"filled in for {filled.mean():.0%} of the current class against {feature.filled:.0%} of the past one"
    return ""


def _still_zero(feature: Feature, values: pd.Series) -> bool:
    """A count or a tick that many past students had, and hardly anyone has yet."""
    usual = np.mean(np.array(feature.quantiles or [0]) != 0)
    if values.count() < 2 * FEW or usual < (0.2 if feature.accrues else 0.5):
        return False
    return bool((values.dropna() != 0).mean() < min(0.1, usual / 5))


def _sections(students: pd.DataFrame) -> dict[str, NDArray[np.intp]]:
    """The positions of each section's students, under a name such as `Section B`."""
    column = next((name for name in students.columns if name in meaning.CLASS), None)
    groups = {} if column is None else students.groupby(column, observed=True).indices
    return {f"{column} {section}": np.asarray(rows) for section, rows in groups.items()}


def _unmarked_section(
    feature: Feature, filled: NDArray[np.bool_], sections: Mapping[str, NDArray[np.intp]]
) -> str:
    """Work that one whole section lacks has not been marked there."""
    if not feature.may_be_work or feature.filled < 0.9 or filled.all():
        return ""
    lacking = (name for name, rows in sections.items() if len(rows) >= FEW and not filled[rows].any())
    return next((f"not marked yet for {name}" for name in lacking), "")
