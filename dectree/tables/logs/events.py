"""A log matched to the roster and reduced to arrays, ready to be counted as of any day."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dectree.tables.assembled import Unmatched
from dectree.tables.joins import meaning
from dectree.tables.joins.cells import Cells, Floats, Ints, Mask, new_cells, pick
from dectree.tables.joins.coded import Coded, coded, first_rows, varies
from dectree.tables.joins.keys import Key
from dectree.tables.joins.match import match, namesakes, report
from dectree.tables.logs.clock import Days, days_of, term_end
from dectree.tables.logs.coverage import doubted, in_unlogged_section
from dectree.tables.logs.layout import Layout
from dectree.tables.table import UNKNOWN, Column, Table


@dataclass(frozen=True, eq=False)
class Matched:
    """A log whose events each belong to one student. Students are numbered as groups of roster rows."""

    log: Table
    layout: Layout
    kept: Mask
    """Per row of the log: it belongs to a student. All per-event arrays hold these rows only."""
    student: Ints
    """Per event."""
    of_row: Ints
    """Per roster row: its student, or -1 when the log can say nothing about it."""
    first_row: Ints
    """Per student: a roster row."""
    person: Ints
    """Per student: one number for all of a person's courses and terms."""
    scope: Ints
    """Per student: the course and term, in which everyone has the same work."""
    days: Days | None
    unmatched: Unmatched
    unlogged: int = 0
    """How many students are in a section that has no event at all."""
    doubt: str = ""
    """Why the log may not be this whole class's."""

    def numbers(self, name: str) -> Floats:
        """Per event: a number column."""
        return self.log.frame[name].to_numpy(float)[self.kept]

    def texts(self, name: str) -> Coded:
        """Per event: a text column."""
        values = coded(self.log, name)
        return Coded(values.codes[self.kept], values.labels)


def match_log(
    log: Table, layout: Layout, roster: Table, key: Key, accept_near: bool, complete: bool
) -> Matched:
    """Give each event to its student. Events of anyone else, such as staff, are left out.

    The user has said of a `complete` log that whoever is not in it did nothing.
    """
    found = match(log, roster, key, accept_near)
    ambiguous = namesakes(log, roster, key, found)
    if term := meaning.term_column(roster):
        ambiguous |= varies(found.other, coded(roster, term).codes, found.count)
    unmatched = report(log, roster, key, found, ambiguous)
    ambiguous &= np.bincount(found.own + 1, minlength=found.count + 1)[1:] > 0
    kept = pick(~ambiguous, found.own, False)
    student = found.own[kept]
    first_row = first_rows(found.other, found.count)
    scope = coded(roster, *meaning.context(roster)).codes[first_row] + 1
    silent = ambiguous.copy()
    if not accept_near and found.near:
        # Their events may be in the log under the other spelling, so zero would be a guess.
        spelling = coded(roster, *key[0].other)
        doubtful = np.isin(np.array(spelling.labels, dtype=object), [theirs for _, theirs in found.near])
        silent |= pick(doubtful, spelling.codes, False)[first_row]
    unlogged, doubt = np.zeros(found.count, bool), ""
    if layout.sort != "conduct":
        # A course with no event at all was not exported; its students were not idle.
        events = np.bincount(student, minlength=found.count)
        silent |= np.bincount(scope, weights=events)[scope] == 0
        if not complete:
            rows = np.flatnonzero(~silent)
            unlogged[rows] = in_unlogged_section(roster, first_row[rows], scope[rows], events[rows] > 0)
            silent |= unlogged
            rows = np.flatnonzero(~silent)
            silent[rows], doubt = doubted(
                roster, first_row[rows], scope[rows], events[rows], layout, unmatched
            )
    days = days_of(log, layout.time) if layout.time else None
    return Matched(
        log,
        layout,
        kept,
        student,
        of_row=np.where(pick(silent, found.other, True), -1, found.other),
        first_row=first_row,
        person=coded(roster, *key[0].other).codes[first_row],
        scope=scope,
        days=days and Days(days.values[kept], days.dated),
        unmatched=unmatched,
        unlogged=int(unlogged.sum()),
        doubt=doubt,
    )


@dataclass(frozen=True, eq=False)
class Events:
    """A matched log on its terms' calendars."""

    matched: Matched
    label: str
    """What its columns' names begin with. It comes from the log's content, as file names change."""
    term: Ints
    """Per student."""
    starts: Floats
    """Per term: its first day, since 1970."""

    @property
    def count(self) -> int:
        """How many students there are."""
        return len(self.term)

    @cached_property
    def day(self) -> Floats:
        """Per event: its day of term, or NaN."""
        if self.matched.days is None:
            return np.full(len(self.matched.student), np.nan, dtype=np.float32)
        return self.in_term(self.matched.days)

    def in_term(self, days: Days) -> Floats:
        """Per event: these days as days of the event's term."""
        return days.in_term(self.starts.astype(np.float32)[self.term][self.matched.student])

    @cached_property
    def ends(self) -> Floats:
        """Per term: the last day that the log covers."""
        parts = by_code(self.day, self.term[self.matched.student], len(self.starts))
        return np.array([term_end(days) for days in parts])

    def upto(self, cut: float | None) -> Mask:
        """Per event: it had happened by the cut. A log without times cannot be cut."""
        if cut is None or self.matched.days is None:
            return np.ones(len(self.day), dtype=bool)
        return self.day <= cut

    def today(self, cut: float | None) -> Floats:
        """Per student: the day of the cut, or the log's last if it ends sooner."""
        return np.fmin(self.ends, np.nan if cut is None else cut)[self.term]

    def total(self, events: Mask, weights: Floats | None = None) -> Floats:
        """Per student: how many of these events there are, or the sum of their weights."""
        chosen = None if weights is None else weights[events]
        return np.bincount(self.matched.student[events], chosen, self.count).astype(float)

    def cells(self, values: Floats, title: str, accrues: bool = False, gap: str = UNKNOWN) -> Cells:
        """One number a student as a column of the roster."""
        column = Column("number", title, accrues=accrues)
        return new_cells(values.astype(float), column, gap).gather(self.matched.of_row)


def by_code(values: Floats, codes: Ints, count: int) -> Sequence[Floats]:
    """The values split by their codes."""
    if count == 1:
        return [values]
    order = np.argsort(codes.astype(np.min_scalar_type(count)), kind="stable")
    return np.split(values[order], np.cumsum(np.bincount(codes, minlength=count))[:-1])
