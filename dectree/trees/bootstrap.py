"""Draw each tree's sample of the rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dectree.trees.dataset import Dataset
from dectree.trees.params import ForestParams

_MOST_DRAWS_A_ROW = 10
_LEAST_DRAWS_A_CLASS = 10


class Draw(NamedTuple):
    times: NDArray[np.float64]
    """How often each row was drawn."""
    left_out: NDArray[np.int64]
    seed: int
    """For the tree's choice of attributes."""


class _Urn(NamedTuple):
    rows: NDArray[np.int64]
    bounds: NDArray[np.float64] | None
    """From 0 to 1; each row owns a stretch in proportion to its weight. None if all weigh the same."""

    def times_hit(self, points: NDArray[np.float64]) -> NDArray[np.int64]:
        if self.bounds is None:
            return np.bincount((points * len(self.rows)).astype(np.int64), minlength=len(self.rows))
        return np.diff(np.searchsorted(np.sort(points), self.bounds))


def _fill_urn(rows: NDArray[np.int64], weights: NDArray[np.float64]) -> _Urn:
    sums = np.append(0.0, weights.cumsum())
    return _Urn(rows, sums / sums[-1] if np.ptp(weights) else None)


class Bootstrap:
    """Draws with replacement, in proportion to weight.

    There are as many draws as the rows weigh, and at least as many as rows. A balanced sample takes from each
    class as many as the smallest has, but ten at least. Rows are lined up by their content, so that their order
    does not change the forest; without gaps, nor does writing two equal rows as one of weight 2.
    A student with several rows is drawn by one of them, and brings the others along.
    """

    def __init__(self, data: Dataset, params: ForestParams) -> None:
        self._seed, self._n_rows = params.seed, data.n_rows
        order = data.content_order
        order = order[(data.weights[order] > 0) & (data.lead_rows[order] == order)]
        self._lead_rows = slice(None) if data.students is None else data.lead_rows
        groups = [order[data.y[order] == k] for k in np.unique(data.y[order])] if params.balanced else [order]
        n_draws = min(
            round(np.clip(data.weights[rows].sum(), len(rows), _MOST_DRAWS_A_ROW * len(rows)))
            for rows in groups
        )
        self._n_draws = max(n_draws, _LEAST_DRAWS_A_CLASS) if params.balanced else n_draws
        self._urns = [_fill_urn(rows, data.weights[rows]) for rows in groups]

    def draw(self, tree_number: int) -> Draw:
        rng = np.random.default_rng([self._seed, tree_number])
        times = np.zeros(self._n_rows)
        for urn in self._urns:
            times[urn.rows] = urn.times_hit(rng.random(self._n_draws))
        times = times[self._lead_rows]
        return Draw(times, np.flatnonzero(times == 0), int(rng.integers(1 << 62)))
