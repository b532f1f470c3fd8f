"""Each student's risk, with the rule behind it in a sentence."""

from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.analysis.rules.conditions import brief_premise, conditions_of, node_conditions
from dectree.analysis.rules.leaves import NOBODY
from dectree.trees.cells import read_labels
from dectree.trees.route import Reach, make_router, matrix_proba, matrix_reach, tested_values
from dectree.trees.tree import Split, Tree

MOST_CONDITIONS = 6
"""A reason sits in a table cell. The leaf's rule has the rest of a longer path."""
VISIBLE_DIFFERENCE = 0.005
"""Risks are shown in whole percent, so a smaller departure from the rule's record goes unremarked."""
FAR_APART = 0.15
"""A record further than this from the risk would contradict it, unless both are high or both low."""
_HIGH = 0.75


class Caveat(IntEnum):
    """Why a student does not simply meet a condition of their rule."""

    BLANK = 0
    UNSEEN = 1
    NEAR_CUT = 2
    AS_BLANK = 3


class ReasonParts(NamedTuple):
    conditions: list[str]
    record: str
    remarks: str


_SMOOTHED = "The risk also draws on other past students, so it differs from this record."
_SPREADS = [Caveat.BLANK, Caveat.UNSEEN, Caveat.NEAR_CUT]
_WORDING = {
    Caveat.BLANK: "no value for {}",
    Caveat.UNSEEN: "no similar past student had this {}",
    Caveat.NEAR_CUT: "near the cut on {}",
}


def explain(tree: Tree, X: pd.DataFrame, at_risk: Collection[int]) -> pd.DataFrame:
    """For each row of `X`, under its index: `risk`, the heaviest `leaf` and a `reason`.

    `at_risk` holds positions in `tree.classes`. Students share few distinct reasons, so each is written once.
    """
    classes = sorted(at_risk)
    values = tested_values(tree, X)
    risk = matrix_proba(make_router(tree), values)[:, classes].sum(axis=1)
    reached = matrix_reach(tree, values)
    leaf = _heaviest_leaves(reached, len(X))
    leaf_risk = tree.proba[:, classes].sum(axis=1)
    covered = tree.counts.sum(axis=1)
    record = tree.counts[:, classes].sum(axis=1) / np.maximum(covered, NOBODY)
    shown = (covered >= NOBODY) & ~_contradict(leaf_risk, record)
    record = np.where(shown, record, leaf_risk)
    differs = (np.abs(risk - record[leaf]) >= VISIBLE_DIFFERENCE) & shown[leaf]
    pull = (leaf_risk[reached.leaf] - leaf_risk[leaf][reached.row]) * np.sign(risk - record[leaf])[
        reached.row
    ]
    other = _heaviest_leaves(reached._replace(weight=reached.weight * pull.clip(0)), len(X))
    pulled = (np.abs(risk - record[leaf]) > FAR_APART) & (np.bincount(reached.row, pull > 0, len(X)) > 0)

    leaves, which_leaf = np.unique(leaf, return_inverse=True)
    rules = [
        f"{brief_premise(conditions, MOST_CONDITIONS)}: {record_text(tree, node, classes)}."
        for node, conditions in zip(leaves, conditions_of(tree, leaves), strict=True)
    ]
    facts = np.column_stack(
        [differs, np.where(pulled, other, 0), _caveats(tree, values, _blanks(tree, X, values), leaf)]
    )
    which_note = pd.DataFrame(facts).groupby(list(range(facts.shape[1])), sort=False).ngroup().to_numpy()
    examples = facts[np.unique(which_note, return_index=True)[1]]
    notes = [
        _note(tree, bool(apart), caveats) + (_other_rule(tree, node, classes) if node else "")
        for apart, node, *caveats in examples.tolist()
    ]
    reason = _column(rules, which_leaf, X.index) + _column(notes, which_note, X.index)
    return pd.DataFrame({"risk": risk, "leaf": leaf, "reason": reason}, index=X.index)


def reason_parts(tree: Tree, leaf: int, at_risk: Collection[int], reason: str) -> ReasonParts:
    """A reason from `explain` taken apart again, for a page with room to set it out."""
    record = record_text(tree, leaf, at_risk)
    conditions = [condition.brief for condition in node_conditions(tree, leaf)]
    return ReasonParts(conditions, record, reason.partition(f": {record}.")[2].strip())


def record_text(tree: Tree, node: int, at_risk: Collection[int]) -> str:
    """`18 of 25 past students like this were at risk`, unless so few say little and the risk is far off."""
    covered, hits = tree.counts[node].sum(), tree.counts[node, list(at_risk)].sum()
    if covered < NOBODY:
        return "no past student was like this, so the risk is that of the wider group"
    if covered < 1 - NOBODY:
        return "hardly any past student was like this"
    whole_covered, whole_hits = round(covered), round(hits)
    if _contradict(tree.proba[node, list(at_risk)].sum(), hits / covered):
        few = f"too few past students were just like this ({whole_covered:,})"
        return f"{few}, so the risk is estimated from similar ones"
    about = "about " if abs(covered - whole_covered) + abs(hits - whole_hits) >= NOBODY else ""
    students = "student like this was" if whole_covered == 1 else "students like this were"
    return f"{about}{whole_hits:,} of {whole_covered:,} past {students} at risk"


