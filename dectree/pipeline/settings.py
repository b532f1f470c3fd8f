"""Every choice a user can make, as one immutable value. What is left at its default is proposed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeVar

from dectree.prepare.bins import BinRule
from dectree.prepare.cleaning import Limits
from dectree.prepare.outcome import OutcomeRule
from dectree.prepare.roles import Role
from dectree.prepare.scales import Scale
from dectree.tables.options import ReadOptions
from dectree.tables.plan import Plan
from dectree.trees.hand_params import HandParams
from dectree.trees.params import Pruning, TreeParams
from dectree.trees.risk.params import RiskParams

Algorithm = Literal["risk", "id3", "c45", "taylor", "cart", "hand"]
ALGORITHM_NAMES: dict[Algorithm, str] = {
    "risk": "Early-warning tree",
    "id3": "ID3",
    "c45": "C4.5",
    "taylor": "Taylor C4.5",
    "cart": "CART",
    "hand": "Hand-built",
}
PRUNING_NAMES: dict[Pruning, str] = {
    "error": "By estimated errors (C4.5)",
    "cost": "By cost and complexity (CART)",
    "holdout": "Stop where held-out rows do not gain",
    "none": "None",
}

T = TypeVar("T")
ByName = tuple[tuple[str, T], ...]


def with_entry(entries: ByName[T], name: str, value: T | None) -> ByName[T]:
    """`entries` with `name` set to `value`, or taken out when that is None."""
    kept = tuple(entry for entry in entries if entry[0] != name)
    return kept if value is None else tuple(sorted((*kept, (name, value)), key=lambda entry: entry[0]))


@dataclass(frozen=True)
class DataSettings:
    """Who and what is learned from. Columns go by their titles."""

    plan: Plan = Plan()
    outcome: OutcomeRule | None = None
    blank_is_at_risk: bool = False
    """With a current class: past students with no result count as at risk instead of being set aside."""
    drop_gaps: bool = False
    term_column: str | None = None
    current_term: str | None = None
    """List this term's students and learn from the others."""
    past_terms: tuple[str, ...] = ()
    """Learn from these terms only."""
    roles: ByName[Role] = ()
    categories: ByName[bool] = ()
    """Whether a column of numbers holds codes."""
    limits: ByName[Limits] = ()
    matches: ByName[str] = ()
    """A past column's name in the current class."""
    count_not_handed_in: bool = False


@dataclass(frozen=True)
class Selection:
    """Which attributes the tree may use: all, the top `count` by a ranking, or all but `dropped`."""

    by: Literal["all", "pearson", "gain_ratio", "hand"] = "all"
    count: int = 5
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class ModelSettings:
    """What is learned. All of it is learned anew in each fold when accuracy is measured."""

    bins: ByName[BinRule] = ()
    selection: Selection = Selection()
    algorithm: Algorithm = "risk"
    tree: TreeParams = TreeParams()
    """For the four classic algorithms; its own `algorithm` is overridden."""
    risk: RiskParams = RiskParams()
    hand: HandParams = HandParams()
    """Unlike the rest, these splits are the user's and are the same in every fold."""

    @property
    def in_effect(self) -> "ModelSettings":
        """Without the choices of the other algorithms, which change nothing in this one's results."""
        shared = ModelSettings(self.bins, self.selection, self.algorithm)
        if self.algorithm == "risk":
            return replace(shared, risk=self.risk)
        if self.algorithm == "hand":
            return replace(shared, tree=self.tree, hand=self.hand)
        form = self.tree.taylor_split if self.algorithm == "taylor" else shared.tree.taylor_split
        return replace(shared, tree=replace(self.tree, algorithm=self.algorithm, taylor_split=form))


@dataclass(frozen=True)
class ListSettings:
    """Who is flagged: the `top` students, those at or above `threshold`, or as many as are expected to fail."""

    top: int | None = None
    threshold: float | None = None
    scales: ByName[Scale] = ()


@dataclass(frozen=True)
class Settings:
    reading: ByName[ReadOptions] = ()
    """By file name."""
    data: DataSettings = DataSettings()
    model: ModelSettings = ModelSettings()
    listing: ListSettings = ListSettings()

    def read_options(self, file: str) -> ReadOptions:
        return dict(self.reading).get(file, ReadOptions())

    def with_reading(self, file: str, options: ReadOptions | None) -> Self:
        return replace(self, reading=with_entry(self.reading, file, options))

    def with_data(self, **changes: Any) -> Self:
        return replace(self, data=replace(self.data, **changes))

    def with_complete_logs(self, files: Iterable[str]) -> Self:
        plan = self.data.plan
        return self.with_data(plan=replace(plan, complete_logs=tuple(sorted({*plan.complete_logs, *files}))))

    def with_model(self, **changes: Any) -> Self:
        return replace(self, model=replace(self.model, **changes))

    def with_listing(self, **changes: Any) -> Self:
        return replace(self, listing=replace(self.listing, **changes))
