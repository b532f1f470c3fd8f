"""Who is learned from and who is listed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.errors import InputError
from dectree.pipeline.settings import DataSettings
from dectree.prepare.matching import find_column, titled
from dectree.tables.assembled import Assembled, Doubt
from dectree.tables.joins import meaning
from dectree.tables.logs.calendar import has_left_by_now
from dectree.tables.table import Table
from dectree.tables.titles import fold
from dectree.wording import as_labels, counted, listed

_SHORTER, _WELL_SHORT = 0.95, 0.85


@dataclass(frozen=True)
class Cut:
    """A week that the user did not choose, and why it was taken."""

    week: float
    note: str


def cut_at_current(week: float) -> Cut:
    return Cut(week, f"The current log covers {week:.3g} weeks, so the past one is cut at the same point.")


@dataclass(frozen=True, eq=False)
class Cohorts:
    """The two classes as of the same week, with columns named by their titles."""

    past: Table
    current: Table | None
    """None when the current students, if any, are the past rows that have no result."""
    term: str | None
    assembled: Assembled
    """The past files as of that week."""
    left: tuple[Table, ...]
    """Students who had left by that week: of the past class, then of the current one."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    """Files and students that a join could not place."""

    def find(self, column: str) -> str:
        """The past column that a user means, by its title or by its header in the file."""
        return find_column(column, self.past.frame.columns, self.assembled.table.frame.columns)


class CoverageError(InputError):
    """The user has to say whether the logs in `files` are the whole class's, or take them away."""

    def __init__(self, doubt: Doubt) -> None:
        super().__init__(doubt.text)
        self.files = doubt.files


def require_coverage(files: Assembled | None) -> None:
    if files and files.doubts:
        raise CoverageError(files.doubts[0])


def make_cohorts(
    past: Assembled, current: Assembled | None, settings: DataSettings, usual: Cut | None = None
) -> Cohorts:
    """Both arguments cover the whole of their logs. The `usual` cut is for when nothing else gives one."""
    require_coverage(past)
    require_coverage(current)
    week, notes = settings.plan.as_of_week, []
    so_far = _weeks_so_far(past, current, settings.current_term)
    if so_far is not None and (week is None or (current and falls_short(so_far, week))):
        usual = cut_at_current(so_far)
    if usual:
        week, notes = usual.week, [usual.note]
    if week is not None:
        past, current = past.at(week), current and current.at(week)
    warnings = (*join_warnings(past), *(join_warnings(current) if current else ()))
    table = titled(past.table)
    term = term_column(table, settings.term_column or past.term)
    learn, listing = _split_terms(table, term, settings, has_current=current is not None)
    left = [table.take(learn & past.left)]
    now = None
    if current is not None:
        now, gone = current_class(current, settings.term_column, settings.current_term)
        left.append(gone)
    elif listing.any():
        now, gone = _still_here(past, table, listing)
        left.append(gone)
    return Cohorts(table.take(learn & ~past.left), now, term, past, tuple(left), tuple(notes), warnings)


def current_class(files: Assembled, column: str | None, term: str | None) -> tuple[Table, Table]:
    """The students to list, and those who have left."""
    table = titled(files.table)
    rows = np.ones(len(table.frame), bool)
    if term is not None:
        rows = _in_terms(table, term_column(table, column or files.term), [term])
    return _still_here(files, table, rows)


def _still_here(files: Assembled, table: Table, rows: NDArray[np.bool_]) -> tuple[Table, Table]:
    """Split current students. With no cut, the files are as of today."""
    students = table.take(rows)
    left = has_left_by_now(students) if files.plan.as_of_week is None else files.left[rows]
    return students.take(~left), students.take(left)


def term_column(table: Table, chosen: str | None) -> str | None:
    if chosen:
        return find_column(chosen, table.frame.columns)
    return next(
        (name for name in table.frame.columns if name in meaning.PERIOD and len(terms(table, name)) > 1), None
    )


def terms(table: Table, column: str) -> list[str]:
    return as_labels(table.frame[column].dropna().drop_duplicates().sort_values()).tolist()


def _split_terms(
    table: Table, term: str | None, settings: DataSettings, has_current: bool
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The rows to learn from and the rows to list."""
    listing = np.zeros(len(table.frame), bool)
    if settings.current_term is not None and not has_current:
        listing = _in_terms(table, term, [settings.current_term])
    learn = _in_terms(table, term, settings.past_terms) if settings.past_terms else ~listing
    return learn & ~listing, listing


def _in_terms(table: Table, column: str | None, wanted: Sequence[str]) -> NDArray[np.bool_]:
    if column is None:
        raise InputError("No column tells the terms apart; choose the term column first.")
    known = {fold(term): term for term in terms(table, column)}
    if absent := [term for term in wanted if fold(term) not in known]:
        raise InputError(f"“{column}” has no term {listed(absent, 'or')}; it holds {listed(known.values())}.")
    labels: pd.Series = as_labels(table.frame[column])
    return labels.isin([known[fold(term)] for term in wanted]).to_numpy()


def join_warnings(files: Assembled) -> list[str]:
    unused = [name for use in files.files if use.choices.role == "unused" for name in use.names]
    warnings = [f"Not used, as it is not linked to the students: {listed(unused)}."] if unused else []
    warnings += files.warnings
    for report in files.unmatched:
        lacking, strangers = len(report.only_in_roster), len(report.only_in_file)
        if min(lacking, strangers) > len(files.table.frame) / 2:
            warnings.append(
                f"“{report.file}” lacks {counted(lacking, 'student')} of this class and has {strangers:,} others; "
                "check that it is from the same class and term."
            )
        if doubtful := len(report.near) + len(report.ambiguous):
            warnings.append(
                f"In “{report.file}”, {counted(doubtful, 'student')} could not be matched for sure."
            )
    return warnings


def falls_short(covered: float, week: float) -> bool:
    """Whether a log ends well before the cut. A few quiet days at its end do not count."""
    return covered < _WELL_SHORT * week


def _weeks_so_far(past: Assembled, current: Assembled | None, term: str | None) -> float | None:
    """How far the current term's logs go, if that is short of the past ones."""
    weeks = current.weeks if current else past.weeks
    now = [span for name, span in weeks.items() if fold(name) == fold(term)] if term else []
    if current and not now:
        # An export that goes on from last term holds that term's log too.
        now = [span for name, span in weeks.items() if name not in past.weeks] or list(weeks.values())
    return short_of(now, past)


def short_of(weeks: Sequence[float], past: Assembled) -> float | None:
    """The longest of these spans, if it is short of the past logs."""
    return max(weeks) if weeks and past.weeks and max(weeks) < _SHORTER * max(past.weeks.values()) else None


def weeks_covered(files: Assembled, students: Table) -> float | None:
    """How many weeks of the logs went into these students' counts."""
    weeks = files.weeks
    if files.term and files.term in students.columns:
        weeks = {term: weeks[term] for term in terms(students, files.term) if term in weeks} or weeks
    cut = files.plan.as_of_week
    return min(max(weeks.values()), np.inf if cut is None else cut) if weeks else None
