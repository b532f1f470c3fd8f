"""The few sentences that say what reading did to a file."""

import numpy as np

from dectree.tables.reading.draft import Draft
from dectree.tables.reading.layout import Layout
from dectree.tables.table import EXCUSED, NOT_DONE, STATE_CODE, UNKNOWN
from dectree.wording import first_few

_MOST_NAMED, _MOST_ROWS = 5, 6
_LONGEST_QUOTE = 40


def quote(text: str) -> str:
    return f"“{text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + '…'}”"


def name_rows(rows: list[int]) -> str:
    """`row 3`, `rows 3 and 9`, or the first few and how many more."""
    return ("row " if len(rows) == 1 else "rows ") + first_few(rows, _MOST_ROWS)


def name_all(texts: list[str]) -> str:
    return first_few([quote(text) for text in texts], _MOST_NAMED)


def layout_notes(layout: Layout) -> list[str]:
    notes = []
    if not layout.header_row:
        notes.append("The file has no header, so its columns are numbered.")
    if layout.aside:
        listed = "; ".join(f"{name_rows(rows)} ({reason})" for reason, rows in layout.aside.items())
        notes.append(f"Set aside: {listed}.")
    if layout.short_rows:
        notes.append(f"The last cells of {name_rows(layout.short_rows)} are missing, and were read as blank.")
    return notes


def cell_notes(draft: Draft) -> list[str]:
    by_remark: dict[str, list[str]] = {}
    for name, each in draft.cells.items():
        for remark in each.remarks:
            by_remark.setdefault(remark, []).append(name)
    notes = [f"{remark} in {name_all(names)}." for remark, names in by_remark.items()]
    for state, meaning in ((NOT_DONE, "not done"), (EXCUSED, "excused or not yet marked")):
        if words := _words_of(draft, state):
            notes.append(f"Read as {meaning}: {name_all(words)}.")
    return notes + _unread(draft)


def _words_of(draft: Draft, state: str) -> list[str]:
    words: set[str] = set()
    for each in draft.cells.values():
        if len(each.word_rows):
            words.update(np.asarray(each.words)[each.states[each.word_rows] == STATE_CODE[state]])
    return sorted(words)


def _unread(draft: Draft) -> list[str]:
    shown: list[str] = []
    total = 0
    for name, each in draft.cells.items():
        if not len(each.word_rows):
            continue
        places = np.flatnonzero(each.states[each.word_rows] == STATE_CODE[UNKNOWN])
        total += len(places)
        for place in places[: 2 * _MOST_NAMED - len(shown)].tolist():
            row = draft.index[each.word_rows[place]]
            shown.append(f"{quote(str(each.words[place]))} in row {row} of {quote(name)}")
    named = first_few(shown, len(shown), total)
    return [f"Not a possible value, so treated as unknown: {named}."] if total else []
