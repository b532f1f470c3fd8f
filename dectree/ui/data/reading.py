"""Each file as it was understood, and ways to read it otherwise."""

from dataclasses import replace
from typing import Any, get_args

import streamlit as st

from dectree.pipeline.settings import with_entry
from dectree.pipeline.uploads import Upload
from dectree.render.escape import escape_markdown
from dectree.tables.options import ENCODINGS
from dectree.tables.table import Kind, Table
from dectree.ui.grids import show_grid
from dectree.ui.privacy import conceal
from dectree.ui.state import bound, workspace

_PREVIEW_ROWS = 200
_DATE_ORDERS = {None: "Detect", True: "Day first", False: "Month first"}


def reading_panel() -> None:
    space = workspace()
    uploads = [*space.files["past"], *space.files["current"]]
    position = st.selectbox(
        "File", range(len(uploads)), format_func=lambda i: uploads[i].name, key="reading-file"
    )
    upload = uploads[position]
    table = space.read(upload)
    if table.notes:
        st.markdown("\n".join(f"- {escape_markdown(note)}" for note in table.notes))
    _overrides(upload, table)
    show_grid(conceal(table.frame.head(_PREVIEW_ROWS)).rename_axis("Row"), hide_index=False, placeholder="")
    if len(table.frame) > _PREVIEW_ROWS:
        st.caption(f"The first {_PREVIEW_ROWS} of {len(table.frame):,} rows.")


def _overrides(upload: Upload, table: Table) -> None:
    space, source = workspace(), table.source
    options = space.settings.read_options(upload.name)

    def change(**changes: Any) -> None:
        new = replace(options, **changes)
        space.read(upload, new)  # a choice that cannot be read raises here, and is not kept
        space.settings = space.settings.with_reading(upload.name, new)

    first, second, third, fourth, fifth = st.columns(5)
    with first:
        if source.encoding:
            encodings = list(dict.fromkeys([source.encoding, *ENCODINGS]))
            bound(
                st.selectbox,
                "Encoding",
                source.encoding,
                lambda e: change(encoding=e),
                options=encodings,
                key="encoding",
            )
        else:
            bound(
                st.selectbox,
                "Sheet",
                source.sheet or "",
                lambda sheet: change(sheet=sheet or None, header_row=None, kinds=()),
                options=["", *source.sheets],
                format_func=lambda sheet: sheet or "Detect",
                key="sheet",
            )
    with second:
        bound(
            st.number_input,
            "Header row",
            source.header_row,
            lambda row: change(header_row=row, kinds=()),
            min_value=0,
            step=1,
            help="0 if the file has no header.",
            key="header-row",
        )
    with third:
        orders = {label: order for order, label in _DATE_ORDERS.items()}
        label = _DATE_ORDERS[options.day_first]
        bound(
            st.selectbox,
            "Dates",
            label,
            lambda d: change(day_first=orders[d]),
            options=list(orders),
            key="dates",
        )
    column = fourth.selectbox("Column", list(table.frame.columns), key="kind-column")
    with fifth:
        bound(
            st.selectbox,
            "Its type",
            table.columns[column].kind,
            lambda kind: change(kinds=with_entry(options.kinds, column, kind)),
            options=get_args(Kind),
            key="kind",
        )
