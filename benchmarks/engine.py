"""Time the engine beside its peers: python -m benchmarks.engine [PART ...] [--shared FOLDER]

Each time is that of the public `fit` or `predict_proba` on a DataFrame, pruning included. Peers get every
core, the same leaf size and no depth limit. scikit-learn is handed text already coded when fitting.
"""

import argparse
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks import weka
from benchmarks.shapes import SHAPES, Task, as_numbers, read_task, synthetic
from benchmarks.timing import best_times, duration, machine, print_header, print_row
from dectree import ForestClassifier, TreeClassifier
from dectree.trees.warm import warm_up

try:
    import ydf
except ImportError:
    ydf = None

Rivals = dict[str, Callable[[], object]]
US, SKLEARN, YDF, J48 = "dectree", "scikit-learn", "YDF", "J48"
J48_BUILD = "J48, table coded already"
"""Shown beside the peers, but not one of them: it leaves out work that dectree, YDF and J48 are timed on."""


def ydf_fit(learner: str, task: Task, min_leaf: int, **options: object) -> Rivals:
    if ydf is None:
        return {}
    table = task.X.assign(label_=task.y)
    options |= {"max_depth": -1, "min_examples": min_leaf, "num_threads": os.cpu_count()}
    return {YDF: lambda: getattr(ydf, learner)(label="label_", **options).train(table, verbose=0)}


def time_tree(task: Task, with_j48: bool, cpu: bool) -> dict[str, float]:
    numbers = as_numbers(task.X)
    rivals: Rivals = {
        US: lambda: TreeClassifier().fit(*task),
        SKLEARN: lambda: DecisionTreeClassifier(min_samples_leaf=2).fit(numbers, task.y),
    }
    times = best_times(rivals | ydf_fit("CartLearner", task, 2), seconds=0.5, cpu=cpu)
    if with_j48 and weka.installed():
        (run,) = weka.run_j48([task], seconds=1)
        times |= {J48: run.seconds, J48_BUILD: run.build_seconds}
    return times


def time_forest(task: Task, n_trees: int, cpu: bool) -> dict[str, float]:
    numbers, ours = as_numbers(task.X), ForestClassifier(n_trees)
    theirs = RandomForestClassifier(ours.n_trees, min_samples_leaf=ours.min_leaf, n_jobs=-1)
    rivals: Rivals = {US: lambda: ours.fit(*task), SKLEARN: lambda: theirs.fit(numbers, task.y)}
    options = {"num_trees": ours.n_trees, "compute_oob_performances": False}
    return best_times(
        rivals | ydf_fit("RandomForestLearner", task, ours.min_leaf, **options), seconds=5, cpu=cpu
    )


def report(title: str, peers: list[str], cases: Iterable[tuple[str, Task, dict[str, float]]]) -> None:
    print_header(title, ["Table", "Rows", US, *peers, "Fastest peer / dectree", f"{SKLEARN} / dectree"])
    for name, task, times in cases:
        fastest = min(times[peer] for peer in peers if peer in times and peer != J48_BUILD)
        ratios = [f"{fastest / times[US]:.1f}", f"{times[SKLEARN] / times[US]:.1f}"]
        print_row([name, f"{len(task.y):,}", *(duration(times.get(who)) for who in [US, *peers]), *ratios])


def tasks_of(args: argparse.Namespace, *sizes: int) -> Iterable[tuple[str, Task]]:
    return ((shape, synthetic(shape, n, args.seed)) for n in args.rows or sizes for shape in args.shapes)


def trees(args: argparse.Namespace) -> None:
    tasks = tasks_of(args, 160, 2_000, 30_000, 300_000)
    cases = ((name, task, time_tree(task, len(task.y) <= args.j48_rows, args.cpu)) for name, task in tasks)
    report("One C4.5 tree", [SKLEARN, YDF, J48, J48_BUILD], cases)


def files(args: argparse.Namespace) -> None:
    paths = [
        *sorted(args.shared.glob("data/early_warning/*.csv")),
        *sorted(args.shared.glob("data/uci/*.csv")),
    ]
    tasks = ((path.stem, read_task(path)) for path in paths)
    cases = (
        (name, task, time_tree(task, args.j48_rows > 0, args.cpu))
        for name, task in tasks
        if len(task.y) >= 300
    )
    report("One C4.5 tree on the public files of 300 rows or more", [SKLEARN, YDF, J48, J48_BUILD], cases)


def forests(args: argparse.Namespace) -> None:
    cases = (
        (name, task, time_forest(task, args.trees, args.cpu)) for name, task in tasks_of(args, 5_000, 30_000)
    )
    report(f"A forest of {args.trees} trees", [SKLEARN, YDF], cases)


def time_prediction(train: Task, new: Task, cpu: bool) -> dict[str, float]:
    """Here scikit-learn's time includes coding the text, by pandas."""
    ours = TreeClassifier().fit(*train)
    theirs = DecisionTreeClassifier(min_samples_leaf=2).fit(as_numbers(train.X), train.y)
    has_text = not new.X.select_dtypes(exclude="number").empty
    return best_times(
        {
            US: lambda: ours.predict_proba(new.X),
            SKLEARN: lambda: theirs.predict_proba(as_numbers(new.X) if has_text else new.X),
        },
        seconds=0.5,
        cpu=cpu,
    )


def predicting(args: argparse.Namespace) -> None:
    cases = (
        (name, task, time_prediction(synthetic(name, 30_000, args.seed + 1), task, args.cpu))
        for name, task in tasks_of(args, 300_000)
    )
    report("Predicting with a tree grown on 30,000 rows", [SKLEARN], cases)


def algorithms(args: argparse.Namespace) -> None:
    models = {
        "C4.5": TreeClassifier(),
        "Taylor": TreeClassifier("taylor"),
        "ID3": TreeClassifier("id3"),
        "CART, unpruned": TreeClassifier("cart", pruning="none"),
        "CART, cross-validated": TreeClassifier("cart"),
    }
    print_header("The algorithms", ["Table", "Rows", *models, "Taylor / C4.5"])
    for name, task in tasks_of(args, 2_000, 30_000):
        times = best_times(
            {key: partial(model.fit, *task) for key, model in models.items()}, 0.2, cpu=args.cpu
        )
        ratio = times["Taylor"] / times["C4.5"]
        print_row([name, f"{len(task.y):,}", *map(duration, times.values()), f"{ratio:.2f}"])


def main() -> None:
    parts = {part.__name__: part for part in (trees, files, forests, predicting, algorithms)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; default all")
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="the public data's folder")
    parser.add_argument("--rows", type=int, nargs="+")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--j48-rows", type=int, default=30_000, help="leave J48 out on larger tables")
    parser.add_argument("--trees", type=int, default=250)
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"unknown part: {', '.join(unknown)}")
    print(machine())
    warm_up()
    for name in args.parts or parts:
        parts[name](args)


if __name__ == "__main__":
    main()
