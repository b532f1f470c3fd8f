"""The at-risk list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.analysis.accuracy.verdict import Verdict
from dectree.analysis.flags import default_flags, flag
from dectree.analysis.rules.reasons import explain
from dectree.pipeline.settings import ListSettings
from dectree.pipeline.stages.current import align, blank_notes, without_repeats
from dectree.pipeline.stages.heldout import HeldOut
from dectree.pipeline.stages.model import Model, did_nothing
from dectree.pipeline.stages.prepared import Prepared
from dectree.prepare.cleaning import Change
from dectree.prepare.encoder import encode
from dectree.prepare.features import Inputs
from dectree.prepare.people import People, find_people
from dectree.prepare.roles import Role
from dectree.tables.table import Table

RESULT_COLUMNS = ("risk", "flagged", "reason", "result")


@dataclass(frozen=True, eq=False)
class Listing:
    """Students with their risks. Everything follows the rows of `table`, in the file's order."""

    table: Table
    people: People
    students: Inputs
    """On the past class's scales."""
    risks: pd.DataFrame
    """`risk`, `reason`, `did_nothing`, and the heaviest `leaf` of the tree at position `model` in `models`."""
    models: tuple[Model, ...]
    """The one current model; in a back-test, each fold's."""
    results: pd.Series | None = None
    """In a back-test, what really happened."""
    changes: tuple[Change, ...] = ()
    notes: tuple[str, ...] = ()

    def model_at(self, position: int) -> Model:
        """The model that gave this student's risk."""
        return self.models[int(self.risks["model"].iloc[position])]

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """Positions from the highest risk down."""
        return np.argsort(-self.risks["risk"].to_numpy(), kind="stable")

    def flags(self, verdict: Verdict, settings: ListSettings) -> NDArray[np.bool_]:
        """Nobody is flagged on the word of a model that has not beaten chance."""
        if not verdict.useful:
            return np.zeros(len(self.risks), bool)
        risk = self.risks["risk"].to_numpy()
        if settings.top is None and settings.threshold is None:
            return default_flags(risk, self.risks["did_nothing"].to_numpy(), self.risks["model"].to_numpy())
        return flag(risk, settings.top, settings.threshold)

    def frame(self, flagged: NDArray[np.bool_]) -> pd.DataFrame:
        """Every student, highest risk first: identity and class columns, `risk`, `flagged` and `reason`."""
        who = self.people.with_groups
        who = who.rename(columns={name: f"{name} (from the file)" for name in RESULT_COLUMNS})
        frame = who.assign(risk=self.risks["risk"].round(6), flagged=flagged, reason=self.risks["reason"])
        return (frame if self.results is None else frame.assign(result=self.results)).iloc[self.order]


def list_current(
    model: Model,
    table: Table,
    matches: Mapping[str, str],
    roles: Mapping[str, Role],
    settings: ListSettings,
    pace: float = 1,
) -> Listing:
    """`roles` are the user's choices, by the past class's column names."""
    roles = {matches.get(name, name): role for name, role in roles.items()}
    roles |= {matches[e.feature.name]: "attribute" for e in model.encodings if e.feature.name in matches}
    table, repeats = without_repeats(table, find_people(table, roles).kinds)
    aligned = align(model, table, matches, dict(settings.scales), pace)
    risks = student_risks(model, aligned.students).assign(model=0)
    changes = (*repeats, *aligned.changes)
    return Listing(
        table, find_people(table, roles), aligned.students, risks, (model,), None, changes, aligned.notes
    )


def back_test(prepared: Prepared, held_out: HeldOut) -> Listing:
    """Each past student's risk and rule from the fold that left that student out."""
    parts: Sequence[pd.DataFrame] = [
        student_risks(model, prepared.inputs.take(fold.test)).assign(model=number)
        for number, (fold, model) in enumerate(zip(held_out.folds, held_out.models, strict=True))
    ]
    tested = held_out.tested  # everyone, unless a hand-built tree is tested on the rows held out first
    past = prepared.past.take(tested)
    results = pd.Series(prepared.outcome.results[tested], past.frame.index)
    return Listing(
        past,
        prepared.people.take(tested),
        prepared.inputs.take(np.flatnonzero(tested)),
        pd.concat(parts).loc[past.frame.index],
        held_out.models,
        results,
    )


def student_risks(model: Model, students: Inputs) -> pd.DataFrame:
    risks = explain(model.tree, encode(model.used, students), model.at_risk)
    none_done = did_nothing(model.encodings, students)
    notes = blank_notes(model, students).mask(none_done, " None of the work that is due has been done.")
    return risks.assign(reason=risks["reason"] + notes, did_nothing=none_done)
