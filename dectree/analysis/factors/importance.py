"""What a forest makes of the attributes: one forest for everyone, and one for each group."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dectree.analysis.factors.crosstab import grouped
from dectree.analysis.factors.ranking import labelled_dataset
from dectree.errors import InputError
from dectree.progress import Progress
from dectree.trees.bootstrap import Bootstrap
from dectree.trees.dataset import Dataset, make_dataset
from dectree.trees.forest import Forest, fit_forest
from dectree.trees.importance import gini_importance
from dectree.trees.params import Algorithm, ForestParams
from dectree.trees.route import node_counts
from dectree.wording import counted, free_name, listed

EVERYONE = "Everyone"
MOST_GROUPS, FEWEST_IN_GROUP, MOST_TREES = 12, 20, 5000
_LEAST_WOBBLE = 0.005
_TAIL = 0.2
_BEYOND_CHANCE = 3.0  # standard errors; out-of-bag votes share their trees, so the usual 2 would be too few


@dataclass(frozen=True, eq=False)
class Findings:
    """What one forest found. The trees themselves are not kept."""

    students: int
    errors: NDArray[np.float64]
    """(trees,): the out-of-bag error after each tree."""
    guessing_error: float
    """The error of always naming the commonest class."""
    beyond_chance: bool
    importance: pd.DataFrame
    """By attribute, highest first. `importance` is the fall in Gini impurity on the students that each tree
    left out, which many values cannot raise; `gini` is the textbook fall on its own sample. `scaled` and
    `gini_scaled` put the largest at 100."""

    @property
    def settles_at(self) -> int | None:
        """The number of trees from which the error stays within a standard error of where it ends.

        None if that is only so for the last fifth of the trees, which is too few to tell.
        """
        tail = self.errors[int(len(self.errors) * (1 - _TAIL)) :]
        end = float(tail.mean())
        wobble = max(_LEAST_WOBBLE, (end * (1 - end) / self.students) ** 0.5, 1 / self.students)
        astray = np.flatnonzero(~(np.abs(self.errors - end) <= wobble + 1e-12))
        settled = int(astray[-1]) + 1 if len(astray) else 0
        return settled + 1 if settled < len(self.errors) - len(tail) else None

    @property
    def settling_text(self) -> str:
        trees = self.settles_at
        return (
            f"The error settles at {counted(trees, 'tree')}."
            if trees
            else "The error is still moving; try more trees."
        )

    def top(self, count: int) -> pd.Series:
        """The `scaled` figures of the leading attributes; none if the forest only guessed."""
        scaled = self.importance["scaled"]
        return scaled[(scaled > 0) & self.beyond_chance].head(count)

    @property
    def text(self) -> str:
        if not len(leading := self.top(3)):
            return (
                "The forest was not clearly better than chance, so do not go by its order of the attributes."
            )
        error = self.errors[-1]
        still = ", but finds nobody with a rarer one" if error >= self.guessing_error else ""
        return (
            f"The forest leans most on {listed(leading.index)}. It is wrong for {error:.0%} of students it has not "
            f"seen; guessing the commonest result is wrong for {self.guessing_error:.0%}{still}."
        )


@dataclass(frozen=True, eq=False)
class ForestReport:
    forests: Mapping[str, Findings]
    """Everyone's forest first, then each group's."""
    skipped: tuple[str, ...]
    """Groups with too few students or a single result, and all but the `MOST_GROUPS` largest."""

    @property
    def overall(self) -> Findings:
        return next(iter(self.forests.values()))

    @property
    def importance(self) -> pd.DataFrame:
        """Every forest's importance, by group and attribute."""
        return pd.concat({name: found.importance for name, found in self.forests.items()}, names=["group"])

    @property
    def errors(self) -> pd.DataFrame:
        """The out-of-bag error by number of trees and group."""
        errors = pd.DataFrame({name: found.errors for name, found in self.forests.items()})
        return errors.set_axis(pd.RangeIndex(1, len(errors) + 1, name="trees"))

    @property
    def summary(self) -> pd.DataFrame:
        """By group: `students`, the last `error`, `guessing_error` and `settles_at`."""
        rows = [(f.students, f.errors[-1], f.guessing_error, f.settles_at) for f in self.forests.values()]
        columns = ["students", "error", "guessing_error", "settles_at"]
        return pd.DataFrame(rows, pd.Index(self.forests, name="group"), columns).astype(
            {"settles_at": "Int64"}
        )

    @property
    def notes(self) -> list[str]:
        """Why some groups have no factors."""
        notes = []
        if guessing := [name for name, found in self.forests.items() if not found.beyond_chance]:
            notes.append(f"Not clearly better than chance: the forest for {listed(guessing)}.")
        if self.skipped:
            notes.append(
                f"No forest for {listed(self.skipped)}. A group needs {FEWEST_IN_GROUP} students and more than one "
                f"result, and only the {MOST_GROUPS} largest get one."
            )
        return notes

    def top(self, count: int = 5) -> pd.DataFrame:
        """By place and group: the leading attributes as text, such as `Truancy (100)`."""
        columns = {
            group: pd.Series(
                [f"{name} ({value:.0f})" for name, value in found.top(count).items()], dtype="str"
            )
            for group, found in self.forests.items()
        }
        return pd.DataFrame(columns).rename(index=lambda place: place + 1).rename_axis("place").fillna("")


