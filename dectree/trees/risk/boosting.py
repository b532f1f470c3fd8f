"""The other half of the teacher: boosted tables, which catch steps and interactions.

A table asks every student the same DEPTH questions and holds a log-odds for each set of answers.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.jit import kernel, step
from dectree.trees.risk.cuts import Floats
from dectree.trees.risk.grid import BINS, GAP, Codes

DEPTH = 4
CELLS = 1 << DEPTH
RATE = 0.1
RIDGE = 3.0
MOST_ROWS = 4000
"""That one table learns from."""
MOST_COLUMNS = 40
"""That one question is chosen from."""


@dataclass(frozen=True, eq=False)
class Tables:
    columns: NDArray[np.intp]
    """(tables, DEPTH): the column of each question."""
    answers: NDArray[np.int64]
    """(tables, DEPTH): bit b is set where bin b answers yes."""
    values: Floats
    """(tables, CELLS)"""
    gains: Floats
    """(columns,): how much each column's questions helped."""

    def log_odds(self, by_column: Codes) -> Floats:
        """What the tables add for each student, given codes as (columns, rows)."""
        out = np.zeros(by_column.shape[1])
        for table in zip(self.columns, self.answers, self.values, strict=True):
            _add_table(by_column, *table, out)
        return out


def fit_tables(
    by_column: Codes,
    grouped: NDArray[np.bool_],
    y: Floats,
    weights: Floats,
    base: float,
    rng: np.random.Generator,
) -> Tables:
    """Boost from the log-odds `base`. Codes are (columns, rows); more students earn more tables."""
    width, rows = by_column.shape
    count = int(np.clip(1.5 * np.sqrt(rows), 20, 120))
    tried = int(np.clip(width // 2, min(width, 2), MOST_COLUMNS))
    tables = Tables(
        np.zeros((count, DEPTH), np.intp),
        np.zeros((count, DEPTH), np.int64),
        np.zeros((count, CELLS)),
        np.zeros(width),
    )
    offers = rng.random((count, DEPTH, width)).argsort(axis=2)[..., :tried].copy()
    size = min(rows, MOST_ROWS)
    order = np.tile(rng.permutation(rows).astype(np.uint32), 2)
    odds = np.full(rows, base)
    room = np.empty((2, size)), np.empty(size, np.uint8), np.empty((BINS + 2, 2, CELLS))
    for index, start in enumerate(rng.integers(rows, size=count)):
        sample = order[start : start + size]
        table = tables.columns[index], tables.answers[index], tables.values[index]
        _fit_table(by_column, grouped, y, weights, odds, sample, offers[index], *room, *table, tables.gains)
        _add_table(by_column, *table, odds)
    return tables


@kernel
def _add_table(
    by_column: Codes, columns: NDArray[np.intp], answers: NDArray[np.int64], values: Floats, out: Floats
) -> None:
    for row in range(len(out)):
        cell = 0
        for level in range(DEPTH):
            cell |= (answers[level] >> by_column[columns[level], row] & 1) << level
        out[row] += values[cell]


@kernel
def _fit_table(
    by_column: Codes,
    grouped: NDArray[np.bool_],
    y: Floats,
    weights: Floats,
    odds: Floats,
    sample: NDArray[np.uint32],
    offers: NDArray[np.intp],
    slopes: Floats,
    cells: Codes,
    sums: Floats,
    columns: NDArray[np.intp],
    answers: NDArray[np.int64],
    values: Floats,
    gains: Floats,
) -> None:
    """One Newton step on the rows in `sample`. `slopes`, `cells` and `sums` are working space."""
    pull, mass = slopes[0], slopes[1]
    for i in range(len(sample)):
        risk = 1 / (1 + np.exp(-odds[sample[i]]))
        pull[i] = weights[sample[i]] * (y[sample[i]] - risk)
        mass[i] = weights[sample[i]] * risk * (1 - risk)
        cells[i] = 0
    for level in range(DEPTH):
        best = -1.0
        for column in offers[level]:
            _clear(sums, 1 << level)
            seen = np.int64(0)
            for i in range(len(sample)):
                code = by_column[column, sample[i]]
                sums[code, 0, cells[i]] += pull[i]
                sums[code, 1, cells[i]] += mass[i]
                seen |= 1 << code
            gain, answer = _best_question(sums, seen, grouped[column], 1 << level)
            if gain > best:
                best, columns[level], answers[level] = gain, column, answer
        gains[columns[level]] += best
        for i in range(len(sample)):
            cells[i] |= (answers[level] >> by_column[columns[level], sample[i]] & 1) << level
    _clear(sums, np.int64(CELLS))
    for i in range(len(sample)):
        values[cells[i]] += pull[i]
        sums[0, 1, cells[i]] += mass[i]
    for cell in range(CELLS):
        values[cell] *= RATE / (sums[0, 1, cell] + RIDGE)


@step
def _clear(sums: Floats, n_cells: int) -> None:
    for cell in range(n_cells):
        for code in range(BINS + 2):
            sums[code, 0, cell] = sums[code, 1, cell] = 0


@step
def _best_question(sums: Floats, seen: int, grouped: bool, n_cells: int) -> tuple[float, int]:
    """The best run of bins from the lowest, with or without blanks, or the best single category.

    `sums` is (BINS + 2, pull and mass, cells); its last two rows are zero and serve as working space.
    """
    total, yes = BINS, BINS + 1
    for code in range(BINS):
        for cell in range(n_cells):
            sums[total, 0, cell] += sums[code, 0, cell]
            sums[total, 1, cell] += sums[code, 1, cell]
    unsplit = 0.0
    for cell in range(n_cells):
        unsplit += sums[total, 0, cell] ** 2 / (sums[total, 1, cell] + RIDGE)
    best, answer = unsplit, 0
    keep = 0.0 if grouped else 1.0
    for code in range(GAP):
        if not seen >> code & 1:
            continue
        for cell in range(n_cells):
            sums[yes, 0, cell] = keep * sums[yes, 0, cell] + sums[code, 0, cell]
            sums[yes, 1, cell] = keep * sums[yes, 1, cell] + sums[code, 1, cell]
        for gaps in range(1 + (seen >> GAP)):
            gain = 0.0
            for cell in range(n_cells):
                pull = sums[yes, 0, cell] + gaps * sums[GAP, 0, cell]
                mass = sums[yes, 1, cell] + gaps * sums[GAP, 1, cell]
                gain += pull * pull / (mass + RIDGE)
                gain += (sums[total, 0, cell] - pull) ** 2 / (sums[total, 1, cell] - mass + RIDGE)
            if gain > best:
                best, answer = gain, (1 << code if grouped else (2 << code) - 1) | gaps << GAP
    return best - unsplit, answer
