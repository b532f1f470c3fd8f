"""Last term's rows in this term's file. They would be listed, and would hide what is not due yet."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.prepare.due import FEW
from dectree.prepare.features import QUANTILES, Feature
from dectree.prepare.matching import match_columns
from dectree.tables.joins import meaning
from dectree.tables.table import Table
from dectree.wording import as_labels, counted

_FINISHED, _UNDER_WAY = 0.6, 0.15
_ABOUT = 0.05
_YEAR = r"(?:19|20)\d\d"


def without_past_class(
    table: Table, outcome: str, features: Sequence[Feature], students: int
) -> tuple[Table, list[str]]:
    """`features` describe the past class, which had this many `students` with a result in `outcome`.

    A result alone proves nothing, since a gradebook shows a running total under the same title.
    """
    matches = match_columns([outcome, *(feature.name for feature in features)], list(table.frame.columns))
    has_result = table.frame[matches[outcome]].notna() if outcome in matches else None
    candidates = [] if has_result is None else [has_result.to_numpy()]
    old = np.zeros(len(table.frame), bool)
    if term := meaning.term_column(table):
        terms = table.frame[term]
        candidates += [(terms == label).to_numpy() for label in terms.dropna().unique()]
        if has_result is not None:
            work = [f for f in features if f.name in matches and f.nature == "work" and f.filled >= _FINISHED]
            done = pd.DataFrame(
                {f.name: f.is_filled(table.frame[matches[f.name]]) for f in work}, terms.index
            )
            old = _in_finished_terms(terms, has_result, done)
    marks = {matches[f.name]: f for f in features if f.name in matches and f.quantiles and not f.accrues}
    for rows in candidates:
        if not old.any() and not rows.all() and abs(rows.sum() - students) <= _ABOUT * students:
            old = rows & _are_the_same(table.frame[rows], marks)
    if not old.any():
        return table, []
    return table.take(~old), [
        f"Not listed, as they are from a finished term: {counted(int(old.sum()), 'row')}."
    ]


def _in_finished_terms(terms: pd.Series, has_result: pd.Series, done: pd.DataFrame) -> NDArray[np.bool_]:
    """Per row: its term has results while another is under way. `done` is rows by pieces of work.

    The results are running totals if some work is still to come for everybody, or if those without one are a
    stray few or have not begun. A label without a year may be a semester of study, and those run side by side.
    """
    shares = has_result.groupby(terms).transform("mean")
    waiting = shares <= _UNDER_WAY
    begun = done.empty or done[waiting].any(axis=None)
    sure = waiting.sum() >= FEW and begun and done.any().all()
    dated = as_labels(terms).str.contains(_YEAR, na=False)
    return (dated & (shares >= _FINISHED)).to_numpy() & bool(sure)


def _are_the_same(rows: pd.DataFrame, marks: dict[str, Feature]) -> bool:
    """Whether most of the finely graded columns have the past class's very quantiles."""
    same = [
        np.isclose(feature.conform(rows[name]).quantile(QUANTILES), feature.quantiles).mean() > 0.9
        for name, feature in marks.items()
        if len(set(feature.quantiles)) > len(QUANTILES) / 4
    ]
    return bool(sum(same) > len(same) / 2)
