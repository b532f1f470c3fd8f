"""Files with the same columns go one under another: sections, terms, or pieces of a log."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath

import numpy as np
import pandas as pd

from dectree.errors import InputError
from dectree.tables.grades import grade_order
from dectree.tables.joins import meaning
from dectree.tables.joins.cells import Cells, cells_of, new_cells, table_of
from dectree.tables.joins.coded import coded
from dectree.tables.joins.totals import on_one_scale, require_plain_totals, rescaling
from dectree.tables.logs.layout import is_log
from dectree.tables.table import Column, Table
from dectree.tables.titles import fold, title_key
from dectree.wording import as_text, counted, first_few, free_name

BREAK_BETWEEN_TERMS = pd.Timedelta(days=21)
_TERM_IN_NAME = re.compile(
    r"(?<!\d)20\d\d[a-z]?(?![a-z\d]|-\d\d-)"
    r"|spring|summer|fall|autumn|winter|(?:term|sem(?:ester)?)[ _-]?\d|[春秋]"
)


def stem(name: str) -> str:
    """A file's name without its folder and ending."""
    return PurePath(name).stem


def like_groups(tables: Sequence[Table]) -> list[list[Table]]:
    """The tables in groups that belong in one stack."""
    groups: list[list[Table]] = []
    for table in tables:
        group = next((group for group in groups if _alike(group[0], table)), None)
        if group is None:
            groups.append([table])
        else:
            group.append(table)
    return groups


def _alike(one: Table, other: Table) -> bool:
    """Sheets about the same students share their names and ids; files to stack share what they measure."""
    if set(meaning.titles(one)) == set(meaning.titles(other)):
        return True
    ours, theirs = _measures(one), _measures(other)
    shared = len(ours & theirs)
    if not shared or not meaning.person(one) or not meaning.person(other) or is_log(one) != is_log(other):
        return False
    if shared >= 0.75 * max(len(ours), len(theirs)):
        return True
    return shared >= 0.5 * min(len(ours), len(theirs)) and _shared_students(one, other) < 0.5


def _measures(table: Table) -> set[str]:
    naming = {name for names in meaning.people(table) for name in names}
    naming.update(meaning.context(table), meaning.titled(table, meaning.CLASS))
    rest = [column for name, column in table.columns.items() if name not in naming]
    marks = [column for column in rest if column.kind in ("number", "grade")]
    return {title_key(column.title) for column in marks or rest}


def _shared_students(one: Table, other: Table) -> float:
    """The largest share of the smaller table's students that any way of naming them finds in both."""
    ours, theirs = (
        [
            {fold(label).lstrip("0") for label in coded(table, *names).labels}
            for names in meaning.people(table)
        ]
        for table in (one, other)
    )
    return max((len(a & b) / min(len(a), len(b)) for a in ours for b in theirs), default=0.0)


def stack(tables: Sequence[Table]) -> Table:
    """One table of all their rows, with a column that tells the files apart unless one already does."""
    kept = [t for i, t in enumerate(tables) if not any(_same(t, earlier) for earlier in tables[:i])]
    notes = [f"{t.name} repeats another file and was left out." for t in tables if t not in kept]
    if len(kept) == 1:
        return replace(kept[0], notes=(*kept[0].notes, *notes)) if notes else kept[0]
    log = is_log(kept[0])
    parts = [_by_title(table) for table in kept]
    names = {key: name for part in reversed(parts) for key, (name, _) in part.items()}
    cells: dict[str, Cells] = {}
    keys = dict.fromkeys(key for part in parts for key in part)
    columns = {key: [part[key][1] if key in part else None for part in parts] for key in keys}
    if not log and not _are_terms(kept, log):
        require_plain_totals(list(columns.values()), [table.name for table in kept])
    for key, pieces in columns.items():
        pieces, assumed = on_one_scale(pieces, [table.name for table in kept], guess=not log)
        notes += filter(None, [assumed])
        cells[free_name(names[key], cells)] = _stacked(pieces, kept)
    notes.append(f"Stacked {first_few([table.name for table in kept])}, which have the same columns.")
    source = np.repeat(np.arange(len(kept), dtype=np.int16), [len(table.frame) for table in kept])
    fresh = _not_downloaded_twice(cells, source) if log and _overlap_in_time(kept) else None
    if not all(meaning.term_column(table) for table in kept):
        title = free_name("Term" if _are_terms(kept, log) else "Source file", cells)
        stems = [stem(table.name) for table in kept]
        labels = [free_name(name, stems[:i]) for i, name in enumerate(stems)]
        values = pd.Series(pd.array(labels, dtype="str").take(source))
        cells[title] = new_cells(values, Column("text", title, bookkeeping=meaning.SOURCE))
    stacked = table_of(kept[0], cells)
    if fresh is not None and not fresh.all():
        notes.append(f"Counted once: {counted(int((~fresh).sum()), 'event')} found in more than one file.")
        stacked = stacked.take(fresh)
    earlier = dict.fromkeys(note for table in kept for note in table.notes)
    return replace(stacked, name=" + ".join(table.name for table in kept), notes=(*earlier, *notes))


