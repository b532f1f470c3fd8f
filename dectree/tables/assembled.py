"""One class made from several files, and the account of how it was made."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.tables.plan import FilePlan, Plan
from dectree.tables.table import Table


@dataclass(frozen=True)
class Unmatched:
    """Who did not match between one file and the roster. Entries are keys as the files spell them."""

    file: str
    only_in_file: tuple[str, ...] = ()
    only_in_roster: tuple[str, ...] = ()
    ambiguous: tuple[str, ...] = ()
    """Keys that fit several students, or several rows that disagree. Their cells are unknown."""
    near: tuple[tuple[str, str], ...] = ()
    """Pairs (in the file, in the roster) that `FilePlan.accept_near` joins."""


@dataclass(frozen=True)
class Doubt:
    """Why a log may not be this whole class's."""

    text: str
    files: tuple[str, ...] = ()
    """What to put in `Plan.complete_logs` to settle it; empty when the log matches nobody."""


@dataclass(frozen=True)
class FileUse:
    """What a file, or a stack of like files, was taken for."""

    names: tuple[str, ...]
    choices: FilePlan
    """The choices in force, proposed ones included."""
    columns: tuple[str, ...]
    numbers: tuple[str, ...]
    """Those of its columns that hold numbers."""
    other_columns: tuple[str, ...] = ()
    """The columns that its key can be linked to."""
    spread_values: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class LogItems:
    """The kinds of event in one log, whatever the cut."""

    file: str
    counts: pd.DataFrame
    """Commonest first: `item` (after merging), `events`, `students`, `column` (empty when pooled)."""
    min_count: int
    merged: tuple[tuple[str, str], ...]
    """Pairs of a spelling and the item it was counted under."""
    similar: tuple[tuple[str, str], ...]
    """Pairs that look alike but were kept apart."""
    conduct: bool
    """It is a discipline log, whose events cost points."""


@dataclass(frozen=True, eq=False)
class Assembled:
    """The class table and what the pipeline needs to know about it."""

    table: Table
    """One row a student and term, with a unique index. Its notes say what was done."""
    key: tuple[str, ...]
    """The columns that identify a row; empty when the file names nobody."""
    term: str | None
    left: NDArray[np.bool_]
    """Per row: had already left by the cut. All false without a cut."""
    plan: Plan
    """The plan with what was learned, so that next term's files give the same columns. It names nobody."""
    at: Callable[[float | None], "Assembled"] = field(repr=False)
    """The same files as of another week, without matching them again."""
    unmatched: tuple[Unmatched, ...] = ()
    files: tuple[FileUse, ...] = ()
    weeks: Mapping[str, float] = field(default_factory=dict)
    """How many weeks the dated logs cover in each term ("" when there is one), whatever the cut."""
    starts: Mapping[str, pd.Timestamp] = field(default_factory=dict)
    """Each term's first day, where logs hold dates rather than day numbers."""
    items: tuple[LogItems, ...] = ()
    conduct: str | None = None
    """The conduct score's column. It is computed from the whole term's events, the same that are counted."""
    next_conduct: str | None = None
    """The following term's conduct score, with `Plan.next_term`. Unknown in a student's last term."""
    staff: tuple[str, ...] = ()
    """Who was left out of a log that came without a roster."""
    accounts: tuple[str, ...] = ()
    """Everyone in such a log, staff included."""
    doubts: tuple[Doubt, ...] = ()
    """Until they are settled, the cells that they concern are unknown."""
    warnings: tuple[str, ...] = ()
    """Sections that a log leaves out."""
