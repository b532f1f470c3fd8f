"""Time every feature in the browser, on the command line and in the library, on synthetic classes.

python -m benchmarks.features [browser] [commands] [library] [crowd] [--size 5000x20 ...] [--browsers 30]
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import dectree
from benchmarks.features_browser import time_browser
from benchmarks.features_classes import PASS_MARK, RESULT, SIZES, Files, Size, write_files
from benchmarks.features_crowd import time_crowd
from benchmarks.timing import duration, machine, print_header, print_row
from dectree.pipeline.stages.saved import model_from_json, model_to_json
from tests.browser.helpers import DECTREE

PARTS = ("browser", "commands", "library", "crowd")
Steps = Iterator[tuple[str, Callable[[], object]]]


def command_steps(files: Files) -> Steps:
    """Whole commands, from the start of Python to its exit."""
    past = [files.past, "--outcome", RESULT, "--fail-below", str(PASS_MARK)]
    model = files.past.with_suffix(".json")
    commands = {
        "--help": [],
        "read": [files.past],
        "rank": past,
        "train": [*past, "--output", model],
        "predict": [model, files.current],
        "rules": past,
        "importance": past,
        "compare": past,
    }
    variants = {
        ("predict", "to Excel"): [model, files.current, "--output", model.with_suffix(".xlsx")],
        ("importance", "by term"): [files.terms, *past[1:], "--by", "Term"],
        ("train", "with a log"): [files.log, *past, "--output", model],
    }
    run = partial(subprocess.run, check=True, capture_output=True)
    for name, arguments in commands.items():
        yield f"`dectree {name}`", partial(run, [DECTREE, name, *arguments])
    for (name, how), arguments in variants.items():
        yield f"`dectree {name}`, {how}", partial(run, [DECTREE, name, *arguments])


def library_steps(files: Files) -> Steps:
    """A `Course` keeps each result, so each of its rows is the time added to the rows above."""
    yield "`read_table`", lambda: dectree.read_table(files.past)
    past, current = dectree.read_table(files.past), dectree.read_table(files.current)
    yield "`read_table`, the log", lambda: dectree.read_table(files.log)
    yield "`table_from_frame`", lambda: dectree.table_from_frame(past.frame)
    X, y = past.frame.iloc[:, 3:-1], past.frame[RESULT] < PASS_MARK
    yield "`rank_attributes`", lambda: dectree.rank_attributes(X, y)
    yield "`cross_table`", lambda: dectree.cross_table(X["Section"], y)
    tree = dectree.TreeClassifier()
    yield "`TreeClassifier.fit`", lambda: tree.fit(X, y)
    yield "`TreeClassifier.predict_proba`", lambda: tree.predict_proba(X)
    yield "`TreeClassifier.rules`", tree.rules
    yield "`TreeClassifier.to_dot`", tree.to_dot
    yield "`simplify_rules`", lambda: dectree.simplify_rules(tree, X, y)
    yield "`RiskTreeClassifier.fit`", lambda: dectree.RiskTreeClassifier().fit(X, y)
    yield "`ForestClassifier.fit`, 50 trees", lambda: dectree.ForestClassifier(n_trees=50).fit(X, y)
    yield "`compare_algorithms`", lambda: dectree.compare_algorithms(X, y)
    yield "`forest_importance`, 50 trees", lambda: dectree.forest_importance(X, y, n_trees=50)
    settings = dectree.Settings().with_data(outcome=dectree.OutcomeRule(RESULT, PASS_MARK))
    course = dectree.Course((past,), (current,), settings)
    for result in ("prepared", "model", "listing", "verdict"):
        yield f"`Course.{result}`", partial(getattr, course, result)
    yield "Writing the model file", lambda: model_to_json(course.saved_model)
    yield "Reading the model file", partial(model_from_json, model_to_json(course.saved_model))


def seconds_of(steps: Steps) -> dict[str, float]:
    seconds = {}
    for name, work in steps:
        start = time.perf_counter()
        work()
        seconds[name] = time.perf_counter() - start
    return seconds


def print_times(title: str, steps: Callable[[Files], Steps], classes: Mapping[Size, Files]) -> None:
    columns = [seconds_of(steps(files)) for files in classes.values()]
    print_header(title, ["Students x columns", *map(str, classes)])
    for name in columns[0]:
        print_row([name, *(duration(column[name]) for column in columns)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--size", action="append", type=lambda text: Size(*map(int, text.split("x"))))
    parser.add_argument("--browsers", type=int, default=30)
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        classes = {size: write_files(size, Path(folder)) for size in arguments.size or SIZES}
        seconds_of(library_steps(write_files(SIZES[0], Path(folder), seed=2)))  # imports and compiles
        if "browser" in parts:
            time_browser(classes)
        if "commands" in parts:
            print_times("Command line", command_steps, classes)
        if "library" in parts:
            print_times("Library", library_steps, classes)
    if "crowd" in parts:
        time_crowd(arguments.browsers)


if __name__ == "__main__":
    main()
