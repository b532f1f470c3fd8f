"""Read a file or a DataFrame into a Table."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from dectree.errors import InputError
from dectree.memory import fresh_memory
from dectree.progress import Progress
from dectree.tables.cells.dates import UNIT
from dectree.tables.cells.grid import Grid
from dectree.tables.cells.parse import parse_column
from dectree.tables.cells.parsed import Hints, Parsed
from dectree.tables.identity import identity_kind, is_code_header
from dectree.tables.options import DateOrderError, ReadOptions
from dectree.tables.reading import limits
from dectree.tables.reading.convert import grid_to_table
from dectree.tables.reading.delimited import SIGNATURE_BYTES, Bytes, read_delimited, to_utf8
from dectree.tables.reading.describe import describe_header
from dectree.tables.reading.draft import Draft
from dectree.tables.reading.notes import name_all, quote
from dectree.tables.reading.sheets import combine_sheets
from dectree.tables.reading.workbook import cell_text, is_workbook, read_workbook
from dectree.tables.table import NOT_DONE, STATE_CODE, UNKNOWN, Kind, Table
from dectree.tables.titles import distinct_names, distinct_titles, tidy

_DEFAULTS = ReadOptions()
# The share of the time that splitting a file into cells takes, roughly.
_SPLITTING = 0.4
_LARGE_FILE = 16 * limits.MEGABYTE


def read_table(
    source: str | Path | bytes,
    options: ReadOptions = _DEFAULTS,
    *,
    name: str = "",
    progress: Progress | None = None,
) -> Table:
    """Read CSV, TSV, xlsx, xls or ods, chosen by content. A file that cannot be used raises InputError."""
    if not isinstance(source, bytes):
        name = name or Path(source).name

    def report(share: float) -> None:
        if progress:
            progress(share, f"Reading {name or 'the file'}")

    def converting(share: float) -> None:
        report(_SPLITTING + (1 - _SPLITTING) * share)

    report(0.0)
    data = _load(source)
    if is_workbook(data[:SIGNATURE_BYTES]):
        table = _read_sheets(read_workbook(data[:]), options, name, converting)
    else:
        data, encoding = to_utf8(data, options.encoding)
        grid = read_delimited(data)
        del data
        table = grid_to_table(grid, options, name, converting)
        guessed = not options.encoding and not encoding.startswith("utf")
        notes = [f"The text was read as {encoding}; if names look wrong, choose another encoding."] * guessed
        table = replace(table, source=replace(table.source, encoding=encoding), notes=(*notes, *table.notes))
    report(1.0)
    recognised = [f"Recognised as an export from {table.platform}."] if table.platform else []
    return replace(table, notes=(*recognised, *table.notes))


def table_from_frame(frame: pd.DataFrame, name: str = "") -> Table:
    """A Table from an already typed DataFrame. Gaps become not done; rows are numbered from 1."""
    headers = [tidy(str(label)) or f"Column {place}" for place, label in enumerate(frame.columns, 1)]
    described = [describe_header(header)[1] for header in headers]
    titles = distinct_titles([column.title for column in described])
    draft = Draft(pd.RangeIndex(1, len(frame) + 1))
    for place, label in enumerate(distinct_names(headers)):
        draft.cells[label] = parsed = _typed(label, frame.iloc[:, place].infer_objects())
        work = described[place].work and parsed.kind in ("number", "grade")
        draft.columns[label] = replace(described[place], kind=parsed.kind, title=titles[place], work=work)
    return draft.table(name)


def _load(source: str | Path | bytes) -> Bytes:
    if isinstance(source, bytes):
        limits.check_bytes(len(source))
        return source
    path = Path(source)
    try:
        limits.check_bytes(size := path.stat().st_size)
        if size < _LARGE_FILE:
            return path.read_bytes()
        with path.open(
            "rb"
        ) as file:  # mapping the file itself would end the process if it were saved meanwhile
            memory = fresh_memory(size)
            return memory if file.readinto(memory) == size and not file.read(1) else path.read_bytes()
    except OSError as error:
        raise InputError(f"{quote(path.name)} cannot be opened: {(error.strerror or '').lower()}.") from None


def _read_sheets(
    grids: dict[str, Grid], options: ReadOptions, name: str, progress: Callable[[float], None]
) -> Table:
    if not grids:
        raise InputError("The workbook is empty.")
    if options.sheet is not None and options.sheet not in grids:
        raise InputError(f"The workbook has no sheet {quote(options.sheet)}; it has {name_all(list(grids))}.")
    tables: dict[str, Table] = {}
    refusals: dict[str, InputError] = {}
    for place, sheet in enumerate(grids if options.sheet is None else [options.sheet]):
        progress(place / len(grids))
        try:
            table = grid_to_table(grids[sheet], options, name, lambda _: None)
        except DateOrderError:
            raise
        except InputError as error:
            refusals[sheet] = error
        else:
            tables[sheet] = replace(table, source=replace(table.source, sheets=tuple(grids), sheet=sheet))
    if not tables:
        raise next(iter(refusals.values()))
    table = combine_sheets(tables) if len(tables) > 1 else next(iter(tables.values()))
    if refusals:
        table = replace(table, notes=(*table.notes, f"No table was found on {name_all(list(refusals))}."))
    return table


def _typed(header: str, cells: pd.Series) -> Parsed:
    states = cells.isna().to_numpy() * np.int8(STATE_CODE[NOT_DONE])
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered:
        return Parsed("grade", cells.cat.rename_categories(str).array, states)
    if cells.dtype.kind == "M":
        return Parsed("date", cells.dt.tz_localize(None).to_numpy(UNIT, copy=True), states)
    if cells.dtype.kind == "m":
        cells = cells.dt.total_seconds() / 60
    identity = identity_kind(header, cells)
    if cells.dtype.kind in "iuf" and not identity and not is_code_header(header):
        values = cells.to_numpy(np.float64, copy=True, na_value=np.nan)
        states[np.isinf(values)] = STATE_CODE[UNKNOWN]
        values[np.isinf(values)] = np.nan
        return Parsed("number", values, states)
    kind: Kind = "id" if identity == "id" else "text"
    codes, distinct = pd.factorize(cells)
    texts = pa.array([cell_text(cell) for cell in distinct.tolist()], pa.string())
    if not len(cells):
        return Parsed(kind, pd.array([], dtype="str"), states)
    return parse_column(pa.chunked_array([texts.take(pa.array(codes, mask=codes < 0))]), Hints(header, kind))
