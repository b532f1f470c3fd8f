"""A course's factors: rankings with their stability, tables against results, repeats and forests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dectree.analysis.factors.correlation import Correlations, correlate
from dectree.analysis.factors.crosstab import CrossTable, cross_table, scores_by_group
from dectree.analysis.factors.importance import ForestReport, forest_importance
from dectree.errors import InputError
from dectree.pipeline.course import Course
from dectree.pipeline.settings import Selection
from dectree.pipeline.stages.conduct import conduct_rule, propose_conduct_bands
from dectree.pipeline.stages.model import rank
from dectree.prepare.bins import BinRule, Bins, checked_bins, learn_bins
from dectree.prepare.encoder import Encoding, encode
from dectree.prepare.roles import MAX_CATEGORIES
from dectree.trees.params import Algorithm
from dectree.wording import listed, number_text

FEW_NUMBERS = 8
_MOST_GROUP_VALUES = 60
_QUARTERS = BinRule("frequency", 4)


@dataclass(frozen=True, eq=False)
class Breakdown:
    """One factor against results."""

    table: CrossTable
    at_risk: tuple[str, ...]
    """Which of the table's results are at risk; none for the bands of another score."""
    scores: pd.DataFrame | None = None
    """As `scores_by_group` gives them; None when the results are not numbers."""


@dataclass(frozen=True)
class ForestChoices:
    by: str | None = None
    """The column whose groups each get a forest of their own."""
    n_trees: int = 250
    balanced: bool = True
    algorithm: Algorithm = "cart"


def stable_ranking(course: Course) -> pd.DataFrame:
    """`course.ranking` with each rank's usual range."""
    prepared = course.prepared
    return course.from_data(
        "stable ranking",
        lambda: rank(course.encodings, prepared.inputs, prepared.outcome, prepared.people.numbers),
        course.settings.model.bins,
    )


def repeats(course: Course) -> Correlations:
    """Between everything that is ranked, strongest attribute first, on the numbers before binning."""

    def compute() -> Correlations:
        numbers = encode(course.encodings, course.prepared.inputs, training=True, binned=False)
        return correlate(numbers[course.ranking.index])

    return course.from_data("repeats", compute, course.settings.model.bins)


def number_encodings(course: Course) -> dict[str, Encoding]:
    """By name, the ranked columns that can be cut into bins."""
    return {e.feature.name: e for e in course.encodings if e.feature.categories is None}


def factor_names(course: Course) -> list[str]:
    """Every column that can be tabulated: the ranked ones in order, then the rest. None names a student."""
    prepared, sizes = course.prepared, _distinct(course)
    usable = [
        name
        for name, decision in prepared.columns.decisions.items()
        if decision.role != "identity" and prepared.past.columns[name].kind != "date" and sizes[name]
        if not decision.category or sizes[name] <= min(MAX_CATEGORIES, max(12, len(prepared.past.frame) / 2))
    ]
    ranked = [name for name in course.ranking.index if name in prepared.inputs.values]
    return list(dict.fromkeys([*ranked, *usable]))


def score_names(course: Course) -> list[str]:
    """The columns of numbers that can be cut into bands, the outcome's first."""
    column, sizes = course.prepared.rule.column, _distinct(course)
    return [
        name for name in (column, *factor_names(course)) if is_number(course, name) and sizes.get(name, 2) > 1
    ]


def group_names(course: Course) -> list[str]:
    """The columns by which the class can be split into a few groups, the term's first."""
    sizes, term = _distinct(course), course.cohorts.term
    names = [*([term] if term else []), *course.prepared.people.groups, *factor_names(course)]
    return [
        name
        for name in dict.fromkeys(names)
        if name != course.prepared.rule.column
        if 1
        < sizes.get(name, 0)
        <= (FEW_NUMBERS if is_number(course, name) and name != term else _MOST_GROUP_VALUES)
    ]


def several_rows_each(course: Course) -> bool:
    """Whether some student is in the past class more than once, as with several terms."""
    numbers = course.prepared.people.numbers
    return len(pd.unique(numbers)) < len(numbers)


def is_number(course: Course, name: str) -> bool:
    decision = course.prepared.columns.decisions.get(name)
    return _values(course, name).dtype.kind == "f" and not (decision and decision.category)


def usual_bands(course: Course, score: str) -> Bins:
    """The outcome's own bands, or the bins chosen for the tree, or else quarters of the class."""
    rule, values = course.prepared.rule, _values(course, score)
    if score == rule.column and rule.kind == "bands":
        return rule.bands
    codes = course.prepared.outcome.codes
    chosen = learn_bins(values, codes, dict(course.settings.model.bins).get(score, BinRule()))
    if chosen and chosen.cuts:
        return chosen
    quarters = learn_bins(values, codes, _QUARTERS)
    return bands_at(course, score, quarters.cuts if quarters else ())


