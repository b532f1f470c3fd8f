"""The seeded synthetic classes that every feature is timed on."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

RESULT, PASS_MARK = "Final grade", 60
_FACTS = 6
_TERMS = ("2023 Autumn", "2024 Spring", "2024 Autumn")
_WEEKS, _EVENTS_EACH = 12, 20
_EVENTS = ("Course viewed", "Video played", "Quiz attempt submitted", "Post created")


class Size(NamedTuple):
    students: int
    columns: int

    def __str__(self) -> str:
        return f"{self.students:,} x {self.columns}"


class Files(NamedTuple):
    past: Path
    current: Path
    next_week: Path
    """The current class, with some marks changed."""
    terms: Path
    """The past class, dealt into three terms."""
    log: Path
    """The past class's activity."""


SIZES = (Size(200, 20), Size(5_000, 20), Size(50_000, 20), Size(500, 300))


def synthetic_class(size: Size, seed: int) -> pd.DataFrame:
    """Ability drives each column to its own degree. Weaker students leave more marks blank."""
    random, n = np.random.default_rng(seed), size.students
    ability = random.normal(size=n)
    columns = {
        "Student ID": [f"S{seed}{number:07}" for number in random.permutation(n)],
        "Name": [f"Student {seed}-{number}" for number in range(n)],
        "Gender": random.choice(["F", "M"], n),
        "Section": random.choice(["North", "South", "East", "West"], n),
        "Absences": random.poisson(np.exp(1 - 0.4 * ability)),
    }
    for number, strength in enumerate(np.linspace(0.7, 0.05, size.columns - _FACTS), 1):
        level = strength * ability + random.normal(size=n)
        if number % 3:
            missed = random.random(n) < 0.03 + 0.1 * (ability < -1)
            marks = (68 + 13 * level).clip(0, 100).round(1)
            columns[f"Quiz {number}"] = np.where(missed, np.nan, marks)
        else:
            columns[f"Video views {number}"] = random.poisson(np.exp(2.5 + 0.4 * level))
    columns[RESULT] = (68 + 13 * ability + random.normal(0, 6, n)).clip(0, 100).round()
    return pd.DataFrame(columns)


def synthetic_log(students: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Events spread over the term. Students with better results have more of them."""
    random = np.random.default_rng(seed)
    counts = random.poisson(_EVENTS_EACH * students[RESULT] / students[RESULT].mean())
    seconds = random.integers(_WEEKS * 7 * 24 * 3600, size=counts.sum())
    columns = {
        "Time": pd.Timestamp("2024-09-02") + pd.to_timedelta(seconds, unit="s"),
        "Student ID": np.repeat(students["Student ID"].to_numpy(), counts),
        "Event name": random.choice(_EVENTS, counts.sum()),
    }
    return pd.DataFrame(columns).sort_values("Time")


def write_files(size: Size, folder: Path, seed: int = 1) -> Files:
    """A past class, and a current one of the same size that has no results."""
    files = Files(*(folder / f"{side}-{size.students}-{size.columns}-{seed}.csv" for side in Files._fields))
    past, current = synthetic_class(size, seed), synthetic_class(size, seed + 100).drop(columns=RESULT)
    change = np.random.default_rng(seed).normal(0, 5, size.students)
    next_week = current.assign(**{"Quiz 1": (current["Quiz 1"] + change).clip(0, 100).round(1)})
    terms = past.assign(Term=np.resize(_TERMS, size.students))
    for frame, file in zip((past, current, next_week, terms, synthetic_log(past, seed)), files, strict=True):
        frame.to_csv(file, index=False)
    return files
