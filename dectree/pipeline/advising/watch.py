"""The watch list: for when there is no model, or none that can be trusted."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from dectree.analysis.watch import FACTS, Facts, WatchRules, find_facts
from dectree.pipeline.course import Course
from dectree.pipeline.settings import DataSettings
from dectree.pipeline.stages.cohorts import current_class
from dectree.pipeline.stages.current import without_repeats
from dectree.prepare import cleaning
from dectree.prepare import vocabulary as say
from dectree.prepare.features import describe
from dectree.prepare.people import People, find_people
from dectree.prepare.roles import Role, propose_role
from dectree.tables.table import Table

_USUAL = WatchRules()
_SCALES = (100, 20, 10, 5, 4, 1, 150)
_LOWEST_PASS, _HIGHEST_PASS = 0.3, 0.8


@dataclass(frozen=True, eq=False)
class Watch:
    table: Table
    people: People
    facts: Facts

    @property
    def reasons(self) -> pd.Series:
        """By row, for every student; empty where nothing calls for a look."""
        return self.facts.frame[FACTS]

    @property
    def frame(self) -> pd.DataFrame:
        """The students with a fact against them, the most pressing first."""
        facts = self.facts.frame[self.reasons != ""]
        who = self.people.with_groups.loc[facts.index]
        return who.rename(columns={name: f"{name} (from the file)" for name in facts}).join(facts)


def watch_course(course: Course, rules: WatchRules = _USUAL) -> Watch:
    """For the current class; with none, for the one class there is."""

    def compute() -> Watch:
        data = course.settings.data
        if not course.past and (files := course.current_files):
            files = files if data.plan.as_of_week is None else files.at(data.plan.as_of_week)
            watch = watch_class(current_class(files, data.term_column, data.current_term)[0], data, rules)
            notes = (*(doubt.text for doubt in files.doubts), *files.warnings, *watch.facts.notes)
            return replace(watch, facts=replace(watch.facts, notes=notes))
        prepared = course.prepared
        names = prepared.columns.matches
        roles = tuple((names.get(name, name), role) for name, role in data.roles)
        outcome = replace(prepared.rule, column=names.get(prepared.rule.column, prepared.rule.column))
        waiting = [
            names[name] for name, d in prepared.columns.decisions.items() if d.guarded and name in names
        ]
        table = prepared.current or prepared.past
        return watch_class(table, replace(data, roles=roles, outcome=outcome), rules, waiting)

    return course.from_data("watch", compute, rules, date.today())


def watch_class(
    table: Table, settings: DataSettings, rules: WatchRules = _USUAL, skip: Collection[str] = ()
) -> Watch:
    roles, outcome = dict(settings.roles), settings.outcome
    table = without_repeats(table, find_people(table, roles).kinds)[0]
    people = find_people(table, roles)
    names = _columns_that_count(table, roles, {*skip, *people.kinds, *([outcome.column] if outcome else [])})
    limits = cleaning.number_limits(table, names, dict(settings.limits))
    table = cleaning.blank_impossible(table, limits)[0]
    if rules.pass_share is None and outcome and outcome.fail_below:
        rules = replace(rules, pass_share=_as_share(outcome.fail_below))
    features = describe(table, dict.fromkeys(names, False), limits)
    return Watch(table, people, find_facts(table, features, rules, date.today()))


def _columns_that_count(table: Table, roles: Mapping[str, Role], skip: set[str]) -> list[str]:
    """Numbers and grades, without totals, codes and sensitive columns."""

    def counts(name: str) -> bool:
        column = table.columns[name]
        decision = propose_role(name, column, table.frame[name])
        measured = column.kind == "grade" or not decision.category
        total = bool(column.gives_away) or (name in say.TOTAL and not column.work)
        return measured and not total and roles.get(name, decision.role) == "attribute"

    return [name for name in table.frame.columns if name not in skip and counts(name)]


def _as_share(pass_mark: float) -> float | None:
    """A pass mark tells its scale: 60 is out of 100, and 10 is out of 20."""
    return next(
        (pass_mark / top for top in _SCALES if _LOWEST_PASS <= pass_mark / top <= _HIGHEST_PASS), None
    )
