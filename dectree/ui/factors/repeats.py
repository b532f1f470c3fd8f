"""Attributes that say the same thing."""

import streamlit as st

from dectree.analysis.factors.correlation import MOST_CATEGORIES
from dectree.pipeline.course import Course
from dectree.pipeline.explaining.factors import repeats
from dectree.render.charts.factors import heatmap
from dectree.render.escape import escape_markdown
from dectree.ui.factors.tables import flat
from dectree.ui.widgets import chart, table, table_downloads

_MOST_DRAWN, _MOST_PAIRS = 14, 100
_HEADINGS = {"correlation": "Correlation", "first": "Attribute", "second": "Goes with"}
_CONFIG = {
    "Correlation": st.column_config.NumberColumn(format="%.2f"),
    "Attribute": st.column_config.TextColumn(width=250),
    "Goes with": st.column_config.TextColumn(width=250),
}


def repeats_panel(course: Course) -> None:
    found = repeats(course)
    st.markdown(escape_markdown(found.text))
    if len(found.matrix) < 2:
        return
    left, right = st.columns(2)
    with left:
        chart(heatmap(found.closest(_MOST_DRAWN)), key="heatmap")
    with right:
        table(
            found.pairs(_MOST_PAIRS)[list(_HEADINGS)].rename(columns=_HEADINGS),
            name="closest pairs",
            key="pairs",
            names=["Attribute", "Goes with"],
            column_config=_CONFIG,
        )
    notes = [
        "At 1 two attributes rise together, at -1 one falls as the other rises, and at 0 they are unrelated. Numbers "
        "get the Pearson coefficient. An unordered category gets the correlation ratio or Cramér's V, with no sign."
    ]
    if len(found.matrix) > _MOST_DRAWN:
        notes.append(
            f"The chart shows the {_MOST_DRAWN} attributes in the closest pairs, of {len(found.matrix):,}."
        )
    if found.skipped:
        notes.append(f"Only the {MOST_CATEGORIES} highest-ranked unordered categories are compared.")
    st.caption(" ".join(notes))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Every attribute against every other:", width="content")
        table_downloads(lambda: flat(found.matrix.round(4)), name="correlations", key="correlations")
