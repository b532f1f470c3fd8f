"""Columns of text to typed values and states. Distinct texts are parsed, not cells."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dectree.tables.cells import dates, marks
from dectree.tables.cells.batch import plain_numbers, sample_columns
from dectree.tables.cells.categories import as_code, as_grades, as_text
from dectree.tables.cells.parsed import (
    Distinct,
    Hints,
    Parsed,
    is_gap,
    spread,
    texts_where,
)
from dectree.tables.cells.quantities import parse_quantity
from dectree.tables.identity import identity_of, is_code_header
from dectree.tables.options import DateOrderError
from dectree.tables.placeholders import BLANKS, state_among_marks, state_anywhere
from dectree.tables.table import Kind

_GROUP_HEADER = re.compile(r"section|class|group|code|room|course|班|代码|编号", re.IGNORECASE)


def parse_columns(columns: Sequence[pa.ChunkedArray], hints: Sequence[Hints]) -> list[Parsed]:
    """Choose each column's type, unless its hints give it, and read every cell as that type."""
    columns = [_rewritten(*pair) for pair in zip(columns, hints, strict=True)]
    samples = sample_columns(columns)
    kinds = [each.kind or _kind_by_name(sample, each) for sample, each in zip(samples, hints, strict=True)]
    tried = [
        at
        for at, kind in enumerate(kinds)
        if kind in (None, "number") and _looks_plain(samples[at], hints[at])
    ]
    found = plain_numbers([columns[at] for at in tried], [hints[at].maximum for at in tried])
    plain = dict(zip(tried, found, strict=True))
    return [
        plain.get(at) or _parse_as(kind, columns[at], filled(samples[at]), hints[at])
        for at, kind in enumerate(kinds)
    ]


def parse_column(cells: pa.ChunkedArray, hints: Hints) -> Parsed:
    return parse_columns([cells], [hints])[0]


def filled(sample: list[str]) -> list[str]:
    """The cells that are not blank or a dash, without spaces around them."""
    return [text for text in map(str.strip, sample) if text not in BLANKS]


def _rewritten(cells: pa.ChunkedArray, hints: Hints) -> pa.ChunkedArray:
    for pattern, replacement in hints.rewrites:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def _parse_as(kind: Kind | None, cells: pa.ChunkedArray, sample: list[str], hints: Hints) -> Parsed:
    if kind == "date" or (kind is None and _mostly(dates.is_date, sample)):
        try:
            return _as_dates(cells, hints)
        except DateOrderError:
            if not hints.unused:
                raise
            kind = "text"
    if kind == "id" or (kind == "text" and _is_code(sample, hints)):
        return as_code(cells, kind)
    column = Distinct(cells)
    if kind == "text":
        return as_text(column, hints)
    if kind == "number" or (kind is None and _may_be_numbers(sample, hints)):
        numbers = marks.read_marks(column.texts, hints.mark, hints.from_sheet)
        if kind is None and _are_dates_among_zeros(column, numbers.values):
            return _parse_as("date", cells, sample, hints)
        if kind or _are_numbers(column, numbers.values, hints):
            return _as_numbers(column, numbers, hints)
    return as_grades(column, hints) or as_text(column, hints)


def _kind_by_name(sample: list[str], hints: Hints) -> Kind | None:
    """The type of a column whose digits, if any, are no quantity."""
    if hints.work or hints.maximum:
        return None
    sample = filled(sample)
    if dates.are_digit_dates(hints.header, sample):
        return "date"
    if identity := identity_of(hints.header, sample):
        return "id" if identity == "id" else "text"
    return "text" if _is_code(sample, hints) else None


def _is_code(sample: list[str], hints: Hints) -> bool:
    if is_code_header(hints.header):
        return True
    if not "".join(sample).isdecimal():
        return False
    padded = max((len(text) for text in sample if text[0] == "0"), default=0)
    return (
        padded > 2 or max(map(len, sample)) > 15 or (padded == 2 and bool(_GROUP_HEADER.search(hints.header)))
    )