def _contradict(risk: NDArray[np.float64], record: NDArray[np.float64]) -> NDArray[np.bool_]:
    """6 of 6 beside 84% tells one story, and 0 of 4 beside 44% does not."""
    one_story = (np.minimum(risk, record) >= _HIGH) | (np.maximum(risk, record) <= 1 - _HIGH)
    return (np.abs(risk - record) > FAR_APART) & ~one_story


def _other_rule(tree: Tree, node: int, at_risk: Collection[int]) -> str:
    """The rule that draws a blended risk furthest from the student's own."""
    premise = brief_premise(node_conditions(tree, node), MOST_CONDITIONS)
    return f" With {premise}, the risk is {tree.proba[node, list(at_risk)].sum():.0%}."


def _column(texts: list[str], which: NDArray[np.integer], index: pd.Index) -> pd.Series:
    return pd.Series(texts, dtype="str").take(which).set_axis(index)


def _heaviest_leaves(reached: Reach, n_rows: int) -> NDArray[np.intp]:
    """(rows,): the leaf that takes most of each row; the first of equals."""
    most = np.zeros(n_rows)
    np.maximum.at(most, reached.row, reached.weight)
    best = np.flatnonzero(reached.weight == most[reached.row])
    return reached.leaf[best[np.diff(reached.row[best], prepend=-1) > 0]].astype(np.intp)


def _blanks(tree: Tree, X: pd.DataFrame, values: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Shaped as `values`, in which a category never seen is NaN as well."""
    blank, named = np.isnan(values), X.rename(columns=str)
    for i in np.unique(tree.attribute[tree.split == Split.CATEGORIES]):
        blank[i] = read_labels(named[tree.attributes[i].name])[0] < 0
    return blank


def _caveats(
    tree: Tree, values: NDArray[np.float64], blank: NDArray[np.bool_], leaf: NDArray[np.intp]
) -> NDArray[np.intp]:
    """(rows, caveats), walking all rows up from their leaves together.

    An entry is 0 if the caveat never applied. Otherwise it is 1 + the position of the attribute
    nearest the root that it applied to, negated if it applied to other attributes too.
    """
    found = np.zeros((len(leaf), len(Caveat)), dtype=np.intp)
    rows, nodes = np.arange(len(leaf)), leaf
    while nodes.any():
        rows, nodes = rows[nodes > 0], tree.parent[nodes[nodes > 0]]
        cells = tree.attribute[nodes], rows
        for caveat, applies in _caveats_at(tree, nodes, values[cells], blank[cells]).items():
            before, now = found[rows[applies], caveat], tree.attribute[nodes[applies]] + 1
            found[rows[applies], caveat] = np.where((before == 0) | (before == now), now, -now)
    return found


def _caveats_at(
    tree: Tree, nodes: NDArray[np.intp], values: NDArray[np.float64], blank: NDArray[np.bool_]
) -> dict[Caveat, NDArray[np.bool_]]:
    """Which caveats apply to rows standing at `nodes` with these encoded values."""
    unknown, spreads = np.isnan(values), tree.gap_branch[nodes] < 0
    numeric = tree.split[nodes] == Split.THRESHOLD
    coded = ~numeric & ~unknown
    no_branch = unknown.copy()
    no_branch[coded] = tree.branches[tree.branch_start[nodes[coded]] + values[coded].astype(np.intp)] < 0
    cut, (below, above) = tree.threshold[nodes], tree.blend[nodes].T
    return {
        Caveat.BLANK: blank & spreads,
        Caveat.UNSEEN: no_branch & ~blank & spreads,
        Caveat.NEAR_CUT: numeric & np.where(values <= cut, values > cut - below, values < cut + above),
        Caveat.AS_BLANK: unknown & ~blank & ~spreads,
    }


def _note(tree: Tree, differs: bool, caveats: list[int]) -> str:
    def names(caveat: Caveat) -> str:
        entry = caveats[caveat]
        return tree.attributes[abs(entry) - 1].name + (" (and more)" if entry < 0 else "")

    note = ""
    if caveats[Caveat.AS_BLANK]:
        note += f" No past student had this {names(Caveat.AS_BLANK)}, so it counts as blank."
    if causes := [_WORDING[caveat].format(names(caveat)) for caveat in _SPREADS if caveats[caveat]]:
        return f"{note} The risk blends this rule with others: {'; '.join(causes)}."
    return f"{note} {_SMOOTHED}" if differs else note
