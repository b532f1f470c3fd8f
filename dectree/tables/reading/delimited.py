"""CSV and TSV bytes to a Grid."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice
from mmap import mmap

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from dectree.errors import InputError
from dectree.tables.cells.grid import Grid, string_columns
from dectree.tables.options import DETECTED_ENCODINGS
from dectree.tables.reading import limits

Bytes = bytes | mmap

DELIMITERS = "\t;|,"
HEAD_BYTES = 1 << 18
HEAD_LINES = 60
SIGNATURE_BYTES = 4096
BLOCK_BYTES = 1 << 22
THREADED_BYTES = 1 << 18
_NOT_TABLES = {
    "image": "a picture",
    "pdf": "a PDF",
    "zip": "a packed archive",
    "audio": "a recording",
    "video": "a video",
}
_QUOTED_CELL = re.compile(rb'"[^"]*"')
_MARKUP = re.compile(
    rb'\s*(?:<(?:!doctype|html|\?xml|table|meta|head)\b|\{\\rtf|\[?\s*\{\s*")', re.IGNORECASE
)


def to_utf8(data: Bytes, encoding: str | None) -> tuple[Bytes, str]:
    """The file's text in UTF-8, and the name of the encoding that it was in."""
    is_ascii = np.frombuffer(data, np.uint8).max(initial=0) < 128
    if encoding is None:
        # One accent in the last row decides the encoding; without any, the start is enough.
        examined = data[:SIGNATURE_BYTES] if is_ascii else data[:]
        found = chardet.detect(
            examined,
            max_bytes=max(len(examined), 1),
            include_encodings=("ascii", *DETECTED_ENCODINGS),
            compat_names=False,
        )
        if found["encoding"] is None or examined.startswith(b"%PDF"):
            mime = found["mime_type"] or ""
            what = next((words for sign, words in _NOT_TABLES.items() if sign in mime), "binary data")
            raise InputError(f"The file is {what}, not a table; choose a CSV or Excel file.")
        encoding = found["encoding"].replace("ascii", "utf-8")
    try:
        encoding = codecs.lookup(encoding).name
        if not (encoding == "utf-8" and is_ascii):
            data = str(data, encoding).lstrip("\ufeff").encode()
    except LookupError:
        raise InputError(f"There is no text encoding called {encoding}.") from None
    except UnicodeError:
        raise InputError(
            f"The file is cut off or is not {encoding} text; export it again or choose another encoding."
        ) from None
    return data, encoding


def read_delimited(data: Bytes) -> Grid:
    """Split UTF-8 text into cells. Every line keeps its place, however many cells it has."""
    if not re.search(rb"\S", data):
        raise InputError("The file is empty.")
    if _MARKUP.match(data[:200]):
        raise InputError("The file is a web page or a document, not a table; save it as CSV or .xlsx.")
    head = list(islice(io.StringIO(data[:HEAD_BYTES].decode(errors="ignore"), newline=None), HEAD_LINES))
    delimiter, width = _dialect(head)
    if b"\r\r\n" in data[:HEAD_BYTES]:
        data = data[:].replace(b"\r\r\n", b"\n")
    if _has_padded_quotes(head, delimiter):
        data = re.sub(rb'("[^"]*")| +(?=")', rb"\1", data)
    line_end = b"\n" if b"\n" in data[:HEAD_BYTES] or b"\r" not in data[:HEAD_BYTES] else b"\r"
    ends_mid_line = data[-1:] not in (b"\n", b"\r")
    lines = _count(data, line_end) + ends_mid_line
    limits.check_shape(lines, width)
    limits.check_text_room(len(data), lines * width)
    quoted = _may_quote_line_ends(data, line_end, delimiter)
    table, odd = _parse(data, delimiter, width, quoted, threads=len(data) > THREADED_BYTES)
    if quoted and (len(table) + len(odd) < lines or _count(data, b'"') % 2):
        _check_quotes(data, delimiter)
    grid = _with_odd_lines(table, odd, delimiter) if odd else Grid(table.columns, delimiter)
    grid.width, grid.ends_mid_line = width, ends_mid_line
    return grid


