"""One decision tree as a scikit-learn estimator."""

from dataclasses import asdict, fields
from typing import Any, Self

import pandas as pd
from numpy.typing import ArrayLike

from dectree.estimators.base import OneTreeClassifier
from dectree.trees.fit import fit_tree
from dectree.trees.params import Algorithm, Pruning, TaylorSplit, TreeParams, is_whole
from dectree.trees.trace import PruningStep, Trace


class TreeClassifier(OneTreeClassifier):
    """A C4.5 ("c45"), Taylor C4.5 ("taylor"), ID3 ("id3") or CART ("cart") tree. The defaults are J48's.

    The parameters are those of `TreeParams`, with `random_state` for its seed. `cv` (the folds that choose
    alpha), `class_weight` and `n_jobs` are as in scikit-learn. A weight of 2 counts as two rows.
    """

    def __init__(
        self,
        algorithm: Algorithm = "c45",
        *,
        max_depth: int | None = None,
        min_leaf: float = 2,
        min_gain: float = 0.0,
        pruning: Pruning = "auto",
        confidence: float = 0.25,
        alpha: float | None = None,
        taylor_split: TaylorSplit = "branches",
        subtree_raising: bool = True,
        cv: Any = 5,
        holdout_share: float = 0.25,
        class_weight: dict[Any, float] | str | None = None,
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.algorithm = algorithm
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.min_gain = min_gain
        self.pruning = pruning
        self.confidence = confidence
        self.alpha = alpha
        self.taylor_split = taylor_split
        self.subtree_raising = subtree_raising
        self.cv = cv
        self.holdout_share = holdout_share
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        counted = is_whole(self.cv)
        params = self._params(TreeParams, folds=self.cv if counted else TreeParams.folds)
        data = self._training_data(X, y, sample_weight, None if counted else self.cv)
        self.tree_ = fit_tree(data, params, threads=self._threads())
        self._training: Any = data, params
        return self

    def trace(self) -> Trace:
        """The whole story of growing and pruning. Its nodes are numbered as in the unpruned tree."""
        if not isinstance(kept := self._kept_training(), Trace):
            self._training = Trace(*kept)
        return self._training

    def candidate_scores(self, node: int = 0) -> pd.DataFrame:
        """Every attribute's figures when the split of this node of `tree_` was chosen."""
        trace = self.trace()
        return trace.search(trace.final.source[node]).frame()

    def pruning_steps(self) -> pd.DataFrame:
        """A row for each pruning decision, with the errors that it compared."""
        rows = [asdict(step) | {"action": step.action.name.lower()} for step in self.trace().steps]
        return pd.DataFrame(rows, columns=[field.name for field in fields(PruningStep)])

    def cost_complexity_path(self) -> pd.DataFrame:
        """Each alpha at which the unpruned tree shrinks, with its leaves and its error rates."""
        return self.trace().cost_path.copy()
