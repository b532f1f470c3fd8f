"""Plain facts about a class that call for a look, whatever any model says."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil

import numpy as np
import pandas as pd

from dectree.prepare import vocabulary as say
from dectree.prepare.features import Feature, assignments
from dectree.prepare.likely_outcome import full_marks, usual_pass_share
from dectree.tables.table import EXCUSED, NOT_DONE, UNKNOWN, Table
from dectree.tables.topic import Topic
from dectree.wording import listed

MISSING, AVERAGE, INACTIVE, FACTS = "Not handed in", "Average", "Days inactive", "Facts"
IDLE_DAYS = 14
_FAR_BEHIND, _USUALLY_AT_LEAST = 0.5, 5
_DONE_WHEN_DUE, _DONE_WHEN_OPTIONAL, _OF_THE_FULLEST = 0.5, 0.2, 0.7
_NEAR_FULL_MARKS = 0.6
_MOST_NAMED = 4
_NO_PIECE = Topic(
    "^(points|percent(age)?)$ points_(possible|earned) max(imum)? weight(ing)? conduct", "满分 权重 操行"
)
_AN_AVERAGE = Topic("average avg mean", "平均")
_LAST_SEEN = Topic(
    r"last_(course_)?(access\w*|activ\w*|log_?in|seen|visit\w*)", "最[后近].{0,2}(?:登录|访问|学习)"
)


@dataclass(frozen=True)
class WatchRules:
    pass_share: float | None = None
    """The pass mark as a share of full marks; None takes what is usual on the marks' scale."""
    idle_days: int = IDLE_DAYS


@dataclass(frozen=True, eq=False)
class Facts:
    frame: pd.DataFrame
    """Every student, the most pressing first: those of the three figures that the file can give, and `FACTS`."""
    pass_share: float | None
    """The one that was applied; None when there are no marks."""
    notes: tuple[str, ...]
    """What each figure was taken from."""


def find_facts(table: Table, features: Sequence[Feature], rules: WatchRules, today: date) -> Facts:
    """`features` describe the columns of `table` that may count."""
    figures: dict[str, pd.Series] = {}
    said: list[pd.Series] = []
    notes, pass_share = [], None
    features = [feature for feature in features if feature.name not in _NO_PIECE]
    due = _due_work(table, features, today)
    if due:
        missing = table.states[due] == NOT_DONE
        figures[MISSING] = missing.sum(axis=1)
        said.append(_missing_text(missing))
        notes.append(f"Work that is due: {listed(due)}. Optional and excused work is not counted.")
    if scales := _mark_scales(table, features, due):
        pass_share = rules.pass_share or usual_pass_share(float(np.median(list(scales.values()))))
        figures[AVERAGE] = average = (table.frame[list(scales)] / pd.Series(scales)).mean(axis=1).round(9)
        # 59.6% must not be said to be 60% and below 60%.
        low = (average[average < pass_share] * 100).clip(upper=np.ceil(round(100 * pass_share, 6)) - 1)
        said.append(low.map(f"Average {{:.0f}}%, below the pass mark of {100 * pass_share:.3g}%.".format))
        notes.append(_average_note(table, scales))
    if away := _days_away(table):
        figures[INACTIVE] = days = pd.DataFrame(away).min(axis=1)
        said.append(days[days >= rules.idle_days].map("No activity for {:.0f} days.".format))
        notes.append(f"Days inactive come from {listed(away)}, up to the file's latest activity.")
    if medians := _usual_activity(table, features):
        shares = (table.frame[list(medians)].fillna(0) / pd.Series(medians)).where(
            ~table.states[list(medians)].isin([EXCUSED, UNKNOWN])
        )
        behind = shares.median(axis=1).dropna()
        low = behind[behind < _FAR_BEHIND] * 100 // 1
        said.append(low.map("Progress or activity at {:.0f}% of the typical student's.".format))
        notes.append(f"Progress and activity come from {listed(medians)}, each against the class's median.")
    return Facts(_ordered(pd.DataFrame(figures, table.frame.index), said), pass_share, tuple(notes))


def _ordered(figures: pd.DataFrame, said: list[pd.Series]) -> pd.DataFrame:
    text, count = pd.Series("", figures.index, dtype="str"), np.zeros(len(figures), int)
    for sentences in said:
        text = text + (" " + sentences.astype("str")).reindex(figures.index, fill_value="")
        count += figures.index.isin(sentences.index)
    keys = figures.assign(count=count)
    by = ["count", *figures.columns]
    order = keys.sort_values(by, ascending=[name == AVERAGE for name in by], kind="stable").index
    return figures.assign(**{FACTS: text.str.strip()}).loc[order]


