"""Find the header under any title rows, and flatten one that is stacked."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from dectree.tables.cells.dates import is_date
from dectree.tables.cells.quantities import parse_quantity
from dectree.tables.identity import is_identity_header
from dectree.tables.placeholders import BLANKS, state_among_marks

HEAD_ROWS = 30
MOST_STACKED = 3
# Columns that are judged; more would only repeat the evidence.
_JUDGED_COLUMNS = 30
_ENOUGH_DATA_ROWS = 3
_LETTERED_ID = re.compile(r"[A-Za-z]{1,2}\d+")
_BLANK, _VALUE, _GAP, _WORD = range(4)


@dataclass(frozen=True)
class Header:
    rows: range
    """Positions among the rows given; empty when the table has no header."""
    names: list[str]
    """One a column; empty where the header has none."""


def is_value(text: str) -> bool:
    """Whether a cell is a number or a date."""
    if text.replace(".", "", 1).isdecimal():
        return True
    return (
        any(map(str.isdigit, text))
        and not _LETTERED_ID.fullmatch(text)
        and (parse_quantity(text) is not None or is_date(text))
    )


def find_header(rows: list[list[str]], at: int | None = None) -> Header:
    """The header among a file's first rows that are not blank. `at` is the user's choice of its first row."""
    head = _Head(rows)
    anchor = head.best_row() if at is None else at
    if anchor is None:
        start = next(row for row in range(len(rows)) if head.filled[row] * 2 >= max(head.filled))
        return Header(range(start, start), [""] * len(rows[0]))
    first = last = anchor
    while at is None and last - first + 1 < MOST_STACKED and head.groups(first - 1, first):
        first -= 1
    while last - first + 1 < MOST_STACKED and head.continues(first, last + 1):
        last += 1
    return Header(range(first, last + 1), _flatten(rows[first : last + 1]))


def _sort_of(text: str) -> int:
    if text in BLANKS:
        return _BLANK
    if is_value(text):
        return _VALUE
    return _GAP if state_among_marks(text) else _WORD


class _Head:
    """The first rows, with what each cell and column looks like."""

    def __init__(self, rows: list[list[str]]) -> None:
        used = [at for at, column in enumerate(zip(*rows, strict=True)) if any(column)][:_JUDGED_COLUMNS]
        self.rows = [[row[at] for at in used] for row in rows]
        sorts = {text: _sort_of(text) for text in {text for row in self.rows for text in row}}
        self.sorts = [[sorts[text] for text in row] for row in self.rows]
        self.filled = [len(row) - row.count("") for row in self.rows]
        lower = self.sorts[len(rows) // 2 :]
        self.numeric = [column.count(_VALUE) > column.count(_WORD) for column in zip(*lower, strict=True)]

    @cached_property
    def repeats(self) -> list[Counter[str]]:
        """How often each text occurs in its column. A header printed again on each page counts once."""
        return [Counter(column) for column in zip(*{tuple(row) for row in self.rows}, strict=True)]

    def identities(self, row: int) -> list[int]:
        """The columns where this row says `Name`, `ID` or the like."""
        return [
            column
            for column, text in enumerate(self.rows[row])
            if self.sorts[row][column] == _WORD
            and not text.endswith((":", "："))
            and not any(map(str.isdigit, text))
            and self.repeats[column][text] <= MOST_STACKED
            and is_identity_header(text)
        ]

    def best_row(self) -> int | None:
        """The row most like a header, of those above the data."""
        scores, proven, data_rows = [], [], 0
        for row, sorts in enumerate(self.sorts):
            over_numbers = [sort for sort, numeric in zip(sorts, self.numeric, strict=True) if numeric]
            identities = len(self.identities(row))
            wide = self.filled[row] > 1 or max(self.filled) == 1
            labels = over_numbers.count(_WORD) + self._counts_up(row)
            proven.append(wide and (identities > 0 or labels > over_numbers.count(_VALUE) / 2))
            scores.append(wide * (self._new_words(row) + labels + 2 * identities))
            complete = self.filled[row] > 0.6 * max(self.filled)
            data_rows += complete and not proven[-1]
            if data_rows >= _ENOUGH_DATA_ROWS + 3 * (not any(proven)):
                break
        if any(proven):
            best = max(score for score, sure in zip(scores, proven, strict=True) if sure)
            if best >= 0.7 * max(scores):
                ties = [row for row, score in enumerate(scores) if proven[row] and score == best]
                return max(ties, key=lambda row: (self._tops_values(row), -row))
        row = next(row for row, score in enumerate(scores) if score >= 0.7 * max(scores))
        return None if _VALUE in self.sorts[row] and any(self.numeric) and len(self.rows) > 1 else row

    def _new_words(self, row: int) -> float:
        cells = zip(self.rows[row], self.sorts[row], self.repeats, strict=True)
        return sum(1 if seen[text] == 1 else 0.3 for text, sort, seen in cells if sort >= _GAP)

    def _tops_values(self, row: int) -> bool:
        return row + 1 < len(self.rows) and _VALUE in self.sorts[row + 1]

    def _counts_up(self, row: int) -> int:
        """How many numbers or dates label the columns, as weeks 1, 2, 3 or the days of a register do."""
        cells = [text for text, sort in zip(self.rows[row], self.sorts[row], strict=True) if sort == _VALUE]
        if len(cells) < 3 or row + 1 == len(self.rows):
            return 0
        if all(text.isdecimal() and len(text) < 5 for text in cells):
            return len(cells) * (row == 0 and all(int(b) - int(a) == 1 for a, b in pairwise(cells)))
        return len(cells) * (all(map(is_date, cells)) and not any(map(is_date, self.rows[-1])))

    def groups(self, upper: int, lower: int) -> bool:
        """Whether a row above the header names groups that its repeated or missing names need."""
        if upper < 0:
            return False
        above, below = self.rows[upper], self.rows[lower]
        times = Counter(below)
        needy = [
            at
            for at, text in enumerate(below)
            if (times[text] > 1 or above[at] == text if text else any(row[at] for row in self.rows[lower:]))
        ]
        caption = any(text.endswith((":", "：")) for text in above) or not any(above[1:])
        return not caption and any(above[at] for at in needy) and len(set(above) - {""}) > (above[0] != "")

    def continues(self, first: int, row: int) -> bool:
        """Whether a row under the header is more of it: it names no student and holds no marks."""
        if row + 1 >= len(self.rows):
            return False
        top, cells, sorts = self.rows[first], self.rows[row], self.sorts[row]
        labels = self.identities(first) or [0]
        if any(cells[at] not in ("", top[at]) for at in labels if top[at]):
            return False
        own = [at for at, text in enumerate(cells) if text not in BLANKS and text != top[at]]
        if not own or is_posting_row(cells):
            return False
        if not top[0] and not self.identities(first) and cells[0] and not self.identities(row):
            return False
        spans = any(not top[at] or top[at] == top[at - 1] for at in own)
        if all(sorts[at] == _WORD and self.repeats[at][cells[at]] == 1 for at in own):
            return spans or any(self.numeric[at] for at in own) or bool(self.identities(first))
        named_spans = (
            spans and all(any(top[: at + 1]) for at in own) and len({cells[at] for at in own}) < len(own)
        )
        return (
            named_spans
            and bool(self.identities(first))
            and all(self.repeats[at][cells[at]] == 1 for at in own)
        )


def is_posting_row(row: list[str]) -> bool:
    """Canvas puts a nameless row under the header to say which grades are posted by hand."""
    cells = {cell.casefold() for cell in row if cell}
    return "manual posting" in cells or cells == {"muted"}


def _flatten(rows: list[list[str]]) -> list[str]:
    """Join stacked rows. A name in an upper row, as a merged cell leaves it, spans the blanks to its right."""
    if len(rows) == 1:
        return rows[0]
    names, carried = [], [""] * len(rows)
    for column in zip(*rows, strict=True):
        column = tuple("" if level and text in BLANKS else text for level, text in enumerate(column))
        lowest = max((level for level, text in enumerate(column) if text), default=-1)
        for level, text in enumerate(column):
            if text or level > lowest:
                carried[level:] = [text] + [""] * (len(rows) - level - 1)
        names.append(" ".join(dict.fromkeys(filter(None, carried))))
    return names
