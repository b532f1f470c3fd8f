"""A tree's rules made fewer and shorter as C4.5rules does it: an ordered list with a default."""

from dataclasses import dataclass, replace
from functools import cache
from math import factorial, log2
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dectree.analysis.rules.conditions import Condition, all_hold, branch_condition, merge_conditions
from dectree.analysis.rules.leaves import peopled_leaves
from dectree.analysis.rules.pruning import (
    Bits,
    as_bits,
    count,
    needed_conditions,
    pessimistic_error,
    shortest_subset,
)
from dectree.errors import InputError
from dectree.trees.tree import Tree

OTHERWISE = "no rule above applies"


@dataclass(frozen=True)
class ShortRule:
    conditions: tuple[Condition, ...]
    """Empty for the default."""
    predicted: int
    """A position in the classes."""
    covered: int = 0
    """Training rows that meet it and no earlier rule."""
    right: int = 0

    @property
    def premise(self) -> str:
        return " AND ".join(condition.text for condition in self.conditions) or OTHERWISE


@dataclass(frozen=True, eq=False)
class ShortRules:
    """The first rule that a row meets decides. A gap meets no condition, unless that condition says so."""

    rules: tuple[ShortRule, ...]
    """The last is the default."""
    classes: NDArray[Any]

    def first_rule(self, X: pd.DataFrame) -> NDArray[np.intp]:
        """(rows,): positions in `rules`."""
        first = np.zeros(len(X), np.intp)
        for position, rule in reversed(list(enumerate(self.rules))):
            first[all_hold(rule.conditions, X)] = position
        return first

    def predict(self, X: pd.DataFrame) -> NDArray[Any]:
        return self.classes[[rule.predicted for rule in self.rules]][self.first_rule(X)]

    def frame(self) -> pd.DataFrame:
        """In order: rule (from 1), if, then, covered, right and share_right."""
        frame = pd.DataFrame(
            [
                (number, rule.premise, self.classes[rule.predicted], rule.covered, rule.right)
                for number, rule in enumerate(self.rules, start=1)
            ],
            columns=["rule", "if", "then", "covered", "right"],
        )
        return frame.assign(share_right=frame["right"] / frame["covered"])


def simplify_rules(model: Any, X: pd.DataFrame, y: ArrayLike) -> ShortRules:
    """Shorter rules from a fitted tree classifier and the table and outcomes that it was fitted on."""
    if not hasattr(model, "tree_"):
        raise InputError("Shorter rules are made from a fitted TreeClassifier or RiskTreeClassifier.")
    if not isinstance(X, pd.DataFrame) or not set(model.tree_.used) <= set(X.columns):
        raise InputError("Shorter rules need the DataFrame, with named columns, that the tree was fitted on.")
    codes = pd.Index(model.classes_).get_indexer(pd.Index(np.asarray(y)))
    if len(codes) != len(X) or (codes < 0).any():
        raise InputError("Every row needs one of the outcomes that the tree was fitted on.")
    return replace(shorten(model.tree_, X, codes), classes=model.classes_)


def shorten(tree: Tree, X: pd.DataFrame, y: NDArray[np.integer]) -> ShortRules:
    """`y` holds positions in `tree.classes`."""
    rows = _Rows(tree, X, y)
    groups = [_best_subset(rules, rows) for rules in _generalised(tree, rows) if rules]
    ordered = _in_order([group for group in groups if group], rows)
    default = _default_class(ordered, rows)
    return ShortRules(_with_records(_polished(ordered, default, rows), default, rows), np.array(tree.classes))


@dataclass(frozen=True, eq=False)
class _Draft:
    conditions: tuple[Condition, ...]
    predicted: int
    cover: Bits
    error: float
    bits: float


class _Rows:
    def __init__(self, tree: Tree, X: pd.DataFrame, y: NDArray[np.integer]) -> None:
        X = X[tree.used]
        columns = dict(X.items())
        self.size = len(y)
        self.everyone = as_bits(np.ones(len(y), bool))
        self.members = np.array([as_bits(y == position) for position in range(len(tree.classes))])
        self.meeting = cache(lambda condition: as_bits(condition.holds(columns[condition.attribute.name])))
        # Naming an attribute, and then a category or a side and a cut.
        self.test_bits = {
            name: log2(len(tree.attributes)) + _branch_bits(values, attribute.categories)
            for attribute in tree.attributes
            if (values := X.get(name := attribute.name)) is not None
        }

    def left_by(self, rules: list[_Draft]) -> Bits:
        left = self.everyone.copy()
        for rule in rules:
            left &= ~rule.cover
        return left


