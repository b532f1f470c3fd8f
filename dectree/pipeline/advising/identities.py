"""Knowing a student again in another upload. In doubt, two rows are two students."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import pandas as pd

from dectree.prepare.people import People
from dectree.tables.titles import fold, title_key

_NAME_AND_GROUP = "name and group"
_SHORTEST_NUMBER = 5
"""A number with fewer digits may be a place in a list, which the next export gives to someone else."""
_MOST_ROWS = 50
"""A value on more rows than this is a placeholder, not one student's id."""
_RESPELT = 0.85
_NAME_PART = re.compile(r"[\u3400-\u9fff]+(?: [\u3400-\u9fff]+)*|[^\W_]+")


@dataclass(frozen=True)
class Who:
    """All that one row says about who a student is."""

    label: str
    ids: tuple[tuple[str, str], ...] = ()
    """Pairs of a folded column title and a folded id or e-mail address."""
    name: str = ""
    """Folded, with its parts sorted."""
    group: str = ""
    """Class, course and term."""
    row: str = ""
    """With no id: the upload and the row in it."""
    namesake: bool = False
    """Another student in the upload has this name."""
    id_shared: bool = False
    """A student of another name has this id."""

    @property
    def lasting(self) -> bool:
        """Whether this student can be found in a later export."""
        return bool(self.ids or (self.name and not self.namesake))


def identify(people: People, origin: str) -> list[Who]:
    """One for each row. `origin` stands for the upload."""
    names = list(map(_name_key, _joined(people.frame[people.columns_of("name")], " ")))
    groups = _joined(people.groups, ", ")
    ids = _ids(people)
    rows = [f"{origin}:{row}" for row in people.frame.index]
    students = [own[0] if own else row for own, row in zip(ids, rows, strict=True)]
    pairs = set(zip(students, names, strict=True))
    bearers, holders = Counter(name for _, name in pairs), Counter(student for student, _ in pairs)
    in_group = Counter(zip(names, groups, strict=True))
    found = []
    for label, own, name, group, row, student in zip(
        people.labels.tolist(), ids, names, groups, rows, students, strict=True
    ):
        namesake, place = bool(name) and bearers[name] > 1, "" if own else row
        if namesake and not own and in_group[name, group] == 1:
            own = ((_NAME_AND_GROUP, f"{name}, {fold(group)}"),)
        found.append(Who(label, own, name, group, place, namesake, holders[student] > 1))
    return found


class Register:
    """The rows of one upload, to be looked up by who they are."""

    def __init__(self, students: Sequence[Who]) -> None:
        self.students = students
        self._rows: dict[str, list[int]] = defaultdict(list)
        for position, who in enumerate(students):
            for mark in _marks(who):
                self._rows[mark].append(position)

    def rows_of(self, who: Who) -> list[int]:
        """The positions of this student, who has several when taking several courses."""
        candidates = {position for mark in _marks(who) for position in self._rows.get(mark, ())}
        rows = sorted(position for position in candidates if _same(who, self.students[position]))
        if rows or not who.name:
            return rows
        # A small number that another student has now was a place in a list, so it counts for nothing.
        taken = {
            pair
            for position in candidates
            for pair in self.students[position].ids
            if not _is_telling(pair[1])
        }
        kept = tuple(pair for pair in who.ids if pair not in taken)
        return self.rows_of(replace(who, ids=kept)) if kept != who.ids else []

    def row_of(self, who: Who) -> int | None:
        """The position of this student in this course."""
        rows = self.rows_of(who)
        if len(rows) > 1:
            rows = [position for position in rows if self.students[position].group == who.group]
        return rows[0] if len(rows) == 1 else None


def _joined(frame: pd.DataFrame, between: str) -> list[str]:
    columns = [frame[name].fillna("").tolist() for name in frame]
    return [between.join(filter(None, parts)) for parts in zip(*columns, strict=True)] or [""] * len(frame)


def _name_key(name: str) -> str:
    return " ".join(sorted(part.replace(" ", "") for part in _NAME_PART.findall(fold(name)))) if name else ""


def _ids(people: People) -> list[tuple[tuple[str, str], ...]]:
    """Each row's ids, the most telling first. A value that students share, as a parent's e-mail, is no id."""
    columns = sorted(people.columns_of("id", "email"), key=lambda name: -people.frame[name].nunique())
    found: list[tuple[tuple[str, str], ...]] = [()] * len(people.frame)
    for name in columns:
        title, values = title_key(name), _id_keys(people.frame[name])
        owners = [own[0] if own else None for own in found]
        sharers, uses = Counter(value for value, _ in set(zip(values, owners, strict=True))), Counter(values)
        found = [
            (*own, (title, value)) if value and sharers[value] == 1 and uses[value] <= _MOST_ROWS else own
            for own, value in zip(found, values, strict=True)
        ]
    return found


def _id_keys(values: pd.Series) -> list[str]:
    """Without the leading zeros that a spreadsheet drops, unless they tell two ids apart."""
    folded = [fold(value) for value in values.fillna("").tolist()]
    bare = [(value.lstrip("0") or "0") if value.isdigit() else value for value in folded]
    return bare if len(set(bare)) == len(set(folded)) else folded


def _marks(who: Who) -> set[str]:
    return {who.row, "" if who.namesake else who.name, *(value for _, value in who.ids)} - {""}


def _is_telling(value: str) -> bool:
    return not value.isdigit() or len(value) >= _SHORTEST_NUMBER


def _same(one: Who, other: Who) -> bool:
    if one == other:
        return True
    if one.row and one.row == other.row:
        return one.name == other.name
    theirs = dict(other.ids)
    agreed = [value for title, value in one.ids if theirs.get(title) == value]
    conflict = any(theirs.get(title, value) != value for title, value in one.ids)
    in_both = {value for _, value in one.ids} & set(theirs.values())
    telling = [value for value in in_both if _is_telling(value)]
    if one.name and one.name == other.name:
        if one.namesake or other.namesake:
            return bool(agreed or telling) and not conflict
        return bool(in_both) or not conflict
    if conflict or one.id_shared or other.id_shared:
        return False
    if not (one.name and other.name):
        return bool(agreed or telling)
    if len(telling) > 1 or (set(agreed) & set(telling) and set(one.name.split()) & set(other.name.split())):
        return True
    return bool(agreed or telling) and SequenceMatcher(None, one.name, other.name).ratio() >= _RESPELT
