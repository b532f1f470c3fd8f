"""What is remembered of each column, so that another file is prepared as the training file was."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dectree.prepare import vocabulary as say
from dectree.prepare.cleaning import Limits
from dectree.prepare.roles import is_coursework
from dectree.tables.grades import grade_order
from dectree.tables.placeholders import state_among_marks
from dectree.tables.table import NOT_DONE, Column, Table
from dectree.tables.titles import fold
from dectree.wording import as_labels

# work: something a student does, of which more is better. shortfall: more is worse. unclear: a number that
# could be a mark. optional: work that is never held against anyone. fact: everything else.
Nature = Literal["work", "shortfall", "unclear", "optional", "fact"]
NOT_HANDED_IN = "Assignments not handed in"
_ENOUGH = 10
QUANTILES = np.linspace(0, 1, 41)


@dataclass(frozen=True)
class Feature:
    """A column of the past class. It holds summaries, never a student's row."""

    name: str
    nature: Nature
    categories: tuple[str, ...] | None = None
    ordered: bool = False
    accrues: bool = False
    maximum: float | None = None
    limits: Limits = Limits()
    filled: float = 1.0
    """The share of past students for whom `is_filled` holds."""
    quantiles: tuple[float, ...] = ()
    parts: tuple[str, ...] = ()
    """For the count of work not handed in: the features that it counts."""

    @property
    def sources(self) -> tuple[str, ...]:
        """The columns that it is made from."""
        return self.parts or (self.name,)

    @property
    def may_be_work(self) -> bool:
        return self.nature in ("work", "unclear")

    def is_filled(self, values: pd.Series) -> NDArray[np.bool_]:
        """Some gradebooks show a mark that is still to come as 0, or as "Not completed". Neither counts."""
        if self.may_be_work and not self.accrues and values.dtype.kind == "f":
            return np.nan_to_num(values.to_numpy()) != 0
        if self.nature == "work" and self.categories and not self.ordered:
            values = values.mask(values.isin(list(filter(_says_undone, values.dropna().unique()))))
        return values.notna().to_numpy()

    def clash(self, values: pd.Series) -> str:
        """Why another file's column cannot stand for this one, or ""."""
        conformed = self.conform(values)
        if self.categories is None:
            words = conformed.count() < values.count() / 2
            return "numbers in the past class but words in the current one" if words else ""
        if values.count() >= _ENOUGH and conformed.isin(self.categories).sum() < values.count() / 2:
            return "most of its values in the current class are new"
        return ""

    def conform(self, values: pd.Series) -> pd.Series:
        """Another file's column in this one's type and spelling. A new category stays as it is."""
        if self.categories is None:
            numbers = (
                values if values.dtype.kind == "f" else pd.to_numeric(as_labels(values), errors="coerce")
            )
            return numbers.astype(float)
        labels = as_labels(values)
        spelling = {_answer(category): category for category in self.categories}
        if self.ordered:
            spelling = _nearest_grades(self.categories, labels.dropna().unique().tolist()) | spelling
        respelt = {
            label: label if label in self.categories else spelling.get(_answer(label), label)
            for label in labels.dropna().unique()
        }
        categories = [*self.categories, *sorted(set(respelt.values()) - set(self.categories))]
        if any(old != new for old, new in respelt.items()):
            labels = labels.map(respelt)
        return labels.astype(pd.CategoricalDtype(categories, ordered=self.ordered))


