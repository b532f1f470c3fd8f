"""How kernels are compiled and cached."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit

_HERE = Path(__file__).parent

# Kernels never allocate, so they do without numba's reference counts (`_nrt`), which would cost two atomic
# operations for each array of each call. Multiplying and adding may be fused.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}, "_nrt": False}
_STEP = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and keep the result on disk.

    numba notices a change to the function's own file but not to those of its callees. It names the cache
    file after the function, so a digest of all those sources in the name rules out stale code.
    """
    function.__qualname__ += "_" + _digest(Path(inspect.getfile(function)).parent)
    try:
        return njit(cache=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache folder can be written
        return njit(no_cfunc_wrapper=True, **_OPTIONS)(function)


def awaits_caching(compiled: Any) -> bool:
    """Whether a kernel has a place in the disk cache and is not there yet."""
    folder = compiled.stats.cache_path
    return bool(folder) and not any(Path(folder).glob(f"*.{compiled.py_func.__qualname__}-*.nbi"))


def step(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call. Python must call its `py_func` instead."""
    return njit(**_STEP)(function)


def passage(function: Callable[..., Any]) -> Any:
    """A `step` with one caller, which it is compiled as a part of.

    numba optimises a step together with all that it calls, so each level above a large one would repeat that work.
    """
    return njit(inline="always", **_STEP)(function)


def long_step(function: Callable[..., Any]) -> Any:
    """A `step` that is too long to copy into each place that calls it."""
    return njit(**{**_STEP, "forceinline": False})(function)


def summing_step(function: Callable[..., Any]) -> Any:
    """A `step` that only adds up. It may do so in any order, which lets it use vector registers."""
    return njit(**{**_STEP, "fastmath": {"contract", "reassoc"}})(function)


@cache
def _digest(folder: Path) -> str:
    sources = {*folder.glob("*.py"), *_HERE.glob("*.py"), _HERE.parent / "blend.py", _HERE.parent / "tree.py"}
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:12]
