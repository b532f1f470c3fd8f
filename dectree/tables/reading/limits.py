"""How large a file may be. Each limit lies well above a click log of 10 million rows by 6 columns."""

import numpy as np

from dectree.errors import InputError

MEGABYTE = 1_000_000
MAX_BYTES = 1000 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_ROWS = 20_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 150_000_000
MAX_WORKBOOK_CELLS = 20_000_000
# About what reading takes, in bytes: beside the file itself, and for each cell of a text file or a workbook.
_SPARE_BYTES = 150 * MEGABYTE
_TEXT_CELL_BYTES, _WORKBOOK_CELL_BYTES = 13, 150


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The file is {size / MEGABYTE:,.0f} MB, over the limit of {MAX_BYTES // MEGABYTE:,} MB; "
            "export a shorter period or fewer courses."
        )


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to {size / MEGABYTE:,.0f} MB, over the limit of "
            f"{MAX_UNPACKED_BYTES // MEGABYTE:,} MB; save the sheet you need as CSV."
        )
    check_room(2 * size)


def check_shape(rows: int, columns: int, *, workbook: bool = False) -> None:
    cells = MAX_WORKBOOK_CELLS if workbook else MAX_CELLS
    sizes = ((columns, MAX_COLUMNS, "columns"), (rows, MAX_ROWS, "rows"), (rows * columns, cells, "cells"))
    for size, limit, unit in sizes:
        if size > limit:
            raise InputError(f"The table spans at least {size:,} {unit}, over the limit of {limit:,}.")
    if workbook:
        check_room(rows * columns * _WORKBOOK_CELL_BYTES)


def check_text_room(size: int, cells: int) -> None:
    check_room(size + cells * _TEXT_CELL_BYTES)


def check_room(size: int) -> None:
    """Raise MemoryError now, as Arrow and Calamine would end the process later. The memory is not touched."""
    if size > MEGABYTE:
        np.empty(size + _SPARE_BYTES, np.uint8)
