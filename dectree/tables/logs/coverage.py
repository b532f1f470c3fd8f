"""Whether a student with no event did nothing, or the log was exported without them."""

import numpy as np
import pandas as pd

from dectree.tables.assembled import Unmatched
from dectree.tables.joins import meaning
from dectree.tables.joins.cells import Floats, Ints, Mask
from dectree.tables.joins.coded import coded
from dectree.tables.logs.layout import Layout
from dectree.tables.table import Table
from dectree.wording import counted

_FEW, _UNLIKELY = 5, 0.001
_MANY, _MANY_WHO_WORK = 0.4, 0.25
# Their marks as a share of the marks of those who have events.
_IDLE, _WORKING = 0.6, 0.8
_HARDLY_USED, _RARE = {"activity": 2, "work": 1}, 0.15


def in_unlogged_section(roster: Table, first_row: Ints, scope: Ints, logged: Mask) -> Mask:
    """Per student: nobody in their section has an event, which the other sections make too odd for chance."""
    section = coded(roster, *meaning.titled(roster, meaning.CLASS)[:1]).codes[first_row]
    groups = pd.Series(logged).groupby([scope, section])
    empty, size = ~groups.transform("any").to_numpy(), groups.transform("size").to_numpy()
    if empty.all():
        return np.zeros(len(logged), bool)
    found: Mask = empty & (section >= 0) & (size >= _FEW) & ((1 - logged[~empty].mean()) ** size < _UNLIKELY)
    return found


def doubted(
    roster: Table, first_row: Ints, scope: Ints, events: Ints, layout: Layout, unmatched: Unmatched
) -> tuple[Mask, str]:
    """The students with no event whom the log may not cover, and why. The arrays are per student.

    Where many do nothing, many others do hardly anything, and those who do nothing have poor marks.
    """
    absent, marks = events == 0, _marks(roster)[first_row]
    foreign = len(unmatched.only_in_file) > max(absent.sum() / 2, (~absent).sum() / 4)
    found = np.zeros(len(events), bool)
    for rows in pd.Series(scope).groupby(scope).indices.values():
        out, own = absent[rows], marks[rows]
        if out.sum() < _FEW or out.all():
            continue
        level = own[out].mean() / own[~out].mean() if own[~out].any() else np.nan
        in_full_use = (events[rows][~out] <= _HARDLY_USED[layout.sort]).mean() < _RARE
        many = out.mean() >= (_MANY_WHO_WORK if level >= _WORKING else _MANY)
        found[rows] = out & (many and (foreign or in_full_use) and not level < _IDLE)
    if not found.any():
        return found, ""
    guess = "so it may be the log of only part of the class"
    if foreign:
        guess = f"and has {len(unmatched.only_in_file):,} others, so it may be from another class or term"
    return found, (
        f"“{unmatched.file}” has no event for {found.sum():,} of the {counted(len(events), 'student')}, {guess}; "
        "add the whole class's log, take this one away, or say that those students did nothing."
    )


def _marks(roster: Table) -> Floats:
    """Per row: the sum of the marks, each as a share of its column's mean. A blank is 0."""
    names = [name for name, column in roster.columns.items() if meaning.holds_marks(column)]
    marks = roster.frame[names].fillna(0).clip(lower=0)
    return (marks / marks.mean()).sum(axis=1).to_numpy(float)
