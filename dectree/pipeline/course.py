"""Files and settings in; every result out, each worked out once and only when asked for."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.analysis.accuracy.folds import Fold
from dectree.analysis.accuracy.verdict import Verdict, too_few
from dectree.errors import InputError
from dectree.pipeline.memo import Memo
from dectree.pipeline.settings import ByName, Settings
from dectree.pipeline.stages.cohorts import Cohorts, Cut, make_cohorts, weeks_covered
from dectree.pipeline.stages.hand import held_first, hold_out_hand, training_without
from dectree.pipeline.stages.heldout import HeldOut, event_of, hold_out, student_folds
from dectree.pipeline.stages.listing import Listing, back_test, list_current
from dectree.pipeline.stages.model import Model, Training, grow, grow_by_hand, rank, training_set
from dectree.pipeline.stages.prepared import Prepared, prepare
from dectree.pipeline.stages.saved import SavedModel
from dectree.pipeline.stages.week import usual_cut
from dectree.prepare.encoder import Encoding, learn_encodings
from dectree.prepare.matching import numbered
from dectree.prepare.scales import Scale
from dectree.progress import Progress
from dectree.tables.assemble import assemble
from dectree.tables.assembled import Assembled
from dectree.tables.plan import Plan
from dectree.tables.table import Table

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Course:
    """A past class, perhaps a current one, and the choices made about them."""

    past: tuple[Table, ...]
    current: tuple[Table, ...] = ()
    settings: Settings = field(default_factory=Settings)
    memo: Memo = field(default_factory=Memo, repr=False)
    progress: Progress | None = field(default=None, repr=False)

    def with_settings(self, settings: Settings) -> "Course":
        """The same files under other choices. What those do not change is not worked out again."""
        return replace(self, settings=settings)

    def from_data(self, stage: str, compute: Callable[[], T], *extra: Hashable, keep: int = 3) -> T:
        """Remember a result that depends only on the files, the data settings and `extra`."""
        return self.memo.get(stage, self._key(*extra), compute, keep)

    def from_model(self, stage: str, compute: Callable[[], T], *extra: Hashable, keep: int = 6) -> T:
        """Remember a result that depends on the model settings too."""
        return self.from_data(stage, compute, self.settings.model.in_effect, *extra, keep=keep)

    @property
    def is_judged(self) -> bool:
        """Whether the verdict can be had without a wait."""
        return not self.past or self.memo.has("verdict", self._key(self.settings.model.in_effect))

    @property
    def past_files(self) -> Assembled:
        """The past files as one table, over the whole of their logs."""
        return self._assemble(self.past, self.settings.data.plan)

    @property
    def current_files(self) -> Assembled | None:
        plan = self.settings.data.plan
        plan = (
            replace(self.past_files.plan, staff=plan.staff, complete_logs=plan.complete_logs)
            if self.past
            else plan
        )
        return self._assemble(self.current, plan) if self.current else None

    @property
    def cohorts(self) -> Cohorts:
        data = self.settings.data
        key = (
            self.past_files,
            self.current_files,
            data.plan,
            data.term_column,
            data.current_term,
            data.past_terms,
        )

        def cut_at(usual: Cut | None) -> Cohorts:
            return self.memo.get(
                "cohorts",
                (key, usual),
                lambda: make_cohorts(self.past_files, self.current_files, data, usual),
            )

        return cut_at(self.memo.get("usual cut", (key, data.outcome), lambda: usual_cut(cut_at(None), data)))

    @property
    def prepared(self) -> Prepared:
        return self.from_data("prepared", lambda: prepare(self.cohorts, self.settings.data))

    @property
    def encodings(self) -> tuple[Encoding, ...]:
        """Blanks and bins of everything that is ranked, learned from all past students."""
        prepared, bins = self._usable, self.settings.model.bins
        return self.from_data(
            "encodings",
            lambda: learn_encodings(prepared.features, prepared.inputs, prepared.outcome, dict(bins)),
            bins,
        )

    @property
    def ranking(self) -> pd.DataFrame:
        prepared, bins = self._usable, self.settings.model.bins
        return self.from_data(
            "ranking", lambda: rank(self.encodings, prepared.inputs, prepared.outcome), bins
        )

    @property
    def training(self) -> Training:
        prepared, model = self._usable, self.settings.model
        if fold := self._held_first:
            return self.from_model("hand training", lambda: training_without(prepared, model, fold), keep=1)
        return self.from_data(
            "training",
            lambda: training_set(prepared.attributes, prepared.inputs, prepared.outcome, model),
            model.bins,
            model.selection,
        )

    @property
    def model(self) -> Model:
        """The one current model: the tree that is drawn, whose rules are listed and which gives the risks."""
        if fold := self._held_first:
            return self.from_model(
                "model", lambda: grow_by_hand(self.training, self.settings.model, fold.learn)
            )
        return self.from_model("model", lambda: grow(self.training, self.settings.model))

    @property
    def held_out(self) -> HeldOut | None:
        """None when the past class is too small to be split."""
        prepared = self._usable
        if self.from_data("too few", lambda: too_few(prepared.outcome.risky, prepared.people.numbers)):
            return None
        folds = self.from_data("folds", lambda: student_folds(prepared))
        if self.settings.model.algorithm == "hand":
            first = self._held_first
            tested = (first,) if first else folds
            return self.from_model(
                "held out",
                lambda: hold_out_hand(prepared, self.training, self.settings.model, tested, seen=not first),
            )
        return self.from_model(
            "held out", lambda: hold_out(prepared, self.settings.model, folds, self.progress)
        )

    @property
    def refits(self) -> bool:
        """Whether the model can be grown again from other students. One built by hand cannot."""
        return self.settings.model.algorithm != "hand"

    @property
    def verdict(self) -> Verdict:
        def judged() -> Verdict:
            if held_out := self.held_out:
                return held_out.verdict
            risky = self.prepared.outcome.risky
            return Verdict("too few", len(risky), int(risky.sum()), event=event_of(self.prepared.rule))

        return self.from_model("verdict", judged)

    @property
    def listing(self) -> Listing:
        """The current students; with none, the back-test."""
        prepared, roles, choices = self.prepared, dict(self.settings.data.roles), self.settings.listing
        if (current := prepared.current) is None:
            return self.back_test
        if prepared.stragglers:
            same: ByName[Scale] = tuple((feature.name, "same") for feature in prepared.attributes)
            choices = replace(choices, scales=same + choices.scales)
        return self.from_model(
            "listing",
            lambda: list_current(self.model, current, prepared.columns.matches, roles, choices),
            choices.scales,
        )

    @property
    def back_test(self) -> Listing:
        if (held_out := self.held_out) is None:
            raise InputError("The past class is too small to hold students out, so there is no back-test.")
        return self.from_model("back-test", lambda: back_test(self.prepared, held_out))

    @property
    def flags(self) -> NDArray[np.bool_]:
        return self.listing.flags(self.verdict, self.settings.listing)

    @property
    def saved_model(self) -> SavedModel:
        prepared, files = self.prepared, self.cohorts.assembled
        # A cut that the user did not choose is not handed on, or later exports would be cut there too.
        plan = replace(files.plan, as_of_week=self.settings.data.plan.as_of_week)
        settings = replace(self.settings, reading=()).with_data(plan=plan, outcome=prepared.rule)
        order = numbered(prepared.past.frame.columns)
        week = None if prepared.describes else weeks_covered(files, prepared.past)
        return SavedModel(self.model, prepared.attributes, self.verdict, settings, order, week)

    @property
    def _held_first(self) -> Fold | None:
        """The rows that a hand-built model was built without."""
        return self.from_model("held first", lambda: held_first(self._usable, self.settings.model))

    @property
    def _usable(self) -> Prepared:
        prepared = self.prepared
        self.from_data("usable", prepared.require_usable)
        return prepared

    def _key(self, *extra: Hashable) -> Hashable:
        return self.past, self.current, self.settings.data, extra

    def _assemble(self, tables: tuple[Table, ...], plan: Plan) -> Assembled:
        whole = replace(plan, as_of_week=None)
        return self.memo.get(
            "files", (tables, whole), lambda: assemble(tables, whole, progress=self.progress), keep=4
        )
