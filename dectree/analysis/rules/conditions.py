"""What a branch, or the whole way down to a node, asks of a student."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from math import inf
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.trees.cells import read_labels, read_numbers
from dectree.trees.tree import Attribute, Split, Tree
from dectree.wording import cut_text, list_text, name_text

SHORTEST_RUN = 3
"""Fewer neighbouring bins than this are listed rather than written as `from A to C`."""


class Blanks(IntEnum):
    """How much of a student with no value meets a condition."""

    OUT = 0
    SHARED = 1
    IN = 2


@dataclass(frozen=True)
class Condition:
    """A number above `low` and up to `high`, or one of `categories`."""

    attribute: Attribute
    low: float = -inf
    high: float = inf
    categories: frozenset[int] | None = None
    """Positions in `attribute.categories`; None for a number."""
    blanks: Blanks = Blanks.SHARED

    def __and__(self, other: Self) -> Self:
        """Both conditions on the same attribute, as one."""
        return replace(
            self,
            low=max(self.low, other.low),
            high=min(self.high, other.high),
            categories=None if self.categories is None else self.categories & (other.categories or set()),
            blanks=min(self.blanks, other.blanks),
        )

    @property
    def text(self) -> str:
        """`40 < Quiz ≤ 60`, `Videos is S or M (or blank)`."""
        return self._sentence(brief=False)

    @property
    def brief(self) -> str:
        """`text`, with a cut's long tail of decimals left off."""
        return self._sentence(brief=True)

    @property
    def label(self) -> str:
        """`brief` without the attribute's name, for a branch of a drawing: `≤ 60 or blank`."""
        if whole := self._all_or_nothing():
            return whole
        values = self._bounds(brief=True) if self.categories is None else self._names()
        return f"{values} or blank" if self.blanks == Blanks.IN else values

    def holds(self, column: pd.Series) -> NDArray[np.bool_]:
        """(rows,): who meets the condition outright. A category never seen counts as a blank."""
        takes_blanks = self.blanks == Blanks.IN
        if self.categories is None:
            values = read_numbers(column)
            return np.where(np.isnan(values), takes_blanks, (self.low < values) & (values <= self.high))
        inside = {name: i in self.categories for i, name in enumerate(self.attribute.categories or ())}
        codes, names = read_labels(column)
        return np.array([*(inside.get(name, takes_blanks) for name in names), takes_blanks])[codes]

    def _sentence(self, brief: bool) -> str:
        name = self.attribute.name
        if whole := self._all_or_nothing():
            return f"{name} is {whole}"
        if self.categories is not None:
            text = f"{name} is {self._names()}"
        elif self.low > -inf and self.high < inf:
            text = f"{cut_text(self.low, brief)} < {name} ≤ {cut_text(self.high, brief)}"
        else:
            text = f"{name} {self._bounds(brief)}"
        return f"{text} (or blank)" if self.blanks == Blanks.IN else text

    def _all_or_nothing(self) -> str:
        """The wording when no value meets the condition, or every value does."""
        if self.categories is None:
            nothing, everything = self.low >= self.high, (self.low, self.high) == (-inf, inf)
        else:
            nothing = not self.categories
            everything = len(self.categories) == len(self.attribute.categories or ())
        if nothing:
            return "no possible value" if self.blanks == Blanks.OUT else "blank"
        if everything:
            return "not blank" if self.blanks == Blanks.OUT else "anything"
        return ""

    def _bounds(self, brief: bool) -> str:
        sides = [(">", self.low), ("≤", self.high)]
        return ", ".join(f"{sign} {cut_text(cut, brief)}" for sign, cut in sides if abs(cut) < inf)

    def _names(self) -> str:
        names = self.attribute.categories or ()
        inside = sorted(self.categories or ())
        if self.attribute.ordered and SHORTEST_RUN <= len(inside) == inside[-1] - inside[0] + 1:
            return f"from {name_text(names[inside[0]])} to {name_text(names[inside[-1]])}"
        if len(inside) > max(2, len(names) - len(inside)):
            outside = [name_text(names[i]) for i in sorted(set(range(len(names))).difference(inside))]
            return f"not {outside[0]}" if len(outside) == 1 else f"none of {list_text(outside, 'and')}"
        return list_text([name_text(names[i]) for i in inside])


def branch_condition(tree: Tree, node: int) -> Condition:
    """What sends a student from the node's parent to it. The root has no such condition."""
    parent = int(tree.parent[node])
    if parent < 0:
        raise ValueError("No branch leads to the root.")
    branch, gap_branch = node - tree.first_child[parent], tree.gap_branch[parent]
    blanks = Blanks.SHARED if gap_branch < 0 else Blanks.IN if gap_branch == branch else Blanks.OUT
    attribute = tree.attributes[tree.attribute[parent]]
    if tree.split[parent] == Split.THRESHOLD:
        cut = float(tree.threshold[parent])
        low, high = (cut, inf) if branch else (-inf, cut)
        return Condition(attribute, low, high, blanks=blanks)
    branches = tree.category_branches(parent)
    taken = np.flatnonzero(np.where(branches < 0, gap_branch, branches) == branch)
    return Condition(attribute, categories=frozenset(taken.tolist()), blanks=blanks)


def merge_conditions(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """One condition for each attribute, in order of first mention."""
    merged: dict[str, Condition] = {}
    for condition in conditions:
        name = condition.attribute.name
        merged[name] = merged[name] & condition if name in merged else condition
    return tuple(merged.values())


def node_conditions(tree: Tree, node: int) -> tuple[Condition, ...]:
    """Everything asked on the way from the root to `node`, merged."""
    return merge_conditions(branch_condition(tree, step) for step in tree.path(node)[1:])


def names_asked(tree: Tree, node: int) -> list[str]:
    """The attributes that are tested on the way to `node`, from the root down, repeats included."""
    return [tree.attributes[tree.attribute[above]].name for above in tree.path(node)[:-1]]


def conditions_of(tree: Tree, nodes: Iterable[int]) -> Iterator[tuple[Condition, ...]]:
    """`node_conditions` for many nodes, working out each shared ancestor once."""
    known: dict[int, tuple[Condition, ...]] = {0: ()}
    for node in nodes:
        above: tuple[Condition, ...] = ()
        for step in tree.path(node):
            if step not in known:
                known[step] = merge_conditions([*above, branch_condition(tree, step)])
            above = known[step]
        yield above


def brief_premise(conditions: Sequence[Condition], most: int | None = None) -> str:
    """`Quiz ≤ 60 and Videos is S`. Of more than `most` conditions, the later ones are only counted."""
    parts = [condition.brief for condition in conditions]
    if most is not None and len(parts) > most:
        parts[most - 1 :] = [f"{len(parts) - most + 1} more conditions"]
    return " and ".join(parts) or "All students"


def all_hold(conditions: Iterable[Condition], frame: pd.DataFrame) -> NDArray[np.bool_]:
    """(rows,): who meets every condition outright."""
    met, frame = np.ones(len(frame), dtype=bool), frame.rename(columns=str)
    for condition in conditions:
        met &= condition.holds(frame[condition.attribute.name])
    return met