def bands_at(course: Course, column: str, cuts: tuple[float, ...], names: tuple[str, ...] = ()) -> Bins:
    """Unnamed bands of whole numbers read `0`, `1 to 4` and `5 or more`."""
    bins, values = checked_bins(column, cuts, names), _values(course, column).dropna()
    if names or not cuts or (np.append(values, cuts) % 1).any():
        return bins
    starts = [number_text(start) for start in (values.min(), *cuts)]
    spans = zip(starts, (number_text(cut - 1) for cut in cuts), strict=False)
    spelt = [low if low == high else f"{low} to {high}" for low, high in spans]
    return Bins(cuts, (spelt[0] if values.min() < cuts[0] else bins.names[0], *spelt[1:], bins.names[-1]))


def factor_bins(course: Course, factor: str) -> Bins | None:
    """How a factor is grouped by default. None keeps each value as a group."""
    chosen = dict(course.settings.model.bins).get(factor, BinRule()).method != "numeric"
    if is_number(course, factor) and (chosen or _values(course, factor).nunique() > FEW_NUMBERS):
        return usual_bands(course, factor)
    return None


def breakdown(
    course: Course, factor: str, bins: Bins | None = None, score: str | None = None, bands: Bins | None = None
) -> Breakdown:
    """The factor against the outcome's classes or, given `score`, against that column's bands.

    `bins` and `bands` replace the default grouping of the factor and of the score.
    """
    bins = bins or factor_bins(course, factor)
    bands = (bands or usual_bands(course, score)) if score else None

    def compute() -> Breakdown:
        groups = bins.apply(_values(course, factor)) if bins else _values(course, factor)
        students = course.prepared.people.numbers
        if score and bands:
            scores = _values(course, score)
            return Breakdown(
                cross_table(groups, bands.apply(scores), students), (), scores_by_group(groups, scores)
            )
        outcome = course.prepared.outcome
        return Breakdown(
            cross_table(groups, _results(course), students),
            outcome.at_risk_classes,
            None if outcome.grade is None else scores_by_group(groups, outcome.grade),
        )

    return course.from_data("breakdown", compute, factor, bins, score, bands, keep=8)


def conduct_by_term(course: Course) -> Breakdown:
    """Each term's own conduct bands, whatever the outcome is. With no terms, one row for everyone."""
    cohorts = course.cohorts
    proposed, rule = propose_conduct_bands(cohorts), conduct_rule(cohorts, course.settings.data.outcome)
    rule = rule if rule and rule.kind == "bands" else proposed
    frame = cohorts.past.frame
    terms = frame[cohorts.term] if cohorts.term else pd.Series("All", frame.index, name="Term")
    return Breakdown(cross_table(terms, rule.bands.apply(frame[proposed.column])), rule.at_risk)


def forest_report(course: Course, choices: ForestChoices) -> ForestReport:
    """On every attribute that is allowed in, whether or not it is among the tree's top few."""
    model = course.settings.model
    selection = model.selection if model.selection.by == "hand" else Selection()
    if choices.by is not None and choices.by not in group_names(course):
        others = f"; try {listed(group_names(course), 'or')}" if group_names(course) else ""
        raise InputError(f"“{choices.by}” does not split the past students into a few groups{others}.")

    def compute() -> ForestReport:
        training = course.with_settings(course.settings.with_model(selection=selection)).training
        return forest_importance(
            training.X,
            training.outcome.codes,
            groups=None if choices.by is None else _values(course, choices.by),
            students=course.prepared.people.numbers,
            n_trees=choices.n_trees,
            balanced=choices.balanced,
            algorithm=choices.algorithm,
            progress=course.progress,
        )

    return course.from_data("forest report", compute, model.bins, selection, choices, keep=8)


def _values(course: Course, name: str) -> pd.Series:
    prepared = course.prepared
    return (prepared.inputs.values if name in prepared.inputs.values else prepared.past.frame)[name]


def _distinct(course: Course) -> dict[str, int]:
    frame = course.prepared.past.frame
    return course.from_data("distinct", lambda: {name: frame[name].nunique() for name in frame.columns})


def _results(course: Course) -> pd.Series:
    """The outcome's classes, worst first."""
    rule, outcome = course.prepared.rule, course.prepared.outcome
    results = pd.Categorical.from_codes(outcome.codes.astype(np.int8), pd.Index(outcome.classes))
    order = rule.bands.names if rule.kind == "bands" else outcome.classes[::-1]
    return pd.Series(results.reorder_categories(list(order)), name=rule.column)
