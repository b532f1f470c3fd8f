"""A forest's error and its importances, for everyone and for each group."""

import streamlit as st

from dectree.analysis.factors.importance import ForestReport
from dectree.pipeline.course import Course
from dectree.pipeline.explaining.factors import ForestChoices, forest_report, group_names
from dectree.pipeline.settings import ALGORITHM_NAMES
from dectree.render.charts.forest import error_lines
from dectree.render.charts.ranking import size_bars
from dectree.render.escape import escape_markdown
from dectree.trees.params import Algorithm
from dectree.ui.factors.tables import flat
from dectree.ui.state import workspace
from dectree.ui.widgets import chart, table, table_downloads

_SIZES = (50, 100, 250, 500, 1000, 2000)
_TOP_WIDTH = 260
_KINDS: tuple[Algorithm, ...] = ("cart", "taylor", "c45", "id3")
_IMPORTANCE = {
    "group": "Group",
    "attribute": "Attribute",
    "importance": "Importance",
    "scaled": "Scaled to 100",
    "gini": "Textbook Gini",
    "gini_scaled": "Textbook, scaled",
}
_SUMMARY = {
    "group": "Group",
    "students": "Students",
    "error": "Wrong",
    "guessing_error": "Wrong by guessing",
    "settles_at": "Settles at",
}


def forest_panel(course: Course) -> None:
    choices = _controls(course)
    workspace().progress.place()
    report = forest_report(course, choices)
    st.markdown(escape_markdown(f"{report.overall.text} {report.overall.settling_text}"))
    left, right = st.columns(2)
    with left:
        chart(error_lines(report), key="forest-errors")
    with right:
        scaled = report.overall.importance["scaled"]
        chart(size_bars(scaled, "Importance (the largest is 100)", ".1f"), key="forest-importance")
    if choices.by:
        _groups(report, choices.by)
    left, right = st.columns([2, 3])
    with left:
        _errors(report)
    with right:
        _importance(report)


def _controls(course: Course) -> ForestChoices:
    usual, groups = ForestChoices(), ["", *group_names(course)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = st.selectbox(
            "Also a forest for each",
            groups,
            int(course.cohorts.term in groups),
            format_func=lambda name: name or "(no groups)",
            key="forest-by",
            persist_state="session",
        )
        n_trees = st.selectbox(
            "Trees", _SIZES, _SIZES.index(usual.n_trees), key="forest-trees", persist_state="session"
        )
        algorithm = st.selectbox(
            "Kind of tree",
            _KINDS,
            format_func=ALGORITHM_NAMES.__getitem__,
            key="forest-algorithm",
            persist_state="session",
        )
        balanced = st.toggle(
            "Balanced sampling",
            usual.balanced,
            help="Each tree gets as many students of each result, so a rare result counts as much as a common one. "
            "That finds more of the rare ones, and is wrong more often overall.",
            key="forest-balanced",
            persist_state="session",
        )
    return ForestChoices(by or None, n_trees, balanced, algorithm)


def _groups(report: ForestReport, by: str) -> None:
    st.markdown(f"**The top five factors for each {escape_markdown(by)}**")
    top = report.top().rename_axis("Place")
    narrow = {group: st.column_config.TextColumn(width=_TOP_WIDTH) for group in top}
    table(flat(top), name="top five factors", key="forest-top", names=list(top), column_config=narrow)
    if report.notes:
        st.caption(escape_markdown(" ".join(report.notes)))


def _errors(report: ForestReport) -> None:
    st.markdown(
        "**Error**", help="Out-of-bag: each student is judged only by the trees that were grown without them."
    )
    frame = report.summary.reset_index().rename(columns=_SUMMARY)
    table(
        frame,
        name="forest errors",
        key="forest-summary",
        percent=["Wrong", "Wrong by guessing"],
        placeholder="",
    )
    st.caption("The error after each tree:")
    table_downloads(lambda: flat(report.errors), name="error by trees", key="forest-curve")


def _importance(report: ForestReport) -> None:
    st.markdown(
        "**Importance**",
        help="How much an attribute's splits sort students by result (the fall in Gini impurity), counted on the "
        "students that each tree left out. The textbook figure counts it on the tree's own students, which "
        "flatters columns with many values.",
    )
    config = {name: st.column_config.NumberColumn(format="%.2f") for name in list(_IMPORTANCE.values())[2:]}
    config["Attribute"] = st.column_config.TextColumn(width=280)
    frame = report.importance.reset_index().rename(columns=_IMPORTANCE)
    table(frame, name="importance", key="forest-table", names=["Attribute"], column_config=config)
    st.caption("Sensitive columns stay out of the forest unless you tick them under Rankings.")