def _branch_bits(values: pd.Series, categories: tuple[str, ...] | None) -> float:
    return log2(len(categories)) if categories else 1 + log2(max(values.nunique(), 1)) / 2


def _generalised(tree: Tree, rows: _Rows) -> list[list[_Draft]]:
    """For each class, its leaves' rules without needless conditions, and without repeats."""
    found: list[dict[frozenset[Condition], _Draft]] = [{} for _ in tree.classes]
    condition_at = cache(lambda node: branch_condition(tree, node))
    for leaf in np.setdiff1d(peopled_leaves(tree), [0]):
        path, predicted = [condition_at(node) for node in tree.path(leaf)[1:]], int(tree.proba[leaf].argmax())
        holds, others = np.array([rows.meeting(c) for c in path]), ~rows.members[predicted]
        kept = needed_conditions(holds, rows.everyone, others)
        cover = np.bitwise_and.reduce(holds[kept])
        covered, wrong = int(count(cover)), int(count(cover & others))
        # A rule must find its class more often than picking rows at random would.
        if (covered - wrong) * rows.size > covered * count(rows.members[predicted]):
            conditions = merge_conditions(path[i] for i in kept)
            bits = sum(rows.test_bits[path[i].attribute.name] for i in kept) - log2(factorial(len(kept)))
            draft = _Draft(conditions, predicted, cover, pessimistic_error(covered, wrong), bits)
            found[predicted].setdefault(frozenset(conditions), draft)
    return [list(rules.values()) for rules in found]


def _best_subset(rules: list[_Draft], rows: _Rows) -> list[_Draft]:
    """Of one class's rules; the surest come first."""
    covers, members = np.array([rule.cover for rule in rules]), rows.members[rules[0].predicted]
    chosen = shortest_subset(covers, [rule.bits for rule in rules], members, rows.size)
    return sorted((rules[i] for i in np.flatnonzero(chosen)), key=lambda rule: rule.error)


def _in_order(groups: list[list[_Draft]], rows: _Rows) -> list[_Draft]:
    """Next comes the class whose rules wrongly claim the fewest of the rows that are left."""
    ordered: list[_Draft] = []
    while groups:
        left = rows.left_by(ordered)
        wrong = [count(left & ~rows.left_by(group) & ~rows.members[group[0].predicted]) for group in groups]
        ordered += groups.pop(int(np.argmin(wrong)))
    return ordered


def _default_class(rules: list[_Draft], rows: _Rows) -> int:
    """The commonest among rows that no rule covers; on a tie, the commonest of all."""
    return int(np.lexsort((count(rows.members), count(rows.members & rows.left_by(rules))))[-1])


def _polished(rules: list[_Draft], default: int, rows: _Rows) -> list[_Draft]:
    """Take out, from the last up, each rule without which the list makes no more errors."""
    while True:
        left = np.bitwise_and.accumulate([rows.everyone, *(~rule.cover for rule in rules)])
        kept: list[_Draft] = []
        right_later = rows.members[default]
        for rule, reaching in zip(rules[::-1], left[-2::-1], strict=True):
            decided, own = rule.cover & reaching, rows.members[rule.predicted]
            if count(decided & own) > count(decided & right_later):
                kept.append(rule)
                right_later = (rule.cover & own) | (right_later & ~rule.cover)
        if len(kept) == len(rules):
            return rules
        rules = kept[::-1]


def _with_records(rules: list[_Draft], default: int, rows: _Rows) -> tuple[ShortRule, ...]:
    left, finished = rows.everyone, []
    for rule in [*rules, _Draft((), default, rows.everyone, 0.0, 0.0)]:
        decided, left = left & rule.cover, left & ~rule.cover
        right = count(decided & rows.members[rule.predicted])
        finished.append(ShortRule(rule.conditions, rule.predicted, int(count(decided)), int(right)))
    return tuple(finished)
