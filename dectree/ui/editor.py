"""An editable grid over the settings."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from dectree.ui.grids import fitted


def editor(frame: pd.DataFrame, change: Callable[[Any, str, Any], None], *, key: str, **options: Any) -> None:
    """Calls `change(row label, column, value)` for each edit, then shows `frame` afresh.

    A grid keeps its edits on top of whatever it is given, so it gets a new key when one is not in `frame`.
    Otherwise it stays, with its scroll position and its selected cell.
    """
    turn = st.session_state.get(f"{key}-turn", 0)
    if _edits(frame, f"{key}-{turn}"):
        turn = st.session_state[f"{key}-turn"] = turn + 1

    def hand_over() -> None:
        for position, column, value in _edits(frame, f"{key}-{turn}"):
            change(frame.index[position], column, value)

    st.data_editor(key=f"{key}-{turn}", on_change=hand_over, placeholder="", **fitted(frame, **options))


def _edits(frame: pd.DataFrame, key: str) -> list[tuple[int, str, Any]]:
    """The row, column and value of each cell that the grid shows otherwise than `frame` has it."""

    def differs(position: int, column: str, value: Any) -> bool:
        if position >= len(frame) or column not in frame:
            return True
        own = frame[column].iloc[position]
        return value is not None if pd.isna(own) else bool(own != value)

    rows = st.session_state.get(key, {}).get("edited_rows", {})
    edits = [(position, *cell) for position, cells in rows.items() for cell in cells.items()]
    return [edit for edit in edits if differs(*edit)]
