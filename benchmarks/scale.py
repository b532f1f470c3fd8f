"""Memory and time on a million rows, and start-up: python -m benchmarks.scale [memory | startup]

Each measurement has a process of its own. Memory is read from /proc, so that part needs Linux.
"""

import argparse
import os
import re
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import dectree
from benchmarks.process import in_new_process
from benchmarks.shapes import SHAPES, Task, synthetic
from benchmarks.timing import best_times, duration, machine, print_header, print_row


class Scaling(NamedTuple):
    table_bytes: int
    extra_bytes: int
    small_seconds: float
    large_seconds: float
    pieces_ratio: float


def resident(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def pieces(task: Task) -> int:
    """How many parts of rows reach the leaves before pruning. A row with a gap goes down every branch."""
    from dectree.trees.route import reach  # numba must not be loaded before `startup` chooses its cache

    return len(reach(dectree.TreeClassifier(pruning="none").fit(*task).tree_, task.X).row)


def measure_scaling(shape: str, cpu: bool) -> Scaling:
    small, large = synthetic(shape, 100_000), synthetic(shape, 1_000_000)
    dectree.TreeClassifier().fit(small.X[:10_000], small.y[:10_000])  # loads the kernels
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = resident("VmRSS")
    dectree.TreeClassifier().fit(*large)
    extra = resident("VmHWM") - before
    fits = {
        "small": lambda: dectree.TreeClassifier().fit(*small),
        "large": lambda: dectree.TreeClassifier().fit(*large),
    }
    times = best_times(fits, seconds=12, most_runs=10, cpu=cpu)
    return Scaling(
        int(large.X.memory_usage(deep=True).sum()),
        extra,
        times["small"],
        times["large"],
        pieces(large) / pieces(small),
    )


def memory(cpu: bool) -> None:
    columns = ["Table", "Its size", "Peak added by fit", "Peak with the table / table", "100,000 rows"]
    print_header("1,000,000 rows", [*columns, "1,000,000 rows", "Ratio", "Pieces of rows, ratio"])
    for shape in SHAPES:
        table, extra, small, large, work = in_new_process(measure_scaling, shape, cpu)
        sizes = [f"{table / 1e6:.0f} MB", f"{extra / 1e6:.0f} MB", f"{1 + extra / table:.2f}"]
        print_row([shape, *sizes, duration(small), duration(large), f"{large / small:.1f}", f"{work:.1f}"])


def clock(cpu: bool) -> float:
    """Processor time includes that of finished child processes."""
    return sum(os.times()[:4]) if cpu else time.perf_counter()


def first_tree(cpu: bool) -> float:
    model, task = dectree.TreeClassifier(), synthetic("10% gaps", 160)
    start = clock(cpu)
    model.fit(*task)
    return clock(cpu) - start


def every_kernel(cpu: bool) -> float:
    from dectree.trees.warm import warm_up  # only now, after the cache's folder was chosen

    start = clock(cpu)
    warm_up()
    return clock(cpu) - start


def startup(cpu: bool) -> None:
    works = {
        "Every kernel, as the dashboard prepares them": every_kernel,
        "One C4.5 tree through the library": first_tree,
    }
    print_header("Start-up, after the imports", ["Work", "The first process, which compiles", "A later one"])
    for name, work in works.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["NUMBA_CACHE_DIR"] = folder
            print_row([name, *(duration(in_new_process(work, cpu)) for _ in range(2))])
    del os.environ["NUMBA_CACHE_DIR"]


def main() -> None:
    parts = {"memory": memory, "startup": startup}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=list(parts), help="default both")
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    args = parser.parse_args()
    print(machine())
    for name in [args.part] if args.part else parts:
        parts[name](args.cpu)


if __name__ == "__main__":
    main()
