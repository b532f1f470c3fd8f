"""Students beside the rest of their class, on what the tree asks about."""

import numpy as np
import pandas as pd

from dectree.analysis.rules.conditions import names_asked
from dectree.pipeline.advising.whatif import Case, value_text
from dectree.pipeline.stages.listing import Listing
from dectree.pipeline.stages.model import Model
from dectree.prepare.features import Feature, Inputs

STANDING_COLUMNS = ("Asked about", "Student", "Typical", "Place")
_FEW, _OFF_MIDDLE = 10, 0.6


def case_of(listing: Listing, position: int) -> Case:
    """In a back-test, with the tree of the fold that left this student out."""
    model = listing.model_at(position)
    asked, students = [encoding.feature.name for encoding in model.used], listing.students
    return Case(model, Inputs(students.values[asked], students.not_done[asked]).take(np.array([position])))


def against_class(listing: Listing, position: int, hide_few: bool = False) -> pd.DataFrame:
    """A row for each feature, those of the student's own rule first. Typical is the median, or the commonest.

    `hide_few` leaves out the figures of a class so small that they would tell of one classmate.
    """
    case = case_of(listing, position)
    tree, leaf = case.model.tree, listing.risks["leaf"].iloc[position]
    asked = names_asked(tree, leaf)
    first = {e.feature.name: min(map([*asked, *e.attributes].index, e.attributes)) for e in case.model.used}
    features = sorted(case.features, key=lambda feature: first[feature.name])
    rows = [_row(case, feature, listing.students.values[feature.name].dropna()) for feature in features]
    frame = pd.DataFrame(rows, columns=list(STANDING_COLUMNS))
    return frame.iloc[:, :2] if hide_few and len(listing.risks) < _FEW else frame


def changed_figures(earlier: Inputs, then: int, listing: Listing, position: int) -> list[str]:
    """`Quiz average 55 → 70`, for what both trees ask about."""
    now = case_of(listing, position)
    before = Case(now.model, earlier.take(np.array([then])))
    shared = (feature for feature in now.features if feature.name in earlier.values)
    pairs = ((f.name, *(value_text(case.value(f)) or "blank" for case in (before, now))) for f in shared)
    return [f"{name} {old} → {new}" for name, old, new in pairs if old != new]


def movable(listing: Listing, model: Model, sensitive: frozenset[str]) -> list[Feature]:
    """What the tree asks about that has a better direction, and is not who the student is.

    A header cannot show that `Phone in class` counts offences. The class does: more of it goes with more risk.
    """
    risk = listing.risks["risk"]

    def has_direction(feature: Feature) -> bool:
        if feature.nature == "shortfall" or feature.ordered:
            return True
        values = listing.students.values[feature.name]
        if values.count() < _FEW:
            return feature.nature not in ("unclear", "fact")
        return values.cov(risk) < 0

    ordered = (e.feature for e in model.used if e.feature.ordered or e.feature.quantiles or e.feature.parts)
    return [f for f in ordered if f.name not in sensitive and has_direction(f)]


def behind_in(listing: Listing, sensitive: frozenset[str]) -> pd.DataFrame:
    """Students by features: where each is on the wrong side of the class's median, or has not done the work."""
    behind = {}
    for feature in movable(listing, listing.models[0], sensitive):
        values, missing = listing.students.values[feature.name], listing.students.not_done[feature.name]
        if feature.nature == "work" and feature.categories is None:
            behind[feature.name] = (values < values.median()) | missing
        elif feature.nature == "shortfall" and feature.accrues:
            behind[feature.name] = values > values.median()
    return pd.DataFrame(behind, listing.risks.index)


def _row(case: Case, feature: Feature, others: pd.Series) -> tuple[str, str, str, str]:
    own = case.value(feature)
    shown = value_text(own) or (
        "not done" if case.not_done(feature) and feature.nature == "work" else "blank"
    )
    if others.empty:
        return feature.name, shown, "", ""
    if feature.categories is not None:
        place = "" if own is None else f"same as {(others == own).mean():.0%}"
        return feature.name, shown, str(others.value_counts().index[0]), place
    typical = value_text(float(others.median()))
    if own is None:
        return feature.name, shown, typical, ""
    above, below = (others > own).mean(), (others < own).mean()
    place = (
        f"lower than {above:.0%}"
        if above > _OFF_MIDDLE
        else f"higher than {below:.0%}"
        if below > _OFF_MIDDLE
        else "typical"
    )
    return feature.name, shown, typical, place
