"""Tables as CSV and Excel files in which no cell or header can run as a formula.

A frame's index is not written.
"""

import io
import math
import re
from collections.abc import Collection, Mapping
from datetime import date
from numbers import Real
from typing import Any

import pandas as pd
import xlsxwriter

from dectree.errors import InputError
from dectree.render.escape import escape_csv

CSV_MIME = "text/csv"
EXCEL_MIME = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_NAME_LENGTH = 1_048_576, 16_384, 31
WIDEST_COLUMN = 80


def csv_text(frame: pd.DataFrame, header: bool = True) -> str:
    """CSV for a terminal or a pipe. Booleans are `true` and `false`."""
    safe = pd.DataFrame({i: _csv_column(frame.iloc[:, i]) for i in range(frame.shape[1])})
    return safe.to_csv(
        index=False, header=header and [escape_csv(str(name)) for name in frame], lineterminator="\n"
    )


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """A CSV file. Excel needs the byte-order mark to read it as UTF-8."""
    return csv_text(frame).encode("utf-8-sig")


def _csv_column(column: pd.Series) -> pd.Series:
    column = column.reset_index(drop=True)
    if column.dtype.kind == "b":
        return column.map({True: "true", False: "false"})
    if column.dtype.kind in "iufM":
        return column
    return column.astype(object).map(_csv_cell, na_action="ignore")


def _csv_cell(value: object) -> str:
    # The csv module quotes only the line ending in use, so a lone return would start a new row.
    return escape_csv(str(value).replace("\r\n", "\n").replace("\r", "\n"))


def excel_bytes(sheets: pd.DataFrame | Mapping[str, pd.DataFrame], percent: Collection[str] = ()) -> bytes:
    """An xlsx workbook of one frame, or of several by sheet name.

    Text is stored as text, so ids keep their zeros. Columns named in `percent` hold shares
    from 0 to 1 and are shown as percentages.
    """
    frames = {"Sheet1": sheets} if isinstance(sheets, pd.DataFrame) else sheets
    file = io.BytesIO()
    # Without in_memory the rows would pass through temporary files.
    options = {"in_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm"}
    with xlsxwriter.Workbook(file, options) as book:
        for name, frame in frames.items():
            _write_sheet(book, name, frame, percent)
    return file.getvalue()


def _write_sheet(book: Any, name: str, frame: pd.DataFrame, percent: Collection[str]) -> None:
    if len(frame) >= EXCEL_ROWS or frame.shape[1] > EXCEL_COLUMNS:
        raise InputError("This table is larger than an Excel sheet can hold; download it as CSV.")
    sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", name)[:EXCEL_NAME_LENGTH])
    bold = book.add_format({"bold": True, "bottom": 1})
    share = book.add_format({"num_format": "0%"})
    for position, (header, column) in enumerate(frame.items()):
        longest = max(len(str(value)) for value in [header, *column.head(200)])
        sheet.set_column(position, position, min(longest + 4, WIDEST_COLUMN))
        _write_cell(sheet, 0, position, str(header), bold)
        style = share if header in percent else None
        for row, (value, known) in enumerate(zip(column.tolist(), column.notna(), strict=True), start=1):
            if known:
                _write_cell(sheet, row, position, value, style)
    sheet.freeze_panes(1, 0)
    if frame.size:
        sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)


def _write_cell(sheet: Any, row: int, column: int, value: object, style: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, Real) and math.isfinite(value):
        sheet.write_number(row, column, value, style)
    elif isinstance(value, date):
        sheet.write_datetime(row, column, value)
    elif (text := str(value)).startswith("<r>"):
        # XlsxWriter would take this for its own rich-text XML and store it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)
