"""Which rows of two tables are about the same student or class, given a key."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dectree.tables.assembled import Unmatched
from dectree.tables.joins import meaning
from dectree.tables.joins.cells import Ints, Mask, pick
from dectree.tables.joins.coded import coded, first_rows, varies
from dectree.tables.plan import Link
from dectree.tables.table import Table
from dectree.tables.titles import fold, title_key

_HAN = re.compile(r"[\u3040-\u9fff\uac00-\ud7af ,]+")
_SEVERAL = 3
_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")


@dataclass(frozen=True, eq=False)
class Match:
    """Rows with one key share a group. Groups are the roster's distinct keys, counted from 0."""

    own: Ints
    """Per row of the file: its group, or -1 when the roster has no such key."""
    other: Ints
    """Per row of the roster: its group, or -1 when its key is blank."""
    count: int
    near: tuple[tuple[str, str], ...] = ()


def _name_key(text: str) -> str:
    return " ".join(sorted(fold(text).replace(",", " ").split()))


def _parted_name_key(text: str) -> str:
    """Chinese, Japanese and Korean names are written with or without a space between their parts."""
    return "".join(sorted(re.sub("[ ,]", "", text))) if _HAN.fullmatch(text) else _name_key(text)


def _id_key(text: str) -> str:
    return text if text.isascii() and text.isdigit() else fold(text)


def _loose(key: str) -> str:
    """A key without what retyping and spreadsheets change: accents, punctuation, leading zeros."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", key) if not unicodedata.combining(c))
    parts = re.findall(r"[^\W_]+", re.sub("['’]", "", bare.removesuffix(".0")))
    return _LEADING_ZEROS.sub("", "".join(parts if re.search(r"\d", bare) else sorted(parts)))


def is_name(table: Table, roster: Table, link: Link) -> bool:
    """Whether the link is between people's names."""
    kinds = (meaning.people(table).get(link.own), meaning.people(roster).get(link.other))
    return "name" in kinds or len(link.own) + len(link.other) > 2


def _normaliser(table: Table, roster: Table, link: Link) -> Callable[[str], str]:
    if is_name(table, roster, link):
        labels = coded(table, *link.own).labels + coded(roster, *link.other).labels
        return _parted_name_key if any(" " in label for label in labels) else _name_key
    if link.other not in meaning.people(roster):
        return title_key
    sides = coded(table, *link.own).labels, coded(roster, *link.other).labels
    return _number_key if _lost_zeros(*sides) or _lost_zeros(*sides[::-1]) else _id_key


def _number_key(text: str) -> str:
    return text.lstrip("0") if text.isdigit() else _id_key(text)


def _lost_zeros(stripped: list[str], padded: list[str]) -> bool:
    """Whether a spreadsheet took one side's ids for numbers: none has a leading zero, and several lack theirs."""
    short = {label.lstrip("0") for label in padded if label[:1] == "0" and label.isdigit()}
    if not short or any(label[:1] == "0" for label in stripped):
        return False
    one_width = len({len(label) for label in padded if label.isdigit()}) == 1
    return one_width and len(short.intersection(stripped)) >= _SEVERAL


def match_link(table: Table, roster: Table, link: Link, accept_near: bool = False) -> Match:
    """Match on one link. A near match needs exactly one unmatched candidate on each side."""
    own, other = coded(table, *link.own), coded(roster, *link.other)
    normal = _normaliser(table, roster, link)
    groups: dict[str, int] = {}
    theirs = np.array([groups.setdefault(normal(label), len(groups)) for label in other.labels], np.int32)
    keys = [normal(label) for label in own.labels]
    ours = np.array([groups.get(key, -1) for key in keys], np.int32)
    pairs = _near(set(keys) - groups.keys(), groups.keys() - set(keys))
    spelling = first_rows(theirs, len(groups))
    near = []
    for position in np.flatnonzero(ours < 0):
        if keys[position] in pairs:
            group = groups[pairs[keys[position]]]
            near.append((own.labels[position], other.labels[spelling[group]]))
            ours[position] = group if accept_near else -1
    return Match(pick(ours, own.codes), pick(theirs, other.codes), len(groups), tuple(near))


