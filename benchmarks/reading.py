"""Time read_table against pandas.read_csv on clean synthetic files, and measure a large log's memory.

python -m benchmarks.reading [--log-rows 10000000] [FILE.csv ...]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow_csv

from benchmarks.process import in_new_process, peak_gigabytes
from dectree.tables.read import read_table


def gradebook(rows: int, marks: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    scores = random.integers(0, 201, (rows, marks)) / 2
    scores[random.random(scores.shape) < 0.05] = np.nan
    frame = pd.DataFrame(scores, columns=[f"Quiz {number + 1}" for number in range(marks)])
    frame.insert(0, "Student ID", [f"S{row:07}" for row in range(rows)])
    frame.insert(1, "Section", random.choice(["North", "South", "East", "West"], rows))
    return frame


def measurements(rows: int) -> pd.DataFrame:
    """No value occurs twice, the worst case for a reader that parses distinct values."""
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 20))).add_prefix("x")


def write_log(path: Path, rows: int, clock: bool) -> None:
    """Six columns as in OULAD's click log, with day numbers or with times to the second."""
    random = np.random.default_rng(0)
    seconds = random.integers(0, 270 * 86400, rows)
    columns = {
        "code_module": pa.array(["AAA", "BBB", "CCC", "DDD"]).take(random.integers(0, 4, rows)),
        "code_presentation": pa.array(["2013J", "2014B", "2014J"]).take(random.integers(0, 3, rows)),
        "id_student": random.integers(100_000, 130_000, rows),
        "id_site": random.integers(500_000, 506_000, rows),
        "date": np.datetime64("2024-01-08T00:00:00") + seconds if clock else seconds // 86400,
        "sum_click": random.geometric(0.3, rows),
    }
    arrow_csv.write_csv(pa.table(columns), path, arrow_csv.WriteOptions(quoting_style="none"))


def seconds_for(read: Callable[[Path], object], path: Path) -> float:
    """Elapsed time, which is what a user waits. It needs a quiet machine, as a large file is read on two threads."""
    start = time.perf_counter()
    read(path)
    return time.perf_counter() - start


def cost_of(read: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """Seconds, and the process's peak memory in GB."""
    return seconds_for(read, path), peak_gigabytes()


def compare(label: str, path: Path) -> None:
    runs = [[seconds_for(read, path) for read in (read_table, pd.read_csv)] for _ in range(10)]
    ours, theirs = np.min(runs, axis=0)
    print(f"| {label} | {ours * 1000:,.1f} ms | {theirs * 1000:,.1f} ms | {ours / theirs:.1f} |", flush=True)


def compare_log(label: str, path: Path, **options: object) -> None:
    readers = (read_table, partial(pd.read_csv, **options))
    runs = [[in_new_process(partial(cost_of, read, path)) for read in readers] for _ in range(5)]
    costs = np.array(runs).min(axis=0)
    shown = " | ".join(f"{seconds:.1f} s, {memory:.2f} GB" for seconds, memory in costs)
    print(f"| {label} | {shown} | {costs[0, 0] / costs[1, 0]:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="comma-separated files to time as well")
    parser.add_argument("--log-rows", type=int, default=10_000_000, help="0 leaves the logs out")
    arguments = parser.parse_args()
    print("| File | read_table | pandas.read_csv | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows, marks in ((40, 10), (400, 30), (400, 300), (5_000, 30), (5_000, 300), (100_000, 20)):
            gradebook(rows, marks).to_csv(path, index=False)
            compare(f"Gradebook, {rows:,} x {marks + 2}", path)
        measurements(50_000).to_csv(path, index=False)
        compare("All values distinct, 50,000 x 20", path)
        for file in arguments.files:
            compare(file.name, file)
        for clock in (False, True) if arguments.log_rows else ():
            in_new_process(partial(write_log, path, arguments.log_rows, clock))
            compare_log(f"Log with {'times' if clock else 'day numbers'}, {arguments.log_rows:,} x 6", path)
            if clock:
                compare_log("The same, with pandas parsing the times too", path, parse_dates=["date"])


if __name__ == "__main__":
    main()
