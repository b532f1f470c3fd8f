"""Arrays that keep a large fit's peak memory low."""

import struct
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from dectree.memory import fresh_memory

_MANY_ROWS = 32_000


def scratch(n_rows: int, size: int, dtype: DTypeLike) -> NDArray[Any]:
    """An empty array for work on `n_rows`. With many, the system gets it back when it is freed."""
    if n_rows < _MANY_ROWS:
        return np.empty(size, dtype)
    return np.frombuffer(fresh_memory(size * np.dtype(dtype).itemsize), dtype)


def even_weights(weight: float, n_rows: int) -> NDArray[np.float64]:
    """The same weight, above zero, for each row. It takes no memory, and cannot be written to."""
    return np.ndarray(n_rows, np.float64, struct.pack("d", weight), strides=(0,))


def is_even(weights: NDArray[np.float64]) -> bool:
    """Whether these came from `even_weights`."""
    return weights.strides == (0,)
