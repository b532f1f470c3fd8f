"""Dates and times, however they are spelled. Times stay on the clock they were written in."""

import datetime as dt
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dectree.tables.cells.grid import cast_cells
from dectree.tables.titles import fold, header_words

UNIT = "datetime64[us]"
# Dates without a year are put in this one, a leap year, or run into it from the year before.
ASSUMED_YEAR = 2000

_MONTH_NAMES = (
    "january januar janvier enero janeiro gennaio januari",
    "february februar fevrier febrero fevereiro febbraio februari",
    "march marz mars marzo marco maart mrz mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dezembro dicembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_JOINERS = frozenset(
    ["st", "nd", "rd", "th", "de", "of", "er", "at", "um", "年", "月", "日", "년", "월", "일"]
)
# Both patterns are valid in Python and in Arrow's RE2.
_TIME = (
    r"(?:[ap]m |[上下]午 ?)?\d\d?(?::\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?|(?:\.\d\d)? ?[ap]m)"
    r"(?: ?(?:z|[a-z]{2,4}t|utc|gmt)? ?(?:[+-]\d\d?:?(?:\d\d)?)?)"
)
_DAY_AND_TIME = rf"(?i)^\s*(?P<day>.*?)(?:(?:,?[ \xa0]+|T)(?P<time>{_TIME}))?\s*$".replace(
    " ?", "[ \xa0\u202f]?"
)
_SPLIT = re.compile(_DAY_AND_TIME)
_TWO_PARTS = re.compile(r"[-/., 月월]")
_CLOCK = re.compile(r"(\d+)(?:[:.](\d\d))?(?::(\d\d(?:[.,]\d+)?))?")
_NUMERIC_DAY = re.compile(r"(\d{1,4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d{1,4})\.?")
_COMPACT_DAY = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_UNIX_TIME = re.compile(r"1[0-9]{9}(?:[0-9]{3})?(?:\.[0-9]+)?")
# A spreadsheet's count of days, for the years 1982 to 2064.
_SERIAL_DAY = re.compile(r"[345][0-9]{4}(?:\.[0-9]+)?")
_SERIAL_ZERO = np.datetime64("1899-12-30", "us")
_MOMENT_HEADER = re.compile(
    r"(?i)time|date|created|modified|\bts\b|downloaded|last access|birth|\bdob\b|时间|日期"
)
_DAY_HEADER = re.compile(r"(?i)(?<![a-z])date|date(?<!candidate)$|last access|birth|\bdob\b|日期")
_LONGEST = 60
_MANY = 1000


class Day(NamedTuple):
    """What a date can mean; a reading that is no real date is None."""

    day_first: dt.date | None
    month_first: dt.date | None
    has_year: bool = True


class Dates(NamedTuple):
    values: NDArray[np.datetime64]
    """NaT where a cell is no date."""
    in_doubt: str
    """A cell whose day and month might be swapped, if nothing settled the order."""
    yearless: bool


def is_date(text: str) -> bool:
    return _day_of(text) is not None


def are_digit_dates(header: str, texts: list[str]) -> bool:
    """Whether bare digits are dates: 20240403, Unix time or a spreadsheet's serial. The header must agree."""
    if not texts or not _MOMENT_HEADER.search(header):
        return False
    if _DAY_HEADER.search(header) and all(map(_SERIAL_DAY.fullmatch, texts)):
        return True
    return all(
        _UNIX_TIME.fullmatch(text) or (_COMPACT_DAY.fullmatch(text) and _parse_day(text)) for text in texts
    )


def shown_order(texts: Iterable[str]) -> bool | None:
    """Whether these cells prove that the day comes first, as `13/04/24` does."""
    return _order(day for text in texts if (day := _day_of(text)))


def parse_dates(texts: pa.ChunkedArray, day_first: bool | None) -> Dates:
    """Read strings, with null for an empty cell. Days and times repeat when moments do not, so each is parsed once."""
    if (standard := _standard_dates(texts)) is not None:
        return Dates(standard, "", False)
    (day_texts, day_codes), (time_texts, time_codes) = map(_encoded, _days_and_times(texts))
    days = [_parse_day(text) for text in day_texts]
    shown = _order(filter(None, days))
    day_first = day_first if shown is None else shown
    unsure = (text for text, day in zip(day_texts, days, strict=True) if day and len({*day[:2]} - {None}) > 1)
    chosen = np.array([day and day[day_first is False] for day in days], "datetime64[D]")
    yearless = np.array([bool(day and not day.has_year) for day in days], bool)
    if yearless.any():
        chosen[yearless] = _across_new_year(chosen[yearless])
    times = np.array([_microseconds(text) for text in time_texts], "timedelta64[us]")
    values = chosen.astype(UNIT)[day_codes]
    values += times[time_codes]
    return Dates(values, min(unsure, default="") if day_first is None else "", bool(yearless.any()))


