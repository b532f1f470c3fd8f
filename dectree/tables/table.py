"""A table as understood: typed values, why a cell has none, and what is known of each column."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

PRESENT, NOT_DONE, EXCUSED, UNKNOWN = "present", "not done", "excused", "unknown"
STATE = pd.CategoricalDtype([PRESENT, NOT_DONE, EXCUSED, UNKNOWN])
STATE_CODE = {state: code for code, state in enumerate(STATE.categories)}

# number: float64. id, text: str. date: datetime64. grade: ordered categorical, worst first.
Kind = Literal["number", "id", "text", "date", "grade"]


@dataclass(frozen=True)
class Column:
    """What a file says about one of its columns."""

    kind: Kind
    title: str
    """The header without what changes between terms: `Quiz 1` for `Quiz 1 (101)`."""
    maximum: float | None = None
    """The most that can be earned, in the unit of the values."""
    due: pd.Timestamp | None = None
    work: bool = False
    """The layout shows that this is a piece of work that students hand in."""
    accrues: bool = False
    """A count or sum from a log, which grows as the term goes on."""
    gives_away: str = ""
    """Why the column would give the result away, such as "a Canvas total"."""
    bookkeeping: str = ""
    """Why the column says nothing about a student, such as "the time of the export"."""
    rescaled: tuple[float, float] | None = None
    """The total that some of its marks were taken to be out of, and the one that they were brought to."""


@dataclass(frozen=True)
class Source:
    """How a file was opened. `ReadOptions` overrides each choice."""

    sheets: tuple[str, ...] = ()
    """Every sheet of a workbook that holds anything."""
    sheet: str | None = None
    """The sheet that was read; None for a text file, or when several sheets were joined."""
    header_row: int | None = None
    """Counted from 1; 0 when the file has no header."""
    encoding: str | None = None
    """None for a workbook."""


@dataclass(frozen=True, eq=False)
class Table:
    """One row a student or event. The index holds each row's number in its file, counted from 1."""

    name: str
    frame: pd.DataFrame
    states: pd.DataFrame
    """Same labels as `frame`, of dtype `STATE`: why a cell has no value."""
    columns: Mapping[str, Column]
    platform: str = ""
    notes: tuple[str, ...] = ()
    """What was done to the file, in plain sentences."""
    words: Mapping[str, pd.Series] = field(default_factory=dict)
    """By column, then by row: the text of each cell that gave no value and was not blank or a dash.

    It tells `缺考` (absent) from a mark that is not in yet. Columns with no such cell are left out.
    """
    source: Source = Source()

    def take(self, rows: NDArray[np.bool_]) -> Self:
        """The rows where the mask is true."""
        frame = self.frame[rows]
        words = {name: cells[cells.index.isin(frame.index)] for name, cells in self.words.items()}
        words = {name: cells for name, cells in words.items() if len(cells)}
        return replace(self, frame=frame, states=self.states[rows], words=words)
