"""Recognise the platform, and apply its rules to the headers."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from dectree.tables.cells.dates import is_date, parse_dates
from dectree.tables.cells.quantities import Mark, parse_quantity
from dectree.tables.identity import is_identity_header
from dectree.tables.reading import platforms
from dectree.tables.reading.layout import Layout
from dectree.tables.reading.platforms import Platform, Rule
from dectree.tables.table import Column
from dectree.tables.titles import distinct_names, distinct_titles, header_words

_NO_RULE = Rule("")
_STATED_MAXIMUM = re.compile(platforms.STATED_MAXIMUM, re.IGNORECASE)
_GENERAL = re.compile(
    "|".join(f"(?P<_{place}>{rule.pattern})" for place, rule in enumerate(platforms.GENERAL_RULES))
)
# Longer headers are questions or damage, and would make the patterns slow.
_LONGEST_HEADER = 400


class Described(NamedTuple):
    """A column before its cells are read."""

    name: str
    """Distinct within the table."""
    column: Column
    """Its kind is not yet known."""
    rule: Rule


def recognise(layout: Layout) -> Platform | None:
    names = _matchable(layout.names)
    for platform in platforms.PLATFORMS:
        if all(_any_match(sign, names) for sign in platform.signs):
            cells = [cell for row in layout.first_rows for cell in row] if platform.cell_sign else [""]
            if _any_match(platform.cell_sign, _matchable(cells)) and (
                platform is not platforms.MOODLE_COMPLETION or _is_paired(layout)
            ):
                return platform
    if layout.points and "(read only)" in layout.points:
        return platforms.CANVAS
    if layout.points and layout.due:
        english = "date" in map(str.casefold, layout.due)
        return replace(platforms.GOOGLE_CLASSROOM, day_first=False if english else None)
    return None


def describe(
    layout: Layout, platform: Platform | None, mark: Mark, day_first: bool | None
) -> list[Described]:
    """One entry for each column of the grid."""
    named = _completion_names(layout.names) if platform is platforms.MOODLE_COMPLETION else layout.names
    names = [name or f"Column {place}" for place, name in enumerate(named, 1)]
    due_dates = _due_dates(layout.due or [], day_first) or [None] * len(names)
    numbered: Counter[str] = Counter()
    described = []
    for place, (header, name) in enumerate(zip(names, distinct_names(names), strict=True)):
        rules = platform.rules if platform and named[place] else ()
        if platform and platform.last and place == len(names) - 1:
            rules = (platform.last, *rules)
        rule, column = describe_header(header, rules, mark)
        if rule.numbered:
            numbered[rule.numbered] += 1
            column = replace(column, title=f"{rule.numbered} {numbered[rule.numbered]}")
        if layout.points and not is_identity_header(header):
            column = _with_points(column, layout.points[place], mark)
        if due_dates[place] is not None:
            column = replace(column, due=due_dates[place], work=not column.gives_away)
        described.append(Described(name, column, rule))
    titles = distinct_titles([each.column.title for each in described])
    return [
        each if title == each.column.title else each._replace(column=replace(each.column, title=title))
        for each, title in zip(described, titles, strict=True)
    ]


def describe_header(header: str, rules: tuple[Rule, ...] = (), mark: Mark = ".") -> tuple[Rule, Column]:
    """The rule for a header, and what the two say of the column."""
    rule, found = _match(header, rules)
    stated = found.get("max") or found.get("bare")
    maximum = parse_quantity(stated, mark) if stated else None
    due = _due_dates([found["due"]], True)[0] if "due" in found else None
    return rule, Column(
        "text",
        found.get("title") or header,
        maximum=(maximum.value or None) if maximum else rule.maximum,
        due=due,
        work=rule.work or (bool(maximum) and rule is _NO_RULE),
        gives_away=rule.gives_away,
        bookkeeping=rule.bookkeeping,
    )


def _narrow(text: str) -> str:
    """Full-width brackets and signs as their usual forms, which the patterns use."""
    return unicodedata.normalize("NFKC", text)


def _matchable(texts: list[str]) -> list[str]:
    return [_narrow(text) for text in texts if len(text) <= _LONGEST_HEADER]


def _any_match(pattern: str, texts: list[str]) -> bool:
    return any(map(re.compile(pattern, re.IGNORECASE).fullmatch, texts))


def _match(header: str, rules: tuple[Rule, ...]) -> tuple[Rule, dict[str, str]]:
    if len(header) > _LONGEST_HEADER:
        return _NO_RULE, {}
    header = _narrow(header)
    for rule in rules:
        if match := re.fullmatch(rule.pattern, header, re.IGNORECASE):
            if rule.work and is_identity_header(header) and not match.groupdict():
                break
            return rule, match.groupdict()
    stated = _STATED_MAXIMUM.fullmatch(header)
    words = " ".join(header_words(stated["title"] if stated else header.partition("(")[0]))
    general = _GENERAL.fullmatch(words)
    rule = platforms.GENERAL_RULES[int(str(general.lastgroup)[1:])] if general else _NO_RULE
    return rule, stated.groupdict() if stated else {}


def _with_points(column: Column, cell: str, mark: Mark) -> Column:
    if cell.casefold() == "(read only)":
        return replace(column, gives_away=column.gives_away or "a total that the platform works out")
    if not (points := parse_quantity(cell, mark)):
        return column
    # Work that is worth no points is optional, and not held against anyone.
    return replace(column, maximum=points.value or None, work=points.value > 0 and not column.gives_away)


def _due_dates(cells: list[str], day_first: bool | None) -> list[pd.Timestamp | None]:
    """None where a cell is no date, or cannot be placed for want of a year or an order."""
    if not cells:
        return []
    found = parse_dates(pa.chunked_array([[cell or None for cell in cells]], pa.string()), day_first)
    unsure = found.in_doubt or found.yearless
    return [None if unsure or np.isnat(value) else pd.Timestamp(value) for value in found.values]


def _is_paired(layout: Layout) -> bool:
    """Moodle's completion report: no header over the names, nor over the time beside the last activity."""
    return not layout.names[0] and (not layout.names[-1] or is_date(layout.names[-1]))


def _completion_names(names: list[str]) -> list[str]:
    named = ["Name"]
    for before, name in pairwise(names):
        is_time = before and (not name or is_date(name))
        named.append(f"{before} {platforms.COMPLETION_TIME}" if is_time else name)
    return named
