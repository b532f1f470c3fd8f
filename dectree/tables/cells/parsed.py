"""A column as the cell readers take it and give it back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dectree.tables.cells.quantities import Mark
from dectree.tables.placeholders import BLANKS, NULLS, state_among_marks
from dectree.tables.table import NOT_DONE, PRESENT, STATE_CODE, UNKNOWN, Kind
from dectree.tables.titles import tidy

# A column with more distinct texts is free text, not categories whose spellings should be merged.
MOST_CATEGORIES = 2_000
# Up to this many texts, a loop is quicker than compiling a pattern.
_FEW = 500
_NO_ROWS = np.empty(0, np.intp)
_UNTIDY = r"^[\s\p{Z}]|[\s\p{Z}]$|  |[\x00-\x1f\x{a0}\x{ad}\x{2000}-\x{202f}\x{3000}\x{feff}]"


class Hints(NamedTuple):
    """What the rest of the file, its platform and the user say about a column."""

    header: str = ""
    kind: Kind | None = None
    work: bool = False
    maximum: float | None = None
    mark: Mark | None = None
    """The file's decimal mark."""
    from_sheet: bool = False
    day_first: bool | None = None
    rewrites: tuple[tuple[str, str], ...] = ()
    """Patterns and their replacements, applied to each cell first."""
    keep_words: bool = False
    """A column of remarks: `缓考` is its value."""
    unused: bool = False
    """No model uses the column, so the order of its days and months is not worth a question."""


@dataclass
class Parsed:
    kind: Kind
    values: Any
    """An array with one entry a row."""
    states: NDArray[np.int8]
    """Codes of `STATE`."""
    word_rows: NDArray[np.intp] = field(default_factory=lambda: _NO_ROWS)
    words: Any = ()
    """The text at each of `word_rows`."""
    maximum: float | None = None
    remarks: tuple[str, ...] = ()
    """What was done, each the start of a note."""


class Distinct:
    """A column's texts, each once. The empty cell is among them as "", so every row has a code."""

    def __init__(self, cells: pa.ChunkedArray) -> None:
        self.cells = cells
        self.written = cells.unique()
        self.texts = _tidied(self.written.fill_null(""))

    @cached_property
    def codes(self) -> NDArray[np.int32]:
        """Each row's position in `texts`. A clean column of words never needs them."""
        return pc.index_in(self.cells, self.written).to_numpy()

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.texts))


def _tidied(texts: pa.Array) -> pa.Array:
    if len(texts) <= _FEW:
        return pa.array([tidy(text) for text in texts.to_pylist()], pa.string())
    untidy = pc.match_substring_regex(texts, _UNTIDY)
    if not untidy.true_count:
        return texts
    tidied = pa.array([tidy(text) for text in texts.filter(untidy).to_pylist()], pa.string())
    return pc.replace_with_mask(texts, untidy, tidied)


def is_gap(text: str) -> bool:
    return text in BLANKS or text.lower() in NULLS or state_among_marks(text) is not None


def texts_where(column: Distinct, mask: NDArray[np.bool_]) -> list[tuple[int, str]]:
    positions = np.flatnonzero(mask)
    return list(zip(positions.tolist(), column.texts.take(positions).to_pylist(), strict=True))


def spread(kind: Kind, values: Any, column: Distinct, gaps: NDArray[np.bool_]) -> Parsed:
    """Give each row the state and the word of its text. `gaps` marks the distinct texts with no value."""
    if not gaps.any():
        return Parsed(kind, values, np.zeros(len(column.codes), np.int8))
    states = np.full(len(gaps), STATE_CODE[PRESENT], np.int8)
    worded = np.zeros(len(gaps), bool)
    for position, text in texts_where(column, gaps):
        worded[position] = text not in BLANKS and text.lower() not in NULLS
        states[position] = STATE_CODE[(state_among_marks(text) or UNKNOWN) if worded[position] else NOT_DONE]
    parsed = Parsed(kind, values, states[column.codes])
    if worded.any():
        parsed.word_rows = np.flatnonzero(worded[column.codes])
        parsed.words = column.texts.take(column.codes[parsed.word_rows])
    return parsed
