"""Small pieces that pages share."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NoReturn, TypeVar

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dectree.errors import InputError
from dectree.render.charts.base import CONFIG
from dectree.render.escape import escape_markdown
from dectree.render.picture import MIME, tree_picture
from dectree.render.sheets import CSV_MIME, EXCEL_MIME, csv_bytes, excel_bytes
from dectree.trees.tree import Tree
from dectree.ui.grids import show_grid
from dectree.ui.pages import PAGES, page_path
from dectree.ui.privacy import conceal

Panel = TypeVar("Panel")


def chart(figure: go.Figure, *, key: str | None = None, **options: Any) -> Any:
    """A plotly chart whose toolbar contacts nobody. `options` go to `st.plotly_chart`."""
    return st.plotly_chart(figure, config=CONFIG, key=key, **options)


def table(
    frame: pd.DataFrame,
    *,
    name: str,
    key: str,
    percent: Collection[str] = (),
    identity: Collection[str] = (),
    **options: Any,
) -> Any:
    """A grid with downloads under it. Returns what `show_grid`, which takes `options`, returns.

    Columns named in `percent` hold shares from 0 to 1. On a projector, columns that say who a student is
    are hidden; `identity` names any that are not under the file's own header.
    """
    shares = {column: st.column_config.NumberColumn(format="percent") for column in percent}
    options = options | {"column_config": shares | options.get("column_config", {})}
    # Rounded here, because the grid would cut 91.7% down to 91% while the tree says 92%.
    event = show_grid(conceal(frame, identity).round(dict.fromkeys(percent, 2)), key=key, **options)
    table_downloads(frame, name=name, key=key, percent=percent)
    return event


def table_downloads(
    frame: pd.DataFrame | Callable[[], pd.DataFrame], *, name: str, key: str, percent: Collection[str] = ()
) -> None:
    """CSV and Excel buttons. A callable `frame` runs only on a click, and cannot see the session's state."""

    def rows() -> pd.DataFrame:
        return frame if isinstance(frame, pd.DataFrame) else frame()

    with st.container(horizontal=True, width="content"):
        download("CSV", lambda: csv_bytes(rows()), f"{name}.csv", CSV_MIME, key=key)
        download("Excel", lambda: excel_bytes(rows(), percent), f"{name}.xlsx", EXCEL_MIME, key=key)


def picture_downloads(tree: Tree, *, key: str, at_risk: Collection[int] = ()) -> None:
    """PNG, SVG, PDF and DOT buttons."""
    with st.container(horizontal=True, width="content"):
        for file_format, mime in MIME.items():
            make = partial(tree_picture, tree, file_format, at_risk)
            download(file_format.upper(), make, f"tree.{file_format}", mime, key=key)


def download(label: str, make: Callable[[], bytes], file_name: str, mime: str, *, key: str) -> None:
    """A button that makes its file when clicked, without running the page again."""
    st.download_button(
        label, make, file_name, mime, key=f"{key}-{label}", on_click="ignore", icon=":material/download:"
    )


@contextmanager
def open_tab(panels: Mapping[str, Panel], *, key: str) -> Iterator[Panel]:
    """Draw a tab for each title, and enter the open one with its panel, so that the others cost nothing."""
    tabs = st.tabs(list(panels), key=key, on_change="rerun")
    tab, panel = next(pair for pair in zip(tabs, panels.values(), strict=True) if pair[0].open)
    with tab:
        yield panel


def page_link(page: str, label: str | None = None) -> None:
    """A link to one of `PAGES`."""
    st.page_link(page_path(page), label=label or f"Go to {PAGES[page].title}", icon=PAGES[page].icon)


def empty_state(sentence: str, page: str = "data") -> NoReturn:
    """Say in plain text what is needed, link to where it is done, and end the page."""
    with st.container(border=True):
        st.markdown(escape_markdown(sentence))
        page_link(page)
    st.stop()


def show_error(error: InputError) -> None:
    st.error(escape_markdown(error), icon=":material/error:")
