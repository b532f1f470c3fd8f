"""Tables of figures, with the same headings and explanations in every tab."""

from typing import Any

import pandas as pd
import streamlit as st

from dectree.ui.accuracy.verdict import GLOSSARY
from dectree.ui.grids import show_grid
from dectree.ui.widgets import table_downloads

FIGURES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1", "auc": "AUC"}
_HEADINGS = FIGURES | {
    "method": "Method",
    "week": "Week",
    "students": "Students",
    "at_risk": "At risk",
    "useful": "Beats chance",
    "flagged": "Flagged",
    "hits": "Rightly flagged",
    "missed": "Missed",
}


def figures_grid(frame: pd.DataFrame, *, name: str, **config: Any) -> None:
    """`config` adds to the columns' settings."""
    frame = frame.rename(columns=_HEADINGS)
    shares = [heading for heading in FIGURES.values() if heading != "AUC" and heading in frame]
    columns = {h: st.column_config.NumberColumn(help=GLOSSARY[h], format="%.1f%%") for h in shares}
    columns["AUC"] = st.column_config.NumberColumn(help=GLOSSARY["AUC"], format="%.3f")
    # Close rivals need a decimal, which the other grids do without.
    shown = frame.assign(**{heading: 100 * frame[heading] for heading in shares})
    show_grid(
        shown,
        key=name,
        names=[column for column in ("Method",) if column in frame],
        column_config=columns | config,
        placeholder="–",
    )
    table_downloads(frame, name=name, key=name, percent=shares)
