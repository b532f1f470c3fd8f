"""What the estimators share: taking tables and outcomes as scikit-learn's conventions ask."""

from dataclasses import replace
from itertools import repeat
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import check_cv
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import check_is_fitted

from dectree.analysis.rules.leaves import Rule, leaf_rules
from dectree.errors import InputError
from dectree.render.dot import tree_dot
from dectree.trees.cells import column_cells, column_labels, is_text, read_text
from dectree.trees.dataset import Dataset, checked_weights, code_columns
from dectree.trees.importance import gini_importance
from dectree.trees.params import is_whole
from dectree.trees.route import predict_proba
from dectree.trees.threads import core_count
from dectree.trees.tree import Tree

_Params = TypeVar("_Params")


class TableClassifier(ClassifierMixin, BaseEstimator):
    """Takes a DataFrame with text columns and gaps as it is, or an array."""

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """(rows, classes), in the order of `classes_`."""
        raise NotImplementedError

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_.take(best)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """A saved estimator holds no training rows."""
        return {name: value for name, value in super().__getstate__().items() if name != "_training"}

    def _kept_training(self) -> Any:
        """What `fit` left in `_training` for figures that are worked out on demand."""
        check_is_fitted(self)
        if not hasattr(self, "_training"):
            raise InputError(
                "A saved or copied estimator holds no training rows; fit it again for these figures."
            )
        return self._training

    def _params(self, kind: type[_Params], **given: Any) -> _Params:
        """The engine's settings: those `given`, and this estimator's parameters of the same names."""
        state = self.random_state
        seed = state if is_whole(state) else check_random_state(state).randint(1 << 31)
        given["seed"] = int(seed)
        own = self.__dict__ | given
        return kind(*map(own.__getitem__, kind.__match_args__))  # type: ignore[attr-defined]

    def _threads(self) -> int | None:
        """As joblib counts: -1 is every core, -2 all but one, and None is one."""
        n_jobs = getattr(self, "n_jobs", -1) or 1
        if n_jobs == -1:
            return None
        return n_jobs if n_jobs > 0 else max(core_count() + 1 + n_jobs, 1)

    def _training_data(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, cv: Any = None
    ) -> Dataset:
        """Also sets `classes_`, `n_features_in_` and, for named columns, `feature_names_in_`."""
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        frame = X if isinstance(X, pd.DataFrame) else _array_frame(X)
        names = column_labels(frame)
        self.n_features_in_ = len(names)
        if frame is X and all(map(isinstance, names, repeat(str))):
            self.feature_names_in_ = np.array(names, dtype=object)
        else:
            self.__dict__.pop("feature_names_in_", None)
            names = [f"x{i}" for i in range(len(names))]
        codes, self.classes_ = _encode_outcome(y)
        if len(codes) != len(frame):
            raise InputError(f"There are {len(frame)} rows but {len(codes)} outcomes.")
        weights = self._weights(codes, sample_weight)
        splits = None if cv is None else list(check_cv(cv, codes, classifier=True).split(frame, codes))
        kept = slice(None) if weights is None or weights.all() else weights > 0
        if splits is not None:
            rows = np.arange(len(codes))[kept]
            splits = [(np.isin(rows, train), np.isin(rows, test)) for train, test in splits]
        if weights is not None:  # a weightless row must not even lend a threshold
            frame, codes, weights = frame.iloc[kept], codes[kept], weights[kept]
        classes = tuple(map(str, self.classes_.tolist()))
        data = code_columns(names, column_cells(frame), codes, classes, weights, self._threads())
        return data if splits is None else replace(data, folds=tuple(splits))

    def _weights(
        self, codes: NDArray[np.intp], sample_weight: ArrayLike | None
    ) -> NDArray[np.float64] | None:
        class_weight = getattr(self, "class_weight", None)
        if sample_weight is None and class_weight is None:
            return None
        weights = np.ones(len(codes)) if sample_weight is None else checked_weights(sample_weight, len(codes))
        if class_weight is not None:
            with np.errstate(divide="ignore"):  # a class whose rows all weigh nothing
                by_class = compute_class_weight(
                    class_weight, classes=self.classes_, y=self.classes_[codes], sample_weight=weights
                )
            weights = checked_weights(weights * np.where(weights > 0, by_class[codes], 0.0), len(codes))
        return weights

    def _new_frame(self, X: Any, tree: Tree) -> pd.DataFrame:
        """Columns are matched by name if both tables have names, and otherwise by position."""
        frame = X if isinstance(X, pd.DataFrame) else _array_frame(X)
        named = frame is X and any(isinstance(name, str) for name in frame.columns.tolist())
        if named and hasattr(self, "feature_names_in_"):
            return frame
        if frame.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {frame.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return frame.set_axis([attribute.name for attribute in tree.attributes], axis=1)


class OneTreeClassifier(TableClassifier):
    """An estimator whose `fit` sets `tree_`."""

    tree_: Tree

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        return predict_proba(self.tree_, self._new_frame(X, self.tree_), threads=self._threads())

    @property
    def n_leaves_(self) -> int:
        check_is_fitted(self)
        return len(self.tree_.leaves)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Gini importance, scaled to add up to one."""
        check_is_fitted(self)
        return shares_of(gini_importance([self.tree_]))

    def rules(self) -> list[Rule]:
        """An IF-THEN rule for each leaf that has training rows."""
        check_is_fitted(self)
        return leaf_rules(self.tree_)

    def to_dot(self) -> str:
        """The tree in Graphviz's DOT language."""
        check_is_fitted(self)
        return tree_dot(self.tree_)


def shares_of(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values / (values.sum() or 1.0)


def _array_frame(X: Any) -> pd.DataFrame:
    # A list that mixes numbers and text would otherwise become all text.
    dtype = object if isinstance(X, list | tuple) else None
    return pd.DataFrame(check_array(X, dtype=dtype, ensure_all_finite=False), copy=False)


def _encode_outcome(y: Any) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """Each row's position among the sorted classes, and those classes."""
    cells: Any = y.values if isinstance(y, pd.Series) else column_or_1d(y, warn=True)
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "biu":
        classes = np.unique(cells)
        return classes.searchsorted(cells), classes
    codes, found = read_text([cells]) if is_text(cells) else pd.factorize(cells)
    if np.count_nonzero(codes < 0):
        raise InputError("Some rows have no outcome (y contains NaN).")
    classes = np.array(found, dtype=object) if is_text(cells) else _checked_classes(np.asarray(found))
    order = classes.argsort()
    return order.argsort()[codes], classes.take(order)


def _checked_classes(classes: NDArray[Any]) -> NDArray[Any]:
    kind = pd.api.types.infer_dtype(classes)
    if classes.dtype == object and kind in ("integer", "boolean", "floating"):
        classes = np.array(classes.tolist())
    if kind == "floating" and not (np.isfinite(classes) & (classes == classes.round())).all():
        raise InputError("Unknown label type: continuous. The outcome must be classes, not measurements.")
    if kind.startswith("mixed"):
        raise InputError("Unknown label type: the outcome mixes text with other values.")
    return classes
