"""A training table, with each column coded once as ranks."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dectree.errors import InputError
from dectree.trees.cells import Cells, column_cells, column_names
from dectree.trees.encode import encode_table
from dectree.trees.kernels.encode import take_codes
from dectree.trees.kernels.state import Coded
from dectree.trees.memory import even_weights, is_even, scratch
from dectree.trees.threads import thread_count
from dectree.trees.tree import Attribute

MAX_CLASSES = 1000
"""Every node holds a count for each class, so an id given as the outcome would fill the memory."""


class Outline(NamedTuple):
    """What every fit asks about the columns. It is kept because a small fit would spend a tenth on asking."""

    most_branches: int
    fewest_categories: int
    """Zero if a column holds numbers."""
    has_gaps: bool


@dataclass(frozen=True, eq=False)
class Dataset:
    attributes: tuple[Attribute, ...]
    classes: tuple[str, ...]
    weights: NDArray[np.float64]
    coded: Coded
    outline: Outline
    folds: tuple[tuple[NDArray[np.bool_], NDArray[np.bool_]], ...] | None = None
    """Masks of the training and test rows that choose alpha, in place of folds drawn at random."""
    students: NDArray[np.integer] | None = None
    """One number for all the rows of a student, whom a forest then draws or leaves out together."""

    @property
    def n_rows(self) -> int:
        return len(self.weights)

    @property
    def total_weight(self) -> float:
        return self.weights.item(0) * self.n_rows if is_even(self.weights) else float(self.weights.sum())

    @property
    def y(self) -> NDArray[np.int32]:
        return self.coded.labels.view(np.int32)

    @property
    def codes(self) -> NDArray[np.int32]:
        """(attributes, rows): each value's position in `levels`. A gap has the code `len(levels)`."""
        return self.coded.codes.view(np.int32)

    def levels(self, attribute: int) -> NDArray[np.float64]:
        """A number's distinct values, ascending; for a category, 0, 1, 2 and so on."""
        column = self.coded.columns[attribute]
        if not column["numeric"]:
            return np.arange(column["levels"], dtype=np.float64)
        return self.coded.values[column["start"] : column["start"] + column["levels"]]

    def take(self, rows: NDArray[np.integer]) -> "Dataset":
        """These distinct rows, with the codes and levels that they have here."""
        codes = scratch(len(rows), len(self.attributes) * len(rows), np.uint32).reshape(
            len(self.attributes), len(rows)
        )
        take_codes(self.coded.codes, rows.astype(np.uint32, copy=False), codes)
        coded = self.coded._replace(codes=codes, labels=self.coded.labels.take(rows))
        weights = self.weights[: len(rows)] if is_even(self.weights) else self.weights[rows]
        return Dataset(self.attributes, self.classes, weights, coded, self.outline)

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        """(attributes, rows): numbers as they are, categories by position, NaN for a gap."""
        matrix = np.empty(self.codes.shape)
        for attribute, codes in enumerate(self.codes):
            matrix[attribute] = np.append(self.levels(attribute), np.nan)[codes]
        return matrix

    @cached_property
    def content_order(self) -> NDArray[np.int64]:
        """The rows by a hash of their cells. Draws made in this order do not depend on the table's own."""
        hashes = self.coded.labels.astype(np.uint64)
        for codes in self.coded.codes:
            hashes = (hashes ^ (hashes >> 29)) * np.uint64(0x9E3779B97F4A7C15) + codes
        return np.argsort(hashes)

    @cached_property
    def lead_rows(self) -> NDArray[np.int64]:
        """For each row, the one that stands for its student: their first in `content_order`."""
        if self.students is None:
            return np.arange(self.n_rows)
        _, first = np.unique(self.students[self.content_order], return_index=True)
        return self.content_order[first][np.unique(self.students, return_inverse=True)[1]]


def make_dataset(
    X: pd.DataFrame,
    y: ArrayLike,
    classes: tuple[str, ...],
    weights: ArrayLike | None = None,
    *,
    threads: int | None = None,
) -> Dataset:
    """`y` holds positions in `classes`. Numeric columns are numbers, and the others categories.

    An ordered categorical keeps its order and other categories are sorted. Unused ones are left out.
    """
    labels = np.asarray(y)
    if labels.shape != (len(X),):
        raise InputError("There must be one outcome for each row.")
    if len(labels) and (labels.dtype.kind not in "iub" or labels.min() < 0 or labels.max() >= len(classes)):
        raise InputError("Each row's outcome must be one of the classes.")
    checked = None if weights is None else checked_weights(weights, len(X))
    return code_columns(column_names(X), column_cells(X), labels, classes, checked, threads)


def code_columns(
    names: list[str],
    columns: list[Cells],
    y: NDArray[np.integer],
    classes: tuple[str, ...],
    weights: NDArray[np.float64] | None,
    threads: int | None,
) -> Dataset:
    """`make_dataset` for outcomes and weights that have been checked."""
    n_rows, labels = len(y), y.astype(np.uint32)
    _check_table(names, n_rows, len(classes))
    attributes, coded = encode_table(names, columns, labels, thread_count(threads, n_rows * len(names) // 2))
    sizes = [len(attribute.categories or ()) for attribute in attributes]
    outline = Outline(max(2, *sizes), min(sizes), True in coded.columns["has_gaps"].tolist())
    return Dataset(
        attributes, tuple(classes), even_weights(1.0, n_rows) if weights is None else weights, coded, outline
    )


def checked_weights(weights: ArrayLike, n_rows: int) -> NDArray[np.float64]:
    checked = np.array(weights, dtype=np.float64)
    if checked.shape != (n_rows,) or not np.isfinite(checked).all() or (checked < 0).any():
        raise InputError("There must be one weight for each row, and each must be a number of zero or more.")
    if not checked.any():
        raise InputError("Every row has a weight of zero, so there is nothing to learn from.")
    return checked


def _check_table(names: list[str], n_rows: int, n_classes: int) -> None:
    if not n_rows:
        raise InputError("There are no rows to learn from.")
    if not names:
        raise InputError("There is no column to learn from.")
    if len(set(names)) < len(names):
        raise InputError(f'More than one column is named "{Counter(names).most_common(1)[0][0]}".')
    if n_classes > MAX_CLASSES:
        raise InputError(
            f"The outcome has {n_classes:,} different values; a tree takes at most {MAX_CLASSES:,}."
        )
