"""Bringing the current class into a model's terms."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from dectree.errors import InputError
from dectree.pipeline.stages.model import Model
from dectree.prepare import cleaning
from dectree.prepare import vocabulary as say
from dectree.prepare.cleaning import Change
from dectree.prepare.due import not_due
from dectree.prepare.features import Feature, Inputs, inputs
from dectree.prepare.matching import in_past_names
from dectree.prepare.scales import Marks, Scale, rescale
from dectree.tables.table import Table
from dectree.wording import listed


@dataclass(frozen=True, eq=False)
class Aligned:
    """Current students by the model's features. Those that the tree tests are on the past class's scales."""

    students: Inputs
    changes: tuple[Change, ...]
    notes: tuple[str, ...]


def align(
    model: Model, table: Table, matches: Mapping[str, str], scales: Mapping[str, Scale], pace: float = 1
) -> Aligned:
    """`matches` gives each past column's name in `table`. No student is dropped.

    `pace` is how many times as long as this class's logs the model's were.
    """
    table = in_past_names(table, matches)
    present = [e.feature for e in model.encodings if all(name in table.columns for name in e.feature.sources)]
    students = inputs(table, present)
    values, notes, changes = students.values.copy(deep=False), [], []
    for name in (f.name for f in present if f.quantiles and pace != 1):
        if table.columns[name].accrues and scales.get(name) != "same":
            values[name] = (values[name] * pace).round(1)
    marks = {
        f.name: Marks(f, values[f.name], table.columns[f.name].maximum, scales.get(f.name, "auto"))
        for f in present
        if f.categories is None and not f.parts
    }
    for feature in (encoding.feature for encoding in model.used):
        if feature.name in marks:
            rescaled = rescale(marks[feature.name], list(marks.values()))
            broken = feature.limits.broken(rescaled.values)
            changes += cleaning.set_aside(feature.name, values[feature.name][broken], feature.limits)
            values[feature.name] = rescaled.values.mask(broken)
            notes += [rescaled.note] if rescaled.note else []
    return Aligned(replace(students, values=values), tuple(changes), tuple(notes))


def require_columns(
    model: Model, known: Mapping[str, Feature], table: Table, matches: Mapping[str, str]
) -> list[str]:
    """Refuse a file in which a column that the tree needs is absent or not filled in yet; note the others."""
    needed = [name for e in model.used for name in e.feature.sources]
    found = [feature for feature in known.values() if feature.name in matches]
    faults = {name: "absent" for name in known if name not in matches}
    # Sections and tutors are new each term. The tree treats them as unknown, and each reason says so.
    lasting = [f for f in found if f.categories is None or f.name not in say.CODE]
    faults |= {f.name: clash for f in lasting if (clash := f.clash(table.frame[matches[f.name]]))}
    faults |= not_due(found, table, matches, date.today())
    if blocking := [f"“{name}” ({faults[name]})" for name in dict.fromkeys(needed) if name in faults]:
        raise InputError(
            f"The model needs {', '.join(blocking)}. Add the missing export, such as the activity log, or "
            "have a new tree grown from the past class with this file as the current one."
        )
    return [f"Not usable in this file, and not needed by the tree: {listed(faults)}."] if faults else []


def without_repeats(table: Table, kinds: Mapping[str, str]) -> tuple[Table, list[Change]]:
    """A row saved twice is one student. Without an id to prove it, two like rows are two students."""
    proof = list(kinds) if {"id", "email"} & set(kinds.values()) else []
    return cleaning.remove(table, cleaning.duplicates(table, proof))


def blank_notes(model: Model, students: Inputs) -> pd.Series:
    """For each student, a sentence that names the work which counted as the lowest mark."""
    named = pd.Series("", students.values.index, dtype="str")
    for encoding in model.used:
        if encoding.blanks.lowest:
            missing = students.not_done[encoding.feature.name]
            named = named.mask(missing, named + ", " + encoding.feature.name) if missing.any() else named
    return (" Not done, so counted as the lowest mark: " + named.str.slice(2) + ".").mask(named == "", "")