def _days_and_times(texts: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    if len(texts) > _MANY and pc.all(pc.match_like(texts, "% __:__:__")).as_py():
        # Cutting off a time of fixed length is many times quicker than a pattern.
        return pc.utf8_rtrim(pc.utf8_slice_codeunits(texts, 0, -9), ", "), pc.utf8_slice_codeunits(texts, -8)
    parts = pc.extract_regex(texts, _DAY_AND_TIME)
    return pc.struct_field(parts, "day"), pc.struct_field(parts, "time")


def _encoded(cells: pa.ChunkedArray) -> tuple[list[str], NDArray[np.int32]]:
    """Each text once, with "" for an empty cell, and every row's position among them."""
    encoded = cells.fill_null("").dictionary_encode()
    codes = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
    return encoded.chunks[-1].dictionary.to_pylist(), codes


def _standard_dates(texts: pa.ChunkedArray) -> NDArray[np.datetime64] | None:
    """The quick way, for Unix time, serial days or ISO 8601 without a zone."""
    first = (texts.drop_null() if texts.null_count else texts)[:20]
    if any(_UNIX_TIME.fullmatch(text.strip()) for text in first.to_pylist()):
        ticks = _numbers_matching(texts, _UNIX_TIME)
        return np.round(ticks * np.where(ticks > 1e11, 1e3, 1e6)).astype(UNIT)
    if any(_SERIAL_DAY.fullmatch(text.strip()) for text in first.to_pylist()):
        seconds = np.round(_numbers_matching(texts, _SERIAL_DAY) * 86400)
        return _SERIAL_ZERO + seconds.astype("timedelta64[s]")
    try:
        first.cast(pa.timestamp("us"))  # A cast that fails is slow, so try a few first.
        return cast_cells(texts, UNIT)
    except pa.ArrowInvalid:
        return None


def _numbers_matching(texts: pa.ChunkedArray, pattern: re.Pattern[str]) -> NDArray[np.float64]:
    texts = pc.utf8_trim_whitespace(texts)
    return (
        pc.if_else(pc.match_substring_regex(texts, f"^{pattern.pattern}$"), texts, None).cast("f8").to_numpy()
    )


def _order(days: Iterable[Day]) -> bool | None:
    lead = sum((day.month_first is None) - (day.day_first is None) for day in days)
    return None if lead == 0 else lead > 0


def _day_of(text: str) -> Day | None:
    if not 4 < len(text) <= _LONGEST or text.isdigit() or not _TWO_PARTS.search(text):
        return None
    if not (parts := _SPLIT.match(text)):
        return None
    return _parse_day(parts["day"])


def _parse_day(text: str) -> Day | None:
    if len(text) > _LONGEST:
        return None
    text = fold(text)
    if compact := _COMPACT_DAY.fullmatch(text):
        return _only(_date(*compact.groups()))
    if not (numeric := _NUMERIC_DAY.fullmatch(text)):
        return _parse_worded_day(text)
    first, separator, second, third = numeric.groups()
    if len(first) == 4:
        return _only(_date(first, second, third))
    if separator == ".":  # No country puts the month first with dots.
        return _only(_date(third, second, first))
    day = Day(_date(third, second, first), _date(third, first, second))
    return day if day.day_first or day.month_first else None


def _parse_worded_day(text: str) -> Day | None:
    words = [word for word in header_words(text) if word not in _JOINERS]
    numbers = [word for word in words if word.isdecimal()]
    names = [word for word in words if not word.isdecimal()]
    if "月" in text or "월" in text:
        year, month, day = ["", "", "", *numbers][-3:] if len(numbers) <= 3 else ("", "", "")
    elif names and names[-1] in _MONTHS and len(numbers) in (1, 2):
        weekday = len(names) == 2 and words[0] == names[0] and len(numbers) == 2
        if len(names) > 1 and not weekday:
            return None
        day, year = [*numbers, ""][:2] if len(numbers[0]) < 4 else ["", *numbers][:-3:-1]
        month = str(_MONTHS[names[-1]])
    else:
        return None
    date = _date(year or str(ASSUMED_YEAR), month, day)
    return Day(date, date, has_year=bool(year)) if date else None


def _only(date: dt.date | None) -> Day | None:
    return Day(date, date) if date else None


def _date(year: str, month: str, day: str) -> dt.date | None:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    century = 0 if len(year) == 4 else 2000 if int(year) < 60 else 1900
    try:
        return dt.date(century + int(year), int(month), int(day))
    except ValueError:
        return None


def _microseconds(text: str) -> int | None:
    if not (clock := _CLOCK.search(text)):
        return 0
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in clock.groups("0"))
    if half := re.search(r"([ap])\.?m|([上下])午", text.lower()):
        hours = hours % 12 + 12 * ((half[1] or half[2]) in "p下")
    if hours > 24 or minutes > 59 or seconds >= 61:
        return None
    return round((hours * 3600 + minutes * 60 + seconds) * 1e6)


def _across_new_year(days: NDArray[np.datetime64]) -> NDArray[np.datetime64]:
    """A term begins after the longest pause: September to January is not January to December."""
    order = np.unique(days)
    year = np.timedelta64(366, "D")
    last = order[np.argmax(np.diff(order, append=order[0] + year))]
    return np.where(days > last, days - year, days)
