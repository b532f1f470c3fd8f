"""One Grid to a Table."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd

from dectree.tables.cells.batch import CELLS_A_BATCH, sample_columns
from dectree.tables.cells.dates import shown_order
from dectree.tables.cells.grid import Grid
from dectree.tables.cells.parse import filled, parse_columns
from dectree.tables.cells.parsed import Hints, Parsed
from dectree.tables.cells.quantities import Mark, shown_mark
from dectree.tables.options import ReadOptions
from dectree.tables.reading import platforms
from dectree.tables.reading.describe import Described, describe, recognise
from dectree.tables.reading.draft import Draft
from dectree.tables.reading.layout import Layout, find_layout
from dectree.tables.reading.links import excuse_deferred, link_brightspace, link_chaoxing, link_gradescope
from dectree.tables.reading.notes import cell_notes, layout_notes
from dectree.tables.table import Column, Source, Table
from dectree.tables.titles import title_key

_EVIDENCE = 60
_CELLS_WORTH_A_THREAD = 100_000
_LINKS = {
    platforms.GRADESCOPE: link_gradescope,
    platforms.BRIGHTSPACE: link_brightspace,
    platforms.CHAOXING: link_chaoxing,
}


def grid_to_table(grid: Grid, options: ReadOptions, name: str, progress: Callable[[float], None]) -> Table:
    """Uses up the grid. `progress` is given the share of the columns that are done."""
    layout = find_layout(grid, options.header_row)
    platform = recognise(layout)
    evidence = sorted(set().union(*layout.first_rows, layout.points or [], layout.due or []))
    mark = _file_mark(evidence, grid.delimiter)
    orders = (
        shown_order(_few(evidence, "/-", 2)),
        options.day_first,
        platform.day_first if platform else None,
    )
    day_first = next((order for order in orders if order is not None), None)
    file_hints = Hints(mark=mark, from_sheet=grid.delimiter is None, day_first=day_first)
    described = describe(layout, platform, mark or ".", day_first)
    draft = Draft(_row_numbers(layout))

    def convert(batch: range) -> list[tuple[Described, Parsed]]:
        cells = {place: grid.take_column(place, layout.body) for place in batch}
        wanted = [
            at
            for at in batch
            if layout.names[at] or described[at].rule.kind or filled(sample_columns([cells[at]])[0])
        ]
        hints = [_hints(described[at], file_hints, options) for at in wanted]
        parsed = parse_columns([cells[at] for at in wanted], hints)
        return list(zip([described[at] for at in wanted], parsed, strict=True))

    places, size = range(len(described)), max(CELLS_A_BATCH // len(layout.body), 1)
    batches = [places[start : start + size] for start in places[::size]]
    with ThreadPoolExecutor(2) as pool:
        threaded = len(layout.body) * len(places) >= _CELLS_WORTH_A_THREAD
        for done, converted in enumerate((pool.map if threaded else map)(convert, batches), 1):
            progress(done / (len(batches) + 1))
            for each, parsed in converted:
                draft.cells[each.name], draft.columns[each.name] = parsed, _finished(each.column, parsed)
    if platform in _LINKS:
        _LINKS[platform](draft)
    excuse_deferred(draft)
    draft.notes[:0] = layout_notes(layout) + cell_notes(draft)
    table = draft.table(name, platform.name if platform else "")
    return replace(table, source=Source(header_row=layout.header_row))


def _few(cells: list[str], signs: str, times: int = 1) -> list[str]:
    """A spread of the cells that hold one of these signs so many times."""
    found = [cell for sign in signs for cell in cells if cell.count(sign) >= times]
    return found[:: 1 + len(found) // _EVIDENCE]


def _file_mark(cells: list[str], delimiter: str | None) -> Mark | None:
    """The decimal mark for columns whose own cells leave it open, as `1,234` does."""
    with_commas = _few(cells, ",")
    if not with_commas:
        return None
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    typical = delimiter == ";" and any(cell.replace(",", "").isdecimal() for cell in with_commas)
    return shown_mark(with_commas + _few(cells, ".")) or ("," if typical else None)


def _row_numbers(layout: Layout) -> pd.Index:
    body = layout.body
    return pd.RangeIndex(body.start + 1, body.stop + 1) if isinstance(body, range) else pd.Index(body + 1)


def _hints(each: Described, file_hints: Hints, options: ReadOptions) -> Hints:
    column, rule = each.column, each.rule
    # A choice made for last term's `Quiz 1 (101)` holds for this term's `Quiz 1 (587)`.
    chosen = [kind for name, kind in options.kinds if name == each.name] or [
        kind for name, kind in options.kinds if title_key(name) == title_key(column.title)
    ]
    return file_hints._replace(
        header=each.name,
        kind=chosen[-1] if chosen else rule.kind,
        work=column.work,
        maximum=column.maximum,
        rewrites=rule.rewrites,
        keep_words=rule.remarks,
        unused=bool(column.bookkeeping or column.gives_away),
    )


def _finished(column: Column, parsed: Parsed) -> Column:
    maximum = (parsed.maximum or column.maximum) if parsed.kind == "number" else None
    work = column.work and parsed.kind in ("number", "grade")
    return replace(column, kind=parsed.kind, maximum=maximum, work=work)