def _same(one: Table, other: Table) -> bool:
    return one.frame.shape == other.frame.shape and one.frame.equals(other.frame)


def _by_title(table: Table) -> dict[str, tuple[str, Cells]]:
    found: dict[str, tuple[str, Cells]] = {}
    for name, cells in cells_of(table).items():
        found[free_name(title_key(cells.column.title), found)] = (name, cells)
    return found


def _stacked(pieces: list[Cells | None], tables: Sequence[Table]) -> Cells:
    """One column from each file's piece of it. A file without the column has unknown cells."""
    present = [piece for piece in pieces if piece]
    model = max(present, key=lambda piece: piece.values.count())
    whole = []
    for piece, table in zip(pieces, tables, strict=True):
        blank = model.gather(np.full(len(table.frame), -1))
        if piece and not piece.values.count():
            piece = replace(piece, values=blank.values, column=model.column)
        whole.append(piece or blank)
    column = replace(
        model.column,
        work=any(piece.column.work for piece in present),
        gives_away=max(piece.column.gives_away for piece in present),
        rescaled=rescaling(pieces),
        due=model.column.due if len({piece.column.due for piece in present}) == 1 else None,
    )
    values = [piece.values for piece in whole]
    kinds = {piece.column.kind for piece in whole}
    if len(kinds) > 1 or (kinds == {"grade"} and len({tuple(v.cat.categories) for v in values}) > 1):
        values, column = _reconciled(whole, column, tables)
    words = None
    if any(piece.words is not None for piece in whole):
        texts = [pd.Series(index=p.values.index, dtype="str") if p.words is None else p.words for p in whole]
        words = pd.concat(texts, ignore_index=True)
    states = np.concatenate([piece.states for piece in whole])
    return Cells(pd.concat(values, ignore_index=True), states, column, words)


def _reconciled(
    pieces: list[Cells], column: Column, tables: Sequence[Table]
) -> tuple[list[pd.Series], Column]:
    """Values of one type for a column that the files typed differently."""
    kinds = [piece.column.kind for piece in pieces]
    if set(kinds) == {"grade"}:
        scale = grade_order({grade for piece in pieces for grade in piece.values.cat.categories})
        if scale:
            return [piece.values.cat.set_categories(scale) for piece in pieces], column
    measured = next((kind for kind in kinds if kind in ("number", "date")), None)
    if measured and "id" not in kinds and not meaning.names_a_group(column.title):
        other = next(table for table, kind in zip(tables, kinds, strict=True) if kind != measured)
        raise InputError(
            f"{column.title} holds {measured}s in {tables[kinds.index(measured)].name} but not in "
            f"{other.name}, so these files cannot be stacked."
        )
    texts = [piece.values.astype(object).map(as_text, na_action="ignore").astype("str") for piece in pieces]
    return texts, replace(column, kind="id" if "id" in kinds else "text")


def _spans(tables: Sequence[Table], trim: float) -> list[tuple[pd.Timestamp, pd.Timestamp]]:
    """Each log's first and last date, earliest first, less a share at both ends. Empty without dates."""
    spans = []
    for table in tables:
        time = meaning.time_column(table)
        if time is None or table.columns[time].kind != "date":
            return []
        early, late = map(pd.Timestamp, table.frame[time].quantile([trim, 1 - trim]))
        spans.append((early, late))
    return sorted(spans)


def _overlap_in_time(tables: Sequence[Table]) -> bool:
    return any(later[0] <= earlier[1] for earlier, later in pairwise(_spans(tables, 0)))


def _not_downloaded_twice(cells: dict[str, Cells], source: np.ndarray) -> np.ndarray:
    """False for an event that an earlier file holds too. Repeats within one file are real."""
    frame = pd.DataFrame({name: column.values for name, column in cells.items()}, copy=False)
    digests = pd.util.hash_pandas_object(frame, index=False)
    repeat = digests.groupby([source, digests.to_numpy()], sort=False).cumcount()
    return ~pd.DataFrame({"digest": digests, "repeat": repeat}).duplicated().to_numpy()


def _are_terms(tables: Sequence[Table], log: bool) -> bool:
    """Whether the files are terms: by a break in the logs, by their names, or by students who come again."""
    spans = _spans(tables, 0.02) if log else []
    if spans and any(later[0] - earlier[1] >= BREAK_BETWEEN_TERMS for earlier, later in pairwise(spans)):
        return True
    marks = {tuple(_TERM_IN_NAME.findall(fold(stem(table.name)))) for table in tables}
    if len(marks) == len(tables) and () not in marks:
        return True
    return not log and any(_shared_students(a, b) > 0.5 for a, b in pairwise(tables))
