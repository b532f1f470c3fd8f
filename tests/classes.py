"""Seeded synthetic classes, given to the pipeline as the files a teacher would upload."""

import numpy as np
import pandas as pd

from dectree.pipeline.course import Course
from dectree.pipeline.samples import SAMPLES, sample_files
from dectree.pipeline.settings import Settings
from dectree.prepare.outcome import OutcomeRule
from dectree.tables.read import read_table

FINAL = OutcomeRule("Final grade", fail_below=60)


def make_class(n=200, seed=0, result=True):
    """Ability drives the quiz, the essay, the views and the final grade. Nothing else matters."""
    rng = np.random.default_rng(seed)
    ability = rng.normal(size=n)

    def follows(mean, spread, noise):
        return (mean + spread * ability + rng.normal(0, noise, n)).clip(0, 100).round()

    frame = pd.DataFrame(
        {
            "Student ID": [f"{seed:02}{number * 7:05}" for number in rng.permutation(n)],
            "Name": [f"Student {seed}-{number}" for number in range(n)],
            "Gender": rng.choice(["F", "M"], n),
            "Section": rng.choice(["Sec A", "Sec B"], n),
            "Quiz 1": follows(68, 14, 6),
            "Essay": follows(68, 12, 9),
            "Video views": follows(60, 12, 12),
            "Final grade": follows(68, 14, 4),
        }
    )
    return frame if result else frame.drop(columns="Final grade")


def as_table(frame, name="class.csv"):
    return read_table(frame.to_csv(index=False).encode(), name=name)


def course_of(past, current=None, algorithm="risk", **data):
    settings = Settings().with_data(**{"outcome": FINAL, **data}).with_model(algorithm=algorithm)
    return Course((as_table(past),), () if current is None else (as_table(current),), settings)


def sample_course(name):
    sample = SAMPLES[name]
    past, current = (
        tuple(read_table(file.data, name=file.name) for file in sample_files(names))
        for names in (sample.past, sample.current)
    )
    return Course(past, current, sample.settings)


def listed(course):
    """The list by student id."""
    return course.listing.frame(course.flags).set_index("Student ID")


def make_log(frame, start, weeks):
    """Visits at a steady rate that follows each student's quiz mark."""
    rng = np.random.default_rng(0)
    who = frame["Student ID"].repeat(rng.poisson(frame["Quiz 1"] * weeks / 5))
    when = pd.Timestamp(start) + pd.to_timedelta(rng.integers(0, 7 * weeks, len(who)), unit="D")
    return pd.DataFrame({"Student ID": who.to_numpy(), "Time": when, "Event": "viewed"})
