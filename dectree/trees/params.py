"""Settings of a tree and of a forest."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, get_args

from dectree.errors import InputError

Algorithm = Literal["c45", "id3", "taylor", "cart"]
Pruning = Literal["auto", "none", "error", "cost", "holdout"]
TaylorSplit = Literal["branches", "class-share", "class-mix"]

_ALGORITHMS, _PRUNINGS, _TAYLOR_SPLITS = map(get_args, (Algorithm, Pruning, TaylorSplit))
_USUAL_PRUNING: dict[Algorithm, Pruning] = {"c45": "error", "taylor": "error", "cart": "cost", "id3": "none"}


@dataclass(frozen=True)
class TreeParams:
    """The defaults are those of C4.5 release 8."""

    algorithm: Algorithm = "c45"
    max_depth: int | None = None
    min_leaf: float = 2
    """The weight that at least two branches of a split must hold."""
    min_gain: float = 0.0
    pruning: Pruning = "auto"
    confidence: float = 0.25
    """Error-based pruning: lower prunes more."""
    alpha: float | None = None
    """Cost-complexity pruning: the price of a leaf, as a share of the rows. None cross-validates."""
    taylor_split: TaylorSplit = "branches"
    subtree_raising: bool = True
    folds: int = 5
    """How many folds choose `alpha`."""
    holdout_share: float = 0.25
    seed: int = 0
    """Draws the folds and the held-out rows. Nothing else about a tree is random."""

    def __post_init__(self) -> None:
        _choice("algorithm", self.algorithm, _ALGORITHMS)
        _choice("pruning", self.pruning, _PRUNINGS)
        _choice("taylor_split", self.taylor_split, _TAYLOR_SPLITS)
        if self.max_depth is not None:
            _whole("max_depth", self.max_depth, 0)
        if self.alpha is not None:
            _require(_is_number(self.alpha) and self.alpha >= 0, "alpha", "0 or more")
        _require(_is_number(self.min_leaf) and self.min_leaf > 0, "min_leaf", "above 0")
        _require(_is_number(self.min_gain) and self.min_gain >= 0, "min_gain", "0 or more")
        _require(
            _is_number(self.confidence) and 0 < self.confidence <= 0.5,
            "confidence",
            "above 0 and at most 0.5",
        )
        _require(
            _is_number(self.holdout_share) and 0 < self.holdout_share < 1, "holdout_share", "between 0 and 1"
        )
        _whole("folds", self.folds, 2)
        _whole("seed", self.seed, 0)

    @property
    def pruning_method(self) -> Pruning:
        """`pruning`, with "auto" replaced by the algorithm's usual method."""
        return _USUAL_PRUNING[self.algorithm] if self.pruning == "auto" else self.pruning


@dataclass(frozen=True)
class ForestParams:
    n_trees: int = 250
    algorithm: Algorithm = "cart"
    max_depth: int | None = None
    min_leaf: float = 3
    max_features: int | Literal["sqrt", "all"] = "sqrt"
    """How many attributes, drawn at random, compete at each node."""
    balanced: bool = False
    """Give every class the same number of draws in each tree's sample."""
    taylor_split: TaylorSplit = "branches"
    seed: int = 0

    def __post_init__(self) -> None:
        _whole("n_trees", self.n_trees, 1)
        if self.max_features not in ("sqrt", "all"):
            _whole("max_features", self.max_features, 1)
        self.tree_params()

    def tree_params(self) -> TreeParams:
        """The settings of each tree."""
        return TreeParams(
            self.algorithm,
            self.max_depth,
            self.min_leaf,
            pruning="none",
            taylor_split=self.taylor_split,
            seed=self.seed,
        )


def _is_number(value: object) -> bool:
    return isinstance(value, (float, int, Real))  # the first two are quicker to test


def is_whole(value: object) -> bool:
    return isinstance(value, (int, Integral))


def _require(holds: bool, name: str, expected: str) -> None:
    if not holds:
        raise InputError(f"The setting {name} must be {expected}.")


def _whole(name: str, value: Any, least: int) -> None:
    _require(is_whole(value) and value >= least, name, f"a whole number of {least} or more")


def _choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"The setting {name} must be one of {', '.join(choices)}.")