@dataclass(frozen=True, eq=False)
class Inputs:
    """Students by features, before blanks are read and bins are cut."""

    values: pd.DataFrame
    not_done: pd.DataFrame
    """True where a cell is blank or marked as not handed in; excused and unknown cells are False."""

    def take(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Inputs":
        return Inputs(self.values.iloc[rows], self.not_done.iloc[rows])


def describe(table: Table, categories: Mapping[str, bool], limits: Mapping[str, Limits]) -> list[Feature]:
    """A feature for each column in `categories`, which tells whether its values are labels."""
    features = [
        _describe(name, table.columns[name], table.frame[name], category, limits.get(name, Limits()))
        for name, category in categories.items()
    ]
    alternatives = _alternatives(table, [f.name for f in features if f.may_be_work])
    return [replace(f, nature="optional") if f.name in alternatives else f for f in features]


def assignments(features: Sequence[Feature]) -> tuple[str, ...]:
    """The features that are a piece of work which everyone is to hand in."""
    work = [f for f in features if not f.accrues and f.filled >= 0.4 and f.name not in say.NOT_A_TALLY]
    return tuple(f.name for f in work if f.nature == "work") or tuple(
        f.name for f in work if f.nature == "unclear"
    )


def inputs(table: Table, features: Sequence[Feature]) -> Inputs:
    values: dict[str, ArrayLike] = {}
    not_done: dict[str, ArrayLike] = {}
    for feature in features:
        if feature.parts:
            values[feature.name] = (table.states[list(feature.parts)] == NOT_DONE).sum(axis=1).to_numpy(float)
            not_done[feature.name] = np.zeros(len(table.frame), bool)
        else:
            values[feature.name] = feature.conform(table.frame[feature.name]).array
            not_done[feature.name] = table.states[feature.name].array == NOT_DONE
    return Inputs(pd.DataFrame(values, table.frame.index), pd.DataFrame(not_done, table.frame.index))


def _describe(name: str, column: Column, values: pd.Series, category: bool, limits: Limits) -> Feature:
    if column.kind == "grade":
        feature = Feature(name, _nature(name, column, values), tuple(values.cat.categories), ordered=True)
    elif category:
        labels = as_labels(values.dropna().drop_duplicates().sort_values()).tolist()
        # The first category is what a blank counts as, where blanks are held against a student.
        labels.sort(key=_says_undone, reverse=True)
        is_work = any(map(_says_undone, labels[:1])) and name not in say.OPTIONAL
        feature = Feature(name, "work" if is_work else "fact", tuple(labels))
    else:
        numbers = values.dropna().to_numpy(float)
        quantiles = tuple(np.quantile(numbers, QUANTILES).tolist()) if len(numbers) else ()
        nature = _nature(name, column, values)
        if nature == "unclear" and ((numbers < 0).any() or np.isin(numbers, (0, 1)).all()):
            nature = "fact"
        counts = (name in say.ACTIVITY or name in say.SHORTFALL) and name not in say.MARK
        counts = counts or name in say.RUNNING
        accrues = column.accrues or (counts and name not in say.NOT_A_TALLY and not column.work)
        feature = Feature(name, nature, None, False, accrues, column.maximum, limits, quantiles=quantiles)
    return replace(feature, filled=float(feature.is_filled(values).mean()))


def _nature(name: str, column: Column, values: pd.Series) -> Nature:
    if name in say.OPTIONAL:
        return "optional"
    if column.work:
        return "work"
    if name in say.SHORTFALL:
        return "shortfall"
    if is_coursework(name, column, values):
        return "work"
    if name in say.BACKGROUND or any(name in topic for topic in say.SENSITIVE.values()):
        return "fact"
    return "work" if name in say.COURSEWORK or name in say.MARK or name in say.ACTIVITY else "unclear"


def _says_undone(label: object) -> bool:
    """`Not completed` or `未交`, but not `None`, which is as likely to be good news."""
    return str(label) in say.NEGATION and state_among_marks(str(label)) == NOT_DONE


def _answer(label: str) -> str:
    """Equal for two spellings of one answer, such as `Y` and `yes`."""
    plain = label.isalnum()
    return "yes" if plain and label in say.YES else "no" if plain and label in say.NO else fold(label)


def _nearest_grades(known: tuple[str, ...], found: list[str]) -> dict[str, str]:
    """Each grade, folded, to the nearest one that a past student had: a first F counts as the worst known."""
    order = [
        fold(grade) for grade in grade_order(list({fold(g): g for g in (*found, *known)}.values())) or ()
    ]
    return {
        grade: min(known, key=lambda other: abs(order.index(fold(other)) - place))
        for place, grade in enumerate(order)
    }


def _alternatives(table: Table, work: list[str]) -> set[str]:
    """Pieces of work of which students do one or the other."""
    done = table.frame[work].notna()
    done = done.loc[:, done.mean().between(0.02, 0.97)]
    matrix = done.to_numpy(np.float32)
    both = matrix.T @ matrix
    expected = np.outer(both.diagonal(), both.diagonal()) / len(matrix)
    return set(done.columns[((both <= 0.1 * expected) & (expected >= 3)).any(axis=1)])