def _due_work(table: Table, features: Sequence[Feature], today: date) -> list[str]:
    """Work whose date has passed or, with no date, that most of the class has handed in."""
    pieces = {f.name: f for f in features if f.nature == "work" and table.columns[f.name].due is not None}
    named = set(assignments([f for f in features if f.nature == "work"]))
    pieces |= {f.name: f for f in features if f.name in named}
    if not pieces:
        return []
    done = pd.DataFrame(
        {name: f.is_filled(table.frame[name]) for name, f in pieces.items()}, table.frame.index
    )
    asked = ~table.states[list(pieces)].isin([EXCUSED, UNKNOWN])
    # A student who has done nothing at all says nothing about what is due.
    active = done.any(axis=1) | (len(pieces) == 1)
    shares = done[active].sum() / asked[active].sum().clip(lower=1)

    def is_due(name: str) -> bool:
        day = table.columns[name].due
        if day is None:
            return bool(shares[name] >= max(_DONE_WHEN_DUE, _OF_THE_FULLEST * shares.max()))
        return day.date() < today and bool(shares[name] >= _DONE_WHEN_OPTIONAL)

    return [f.name for f in features if f.name in pieces and is_due(f.name)]


def _missing_text(missing: pd.DataFrame) -> pd.Series:
    def sentence(row: np.ndarray) -> str:
        names = missing.columns[row]
        if len(names) > _MOST_NAMED:
            return f"Not handed in: {len(names)} of {len(row)} pieces of work."
        return f"Not handed in: {', '.join(names)}."

    some = missing[missing.any(axis=1)]
    return pd.Series([sentence(row) for row in some.to_numpy()], some.index, dtype="str")


def _mark_scales(table: Table, features: Sequence[Feature], due: list[str]) -> dict[str, float]:
    """Full marks of each piece of due work; with none, of the columns that are averages of marks already."""
    numbers = [f.name for f in features if f.nature == "work" and f.categories is None and not f.accrues]
    marks = [name for name in numbers if name in due] or [
        name
        for name in numbers
        if name in _AN_AVERAGE and name not in say.ACTIVITY and table.frame[name].gt(0).any()
    ]
    return {name: table.columns[name].maximum or _likely_maximum(table.frame[name]) for name in marks}


def _likely_maximum(marks: pd.Series) -> float:
    """Marks that stay far below the usual scale are more likely out of 25 or 50 than all very poor."""
    usual, best = full_marks(marks, None), float(marks.max())
    return usual if best > _NEAR_FULL_MARKS * usual else min(usual, 5 * ceil(best / 5))


def _average_note(table: Table, scales: dict[str, float]) -> str:
    guessed = [f"{name} out of {top:g}" for name, top in scales.items() if not table.columns[name].maximum]
    note = "The average is the plain mean of the marks given so far, each as a share of full marks."
    return (
        f"{note} The file does not state full marks, so these were assumed: {listed(guessed)}."
        if guessed
        else note
    )


def _usual_activity(table: Table, features: Sequence[Feature]) -> dict[str, float]:
    """The class's median in each measure of progress, attendance or use that most students have much of."""
    register = "attendance" in table.platform.lower()
    names = [
        f.name
        for f in features
        if f.quantiles and f.nature != "shortfall"
        if (
            f.nature == "work"
            and f.name in say.ACTIVITY
            and not table.columns[f.name].work
            and f.name not in say.MARK
        )
        or (register and table.columns[f.name].maximum == 100)
    ]
    medians = table.frame[names].fillna(0).median()
    return {str(name): float(median) for name, median in medians.items() if median >= _USUALLY_AT_LEAST}


def _days_away(table: Table) -> dict[str, pd.Series]:
    """Only what most of the class did lately counts: a long time since the last detention is no worry."""
    away = {}
    for name, column in table.columns.items():
        values = table.frame[name]
        if column.kind == "number" and name in say.DAYS_AWAY:
            away[name] = values
        elif column.kind == "date" and name in _LAST_SEEN:
            away[name] = (values.max() - values).dt.days.astype(float)
    return {name: days for name, days in away.items() if days.count() and days.median() < IDLE_DAYS}
