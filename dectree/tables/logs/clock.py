"""Time as day numbers. A term's first day is day 1, so week N ends on day 7N."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dectree.errors import InputError
from dectree.tables.joins import meaning
from dectree.tables.joins.cells import Floats
from dectree.tables.table import Table

# A week with less than this share of a typical week's events is outside the term.
QUIET = 0.2
# A chosen start belongs to a term if it is at most this many days before or after the proposed one.
EARLIEST_START, LATEST_START = 42, 28
LONGEST_PAUSE = 14
_MONDAY = 4  # 5 January 1970
_SERIAL_1970 = 25_569
_UNIX_SECONDS, _UNIX_MILLISECONDS = 1e8, 1e11


@dataclass(frozen=True, eq=False)
class Days:
    """Whole days, NaN when blank: since 1970 if `dated`, else the file's own day numbers."""

    values: Floats
    dated: bool

    def in_term(self, starts: Floats) -> Floats:
        """Day numbers, given the start of each value's term."""
        return self.values - starts + 1 if self.dated else self.values


def days_of(table: Table, name: str) -> Days:
    """A column of dates, Unix times, a spreadsheet's serial dates, day numbers or week numbers as days."""
    values = table.frame[name]
    if table.columns[name].kind == "date":
        dates = values.dt.tz_localize(None).to_numpy().astype("datetime64[D]")
        return Days(np.where(np.isnat(dates), np.float32("nan"), dates.astype(np.float32)), dated=True)
    if table.columns[name].kind != "number":
        raise InputError(f"{name} in {table.name} holds neither dates nor day numbers.")
    numbers, typical = values.to_numpy(float), values.mean()
    if typical > _UNIX_SECONDS:
        per_day = 86_400_000 if typical > _UNIX_MILLISECONDS else 86_400
        return Days((numbers // per_day).astype(np.float32), dated=True)
    if meaning.are_serial_dates(values):
        return Days((np.floor(numbers) - _SERIAL_1970).astype(np.float32), dated=True)
    return Days(np.floor(numbers * (7 if name in meaning.WEEK else 1)).astype(np.float32), False)


def day_of(date: pd.Timestamp) -> int:
    """Days since 1970."""
    return (date.tz_localize(None).normalize() - pd.Timestamp(0)).days


def date_of(day: float) -> pd.Timestamp:
    """The date that many days after the start of 1970."""
    return pd.Timestamp(int(day), unit="D")


def last_day(week: float) -> float:
    """The last day number inside a cut; 60/7 weeks give day 60 despite rounding."""
    return float(np.floor(week * 7 + 1e-6))


def term_start(days: Floats, chosen: Sequence[str]) -> float:
    """The first day of the term with these event days: a chosen date that fits, else a proposed Monday.

    The proposal is where steady activity begins, so that a few early visits do not move it.
    """
    dates = [_parse(text) for text in chosen]
    days = days[~np.isnan(days)]
    if not len(days):
        return dates[0] if len(dates) == 1 else np.nan
    first = int(days.min())
    daily = np.bincount((days - first).astype(np.int64))
    total = np.concatenate([[0], np.cumsum(daily)])
    ahead = total[np.minimum(np.arange(len(daily)) + 7, len(daily))] - total[:-1]
    by_size = np.argsort(ahead)
    typical = ahead[by_size[np.searchsorted(np.cumsum(daily[by_size]), len(days) / 2)]]
    begins = first + int(np.argmax((ahead >= QUIET * typical) & (daily >= QUIET * ahead / 7) & (daily > 0)))
    # Activity from Saturday on belongs to the week ahead.
    proposed = begins + 2 - (begins + 2 - _MONDAY) % 7
    middle = first + int(np.searchsorted(total[1:], len(days) / 2))
    fitting = [
        date
        for date in dates
        if min(first, proposed - EARLIEST_START) <= date <= max(middle, proposed + LATEST_START)
    ]
    return min(fitting, key=lambda date: abs(date - proposed), default=proposed)


def _parse(text: str) -> int:
    try:
        return day_of(pd.Timestamp.fromisoformat(text))
    except ValueError:
        raise InputError(f"The start of term, {text}, is not a date written as 2025-09-01.") from None


def term_end(days: Floats) -> float:
    """The last day of the log, passing over the odd visit long after the term."""
    days = days[~np.isnan(days)]
    if not len(days):
        return np.nan
    late = np.unique(days[days >= np.quantile(days, 0.98, method="higher")])
    pauses = np.flatnonzero(np.diff(late) > LONGEST_PAUSE)
    return float(late[pauses[0] if len(pauses) else -1])
