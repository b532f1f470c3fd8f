"""A cross-table with its chart, as the factor and conduct tabs show it."""

import pandas as pd
import streamlit as st

from dectree.analysis.factors.crosstab import CrossTable
from dectree.pipeline.explaining.factors import Breakdown
from dectree.render.charts.factors import MOST_GROUPS, result_bars
from dectree.render.escape import escape_markdown
from dectree.ui.grids import show_grid
from dectree.ui.widgets import chart, table_downloads
from dectree.wording import free_name

COUNTS, OF_ROW, OF_COLUMN, ALL_THREE = "Students", "% of row", "% of column", "All three"
_HEADINGS = {
    "group": "Group",
    "result": "Result",
    "students": COUNTS,
    "row_share": "Share of the group",
    "column_share": "Share of the result",
}
_GLOSSARY = (
    "**Chi-square** measures how far the counts are from what no link would give. **p** is how often luck alone "
    "goes that far. **Cramér's V** runs from 0 (no link) to 1 (the group settles the result). A link is not a cause."
)


def finding_line(breakdown: Breakdown) -> None:
    st.markdown(escape_markdown(breakdown.table.text(breakdown.at_risk)))


def counts_table(table: CrossTable, *, key: str, view: str = COUNTS) -> None:
    views = [COUNTS, OF_ROW, OF_COLUMN, ALL_THREE]
    chosen = _choice("Show", views, view, f"{key}-view")
    name = f"{key} {chosen.lower().replace('%', 'share')}"
    if chosen == ALL_THREE:
        show_grid(flat(_all_three(table)), key=key)
        st.caption("Students (share of their row, share of their column).")
        shares = [_HEADINGS["row_share"], _HEADINGS["column_share"]]
        table_downloads(table.cells.rename(columns=_HEADINGS), name=name, key=key, percent=shares)
    else:
        frame = {COUNTS: table.totals, OF_ROW: table.row_shares, OF_COLUMN: table.column_shares}[chosen]
        shares = [] if chosen == COUNTS else list(frame.columns)
        config = {column: st.column_config.NumberColumn(format="percent") for column in shares}
        show_grid(flat(frame.round(4)), key=key, column_config=config, placeholder="")
        table_downloads(flat(frame), name=name, key=key, percent=shares)
    if table.figures_text:
        st.caption(escape_markdown(table.figures_text), help=_GLOSSARY, width="content")


def counts_chart(breakdown: Breakdown, *, key: str) -> None:
    stacked = _choice("Chart", ["Stacked", "Side by side"], "Stacked", f"{key}-chart-kind") == "Stacked"
    chart(result_bars(breakdown.table.counts, breakdown.at_risk, stacked), key=f"{key}-chart")
    if len(breakdown.table.counts) > MOST_GROUPS:
        st.caption(f"The charts show the {MOST_GROUPS} largest groups; the tables have them all.")


def flat(frame: pd.DataFrame) -> pd.DataFrame:
    """With its index as the first column, under a name that no other column has."""
    name = free_name(str(frame.index.name), frame.columns)
    return frame.rename_axis(index=name, columns=None).reset_index()


def _choice(label: str, options: list[str], default: str, key: str) -> str:
    return st.segmented_control(
        label,
        options,
        default=default,
        required=True,
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )


def _all_three(table: CrossTable) -> pd.DataFrame:
    of_row, of_column = (
        shares.fillna(0).map("{:.2%}".format) for shares in (table.row_shares, table.column_shares)
    )
    return table.totals.map("{:,}".format) + " (" + of_row + ", " + of_column + ")"
