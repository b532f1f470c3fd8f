"""Grids that fit their text. Left alone, Streamlit cuts a long cell or header off without a sign."""

from collections.abc import Collection, Mapping
from math import ceil
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from dectree.render.escape import escape_markdown
from dectree.render.names import short_names
from dectree.wording import text_width

_LETTER, _PADDING = 6.6, 20
"""Pixels. A digit or half a Chinese character is this wide, and the average letter a little less."""
_WIDEST, _WIDEST_UNWRAPPED = 300, 400
_LONGEST_HEADER, _SHORT_TEXT, _MEASURED = 28, 12, 20
_HEADER_HEIGHT, _ROW_HEIGHT, _LINE_HEIGHT, _MOST_LINES = 38, 35, 20, 7
_MOST_ROWS = 10
_WRAPS_FROM = 62
"""Streamlit wraps a cell's text only in rows taller than 4 rem."""


def show_grid(frame: pd.DataFrame, **options: Any) -> Any:
    """`st.dataframe`, with `options` as `fitted` takes them."""
    return st.dataframe(**fitted(frame, **options))


def fitted(
    frame: pd.DataFrame,
    *,
    column_config: Mapping[str, Any] | None = None,
    names: Collection[str] = (),
    narrowest: Mapping[str, int] | None = None,
    tallest: int = 520,
    wrap: bool = True,
    **options: Any,
) -> dict[str, Any]:
    """The arguments for a grid of `frame`, with `options` on top.

    A text column is as wide as its longest cell, from `narrowest` up to the width in `column_config`. Past that the
    rows grow taller, if they may `wrap`. A long header is shortened, and whole in its tooltip. The columns in `names`
    hold attributes' names, which are shortened instead, so that one long name does not make every row tall.
    """
    column_config, frame = column_config or {}, frame.copy(deep=False)
    for name in names:
        room = letters_in(column_config.get(name, {}).get("width") or _WIDEST_UNWRAPPED)
        frame[name] = frame[name].map(short_names(frame[name].dropna().unique(), room))
    headers = short_names(map(str, frame.columns), _LONGEST_HEADER)
    config, lines = {}, 1
    for (name, header), (_, values) in zip(headers.items(), frame.items(), strict=True):
        column = {key: value for key, value in column_config.get(name, {}).items() if value}
        if header != name:
            column = {"label": header, "help": escape_markdown(name)} | column
        if pd.api.types.is_integer_dtype(values):
            column.setdefault("type_config", {"type": "number", "format": "localized"})
        letters = _longest(values)
        if letters is not None and (letters > _SHORT_TEXT or "width" in column):
            column["width"] = _width(max(letters, text_width(header), _SHORT_TEXT), column.get("width"))
            column["width"] = max(column["width"], (narrowest or {}).get(name, 0))
            if column.get("type_config", {}).get("type") != "selectbox":  # those never wrap
                lines = max(lines, ceil(letters / letters_in(column["width"])))
        config[name] = column
    tall = max(_WRAPS_FROM, _LINE_HEIGHT * min(lines, _MOST_LINES) + 8)
    row = tall if wrap and lines > 1 else _ROW_HEIGHT
    height = min(_HEADER_HEIGHT + row * min(max(len(frame), 1), _MOST_ROWS), tallest)
    return {
        "data": frame,
        "hide_index": True,
        "column_config": config,
        "row_height": row,
        "height": height,
    } | options


def letters_in(pixels: int) -> int:
    """How many fit on one line of a column."""
    return int((pixels - _PADDING) / _LETTER)


def _width(letters: int, widest: int | None) -> int:
    needed = int(_LETTER * letters) + 1 + _PADDING
    return min(needed, widest or (needed if needed <= _WIDEST_UNWRAPPED else _WIDEST))


def _longest(values: pd.Series) -> int | None:
    """In Latin letters; None unless it is text. Bytes pick the cells to measure, as wide characters take more."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.cat.categories.to_series()
    if values.dtype.kind != "O":
        return None
    cells = pa.array(values.dropna().astype("str"))
    longest = pc.top_k_unstable(pc.binary_length(cells), _MEASURED)
    return max(map(text_width, cells.take(longest).to_pylist()), default=0)
