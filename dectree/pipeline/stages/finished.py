"""Tell finished terms from those under way, where one file holds both."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.errors import InputError
from dectree.prepare.due import FEW
from dectree.prepare.features import QUANTILES, Feature
from dectree.prepare.matching import match_columns
from dectree.tables.joins import meaning
from dectree.tables.order import term_order
from dectree.tables.table import Table
from dectree.wording import as_labels, counted, listed

_FINISHED, _UNDER_WAY = 0.6, 0.15
_ABOUT = 0.05
_YEAR = r"(?:19|20)\d\d"


def without_past_class(
    table: Table, outcome: str, features: Sequence[Feature], students: int
) -> tuple[Table, list[str]]:
    """Take out last term's rows, which would be listed and would hide what is not due yet.

    `features` describe the past class, which had this many `students` with a result in `outcome`.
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


def require_finished(past: Table, term: str, outcome: str, computed: Sequence[str]) -> None:
    """Stop if the latest term lacks the last work of the earlier ones, so that its results may be running totals.

    The `computed` scores are no work.
    """
    labels = as_labels(past.frame[term])
    terms = sorted(labels.dropna().unique(), key=term_order)
    if len(terms) < 2 or not all(term_order(label)[0] for label in terms):  # no year, so no order
        return
    work = [
        n
        for n, c in past.columns.items()
        if meaning.holds_marks(c) and not c.gives_away and n not in (outcome, *computed)
    ]
    latest, filled = (labels == terms[-1]).to_numpy(), past.frame[work].notna()
    before, now = filled[~latest].mean(), filled[latest].mean()
    usual = before.index[before >= _FINISHED]
    lacking = usual[now[usual] <= _UNDER_WAY]
    has_other_work = ((before <= _UNDER_WAY) & (now >= _FINISHED)).any()
    if latest.sum() >= FEW and len(lacking) and not has_other_work and _ends_with(usual, lacking):
        raise InputError(
            f"“{terms[-1]}” has no marks yet for {listed(lacking[-3:])}, so its “{outcome}” may be only a running "
            "total; choose it as the term to list, or choose the terms to learn from."
        )


def _ends_with(work: pd.Index, lacking: pd.Index) -> bool:
    """Whether the last piece of work is lacking. Subtotals may follow it."""
    pieces = [name for name in work if name in lacking or name not in meaning.OUTCOME]
    return pieces[-1] in lacking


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
