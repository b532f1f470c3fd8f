"""The two classes made ready: an outcome, clean rows and a role for each column."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.errors import InputError
from dectree.pipeline.settings import DataSettings
from dectree.pipeline.stages.cohorts import Cohorts
from dectree.pipeline.stages.conduct import (
    DESCRIBES,
    conduct_decisions,
    conduct_rule,
    describes,
    still_to_come,
)
from dectree.pipeline.stages.decisions import UNMATCHED, Columns, Evidence, decide
from dectree.pipeline.stages.finished import require_finished, without_past_class
from dectree.prepare import cleaning
from dectree.prepare.cleaning import Change
from dectree.prepare.features import NOT_HANDED_IN, Feature, Inputs, assignments, describe, inputs
from dectree.prepare.likely_outcome import propose_outcome
from dectree.prepare.outcome import NO_RESULT, Outcome, OutcomeRule, read_outcome
from dectree.prepare.people import People, find_people
from dectree.tables.table import UNKNOWN, Table
from dectree.wording import counted, listed

_FEW_STRAGGLERS = 0.15
_LOWEST_PASS = 1 / 3  # of the total
_ENOUGH_TO_KNOW = 20  # columns, by which the past class is known again


@dataclass(frozen=True, eq=False)
class Prepared:
    rule: OutcomeRule
    past: Table
    """The clean rows that have a result. `outcome`, `inputs` and `people` follow its rows."""
    outcome: Outcome
    inputs: Inputs
    people: People
    current: Table | None
    columns: Columns
    features: tuple[Feature, ...]
    """Everything that is ranked: attributes and sensitive columns."""
    changes: tuple[Change, ...]
    no_result: int
    """Past rows without a result: the current students if there are no others, else set aside."""
    stragglers: bool
    """The current students are members of the past class who never got a result, so they are on its scales."""
    notes: tuple[str, ...]
    describes: bool
    """The outcome is computed from the attributes themselves, so a tree of it predicts nothing."""

    @property
    def attributes(self) -> tuple[Feature, ...]:
        """The features that a model may use."""
        decisions = self.columns.decisions
        return tuple(f for f in self.features if f.parts or decisions[f.name].role == "attribute")

    def require_usable(self) -> None:
        """Raise the reason why no tree can be grown, if there is one."""
        risky = self.outcome.risky
        if not len(risky):
            raise InputError(
                f"No student has a result in “{self.rule.column}”, so there is nothing to learn from."
            )
        if (totals := self.past.columns[self.rule.column].rescaled) and (mark := self.rule.fail_below):
            old, new = totals
            if mark < min(old, new * _LOWEST_PASS):
                raise InputError(
                    f"Some marks in “{self.rule.column}” were rescaled from out of {old:g} to out of {new:g}, so "
                    f"give the pass mark out of {new:g} too: {mark:g} out of {old:g} is {mark * new / old:.4g}."
                )
        if risky.all() or not risky.any():
            who = "Every past student" if risky.all() else "No past student"
            raise InputError(
                f"{who} counts as at risk ({self.rule.text}), and a tree needs both kinds to learn from."
            )
        if not any(self.inputs.values[feature.name].nunique(dropna=False) > 1 for feature in self.attributes):
            if absent := [name for name, d in self.columns.decisions.items() if d.reason == UNMATCHED]:
                raise InputError(
                    f"The current class has no column to predict from, such as {listed(absent[:3], 'or')}; "
                    "check that it is from the same course, or match the renamed columns."
                )
            guarded = [f"“{name}” ({d.reason})" for name, d in self.columns.decisions.items() if d.guarded]
            why = f"; left out: {', '.join(guarded[:4])}" if guarded else ""
            raise InputError(
                f"No usable column is left to predict “{self.rule.column}” from, as identities, "
                f"sensitive columns and columns with a single value do not count{why}."
            )


def outcome_rule(cohorts: Cohorts, chosen: OutcomeRule | None) -> OutcomeRule:
    """The user's rule with its column found, and whatever it leaves open proposed."""
    table = cohorts.past
    if conduct := conduct_rule(cohorts, chosen):
        return conduct
    if chosen is None:
        return propose_outcome(table)
    column = cohorts.find(chosen.column)
    return (
        propose_outcome(table, column)
        if chosen == OutcomeRule(chosen.column)
        else replace(chosen, column=column)
    )


