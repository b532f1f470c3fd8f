"""Starting under a cap on the process's memory, as `ulimit -v` or `-d` sets on a shared computer.

Native libraries abort the process when they cannot load or compile. So they reserve less and are loaded before any
file is; a file that then does not fit raises an ordinary MemoryError.
"""

import os
import sys
from importlib import import_module

from dectree.errors import InputError

_GB = 1e9
_LEAST = {"read": 0.7 * _GB, "learn": 1.2 * _GB, "dashboard": 1.6 * _GB}
_FRUGAL = {"MALLOC_ARENA_MAX": "2", "MIMALLOC_ARENA_RESERVE": "32MiB", "OPENBLAS_NUM_THREADS": "1"}
"""Otherwise glibc, Arrow's allocator and numpy set aside over a gigabyte that they never use."""


def fit_under_cap(command: str | None) -> None:
    """Do nothing without a cap. `command` is None for the dashboard."""
    if (cap := _cap()) is None:
        return
    work = "dashboard" if command is None else "read" if command == "read" else "learn"
    if cap < _LEAST[work]:
        raise InputError(
            f"Programs here may use {cap / _GB:.1f} GB of memory, and this needs at least {_LEAST[work] / _GB:.1f} GB; "
            "ask for a higher limit, or use another computer."
        )
    if _FRUGAL.keys() - os.environ.keys():  # glibc reads its setting only when a process starts
        os.execve(sys.executable, sys.orig_argv, _FRUGAL | os.environ)
    if work != "read":
        _load_native_code(work)


def _cap() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    caps = {resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)}
    return min(caps - {resource.RLIM_INFINITY}, default=None)


def _load_native_code(work: str) -> None:
    from dectree.trees.warm import warm_up

    warm_up()
    import_module("dectree.tables.read")
    import_module("sklearn.linear_model")
    if work == "dashboard":
        import_module("pygraphviz")