def _may_quote_line_ends(data: Bytes, line_end: bytes, delimiter: str) -> bool:
    """If no cell can hold a line end, Arrow shares out the lines among its threads without reading them first."""
    first_end = data.find(line_end) % (len(data) + 1)
    if data.find(b'"', first_end) >= 0:
        return True
    cells = data[:first_end].rstrip(b"\r").split(delimiter.encode())
    return not all(b'"' not in cell or _QUOTED_CELL.fullmatch(cell) for cell in cells)


def _count(data: Bytes, byte: bytes) -> int:
    """As `bytes.count`, but several times quicker."""
    view = np.frombuffer(data, np.uint8)
    step = 1 << 18
    return sum(int(np.count_nonzero(view[at : at + step] == byte[0])) for at in range(0, len(view), step))


def _dialect(head: list[str]) -> tuple[str, int]:
    """The delimiter that gives the most lines one width, and that width.

    Title lines and decimal commas defeat general sniffers. A comma loses a tie, being common in cells.
    """
    best, most = (",", 1), 0
    text = "".join(head)
    for delimiter in DELIMITERS:
        if delimiter in text:
            widths = Counter(len(row) for row in _split(head, delimiter) if row)
            alone = widths.pop(1, 0)
            width, lines = max(widths.items(), key=lambda pair: pair[::-1], default=(1, 0))
            # A list of names with a comma in one of them is still one column.
            if lines > most and (lines > 1 or alone < 2):
                best, most = (delimiter, width), lines
    return best


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise InputError("The file has a very long cell or an unclosed quotation mark.") from None


def _has_padded_quotes(head: list[str], delimiter: str) -> bool:
    """Whether quoted cells follow a space, as in `1, "Lee, Ann"`, which Arrow would split."""
    return any(f'{delimiter} "' in line.replace('""', "") for line in head if ' "' in line)


def _parse(
    data: Bytes, delimiter: str, width: int, quoted: bool, threads: bool
) -> tuple[pa.Table, dict[int, str]]:
    """The lines of the usual width as a table, and the text of the others by position.

    Arrow numbers the odd lines only on one thread, so with `threads` the first of them starts it afresh on one.
    """
    odd: dict[int, str] = {}

    def keep(line: arrow_csv.InvalidRow) -> str:
        odd[line.number - 1] = line.text
        return "skip"

    names = [str(column) for column in range(width)]
    block_bytes = min(BLOCK_BYTES, len(data) // 2 + 1) if threads else BLOCK_BYTES
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, use_threads=threads, block_size=block_bytes),
            arrow_csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=None if threads else keep,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        if threads:
            return _parse(data, delimiter, width, quoted, threads=False)
        if quoted:
            _check_quotes(data, delimiter)
        raise InputError("The file's text cannot be split into rows and columns.") from None
    return table, odd


def _check_quotes(data: Bytes, delimiter: str) -> None:
    """An unclosed quotation mark would swallow the students after it."""
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    rows = 0
    try:
        for _ in csv.reader(text, delimiter=delimiter, strict=True):
            rows += 1
    except csv.Error:
        raise InputError(
            f"Row {rows + 1} has a quotation mark that is not closed, so the file is cut off or damaged."
        ) from None


def _with_odd_lines(table: pa.Table, odd: dict[int, str], delimiter: str) -> Grid:
    rows = [_split([text], delimiter)[0] if text else [] for text in odd.values()]
    height, width = len(table) + len(odd), max(table.num_columns, *map(len, rows))
    limits.check_shape(height, width)
    extra = string_columns(rows)
    extra += [pa.nulls(len(odd), pa.string())] * (width - len(extra))
    usual = [column.chunks for column in table.columns]
    usual += [[pa.nulls(len(table), pa.string())]] * (width - len(usual))
    is_odd = np.zeros(height, bool)
    is_odd[list(odd)] = True
    stored_at = np.empty(height, np.intp)
    stored_at[~is_odd] = np.arange(len(table))
    stored_at[is_odd] = np.arange(len(table), height)
    columns = [pa.chunked_array([*chunks, more]) for chunks, more in zip(usual, extra, strict=True)]
    return Grid(columns, delimiter, stored_at, odd_widths=dict(zip(odd, map(len, rows), strict=True)))