def forest_importance(
    X: pd.DataFrame,
    y: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    students: ArrayLike | None = None,
    n_trees: int = 250,
    balanced: bool = True,
    algorithm: Algorithm = "cart",
    seed: int = 0,
    progress: Progress | None = None,
) -> ForestReport:
    """Grow a forest on all rows and, given `groups`, one on each group's rows. `y` holds classes.

    Rows that share a value in `students` are drawn or left out together.
    """
    params = ForestParams(n_trees, algorithm, balanced=balanced, seed=seed)
    if n_trees > MOST_TREES:
        raise InputError(f"A forest can have at most {MOST_TREES:,} trees.")
    X = pd.DataFrame(X)
    data = labelled_dataset(X, y)
    if len(data.classes) < 2:
        raise InputError("Every student has the same result, so a forest has nothing to learn.")
    members = {} if groups is None else _members(groups, len(X))
    usable = [name for name, rows in members.items() if len(rows) >= FEWEST_IN_GROUP and np.ptp(data.y[rows])]
    largest = sorted(usable, key=lambda name: -len(members[name]))[:MOST_GROUPS]
    sets = {free_name(EVERYONE, members): data} | {
        name: make_dataset(X.iloc[rows], data.y[rows], data.classes)
        for name, rows in members.items()
        if name in largest
    }
    if students is not None:
        numbers = _student_numbers(students, len(X))
        sets = {
            name: replace(each, students=numbers[members.get(name, slice(None))])
            for name, each in sets.items()
        }
    forests: dict[str, Findings] = {}

    def tell(done: float, doing: str) -> None:
        if progress:
            which = f"Forest {len(forests) + 1} of {len(sets)}. " if len(sets) > 1 else ""
            progress((len(forests) + done) / len(sets), which + doing)

    for name, subset in sets.items():
        forests[name] = _findings(fit_forest(subset, params, tell), subset)
    return ForestReport(forests, tuple(name for name in members if name not in largest))


def unseen_importance(forest: Forest, data: Dataset) -> NDArray[np.float64]:
    """(attributes,): the Gini importance, with each split judged by the rows that its tree left out.

    A split's fall in weight times impurity equals the sum, over its rows, of the rise in the share of the
    row's own class. Summed over left-out rows, that is zero on average for an attribute that means nothing.
    They are weighted to the class totals of the tree's sample, which keeps a balanced forest balanced.
    """
    bootstrap, total = Bootstrap(data, forest.params), np.zeros(len(data.attributes))
    for number, tree in enumerate(forest.trees):
        rows = bootstrap.draw(number).left_out
        y = data.y[rows]
        weights = tree.counts[0][y] / np.bincount(y)[y]
        counts, parent = node_counts(tree, data.matrix.take(rows, axis=1), y, weights), tree.parent[1:]
        rise = (counts[1:] * (tree.proba[1:] - tree.proba[parent])).sum(axis=1)
        total += np.bincount(tree.attribute[parent], rise, len(total))
    return total / len(forest.trees)


def _members(groups: ArrayLike, n_rows: int) -> dict[str, NDArray[np.intp]]:
    labels = grouped(groups, "group").cat.remove_unused_categories()
    if len(labels) != n_rows:
        raise InputError("There must be one group for each row.")
    codes = labels.cat.codes.to_numpy()
    return {name: np.flatnonzero(codes == code) for code, name in enumerate(labels.cat.categories)}


def _student_numbers(students: ArrayLike, n_rows: int) -> NDArray[np.intp]:
    numbers = pd.factorize(pd.Series(students))[0]
    if len(numbers) != n_rows or (numbers < 0).any():
        raise InputError("There must be one student for each row.")
    return numbers


def _findings(forest: Forest, data: Dataset) -> Findings:
    unseen, gini = unseen_importance(forest, data).clip(0), gini_importance(forest.trees)
    importance = pd.DataFrame(
        {"importance": unseen, "scaled": _scaled(unseen), "gini": gini, "gini_scaled": _scaled(gini)},
        pd.Index([attribute.name for attribute in data.attributes], name="attribute"),
    ).sort_values("importance", ascending=False, kind="stable")
    guessing_error = 1 - np.bincount(data.y).max() / data.n_rows
    return Findings(data.n_rows, forest.oob_error, guessing_error, _beyond_chance(forest, data), importance)


def _scaled(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values / (values.max() or 1) * 100


def _beyond_chance(forest: Forest, data: Dataset) -> bool:
    """Whether out-of-bag votes favour each student's own class more than they would with the classes shuffled."""
    judged = ~np.isnan(forest.oob_proba[:, 0]) & (data.lead_rows == np.arange(data.n_rows))
    if judged.sum() < 2:
        return False
    votes, truth = forest.oob_proba[judged], np.eye(len(data.classes))[data.y[judged]]
    variance = (np.cov(votes.T) * np.cov(truth.T)).sum() * (len(votes) - 1)
    return bool(((votes - votes.mean(axis=0)) * truth).sum() > _BEYOND_CHANCE * max(variance, 1e-12) ** 0.5)
