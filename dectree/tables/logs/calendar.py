"""Each row's term and its start, and what a cut means for the roster's own columns."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dectree.tables.joins import meaning
from dectree.tables.joins.cells import Floats, Ints, Mask
from dectree.tables.joins.coded import coded
from dectree.tables.logs.clock import Days, day_of, days_of, term_start
from dectree.tables.logs.events import Matched, by_code
from dectree.tables.table import Table

# Stacked files whose logs begin within this many days are sections of one term.
SAME_TERM_DAYS = 28
_MOST_WHO_LEAVE = 0.6
_FEW, _MOST_ON_ONE_DAY = 5, 0.2


@dataclass(frozen=True, eq=False)
class Calendar:
    """`labels[term[row]]` began on `starts[term[row]]`, in days since 1970 (NaN when nothing is dated)."""

    column: str | None
    term: Ints
    labels: list[str]
    starts: Floats


def find_calendar(roster: Table, logs: list[Matched], chosen: tuple[str, ...]) -> Calendar:
    """The terms are those of the term column, or stacked files whose logs begin far apart."""
    if term := meaning.term_column(roster):
        return _calendar(roster, term, logs, chosen)
    if source := meaning.source_column(roster):
        by_file = _calendar(roster, source, logs, ())
        known = by_file.starts[~np.isnan(by_file.starts)]
        if len(known) and np.ptp(known) > SAME_TERM_DAYS:
            return _calendar(roster, source, logs, chosen)
    return _calendar(roster, None, logs, chosen)


def _calendar(roster: Table, column: str | None, logs: list[Matched], chosen: tuple[str, ...]) -> Calendar:
    terms = coded(roster, *([column] if column else []))
    labels = terms.labels + ([""] if (terms.codes < 0).any() else [])
    term = np.where(terms.codes < 0, len(labels) - 1, terms.codes).astype(np.int32)
    starts = np.full(len(labels), np.nan)
    dated = [(log, log.days.values) for log in logs if log.days and log.days.dated]
    # The fullest log shows best when a term began.
    for log, days in sorted(dated, key=lambda entry: -len(entry[1])):
        for code, part in enumerate(by_code(days, term[log.first_row][log.student], len(labels))):
            if np.isnan(starts[code]) and len(part):
                starts[code] = term_start(part, chosen)
    if not dated and len(labels) == 1:
        starts[0] = term_start(np.empty(0), chosen)
    return Calendar(column, term, labels, starts)


def has_left(roster: Table, calendar: Calendar, cut: float | None) -> Mask:
    """Per row: the student had withdrawn by the cut."""
    name = meaning.leaving_column(roster)
    if name is None or cut is None:
        return np.zeros(len(roster.frame), dtype=bool)
    return _withdrawals(roster, name).in_term(calendar.starts[calendar.term]) <= cut


def has_left_by_now(roster: Table) -> Mask:
    """Per row: has a withdrawal date that has passed. One that most of the class has is the course's end."""
    if (name := meaning.leaving_column(roster)) is None:
        return np.zeros(len(roster.frame), dtype=bool)
    days = _withdrawals(roster, name)
    left = days.values <= day_of(pd.Timestamp.now()) if days.dated else np.abs(days.values) > 0
    return left & (np.count_nonzero(left) <= _MOST_WHO_LEAVE * len(left))


def _withdrawals(roster: Table, name: str) -> Days:
    """The days, less what stands for "has not left": a date up to 1970, or one value for much of the class."""
    values = roster.frame[name]
    sharing = values.groupby(values).transform("size")
    own = values.mask((sharing >= _FEW) & (sharing > _MOST_ON_ONE_DAY * len(values)))
    days = days_of(replace(roster, frame=roster.frame.assign(**{name: own})), name)
    return replace(days, values=np.where(days.dated & (days.values <= 0), np.nan, days.values))


def marked(roster: Table, calendar: Calendar, cut: float | None) -> Table:
    """Mark the columns that were not known at the cut. They stay, as one may be the outcome."""
    reasons = {}
    if name := meaning.leaving_column(roster):
        reasons[name] = "a withdrawal date"
    if cut is not None and len(calendar.starts) == 1:
        for name, column in roster.columns.items():
            if column.due is not None and day_of(column.due) - calendar.starts[0] + 1 > cut:
                reasons[name] = "due after the week of the cut"
    reasons = {name: reason for name, reason in reasons.items() if not roster.columns[name].gives_away}
    changed = {name: replace(roster.columns[name], gives_away=reason) for name, reason in reasons.items()}
    return replace(roster, columns={**roster.columns, **changed}) if changed else roster