def prepare(cohorts: Cohorts, settings: DataSettings) -> Prepared:
    rule = outcome_rule(cohorts, settings.outcome)
    roles = dict(settings.roles)
    identity = find_people(cohorts.past, roles, skip=rule.column).kinds
    table, changes = cleaning.remove(
        cohorts.past, cleaning.duplicates(cohorts.past, identity) | cleaning.empty_rows(cohorts.past)
    )
    # A computed conduct score has no slips, and those below zero are the very students to find.
    computed = [name for name in (cohorts.assembled.conduct, cohorts.assembled.next_conduct) if name]
    limits = cleaning.number_limits(
        table, table.columns.keys() - {*identity, *computed}, dict(settings.limits)
    )
    checked, impossible = cleaning.blank_impossible(table, limits)
    outcome = read_outcome(checked, rule, settings.blank_is_at_risk and cohorts.current is not None)
    spoilt = _spoilt_results(table, rule.column, impossible)
    has_result = outcome.codes != NO_RESULT
    waiting = ~has_result & ~table.frame.index.isin(list(spoilt)) & still_to_come(cohorts, table, rule.column)
    current = cohorts.current or (table.take(waiting) if waiting.any() else None)
    past, outcome = checked.take(has_result), outcome.take(has_result)
    if cohorts.term and not settings.past_terms:
        require_finished(past, cohorts.term, rule.column, computed)
    learned_from = set(past.frame.index) if impossible else set()
    changes += [change for change in impossible if change.row in learned_from]
    changes += [Change(row, "row removed", reason, rule.column) for row, reason in spoilt.items()]

    mixed: list[str] = []
    if cohorts.current is not None:
        numbers = [name for name, column in past.columns.items() if column.kind == "number"]
        marks = describe(past, dict.fromkeys(numbers[:_ENOUGH_TO_KNOW], False), limits)
        current, mixed = without_past_class(cohorts.current, rule.column, marks, len(past.frame))
    stragglers = cohorts.current is None and are_stragglers(table, waiting, cohorts.term)
    evidence = Evidence(past, current, outcome, rule.column, identity, cohorts.term, limits, stragglers)
    columns = decide(evidence, settings, conduct_decisions(cohorts, rule.column))
    if settings.drop_gaps:
        gaps = cleaning.rows_with_gaps(past, (feature.name for feature in columns.features))
        outcome = outcome.take(~past.frame.index.isin(list(gaps)))
        past, removed = cleaning.remove(past, gaps)
        changes = _merged(changes, removed)
    features = _with_missing_work(columns) if settings.count_not_handed_in else columns.features
    return Prepared(
        rule,
        past,
        outcome,
        inputs(past, features),
        find_people(past, roles, skip=rule.column),
        current,
        columns,
        features,
        tuple(sorted(changes, key=lambda change: change.row)),
        int(waiting.sum()),
        stragglers,
        (*cohorts.notes, *mixed, *_notes(cohorts, rule, waiting, columns)),
        describes(cohorts, rule.column),
    )


def are_stragglers(table: Table, waiting: NDArray[np.bool_], term: str | None) -> bool:
    """Whether the rows with no result sit among the past class, rather than forming a class of their own."""
    if not waiting.any():
        return False
    if term is not None:
        terms = table.frame[term]
        return bool((terms.map(pd.Series(waiting, terms.index).groupby(terms).mean())[waiting] < 0.5).all())
    in_one_block = np.ptp(np.flatnonzero(waiting)) + 1 == waiting.sum() > 2
    return not in_one_block and bool(waiting.mean() < _FEW_STRAGGLERS)


def _spoilt_results(table: Table, column: str, impossible: list[Change]) -> dict[int, str]:
    """Rows whose result is an impossible number. They are neither past results nor current students."""
    words = table.words.get(column, pd.Series(dtype="str"))
    odd = words[(table.states[column][words.index] == UNKNOWN) & words.str.contains(r"\d")]
    spoilt = {row: f"{word} is impossible as a result" for row, word in zip(odd.index, odd, strict=True)}
    return spoilt | {change.row: change.reason for change in impossible if change.column == column}


def _merged(changes: list[Change], removed: list[Change]) -> list[Change]:
    """A row that goes because a value was impossible is listed once, with that reason."""
    rows, explained = {change.row for change in removed}, {change.row for change in changes}
    kept = [replace(change, action="row removed") if change.row in rows else change for change in changes]
    return kept + [change for change in removed if change.row not in explained]


def _with_missing_work(columns: Columns) -> tuple[Feature, ...]:
    parts = assignments([f for f in columns.features if columns.decisions[f.name].role == "attribute"])
    if not parts or NOT_HANDED_IN in columns.decisions:
        return columns.features
    return (*columns.features, Feature(NOT_HANDED_IN, "shortfall", parts=parts))


def _notes(cohorts: Cohorts, rule: OutcomeRule, waiting: NDArray[np.bool_], columns: Columns) -> list[str]:
    notes = []
    if waiting.any():
        fate = "Set aside" if cohorts.current else "Taken as the current students"
        notes.append(f"{fate}: {counted(int(waiting.sum()), 'row')} with no result in “{rule.column}”.")
    if gone := sum(len(table.frame) for table in cohorts.left):
        notes.append(f"Shown apart, because they had left: {counted(gone, 'student')}.")
    if describes(cohorts, rule.column):
        notes.append(f"{DESCRIBES} To predict, switch to next term's band under Factors, Conduct.")
    by_reason: dict[str, list[str]] = {}
    for name, decision in columns.decisions.items():
        if decision.guarded:
            by_reason.setdefault(decision.reason, []).append(name)
    return notes + [f"Left out {listed(names)}: {reason}." for reason, names in by_reason.items()]
