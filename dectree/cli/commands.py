"""Each command turns its arguments into one call on the pipeline."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from dectree.cli.memory_cap import fit_under_cap
from dectree.cli.options import (
    Choices,
    CompleteLogs,
    CurrentTerm,
    Files,
    Matches,
    Terms,
    repeatable,
    with_groups,
)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    port: Annotated[int | None, Option(min=1, max=65535, help="The dashboard's port.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Print the link without opening it.")] = False,
) -> None:
    """From a class export to a decision tree, its rules and the students at risk.

    With no command, opens the dashboard.
    """
    if "--help" not in sys.argv:
        fit_under_cap(context.invoked_subcommand)
    if context.invoked_subcommand is None:
        from dectree.ui.server.launch import launch

        launch(port, browser=not no_browser)


@app.command()
def read(
    file: Annotated[Path, Argument(metavar="FILE")],
    sheet: Annotated[str | None, Option(help="The workbook's sheet.")] = None,
    header_row: Annotated[int | None, Option(min=0, help="The header's row number; 0 for none.")] = None,
    encoding: Annotated[str | None, Option(help="The text encoding, such as gb18030.")] = None,
    day_first: Annotated[bool | None, Option("--day-first/--month-first", help="The order in dates.")] = None,
) -> None:
    """Print a table as understood: CSV on stdout, notes on stderr."""
    from dectree.cli.output import note, write_table
    from dectree.tables.options import ReadOptions
    from dectree.tables.read import read_table

    table = read_table(file, ReadOptions(sheet, header_row, encoding, day_first))
    note(*table.notes)
    write_table(table.frame)


@app.command()
@with_groups
def rank(choices: Choices) -> None:
    """Rank the attributes by Pearson, information gain, gain ratio and Gini, with each rank's usual range."""
    from dectree.cli.factors import report_ranking
    from dectree.cli.inputs import open_course

    report_ranking(open_course(choices))


@app.command()
@with_groups
def importance(
    choices: Choices,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Also grow a forest for each of its groups.")
    ] = None,
    trees: Annotated[int, Option(metavar="N", min=1, help="How many trees in each forest.")] = 250,
    balanced: Annotated[bool, Option(help="Draw as many students of each result for each tree.")] = True,
    algorithm: Annotated[
        Literal["cart", "taylor", "c45", "id3"], Option(case_sensitive=False, help="The kind of tree.")
    ] = "cart",
) -> None:
    """Grow a forest and print each attribute's importance, raw and scaled to 100."""
    from dectree.cli.factors import report_importance
    from dectree.cli.inputs import open_course
    from dectree.pipeline.explaining.factors import ForestChoices

    course = open_course(choices)
    report_importance(course, ForestChoices(by and course.cohorts.find(by), trees, balanced, algorithm))


@app.command()
@with_groups
def train(
    choices: Choices,
    terms: Terms,
    output: Annotated[Path, Option("--output", "-o", metavar="model.json", help="Where to save the model.")],
    algorithm: Annotated[
        Literal["risk", "id3", "c45", "taylor", "cart"] | None,
        Option(case_sensitive=False, help="By default risk, the early-warning tree."),
    ] = None,
) -> None:
    """Grow a tree on a past class, print its rules and held-out accuracy, and save it."""
    from dectree.cli.inputs import open_course
    from dectree.cli.models import report_model
    from dectree.cli.output import check_output, write_file
    from dectree.pipeline.stages.saved import model_to_json

    check_output(output, filter(None, [*choices.files, *(terms.current or ()), choices.settings]))
    course = open_course(choices, terms)
    if algorithm:
        course = course.with_settings(course.settings.with_model(algorithm=algorithm))
    write_file(output, model_to_json(course.saved_model))
    report_model(course)


@app.command()
def predict(
    model: Annotated[Path, Argument(metavar="model.json")],
    files: Files,
    top: Annotated[int | None, Option(metavar="N", min=0, help="Flag the N highest risks, and ties.")] = None,
    threshold: Annotated[
        float | None, Option(metavar="P", min=0, max=1, help="Flag risks of P or more.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .csv or .xlsx file; else stdout.")
    ] = None,
    current_term: CurrentTerm = None,
    complete_logs: CompleteLogs = False,
    match: Matches = None,
    same_scale: Annotated[
        list[str] | None, repeatable("COLUMN", "Take this column's numbers as they are.")
    ] = None,
    by_standing: Annotated[
        list[str] | None, repeatable("COLUMN", "It is on another scale: compare standing in the class.")
    ] = None,
) -> None:
    """List every student, highest risk first, with the reason."""
    from dectree.cli.inputs import open_model, ways_on, with_matches
    from dectree.cli.models import judged_list
    from dectree.cli.output import check_output, note, note_changes, write_table
    from dectree.tables.read import read_table

    check_output(output, [model, *files])
    saved = open_model(model, top, threshold, {"same": same_scale, "standing": by_standing})
    tables = [read_table(file) for file in files]
    settings = with_matches(saved.settings, match, [feature.name for feature in saved.features], tables)
    if complete_logs:
        settings = settings.with_complete_logs(file.name for file in files)
    saved = replace(saved, settings=settings)
    with ways_on():
        listing = saved.list_students(tables, current_term)
    note(*listing.notes)
    note_changes(listing.changes)
    write_table(judged_list(saved, listing), output)


@app.command()
@with_groups
def compare(
    choices: Choices,
    by: Annotated[
        Literal["auc", "accuracy", "precision", "recall", "f1"],
        Option(case_sensitive=False, help="The figure that picks the best."),
    ] = "auc",
    repeats: Annotated[int, Option(metavar="N", min=1, max=100, help="Rounds of five folds.")] = 1,
) -> None:
    """Test every algorithm on the same held-out students, and time it."""
    from dectree.cli.inputs import open_course
    from dectree.cli.measures import report_comparison

    course = open_course(choices)
    report_comparison(course, by, repeats)


@app.command()
@with_groups
def rules(
    choices: Choices,
    algorithm: Annotated[
        Literal["risk", "id3", "c45", "taylor", "cart"],
        Option(case_sensitive=False, help="The tree to start from."),
    ] = "c45",
) -> None:
    """Shorten a tree's rules as C4.5 does, and test them on held-out students."""
    from dectree.cli.inputs import open_course
    from dectree.cli.measures import report_short_rules

    course = open_course(choices)
    report_short_rules(course.with_settings(course.settings.with_model(algorithm=algorithm)))