def _looks_plain(sample: list[str], hints: Hints) -> bool:
    joined = "".join(sample)
    grouped = hints.mark == "," and not hints.from_sheet and "." in joined
    return not grouped and "-" not in sample and not joined.encode().translate(None, b"0123456789.-+eE")


def _mostly(test: Callable[[str], bool], sample: list[str]) -> bool:
    """Whether over half of the cells that are not placeholders pass."""
    counts = Counter(sample[:: 1 + len(sample) // 20])
    passed = sum(count for text, count in counts.items() if test(text))
    return passed > 0 and passed > sum(n for text, n in counts.items() if not is_gap(text)) / 2


def _may_be_numbers(sample: list[str], hints: Hints) -> bool:
    distinct = list(dict.fromkeys(sample))
    if any(parse_quantity(text) for text in distinct[:30]):
        return True
    return not (hints.keep_words and sample) and all(map(is_gap, distinct))


def _are_dates_among_zeros(column: Distinct, values: NDArray[np.float64]) -> bool:
    """Some systems write 0 for "never", so that the few real dates would pass for stray words."""
    if np.nan_to_num(values).any():
        return False
    return _mostly(dates.is_date, [text for _, text in texts_where(column, np.isnan(values))])


def _are_numbers(column: Distinct, values: NDArray[np.float64], hints: Hints) -> bool:
    """Stray words leave a column numeric. `1, 2, 3, more`, where the word is one of few answers, is not."""
    counts, read = column.counts(), ~np.isnan(values)
    unread = zip(column.texts.filter(pa.array(~read)).to_pylist(), counts[~read].tolist(), strict=True)
    words = {text: count for text, count in unread if text not in BLANKS}
    strays = [count for text, count in words.items() if not is_gap(text)]
    numbers = counts[read].sum()
    if not numbers:
        return not strays and (hints.work or all(map(state_anywhere, words)))
    if sum(strays) > numbers:
        return False
    an_answer = max(strays, default=0) >= max(4, 0.1 * numbers)
    return hints.work or read.sum() > 7 or not an_answer


def _as_numbers(column: Distinct, numbers: marks.Marks, hints: Hints) -> Parsed:
    values = numbers.values
    values[np.isin(values, marks.sentinels(values, hints.maximum))] = np.nan
    gaps = np.isnan(values)
    for position, text in texts_where(column, values == 0):
        if state_among_marks(text):  # `0 (缓考)`
            values[position], gaps[position] = np.nan, True
    parsed = spread("number", values[column.codes], column, gaps)
    return replace(parsed, maximum=numbers.maximum, remarks=numbers.remarks)


def _as_dates(cells: pa.ChunkedArray, hints: Hints) -> Parsed:
    """Moments in a log hardly repeat, so these are read by row."""
    found = dates.parse_dates(cells, hints.day_first)
    gaps = np.isnat(found.values)
    remarks = ["Dates have no year, so only the days between them count,"] * found.yearless
    if found.in_doubt:
        if len(np.unique(found.values[~gaps].astype("datetime64[D]"))) > 1:
            raise DateOrderError(
                f"In the column “{hints.header}”, {found.in_doubt} could have the day or the month first; "
                "say which comes first."
            )
        remarks.append("The only date was read with its day first")
    parsed = Parsed("date", found.values, gaps.view(np.int8), remarks=tuple(remarks))
    if np.count_nonzero(gaps) > cells.null_count:
        rows = np.flatnonzero(gaps)
        unread = Distinct(cells.filter(pa.array(gaps)))
        worded = spread("date", None, unread, np.ones(len(unread.texts), bool))
        parsed.states[rows], parsed.word_rows, parsed.words = (
            worded.states,
            rows[worded.word_rows],
            worded.words,
        )
    return parsed
