"""What of a class may go to a colleague."""

from dataclasses import replace

import numpy as np
import pandas as pd

from dectree.pipeline.advising.watch import watch_course
from dectree.pipeline.course import Course
from dectree.pipeline.sharing.frozen import Frozen
from dectree.pipeline.sharing.received import ReceivedCourse, has_list, has_model
from dectree.pipeline.stages.saved import SavedModel
from dectree.prepare.features import Inputs
from dectree.prepare.matching import match_columns, renamed
from dectree.prepare.people import People
from dectree.prepare.roles import propose_role
from dectree.tables.table import Table


def sensitive_features(course: Course) -> frozenset[str]:
    """The sensitive columns among those that the model knows, even where the teacher has let one in."""
    if isinstance(course, ReceivedCourse):
        return course.frozen.sensitive
    return frozenset(course.prepared.columns.sensitive if course.past else ())


def sensitive_in_tree(saved: SavedModel | None, sensitive: frozenset[str]) -> list[str]:
    """A student's rule, and with the tree even the risk alone, gives these away."""
    return [e.feature.name for e in saved.model.used if e.feature.name in sensitive] if saved else []


def whole_class(course: Course) -> Frozen:
    """Every current student with every column, and the model. No past student is in it."""
    if isinstance(course, ReceivedCourse) and not course.current:
        return replace(course.frozen, saved=course.saved_model)
    saved = course.saved_model if has_model(course) else None
    if has_list(course):
        listing = course.listing
        table, people, students, notes = listing.table, listing.people, listing.students, listing.notes
        risk = listing.risks["risk"].to_numpy()
    elif course.past:
        nobody = np.zeros(len(course.prepared.past.frame), bool)
        table, students = renamed(course.prepared.past.take(nobody), {}), course.prepared.inputs.take(nobody)
        people, risk, notes = People(table.frame, {}, table.frame), np.zeros(0), ()
    else:
        watch = watch_course(course)
        table, people, notes = watch.table, watch.people, ()
        students, risk = Inputs(table.frame[[]], table.frame[[]]), np.zeros(len(table.frame))
    rest = renamed(
        table, {name: name for name in table.frame.columns if name not in (*people.frame, *people.groups)}
    )
    sensitive = _private_columns(course, table, people)
    return Frozen(people, saved, students, risk, rest, sensitive, notes)


def _private_columns(course: Course, table: Table, people: People) -> frozenset[str]:
    """Sensitive columns, addresses, and free text, which may say anything."""
    data = course.settings.data
    known = sensitive_features(course) | {name for name, role in data.roles if role == "sensitive"}
    matches = match_columns(sorted(known), list(table.frame.columns), dict(data.matches))

    def is_private(name: str, values: pd.Series) -> bool:
        if name in people.kinds:
            return people.kinds[name] == "address"
        decision = propose_role(name, table.columns[name], values)
        return decision.sensitive or (table.columns[name].kind == "text" and name not in offered)

    features = course.saved_model.features if has_model(course) else ()
    offered = {*people.groups, *(feature.name for feature in features)}
    found = (str(name) for name, values in table.frame.items() if is_private(str(name), values))
    return frozenset({*known, *matches.values(), *found})
