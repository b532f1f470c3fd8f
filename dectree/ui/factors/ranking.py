"""The rankings, and choosing the attributes that the tree may use."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd
import streamlit as st

from dectree.analysis.factors.correlation import CATEGORY_TREATMENT
from dectree.analysis.factors.ranking import ranking_text
from dectree.errors import InputError
from dectree.pipeline.course import Course
from dectree.pipeline.explaining.factors import stable_ranking
from dectree.pipeline.settings import Selection
from dectree.render.charts.ranking import ranking_bars
from dectree.render.escape import escape_markdown
from dectree.ui.data.columns import set_role
from dectree.ui.editor import editor
from dectree.ui.state import bound, set_model, settings
from dectree.ui.widgets import chart, table_downloads

_WAYS = {
    "all": "All",
    "pearson": "Top by Pearson",
    "gain_ratio": "Top by gain ratio",
    "hand": "Ticked by hand",
}
_HEADINGS = {
    "pearson": "Pearson",
    "gain": "Information gain",
    "gain_ratio": "Gain ratio",
    "fair_ratio": "Less luck",
    "gini": "Gini gain",
}
_PLACES = {"rank": "Place by gain ratio", "pearson_rank": "Place by Pearson"}
_PLACE_HELP = (
    "In brackets: where it usually lands when the ranking is repeated on random halves of the students. "
    "A wide range means that its place could well differ in another class."
)
_LUCK_HELP = (
    "The gain ratio less what luck could give, which is most with many values. The order goes by this."
)
# Narrow, so that the notes fit on a laptop's screen.
_CONFIG = {
    "Use": st.column_config.CheckboxColumn(width=60),
    "Note": st.column_config.TextColumn(width=310),
    **{
        name: st.column_config.NumberColumn(
            format="%.3f", width=24 + 6 * len(name), help=_LUCK_HELP if column == "fair_ratio" else None
        )
        for column, name in _HEADINGS.items()
    },
    **{name: st.column_config.TextColumn(help=_PLACE_HELP, width=130) for name in _PLACES.values()},
}


def ranking_lead(course: Course) -> None:
    # The open tab reports the error, below any control that can mend it.
    with suppress(InputError):
        sentence = f"**{escape_markdown(ranking_text(course.ranking))}**"
        if course.prepared.describes:
            sentence += " That describes the conduct score, and predicts nothing."
        st.markdown(sentence)


def ranking_panel(course: Course) -> None:
    ranking = course.ranking
    try:
        kept = list(course.training.X.columns)
    except InputError:
        kept = []
    _selection_controls(course.settings.model.selection, len(ranking))
    against = (
        course.prepared.rule.column if course.prepared.outcome.grade is not None else "not being at risk"
    )
    left, right = st.columns(2)
    with left:
        chart(ranking_bars(ranking["pearson"], kept, f"Pearson coefficient with {against}"), key="pearson")
    with right:
        bars = ranking_bars(
            ranking["fair_ratio"], kept, "Gain ratio on the chosen bins", ranking["gain_ratio"]
        )
        chart(bars, key="gain-ratio")
    st.caption(
        "Longer bars matter more. Orange: more of it goes with risk. Grey: kept from the tree. Pale tip: what luck "
        "alone could give.",
        help="Pearson runs from -1 (more goes with risk) to 1 (more goes with doing well), and is taken on the numbers "
        "before binning. Gain ratio is how well one question about the attribute sorts students by result.",
        width="content",
    )
    _table(course, kept)
    st.caption(CATEGORY_TREATMENT)


def _selection_controls(selection: Selection, most: int) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.segmented_control,
            "Attributes the tree may use",
            selection.by,
            lambda by: set_model(selection=replace(selection, by=by)),
            options=list(_WAYS),
            format_func=_WAYS.get,
            required=True,
            key="selection",
        )
        if selection.by in ("pearson", "gain_ratio"):
            bound(
                st.number_input,
                "How many",
                min(selection.count, most),
                lambda count: set_model(selection=replace(selection, count=count)),
                min_value=1,
                max_value=most,
                width=140,
                key="selection-count",
            )


def _table(course: Course, kept: list[str]) -> None:
    decisions = course.prepared.columns.decisions
    source = {name: encoding.feature.name for encoding in course.encodings for name in encoding.attributes}
    sensitive = {
        name for name, column in source.items() if column in decisions and decisions[column].sensitive
    }
    ranking = stable_ranking(course)
    frame = ranking[list(_HEADINGS)].rename(columns=_HEADINGS)
    frame.insert(0, "Attribute", frame.index)
    frame.insert(0, "Use", frame.index.isin(kept))
    for column, heading in _PLACES.items():
        frame[heading] = _places(ranking, column)
    pairs = {
        f.name: f.categories for f in course.prepared.features if f.categories and len(f.categories) == 2
    }
    frame["Note"] = [
        _note(name in sensitive, clear, pairs.get(name))
        for name, clear in zip(ranking.index, ranking["beyond_chance"], strict=True)
    ]

    def tick(name: str, _: str, use: bool) -> None:
        before = settings().model.selection
        dropped = set(before.dropped) if before.by == "hand" else set(source) - set(kept) - sensitive
        dropped = dropped - {name, source[name]} if use else dropped | {name}
        set_model(selection=Selection("hand", before.count, tuple(sorted(dropped))))
        if name in sensitive and (use or name == source[name]):
            set_role(source[name], "attribute" if use else None)

    editor(
        frame,
        tick,
        key="factors",
        names=["Attribute"],
        disabled=list(frame.columns[1:]),
        column_config=_CONFIG,
    )
    table_downloads(frame, name="factors", key="factors")


def _places(ranking: pd.DataFrame, column: str) -> list[str]:
    return [
        f"{place} (steady)" if best == worst else f"{place} ({best} to {worst})"
        for place, best, worst in ranking[[column, f"{column}_best", f"{column}_worst"]].to_numpy()
    ]


def _note(sensitive: bool, clear: bool, pair: tuple[str, ...] | None) -> str:
    """`pair` holds a category's two values, without which the sign of its coefficient says nothing."""
    notes = ["sensitive"] * sensitive + ["could be luck"] * (not clear)
    return "; ".join([*notes, f"{pair[0]} = 0, {pair[1]} = 1"] if pair else notes)
