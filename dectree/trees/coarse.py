"""The coarse copy of a table, by which the grower screens its numbers."""

import numpy as np

from dectree.trees.dataset import Dataset
from dectree.trees.kernels.coarse import LOOKUP_BITS, SLICES, WORD, coarsen
from dectree.trees.kernels.state import BRANCHES, NO_DIVISOR, Coarse, Rules
from dectree.trees.threads import spread

UNSCREENED = Coarse(np.empty(0, np.int64), np.empty((0, 0), np.uint32), np.empty((0, 0), np.uint32))
_MANY_VALUES = 2 * SLICES
"""Screening spares sorting, and a number with fewer values is counted instead of sorted."""


def coarse_copy(data: Dataset, rules: Rules, threads: int = 1) -> Coarse:
    """UNSCREENED where the limits in `kernels/screen.py` do not hold, or would save nothing."""
    n_rows, columns = data.n_rows, data.coded.columns
    if n_rows <= _MANY_VALUES or len(data.classes) != 2 or rules.divisor not in (NO_DIVISOR, BRANCHES):
        return UNSCREENED
    numbers = np.flatnonzero(columns["numeric"])
    n = len(numbers)
    if np.count_nonzero(columns["levels"][numbers] > _MANY_VALUES) <= max(1, n // 4):
        return UNSCREENED
    coarse = Coarse(numbers, np.zeros((n_rows, -(-n // WORD)), np.uint32), np.empty((n, SLICES), np.uint32))

    def fill(part: int) -> None:
        lookup = np.empty((n, 1 << LOOKUP_BITS), np.uint8)
        coarsen(data.coded, coarse, lookup, n_rows * part // threads, n_rows * (part + 1) // threads)

    list(spread(fill, range(threads), threads))
    return coarse
