"""The model file: versioned JSON with no student rows, and listing a class with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from dectree.analysis.accuracy.verdict import Verdict
from dectree.errors import InputError
from dectree.pipeline.documents import dump_document, load_document
from dectree.pipeline.settings import Settings
from dectree.pipeline.stages.cohorts import current_class, join_warnings, require_coverage, weeks_covered
from dectree.pipeline.stages.current import require_columns
from dectree.pipeline.stages.finished import without_past_class
from dectree.pipeline.stages.listing import Listing, list_current
from dectree.pipeline.stages.model import Model
from dectree.prepare.encoder import Encoding
from dectree.prepare.features import Feature
from dectree.prepare.matching import match_columns
from dectree.tables.assemble import assemble
from dectree.tables.table import Table
from dectree.trees.serial import tree_from_dict, tree_to_dict

MODEL_VERSION = 1
_SAME_SPAN, _MOST_FROM_DAYS = 0.1, 4


@dataclass(frozen=True, eq=False)
class SavedModel:
    model: Model
    features: tuple[Feature, ...]
    """The columns that the model was offered."""
    verdict: Verdict
    settings: Settings
    """With the outcome and the way the files were put together filled in."""
    numbered: tuple[str, ...]
    """The past columns that are matched by their order, in which those left out still count."""
    week: float | None = None
    """How many weeks of the past logs it learned from."""

    def list_students(self, tables: Sequence[Table], term: str | None = None) -> Listing:
        """Prepare these files as the training files were, and give each student a risk."""
        data = self.settings.data
        assembled = assemble(tables, data.plan)
        require_coverage(assembled)
        if data.plan.as_of_week is None and self.week and assembled.weeks:
            assembled = assembled.at(max(assembled.weeks.values()))  # to find who has left
        if term is None and len(assembled.weeks) > 1:
            term = data.current_term
        table, left = current_class(assembled, data.term_column, term)
        known = {feature.name: feature for feature in self.features if not feature.parts}
        notes = join_warnings(assembled)
        if data.outcome:
            table, mixed = without_past_class(
                table, data.outcome.column, self.features, self.verdict.students
            )
            notes += mixed
        matches = match_columns(
            list(dict.fromkeys([*self.numbered, *known])), list(table.frame.columns), dict(data.matches)
        )
        notes += require_columns(self.model, known, table, matches)
        week, covered = self.week or data.plan.as_of_week, weeks_covered(assembled, table)
        pace = week / covered if week and covered and abs(week / covered - 1) > _SAME_SPAN else 1.0
        if covered and covered < 1 and pace > _MOST_FROM_DAYS:
            raise InputError(
                f"The tree learned from {week:.3g} weeks of log and this one covers less than a week; "
                "export a longer log, or have a new tree grown with these files as the current ones."
            )
        if pace != 1:
            notes.append(
                f"The tree learned from {week:.3g} weeks of log and this one covers {covered:.3g}, "
                f"so its counts were multiplied by {pace:.2g}."
            )
        if len(left.frame):
            notes.append(f"Not listed, because they have left: {len(left.frame):,}.")
        listing = list_current(self.model, table, matches, dict(data.roles), self.settings.listing, pace)
        return replace(listing, notes=(*notes, *listing.notes, *assembled.table.notes))


@dataclass(frozen=True)
class _Contents:
    settings: Settings
    verdict: Verdict
    features: tuple[Feature, ...]
    encodings: tuple[Encoding, ...]
    at_risk: tuple[int, ...]
    tree: dict[str, Any]
    numbered: tuple[str, ...] = ()
    week: float | None = None


def model_to_json(saved: SavedModel) -> bytes:
    model = saved.model
    contents = _Contents(
        saved.settings,
        saved.verdict,
        saved.features,
        model.encodings,
        model.at_risk,
        tree_to_dict(model.tree),
        saved.numbered,
        saved.week,
    )
    return dump_document(contents, "model", MODEL_VERSION)


def model_from_json(data: bytes) -> SavedModel:
    contents = load_document(data, _Contents, "model", MODEL_VERSION)
    model = Model(contents.encodings, tree_from_dict(contents.tree), contents.at_risk)
    encoded = {name for encoding in model.encodings for name in encoding.attributes}
    offered = {feature.name for feature in contents.features}
    sound = (
        encoded.issuperset(model.tree.used)
        and all(offered.issuperset(e.feature.sources) for e in model.encodings)
        and all(e.bins is None or len(e.bins.names) == len(e.bins.cuts) + 1 for e in model.encodings)
        and (contents.week is None or 0 <= contents.week < inf)
        and set(model.at_risk) < set(range(len(model.tree.classes)))
    )
    if not sound:
        raise InputError("This model file is damaged: its tree and its columns do not agree.")
    return SavedModel(
        model, contents.features, contents.verdict, contents.settings, contents.numbered, contents.week
    )