def _near(ours: set[str], theirs: set[str]) -> dict[str, str]:
    if not ours or not theirs:
        return {}
    own, other = ({key: _loose(key) for key in keys} for keys in (ours, theirs))
    own_uses, other_uses = Counter(own.values()), Counter(other.values())
    partner = {loose: key for key, loose in other.items()}
    pairs = {key: partner[loose] for key, loose in own.items() if own_uses[loose] == other_uses[loose] == 1}
    return pairs | _but_for_a_middle_name(ours - pairs.keys(), theirs - set(pairs.values()))


def _but_for_a_middle_name(ours: set[str], theirs: set[str]) -> dict[str, str]:
    """Pairs of names of which one is the other less a word."""
    pairs = {(key, short) for key in ours for short in _shortened(key) if short in theirs}
    pairs |= {(short, key) for key in theirs for short in _shortened(key) if short in ours}
    own_uses, other_uses = Counter(own for own, _ in pairs), Counter(other for _, other in pairs)
    return {own: other for own, other in pairs if own_uses[own] == other_uses[other] == 1}


def _shortened(key: str) -> list[str]:
    parts = key.split()
    return [" ".join(parts[:i] + parts[i + 1 :]) for i in range(len(parts))] if 3 <= len(parts) <= 6 else []


def match(table: Table, roster: Table, key: Sequence[Link], accept_near: bool = False) -> Match:
    """Match on all links together."""
    found = match_link(table, roster, key[0], accept_near)
    for link in key[1:]:
        more = match_link(table, roster, link, accept_near)
        other = _pairs(found.other, more.other, more.count)
        groups = pd.Index(pd.unique(other[other >= 0]))
        own = groups.get_indexer(pd.Index(_pairs(found.own, more.own, more.count))).astype(np.int32)
        found = Match(own, groups.get_indexer(pd.Index(other)), len(groups), found.near + more.near)
    return found


def _pairs(first: Ints, second: Ints, width: int) -> Ints:
    return np.where((first < 0) | (second < 0), -1, first.astype(np.int64) * width + second)


def namesakes(table: Table, roster: Table, key: Sequence[Link], found: Match) -> Mask:
    """Per group: whether its roster rows are different people who share a name, or an id that was rounded."""
    if not is_name(table, roster, key[0]):
        names = next((way for way, kind in meaning.people(roster).items() if kind == "name"), None)
        keyed = found.other[found.other >= 0]
        if names is None or len(keyed) == found.count or key[0].other not in meaning.people(roster):
            return np.zeros(found.count, dtype=bool)
        named = match_link(roster, roster, Link(names, names)).other
        rows = pd.DataFrame(
            {"group": found.other, "in": coded(roster, *meaning.context(roster)).codes, "who": named}
        )
        people = rows[(found.other >= 0) & (named >= 0)].drop_duplicates()
        return np.bincount(people["group"][people.duplicated(["group", "in"])], minlength=found.count) > 0
    who = meaning.person(roster)
    if who and meaning.people(roster)[who] != "name":
        return varies(found.other, coded(roster, *who).codes, found.count)
    enrolment = coded(roster, *meaning.context(roster)).codes
    rows = pd.DataFrame({"group": found.other, "enrolment": enrolment})
    twice = rows.duplicated().to_numpy() & ~roster.frame.duplicated().to_numpy() & (found.other >= 0)
    return np.bincount(found.other[twice], minlength=found.count) > 0


def report(table: Table, roster: Table, key: Sequence[Link], found: Match, ambiguous: Mask) -> Unmatched:
    """Who is on one side only, and whose key settles nothing."""
    seen = np.bincount(found.own + 1, minlength=found.count + 1)[1:] > 0
    others = [name for link in key for name in link.other]
    blank = found.other < 0
    missing = _spelt(roster, others, ~pick(seen, found.other, True))
    return Unmatched(
        table.name,
        only_in_file=_spelt(table, [name for link in key for name in link.own], found.own < 0),
        only_in_roster=missing + tuple(f"(row {row} has no key)" for row in roster.frame.index[blank]),
        ambiguous=_spelt(roster, others, pick(ambiguous & seen, found.other, False)),
        near=found.near,
    )


def _spelt(table: Table, names: list[str], rows: Mask) -> tuple[str, ...]:
    if not rows.any():
        return ()
    keys = coded(table, *names)
    return tuple(keys.labels[code] if code >= 0 else "(blank)" for code in pd.unique(keys.codes[rows]))
