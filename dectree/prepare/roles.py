"""What part each column plays, proposed from its header and its values."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from dectree.prepare import vocabulary as say
from dectree.tables.identity import identity_kind
from dectree.tables.joins.meaning import names_a_group
from dectree.tables.table import Column, Table

Role = Literal["identity", "attribute", "sensitive", "ignored"]
ROLES: tuple[Role, ...] = ("identity", "attribute", "sensitive", "ignored")
MAX_CATEGORIES = 500
_ROW_NUMBER = "row number"
_COMMONEST = 20
_MOST_ANSWERS = 7  # on a survey's scale


@dataclass(frozen=True)
class Decision:
    """A column's role and the reason for it."""

    role: Role
    reason: str = ""
    category: bool = False
    """Its values are labels, even if they are written as numbers."""
    sensitive: bool = False
    """It describes a protected trait, whatever its role."""
    guarded: bool = False
    """It was left out because it would make the list wrong."""


def identity_columns(table: Table) -> dict[str, str]:
    """The columns that say who a student is, each with its kind: id, name, email and so on."""
    kinds = {
        name: identity_kind(name, table.frame[name]) or _unnamed_id(name, table)
        for name in table.frame.columns
    }
    return {name: kind for name, kind in kinds.items() if kind}


def _unnamed_id(name: str, table: Table) -> str | None:
    column, values = table.columns[name], table.frame[name]
    if column.kind == "id" and values.nunique() > 0.5 * values.count() and not names_a_group(name):
        return "id"
    if column.kind != "number" or len(values) < 10 or _is_measure(name, column):
        return None
    if (np.diff(values) == 1).mean() > 0.9:
        return _ROW_NUMBER
    if (values % 1 == 0).all() and values.is_unique:
        # Ids are handed out in a run or have a fixed number of digits. Short ones come first.
        low, high, first = int(values.min()), int(values.max()), name == table.frame.columns[0]
        fixed = low >= (1000 if first else 100_000) and len(str(low)) == len(str(high))
        if fixed or (high - low < 1.1 * len(values) and (first or low >= 1000)):
            return "id"
    return None


def _is_measure(name: str, column: Column) -> bool:
    topics = (say.MARK, say.ACTIVITY, say.SHORTFALL, say.COURSEWORK)
    worded = name not in say.SHORT_ITEM and any(name in topic for topic in topics)
    return column.work or column.accrues or worded


def propose_role(name: str, column: Column, values: pd.Series) -> Decision:
    """For a column that is neither an identity nor the outcome."""
    trait = _trait(name, column, values)
    category = column.kind != "number" or _is_code(name, column, values)
    if unusable := _unusable(column, values, category):
        return Decision("ignored", unusable, category, bool(trait))
    if trait:
        return Decision("sensitive", trait, category, sensitive=True)
    return Decision(
        "attribute", "numbers that are only codes" * (category and column.kind == "number"), category
    )


def is_coursework(name: str, column: Column, values: pd.Series) -> bool:
    """Marks for a quiz on health, or for `Health and Safety`, are marks; age at the exam is an age."""
    if column.work:
        return True
    if column.kind not in ("number", "grade") or name in say.BESIDE_WORK:
        return False
    graded = column.kind == "grade" or values.nunique() > _MOST_ANSWERS
    # `Mother's years of studies` is still about the family.
    subject = name in say.SUBJECT and name not in say.RELATIVE
    return name in say.COURSEWORK or (graded and subject)


def _trait(name: str, column: Column, values: pd.Series) -> str:
    """The protected trait that the header names or the answers show."""
    if is_coursework(name, column, values):
        return ""
    if named := next((trait for trait, topic in say.SENSITIVE.items() if name in topic), ""):
        return named
    shares = values.value_counts(normalize=True).head(_COMMONEST) if column.kind == "text" else pd.Series()
    for trait, topic in say.SENSITIVE_ANSWERS.items():
        telling = shares[[str(answer) in topic for answer in shares.index]]
        # M and F are also days of the week and grades, but then there are other letters beside them.
        if len(telling) >= 2 and telling.sum() > (0.9 if trait == "sex or gender" else 0.5):
            return trait
    return ""


def _unusable(column: Column, values: pd.Series, category: bool) -> str:
    distinct, filled = values.nunique(), values.count()
    if column.bookkeeping:
        return column.bookkeeping
    if not filled:
        return "it is empty"
    if column.kind == "date":
        return "a date, which does not carry over to another term"
    # Remarks on a few students would otherwise be written into the rules and the model file.
    remarks = column.kind == "text" and filled < len(values) / 2
    if category and (distinct > MAX_CATEGORIES or ((distinct > 12 or remarks) and distinct > 0.5 * filled)):
        return "free text or a label that few students share"
    return ""


def _is_code(name: str, column: Column, values: pd.Series) -> bool:
    coded = name in say.CODE and name not in say.PHRASE and not _is_measure(name, column)
    return coded and bool((values.dropna() % 1 == 0).all())
