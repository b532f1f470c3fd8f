"""The algorithms side by side, and making one of them the current model."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dectree.analysis.accuracy.comparison import BEHIND, BEST, CONTENDERS, NOISE, Comparison, Contender
from dectree.pipeline.accuracy.comparison import as_current, compare_course, disagreement
from dectree.pipeline.course import Course
from dectree.pipeline.stages.heldout import HeldOut
from dectree.render.charts.comparison import runs_chart
from dectree.render.escape import escape_markdown
from dectree.ui.accuracy.tables import FIGURES, figures_grid
from dectree.ui.state import settings, workspace
from dectree.ui.widgets import chart, table, table_downloads
from dectree.wording import list_text

_HEADINGS = {
    "algorithm": "Algorithm",
    "leaves": "Leaves",
    "seconds": "Time (ms)",
    "stands": "Against the best",
}
_CONFIG = {
    "Leaves": st.column_config.NumberColumn(
        help="The mean of the runs; for the forest, all its trees'.", format="%,.0f"
    ),
    "Time (ms)": st.column_config.NumberColumn(
        help="To grow and prune: the middle of five runs.", format="%.2f"
    ),
    "Against the best": st.column_config.TextColumn(
        help="Within noise: other students could well reverse the gap (corrected resampled t-test, 5% level)."
    ),
}


def compare_panel(course: Course, held_out: HeldOut) -> None:
    comparison = compare_course(course)
    lead, choice = st.columns([4, 1], vertical_alignment="center")
    by = choice.selectbox(
        "Judge by",
        list(FIGURES)[::-1],
        format_func=lambda name: f"By {FIGURES[name]}",
        label_visibility="collapsed",
        key="compare-by",
        persist_state="session",
    )
    summary = comparison.table(by)
    lead.markdown(f"{_lead(summary, by)} {_margin_text(comparison.margin(by), by)}")
    _choose(course)
    shown = summary.assign(seconds=summary["seconds"] * 1000).reset_index().rename(columns=_HEADINGS)
    figures_grid(shown, name="algorithms", **_CONFIG)
    _charts(comparison, summary, by)
    _first_difference(course)


def _lead(summary: pd.DataFrame, by: str) -> str:
    best, alike, behind = (
        summary.index[summary["stands"] == kind].tolist() for kind in (BEST, NOISE, BEHIND)
    )
    lead = f"**{best[0]} has the best {FIGURES[by]}**"
    if not behind:
        return f"{lead}, but every difference is within noise, so choose the tree that reads best."
    if not alike:
        return f"{lead}, and its lead over all the others is more than noise."
    if len(alike) > len(behind):
        return f"{lead}. Clearly behind: {list_text(behind, 'and')}. The others are within noise of it."
    return f"{lead}. Within noise of it: {list_text(alike, 'and')}. The others are clearly behind."


def _margin_text(margin: float, by: str) -> str:
    size = f"{margin:.3f}" if by == "auc" else f"{100 * margin:.1f} points"
    return f"On a class of this size, a gap of up to {size} can be luck."


def _choose(course: Course) -> None:
    def use(contender: Contender) -> None:
        workspace().settings = replace(settings(), model=as_current(settings().model, contender))

    model = course.settings.model
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Use as the current model:", width="content")
        for contender in (c for c in CONTENDERS if c.algorithm != "forest"):
            current = as_current(model, contender) == model
            st.button(
                contender.name.replace("Taylor C4.5, ", "Taylor, "),
                on_click=use,
                args=(contender,),
                type="primary" if current else "secondary",
                key=f"use-{contender.name}",
            )


def _charts(comparison: Comparison, summary: pd.DataFrame, by: str) -> None:
    runs, shape = comparison.runs, ".2f" if by == "auc" else ".0%"
    figure, time = st.columns(2)
    with figure:
        chart(runs_chart(runs, summary[by], FIGURES[by], tickformat=shape), key="compare-figure")
    with time:
        axis = {"type": "log", "dtick": 1, "tickformat": "~g", "hoverformat": ".3g"}
        chart(runs_chart(runs, summary["seconds"], "Seconds to grow", **axis), key="compare-time")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Each of the five runs holds out a fifth of the class, the same for every algorithm, with your bins, "
            "attributes and tree settings. Every run's figures:"
        )
        table_downloads(runs, name="algorithm-runs", key="algorithm-runs")


def _first_difference(course: Course) -> None:
    st.subheader("Where C4.5 and Taylor C4.5 disagree", anchor=False)
    found = disagreement(course)
    if found is None:
        st.markdown("Nowhere: on this class they grow the same tree.")
        return
    st.markdown(f"{escape_markdown(found.where)}\n\n{escape_markdown(found.why)}")
    scores = {
        name: st.column_config.NumberColumn(format="%.4f") for name in found.scores.select_dtypes("number")
    }
    table(
        found.scores,
        name="disagreement",
        key="disagreement",
        names=["Attribute"],
        column_config=scores,
        tallest=250,
        placeholder="",
    )
    st.caption(
        "Both divide an attribute's gain by a measure of how finely it splits. C4.5 works them out with logarithms; "
        "Taylor C4.5 puts p − 1 in place of ln p, so a close race can end the other way. These are the trees as "
        "grown on the whole past class; pruning may remove this node."
    )
