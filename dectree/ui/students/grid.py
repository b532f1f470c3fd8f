"""The ranked list, with its search and filters."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from dectree.pipeline.advising.caseload import Finder
from dectree.pipeline.advising.followup import STATUSES
from dectree.pipeline.advising.movement import CLEARED, NEW
from dectree.pipeline.advising.signs import main_signs
from dectree.pipeline.stages.listing import Listing
from dectree.render.colours import AT_RISK
from dectree.ui.grids import letters_in, show_grid
from dectree.ui.privacy import conceal, projecting
from dectree.ui.students.board import Board, choose_nobody

HEIGHT = 528
_EVERYONE, _SIGN = "Everyone", "Main warning sign"
_MOST_GROUP_FILTERS = 2
_NAME_WIDTH, _WHOLE = 240, 4000
_KEPT_END = 12
_SIGN_WIDTH = 460
"""Fills the list on a laptop, so that no half of a later column shows."""
_CONFIG = {
    "Flag": st.column_config.TextColumn(width=42),
    "Student": st.column_config.TextColumn(width=_NAME_WIDTH),
    "Risk": st.column_config.ProgressColumn(
        format="percent", min_value=0, max_value=1, width=105, color=AT_RISK
    ),
    "Status": st.column_config.TextColumn(width=125, help="✎ marks a student with notes."),
    "Change": st.column_config.TextColumn(help="In points of risk, since the earlier upload."),
    _SIGN: st.column_config.TextColumn(
        width=_WHOLE, help="Of the answers that raised this student's risk, the one furthest from the class."
    ),
    "Rule": st.column_config.TextColumn(width=_WHOLE),
}


def early_grid(listing: Listing) -> None:
    risks = listing.risks
    frame = pd.DataFrame(
        {"Student": _short(listing.people.labels), "Risk": risks["risk"].round(2), "Rule": risks["reason"]}
    )
    frame = conceal(frame.iloc[listing.order], also=["Student"])
    show_grid(frame, height=HEIGHT, wrap=False, column_config=_CONFIG)


def filters(board: Board) -> NDArray[np.intp]:
    """The positions of the students who pass, in the list's order."""
    listing, views = board.listing, _views(board)
    look: dict[str, Any] = {
        "label_visibility": "collapsed",
        "on_change": choose_nobody,
        "persist_state": "session",
    }
    keep = views[st.selectbox("Show", list(views), key=board.key("show"), width=215, **look)]
    for name, values in list(listing.people.groups.items())[:_MOST_GROUP_FILTERS]:
        options = sorted(values.dropna().unique())
        key = board.key(f"group-{name}")
        if wanted := st.multiselect("Class", options, placeholder=f"Any {name}", key=key, width=215, **look):
            keep = keep & values.isin(wanted).to_numpy()
    words = st.text_input(
        "Search",
        placeholder="Search names, ids and reasons",
        icon=":material/search:",
        key=board.key(f"search-{projecting()}"),
        **look,
    )
    if words:
        keep = keep & board.space.memo.get("finder", listing, lambda: Finder(listing)).matches(words)
    return board.order[keep[board.order]]


def _views(board: Board) -> dict[str, NDArray[np.bool_]]:
    flags, listing = board.flags, board.listing
    views = {_EVERYONE: np.ones(len(flags), bool), "Flagged": flags}
    if listing.results is not None:
        risky = listing.results.isin(board.course.prepared.outcome.at_risk_classes).to_numpy()
        return views | {"Missed": risky & ~flags, "False alarms": flags & ~risky}
    status = _statuses(board).to_numpy()
    views["Flagged, no status yet"] = flags & (status == "")
    if board.since:
        views |= {"New on the list": board.since.turns == NEW, CLEARED: board.since.turns == CLEARED}
    return views | {name: status == name for name in STATUSES}


def _statuses(board: Board) -> pd.Series:
    return pd.Series(board.follow_up.status, dtype="str").reindex(range(len(board.flags)), fill_value="")


def grid(board: Board, shown: NDArray[np.intp], position: int) -> None:
    """A click on any cell opens that student, and so does moving to it with the arrow keys."""
    key = board.key(f"grid-{hash(shown.tobytes())}")

    def picked() -> None:
        selection = st.session_state[key]["selection"]
        rows = [cell[0] for cell in selection["cells"]] + selection["rows"]
        if others := [int(shown[row]) for row in rows if shown[row] != position]:
            board.choose(others[0])

    # The arrow keys move on from the selected cell, so the open student always has one.
    rows = np.flatnonzero(shown == position).tolist()
    cells = st.session_state.get(key, {}).get("selection", {}).get("cells")
    column = cells[0][1] if cells else "Student"
    st.session_state[key] = {"selection": {"rows": rows, "cells": [(row, column) for row in rows]}}
    show_grid(
        _frame(board).iloc[shown],
        wrap=False,
        narrowest={_SIGN: _SIGN_WIDTH},
        height=HEIGHT,
        column_config=_CONFIG,
        placeholder="",
        selection_mode=["single-row", "single-cell"],
        on_select=picked,
        key=key,
        alt="Students by risk",
    )


def _short(labels: pd.Series) -> pd.Series:
    """The end of a long label stays, since it can be the id that tells namesakes apart."""
    most = letters_in(_NAME_WIDTH)
    long = labels[labels.str.len() > most]
    return labels.mask(
        labels.str.len() > most, long.str[: most - _KEPT_END - 1] + "…" + long.str[-_KEPT_END:]
    )


def _frame(board: Board) -> pd.DataFrame:
    listing = board.listing
    people, risks = listing.people, listing.risks.reset_index(drop=True)
    frame = pd.DataFrame({"Flag": np.where(board.flags, "⚑", ""), "Student": board.labels})
    if not projecting() and people.ids.count() and not people.ids.equals(people.labels):
        namesakes = board.labels.duplicated(keep=False) & (people.ids != people.labels).to_numpy()
        ids = people.ids.fillna("").to_numpy()
        frame["Student"] = board.labels.mask(namesakes, board.labels + " " + ids)
    frame["Student"] = _short(frame["Student"])
    frame["Risk"] = risks["risk"].round(2)
    if listing.results is not None:
        frame["Real result"] = listing.results.to_numpy()
    if board.changes is not None:
        frame["Change"] = board.changes
    if board.follow_up.entries:
        noted = [position for position in board.follow_up.entries if board.follow_up.notes(position)]
        frame["Status"] = _statuses(board)
        frame.loc[noted, "Status"] += " ✎"
    frame[_SIGN] = board.space.memo.get("signs", listing, lambda: main_signs(listing))
    # As a category, each of the few reasons travels to the browser once.
    rule = risks["reason"].astype("category").rename("Rule")
    groups = people.groups.rename(columns={name: f"{name} (from the file)" for name in [*frame, "Rule"]})
    return pd.concat([frame, groups.reset_index(drop=True), rule], axis=1)
