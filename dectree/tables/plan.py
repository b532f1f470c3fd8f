"""How several files become one class. Whatever is left at its default is proposed from the files."""

from dataclasses import dataclass
from typing import Literal

# roster: says who is in the class. student, class: adds columns per student or per class.
# log: one row an event. lookup: describes a log's items. unused: left out.
Role = Literal["roster", "student", "class", "log", "lookup", "unused"]

STUDY_MIN_COUNT = 50


@dataclass(frozen=True)
class Link:
    """Columns of a file that hold the same thing as columns of the roster (for a lookup: of its log).

    Several columns on one side are the parts of a name.
    """

    own: tuple[str, ...]
    other: tuple[str, ...]


@dataclass(frozen=True)
class FilePlan:
    """Choices for one file. `None` proposes, and an empty column name means "there is none"."""

    name: str = ""
    titles: tuple[str, ...] = ()
    """Its folded column titles, by which next term's file is known under another name."""
    role: Role | None = None
    stack: bool = True
    """Put it under other files that have the same columns."""
    key: tuple[Link, ...] | None = None
    accept_near: bool = False
    """Take keys that differ only in leading zeros, accents, punctuation or a middle name as the same."""
    spread: str | None = None
    """With several rows a student or class: the column whose values each get their own columns."""
    pick: tuple[str, ...] = ()
    """The values of `spread` to keep; all when empty."""
    time: str | None = None
    item: str | None = None
    amounts: tuple[str, ...] | None = None
    """A log's number columns to sum and average."""
    items: tuple[str, ...] | None = None
    """A log's items that get a column each; the rest are pooled."""


@dataclass(frozen=True)
class Plan:
    """Choices for all files. One plan serves the past and the current class."""

    as_of_week: float | None = None
    """Use only what was known at the end of this week, counted from each term's own start."""
    starts: tuple[str, ...] = ()
    """First days of term as ISO dates. Each applies to the term whose log begins around it."""
    files: tuple[FilePlan, ...] = ()
    merges: tuple[tuple[str, str], ...] = ()
    """Pairs of an item and the name to count it under. An item paired with itself stays apart."""
    min_count: int | None = None
    """Items with fewer events are pooled as "other". By default it grows with the log."""
    conduct_start: float = 100.0
    next_term: bool = False
    """Put the following term's conduct score beside each term's events."""
    staff: tuple[str, ...] | None = None
    """Who to leave out when a log comes without a roster. A log that has none of them proposes its own."""
    complete_logs: tuple[str, ...] = ()
    """Files of which the user has said that whoever is not in them did nothing."""
