"""Proposing what is predicted: the column, its pass mark or bands, and the results that are bad news."""

import numpy as np
import pandas as pd

from dectree.errors import InputError
from dectree.prepare import vocabulary as say
from dectree.prepare.bins import BinRule, learn_bins, range_names
from dectree.prepare.outcome import MAX_CLASSES, OutcomeRule, outcome_values
from dectree.tables.table import Table
from dectree.tables.titles import title_key
from dectree.tables.topic import Topic, words
from dectree.wording import as_labels

_TICKS = dict.fromkeys("✓✔✅√☑", "yes") | dict.fromkeys("✗✘❌×☒", "no")


def outcome_candidates(table: Table) -> list[str]:
    """Columns that could be an outcome, the likeliest first."""
    places = {name: place for place, name in enumerate(table.frame.columns)}

    def likelihood(name: str) -> tuple[float, int]:
        column, values = table.columns[name], table.frame[name]
        score = 2.0 * (name in say.RESULT) + (name in say.TOTAL) + 0.5 * ("final" in title_key(name))
        score += bool(column.gives_away) + (name in say.MARK) / 2 - 4 * column.work
        if name in say.LEAVING:
            score -= 4 if values.nunique() > 2 else 1.5
        score -= 2 * (name in say.ACTIVITY or name in say.SHORTFALL or name in say.COURSEWORK)
        if column.kind != "number":
            score += 2 * any(value in say.BAD_RESULT and len(value) > 3 for value in outcome_values(values))
        # `Final Score` is the whole; `Quizzes Final Score` is a part. Failing all else, results come last.
        return max(score - len(words(name).split()) / 10, 0), places[name]

    def possible(name: str) -> bool:
        column = table.columns[name]
        if column.bookkeeping or column.kind in ("id", "date") or table.frame[name].count() == 0:
            return False
        return column.kind == "number" or table.frame[name].nunique() <= MAX_CLASSES

    return sorted(filter(possible, table.frame.columns), key=likelihood, reverse=True)


def propose_outcome(table: Table, column: str | None = None, by_mark: bool | None = None) -> OutcomeRule:
    """The likeliest outcome, or the likeliest reading of the given column."""
    if column is None:
        candidates = outcome_candidates(table)
        if not any(name in say.RESULT or not _counts_activity(table, name) for name in candidates):
            raise InputError(
                "No column holds a mark or a result, so there is nothing to predict; add the class's gradebook."
            )
        column = candidates[0]
    values = table.frame[column]
    if not values.count():
        raise InputError(f"No student has a result in “{column}”, so this is not a past class to learn from.")
    if table.columns[column].kind == "number" and (values.nunique() > 2 if by_mark is None else by_mark):
        return OutcomeRule(column, fail_below=_pass_mark(values, table.columns[column].maximum))
    at_risk = _bad_values(column, outcome_values(values))
    if table.columns[column].kind != "text" and not at_risk:
        at_risk = as_labels(values.dropna().sort_values().head(1)).tolist()
    rarest = as_labels(values).value_counts().sort_index().sort_values(kind="stable").index[:1]
    return OutcomeRule(column, at_risk=tuple(at_risk or rarest))


def propose_bands(values: pd.Series) -> OutcomeRule:
    """Four bands of about equal size, the lowest at risk."""
    bins = learn_bins(values, np.zeros(len(values), np.int64), BinRule("frequency", 4))
    cuts = (bins and bins.cuts) or (float(values.max()),)
    return OutcomeRule(str(values.name), at_risk=range_names(cuts)[:1], cuts=cuts)


def full_marks(values: pd.Series, maximum: float | None) -> float:
    """The stated `maximum`, or the smallest usual scale that the marks fit."""
    top = float(values.quantile(0.98))
    return maximum or next((s for s in (1, 4, 5, 10, 20, 100, 150) if top <= s * 1.05), float(values.max()))


def usual_pass_share(scale: float) -> float:
    """Half marks on scales of 4, 10 and 20, where that is the custom; else 60%."""
    return 0.5 if scale in (4, 10, 20) else 0.6


def _counts_activity(table: Table, name: str) -> bool:
    return table.columns[name].accrues or (name in say.ACTIVITY and name not in say.MARK)


def _bad_values(header: str, present: list[str]) -> list[str]:
    """The results whose words, read with the header's, are bad news."""
    bad_news = _tone(header, say.BAD_NEWS) < 0
    answers = {value: _TICKS.get(value.rstrip("\ufe0f"), value) for value in present}
    if all(answer in say.YES or answer in say.NO for answer in answers.values()):
        return [value for value in present if answers[value] in (say.YES if bad_news else say.NO)]
    worst = say.HIGH if bad_news else say.LOW
    bad = [value for value in present if _tone(value, say.BAD_RESULT) < 0 or value in worst]
    others = [value for value in present if _tone(value, say.BAD_RESULT) <= 0]
    return bad or (others if len(present) == 2 and len(others) == 1 else [])


def _tone(text: str, bad: Topic) -> int:
    """-1 for bad news, such as `Failed` or `Not passed`; 1 for good news; else 0."""
    tone = -1 if text in bad else int(text in say.GOOD_RESULT)
    return -tone if text in say.NEGATION else tone


def _pass_mark(values: pd.Series, maximum: float | None) -> float:
    scale = full_marks(values, maximum)
    return float(f"{scale * usual_pass_share(scale):.3g}")
