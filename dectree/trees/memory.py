"""Arrays that keep a large fit's peak memory low."""

import mmap
import struct
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_MANY_ROWS = 32_000


def scratch(n_rows: int, size: int, dtype: DTypeLike) -> NDArray[Any]:
    """An empty array for work on `n_rows`. With many, the system gets it back when freed; the allocator would not."""
    if n_rows < _MANY_ROWS:
        return np.empty(size, dtype)
    try:
        memory = mmap.mmap(-1, size * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error
    with suppress(AttributeError, OSError):  # only Linux has huge pages, and not every kernel
        memory.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(memory, dtype)


def even_weights(weight: float, n_rows: int) -> NDArray[np.float64]:
    """The same weight, above zero, for each row. It takes no memory, and cannot be written to."""
    return np.ndarray(n_rows, np.float64, struct.pack("d", weight), strides=(0,))


def is_even(weights: NDArray[np.float64]) -> bool:
    """Whether these came from `even_weights`."""
    return weights.strides == (0,)
