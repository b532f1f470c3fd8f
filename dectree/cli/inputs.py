"""Arguments become settings, a course or a saved model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dectree.cli.options import Choices, Terms
from dectree.cli.output import note, note_changes
from dectree.errors import InputError
from dectree.pipeline.course import Course
from dectree.pipeline.documents import settings_from_json
from dectree.pipeline.settings import Settings, with_entry
from dectree.pipeline.stages.cohorts import CoverageError
from dectree.pipeline.stages.saved import SavedModel, model_from_json
from dectree.prepare.matching import find_column, titled
from dectree.prepare.outcome import OutcomeRule
from dectree.prepare.roles import Role
from dectree.prepare.scales import Scale, ScaleError
from dectree.tables.logs.conduct import CONDUCT, NEXT_CONDUCT
from dectree.tables.read import read_table
from dectree.tables.table import Table
from dectree.tables.titles import fold
from dectree.wording import listed

_NO_TERMS = Terms()


@contextmanager
def ways_on() -> Iterator[None]:
    """Name the options that answer a question, where the dashboard has buttons."""
    try:
        yield
    except ScaleError as error:
        column = f'"{error.column}"'
        raise InputError(
            f"{error} Give predict --same-scale {column} if it is, or --by-standing {column} if it is not."
        ) from None
    except CoverageError as error:
        how = (
            "To say so, give --complete-logs."
            if error.files
            else "The dashboard's Data page can choose them."
        )
        raise InputError(f"{error} {how}") from None


@ways_on()
def open_course(choices: Choices, terms: Terms = _NO_TERMS) -> Course:
    """Read and prepare the files, and say on stderr what was done."""
    settings = _settings(choices, terms)
    course = Course(_read(choices.files, settings), _read(terms.current or [], settings), settings)
    roles = settings.data.roles
    wishes: list[tuple[Role, list[str] | None]] = [("attribute", choices.use), ("ignored", choices.ignore)]
    for role, columns in wishes:
        for column in columns or ():
            roles = with_entry(roles, course.cohorts.find(column), role)
    settings = with_matches(settings, terms.match, course.cohorts.past.frame.columns, course.current)
    course = course.with_settings(settings.with_data(roles=roles))
    prepared = course.prepared
    risky = prepared.outcome.risky
    note(
        *course.cohorts.past.notes,
        f"At risk: {prepared.rule.text} ({risky.sum():,} of {len(risky):,} students).",
    )
    note(*course.cohorts.warnings, *prepared.notes)
    if sensitive := [name for name, d in prepared.columns.decisions.items() if d.role == "sensitive"]:
        note(f"Sensitive, so kept out of the model unless named with --use: {listed(sensitive)}.")
    note_changes(prepared.changes)
    return course


def open_model(
    path: Path, top: int | None, threshold: float | None, chosen: Mapping[Scale, list[str] | None]
) -> SavedModel:
    if top is not None and threshold is not None:
        raise InputError("Give either --top or --threshold, not both.")
    saved = model_from_json(path.read_bytes())
    scales = saved.settings.listing.scales
    for scale, columns in chosen.items():
        for column in columns or ():
            scales = with_entry(scales, find_column(column, (f.name for f in saved.features)), scale)
    return replace(saved, settings=saved.settings.with_listing(top=top, threshold=threshold, scales=scales))


def with_matches(
    settings: Settings, pairs: list[str] | None, past: Iterable[str], current: Sequence[Table]
) -> Settings:
    for pair in pairs or ():
        old, sign, new = pair.partition("=")
        if not sign or not current:
            raise InputError(
                '--match takes two titles, as in "Quiz 1=Quiz one", and needs the current class.'
            )
        titles = [name for table in current for name in titled(table).frame.columns]
        matches = with_entry(settings.data.matches, find_column(old, past), find_column(new, titles))
        settings = settings.with_data(matches=matches)
    return settings


def _read(files: list[Path], settings: Settings) -> tuple[Table, ...]:
    return tuple(read_table(file, settings.read_options(file.name)) for file in files)


def _settings(choices: Choices, terms: Terms) -> Settings:
    settings = settings_from_json(choices.settings.read_bytes()) if choices.settings else Settings()
    if choices.complete_logs:
        settings = settings.with_complete_logs(file.name for file in [*choices.files, *(terms.current or ())])
    data = settings.data
    if choices.fail_below is not None and choices.at_risk:
        raise InputError("Give either --fail-below or --at-risk, not both.")
    column = choices.outcome or (data.outcome and data.outcome.column)
    if not column:
        raise InputError("Name the column with the result: --outcome COLUMN, with --fail-below or --at-risk.")
    if choices.outcome or choices.fail_below is not None or choices.at_risk:
        data = replace(data, outcome=OutcomeRule(column, choices.fail_below, tuple(choices.at_risk or ())))
    if choices.outcome and fold(choices.outcome) in (fold(CONDUCT), fold(NEXT_CONDUCT)):
        data = replace(data, plan=replace(data.plan, next_term=fold(choices.outcome) == fold(NEXT_CONDUCT)))
    if choices.as_of is not None:
        data = replace(data, plan=replace(data.plan, as_of_week=choices.as_of))
    return replace(settings, data=data).with_data(
        current_term=terms.current_term or data.current_term,
        past_terms=tuple(terms.past_term or data.past_terms),
    )
