"""Readings that need more than one column."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dectree.tables.cells.parsed import Parsed
from dectree.tables.placeholders import DEFERRED, state_among_marks
from dectree.tables.reading import platforms
from dectree.tables.reading.draft import Draft
from dectree.tables.reading.notes import name_rows
from dectree.tables.table import EXCUSED, NOT_DONE, STATE_CODE
from dectree.tables.titles import fold

_EXAM = re.compile(
    r"final|exam|\bese\b|期末|考试|卷面|^(?:result|grade|mark|score|成绩|分数)\b", re.IGNORECASE
)
_REMARK = re.compile(
    r"remark|note|comment|status|reason|flag|备注|備註|状态|情况|标志|标识|原因", re.IGNORECASE
)


def link_gradescope(draft: Draft) -> None:
    """Take maxima from `X - Max Points`. Work never handed in shows a lateness of zero, which is no value."""
    by_header = {fold(name): each for name, each in draft.cells.items()}
    for name, marks in draft.numbers().items():
        points, time, lateness = (
            by_header.get(fold(name + suffix))
            for suffix in (platforms.MAX_POINTS, platforms.SUBMISSION_TIME, platforms.LATENESS)
        )
        if points is None or points.kind != "number":
            continue
        maximum = float(np.fmax.reduce(points.values, initial=0.0)) or None
        draft.columns[name] = replace(draft.columns[name], maximum=maximum, work=True)
        unmarked = np.isnan(marks.values)
        handed_in = np.zeros_like(unmarked) if time is None else ~pd.isna(time.values)
        marks.states[unmarked & handed_in] = STATE_CODE[EXCUSED]
        if lateness is not None and lateness.kind == "number":
            _clear(lateness, unmarked & ~handed_in, NOT_DONE)


def link_brightspace(draft: Draft) -> None:
    """A final grade comes as a numerator and a denominator; add the percentage that they make."""
    numbers = {fold(name): each for name, each in draft.numbers().items()}
    for name, top in draft.numbers().items():
        title, _, last = name.rpartition(" ")
        bottom = numbers.get(fold(f"{title} denominator"))
        if fold(last) != "numerator" or bottom is None or title in draft.cells:
            continue
        share = 100 * top.values / np.where(bottom.values > 0, bottom.values, np.nan)
        draft.cells[title] = Parsed("number", share, np.maximum(top.states, np.isnan(share)))
        draft.columns[title] = replace(draft.columns[name], title=title, maximum=100.0)
        draft.notes.append(f"“{title}” was added: the numerator as a percentage of the denominator.")


def link_chaoxing(draft: Draft) -> None:
    """The `状态` beside a blank `成绩` says whether the work is missing or waits to be marked."""
    for name, marks in draft.numbers().items():
        status = draft.cells.get(name.rpartition(" ")[0] + " 状态")
        if status is not None and status.kind == "text":
            waiting = _rows_where(status, lambda text: state_among_marks(text) == EXCUSED)
            _clear(marks, waiting.index[np.isnan(marks.values[waiting.index])].to_numpy(), EXCUSED)


def excuse_deferred(draft: Draft) -> None:
    """A deferred exam is no result yet: neither the 0 entered for it nor a total that counts that 0."""
    found = {
        name: said
        for name, each in draft.cells.items()
        if (each.kind == "text" or len(each.word_rows)) and (_REMARK.search(name) or _EXAM.search(name))
        if len(said := _rows_where(each, DEFERRED.search))
    }
    if not found:
        return
    remarks = pd.concat(found.values()).groupby(level=0).first()
    rows, numbers = remarks.index.to_numpy(), draft.numbers()
    totals = [name for name in numbers if draft.columns[name].gives_away not in ("", platforms.WEIGHTED_PART)]
    exams = [name for name in numbers if _EXAM.search(name) and name not in totals]
    beside = [before for before, name in pairwise(draft.cells) if name in found and before in numbers]
    exam = (exams or ([] if totals else beside))[-1:]
    unsat = ~(numbers[exam[0]].values[rows] > 0) if exam else np.zeros(len(rows), bool)
    changed: set[int] = set()
    for each in (numbers[name] for name in exam + totals):
        cleared = np.setdiff1d(rows[unsat | ~(each.values[rows] > 0)], each.word_rows)
        changed.update(draft.index[cleared[~np.isnan(each.values[cleared])]])
        _clear(each, cleared, EXCUSED)
        _add_words(each, cleared, remarks[cleared].to_numpy(object))
    for name in found.keys() - numbers.keys():
        draft.columns[name] = replace(draft.columns[name], gives_away="remarks on the exam")
    if changed:
        draft.notes.append(
            f"The exam was deferred in {name_rows(sorted(changed))}, so the 0 or total there is no result yet."
        )


def _texts_of(column: Parsed) -> set[str]:
    """The column's words and, if it is text, its values."""
    sources = [column.words, column.values] if column.kind == "text" else [column.words]
    return {
        text for cells in sources if len(cells) for text in pa.array(cells).unique().drop_null().to_pylist()
    }


def _rows_where(column: Parsed, test: Callable[[str], object]) -> pd.Series:
    """The words and texts of a column that pass a test, by position."""
    if not (passing := list(filter(test, _texts_of(column)))):
        return pd.Series(index=column.word_rows[:0], dtype="str")
    sources = [pd.Series(column.words, index=column.word_rows, dtype="str")]
    if column.kind == "text":
        sources.append(pd.Series(column.values))
    return pd.concat(texts[texts.isin(passing)] for texts in sources)


def _clear(numbers: Parsed, rows: NDArray[np.bool_] | NDArray[np.intp], state: str) -> None:
    numbers.values[rows] = np.nan
    numbers.states[rows] = STATE_CODE[state]


def _add_words(parsed: Parsed, rows: NDArray[np.intp], words: NDArray[np.object_]) -> None:
    rows = np.concatenate([parsed.word_rows, rows])
    order = np.argsort(rows)
    parsed.word_rows, parsed.words = (
        rows[order],
        np.concatenate([np.array(parsed.words, object), words])[order],
    )
