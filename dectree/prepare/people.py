"""Who each row is."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dectree.prepare.roles import Role, identity_columns
from dectree.tables.joins import meaning
from dectree.tables.table import Table
from dectree.wording import as_labels

_MOST_GROUPS = 200


@dataclass(frozen=True, eq=False)
class People:
    frame: pd.DataFrame
    """The identity columns as text; the row number if the file names nobody."""
    kinds: Mapping[str, str]
    """Each identity column's kind: id, name, email, phone, address or row number."""
    groups: pd.DataFrame
    """Class, course and term columns, by which a list can be filtered."""

    @cached_property
    def ids(self) -> pd.Series:
        """What tells a student from the others in any upload; a gap where the file has nothing of the kind."""
        ids = pd.Series(None, self.frame.index, dtype="str")
        for kind in ("id", "email"):
            for name in sorted(self.columns_of(kind), key=lambda name: -self.frame[name].nunique()):
                ids = ids.fillna(self.frame[name])
        return ids.fillna(self._joined("name"))

    @cached_property
    def labels(self) -> pd.Series:
        """What to call each student on screen."""
        rows = "Row " + self.frame.index.to_series().astype("str")
        return self._joined("name").fillna(self.ids).fillna(rows)

    @cached_property
    def numbers(self) -> NDArray[np.intp]:
        """One number for all the rows of a student."""
        codes, known = pd.factorize(self.ids)
        return np.where(codes < 0, len(known) + np.arange(len(codes)), codes)

    @property
    def with_groups(self) -> pd.DataFrame:
        """`frame` and `groups` side by side, as a list begins."""
        return pd.concat([self.frame, self.groups], axis=1)

    def take(self, rows: NDArray[np.bool_]) -> "People":
        return People(self.frame[rows], self.kinds, self.groups[rows])

    def columns_of(self, *kinds: str) -> list[str]:
        return [name for kind in kinds for name, found in self.kinds.items() if found == kind]

    def _joined(self, kind: str) -> pd.Series:
        joined = pd.Series("", self.frame.index, dtype="str")
        for name in self.columns_of(kind):
            joined = joined + " " + self.frame[name].fillna("")
        joined = joined.str.strip()
        return joined.mask(joined == "")


def find_people(table: Table, roles: Mapping[str, Role], skip: str | None = None) -> People:
    found = identity_columns(table)
    kinds = {
        name: found.get(name, "id")
        for name in table.frame.columns
        if name != skip and roles.get(name, "identity" if name in found else None) == "identity"
    }
    index = table.frame.index
    frame = {name: as_labels(table.frame[name]) for name in kinds} or {"row": index.to_series().astype("str")}
    groups = {
        name: as_labels(table.frame[name])
        for topic in (meaning.CLASS, meaning.COURSE, meaning.PERIOD)
        for name in table.frame.columns
        if name in topic and name not in kinds and 1 < table.frame[name].nunique() <= _MOST_GROUPS
    }
    return People(pd.DataFrame(frame, index), kinds, pd.DataFrame(groups, index))
