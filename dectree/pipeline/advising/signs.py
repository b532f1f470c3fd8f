"""Each student's clearest warning sign, short enough for a row of the list."""

from collections import Counter

import numpy as np
import pandas as pd

from dectree.analysis.rules.conditions import names_asked
from dectree.pipeline.advising.whatif import value_text
from dectree.pipeline.stages.listing import Listing
from dectree.pipeline.stages.model import Model
from dectree.prepare.features import Feature

_NOTHING_DONE = "None of the work has been done"


def main_signs(listing: Listing) -> pd.Series:
    """By position, such as `4 (typical 7) · Quiz 2`. Empty where no answer on the student's path raised the risk.

    Of the answers that did, it is the one in which the student differs most from the class, so students who
    share a rule need not read alike.
    """
    risks, students = listing.risks, listing.students
    features = {e.feature.name: e.feature for model in listing.models for e in model.used}
    oddness = pd.DataFrame({name: _oddness(f, students.values[name]) for name, f in features.items()})
    chosen = np.full(len(risks), "", object)
    for rows in risks.groupby(["model", "leaf"]).indices.values():
        model, leaf = listing.model_at(rows[0]), risks["leaf"].iloc[rows[0]]
        if names := _raising(model, leaf):
            chosen[rows] = oddness[names].iloc[rows].idxmax(axis=1)
    signs = np.full(len(risks), "", object)
    for name, feature in features.items():
        rows = np.flatnonzero(chosen == name)
        signs[rows] = _texts(feature, students.values[name], students.not_done[name], rows)
    signs[risks["did_nothing"].to_numpy()] = _NOTHING_DONE
    return pd.Series(signs, dtype="category")


def _raising(model: Model, leaf: int) -> list[str]:
    """The features whose answers on the way to `leaf` add to the risk, largest first."""
    tree, path = model.tree, model.tree.path(leaf)
    owner = {attribute: e.feature.name for e in model.used for attribute in e.attributes}
    steps = np.diff(tree.proba[path][:, list(model.at_risk)].sum(axis=1))
    added = Counter[str]()
    for name, step in zip(names_asked(tree, leaf), steps, strict=True):
        added[owner[name]] += step
    return [name for name, total in added.most_common() if total > 0]


def _oddness(feature: Feature, values: pd.Series) -> pd.Series:
    """From 0 for a value in the middle of the class to 1 for a blank."""
    if feature.categories is None:
        return (2 * values.rank(pct=True) - 1).abs().clip(upper=0.99).fillna(1)
    return 1 - values.map(values.value_counts(normalize=True)).astype(float).fillna(0)


def _texts(feature: Feature, values: pd.Series, not_done: pd.Series, rows: np.ndarray) -> np.ndarray:
    """The figure comes first, since a narrow column cuts off the end."""
    has_median = feature.categories is None and values.count()
    typical = f" (typical {value_text(float(values.median()))})" if has_median else ""
    codes, distinct = pd.factorize(values.iloc[rows])
    figures = [*(value_text(value) + typical for value in distinct), "Not done", "Blank"]
    missing = (codes < 0) & not_done.to_numpy()[rows] & (feature.nature == "work")
    return np.array([f"{figure} · {feature.name}" for figure in figures], object)[codes - missing]
