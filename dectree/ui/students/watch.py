"""The watch list, which stands in for the at-risk list when there is no model to trust."""

import streamlit as st

from dectree.analysis.watch import AVERAGE, FACTS, IDLE_DAYS, INACTIVE, WatchRules
from dectree.pipeline.advising.watch import Watch, watch_course
from dectree.pipeline.course import Course
from dectree.render.escape import escape_markdown
from dectree.ui.widgets import page_link, table
from dectree.wording import counted

_NO_FACTS = (
    "This file has no coursework marks and no record of activity, so there are no plain facts to list. "
    "Add a gradebook or an activity log."
)
_PASS_MARK, _IDLE = "watch-pass-mark", "watch-idle-days"


def watch_panel(course: Course) -> None:
    mark = st.session_state.get(_PASS_MARK)
    watch = watch_course(course, WatchRules(mark and mark / 100, st.session_state.get(_IDLE, IDLE_DAYS)))
    st.subheader("Watch list: plain facts, not a prediction", anchor=False)
    if watch.facts.notes:
        _students(watch, is_past=bool(course.past) and course.prepared.current is None)
    else:
        st.markdown(_NO_FACTS)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            "More past students give a tree more to learn from. Add the exports of earlier terms to the past "
            "class, and they are stacked into one."
            if course.past
            else "To get a prediction, add the exports of one or more earlier terms, with their results. "
            "Several terms are stacked into one past class."
        )
        page_link("data", "Add earlier terms")


def _students(watch: Watch, is_past: bool) -> None:
    frame, everyone = watch.frame, counted(len(watch.reasons), "past student" if is_past else "student")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{len(frame):,} of {everyone}** have work missing, a low average, or little or no recent activity."
        )
        with st.popover("What counts"):
            _controls(watch)
    if frame.empty:
        return
    table(
        frame,
        name="watch-list",
        key="watch",
        percent=[AVERAGE] if AVERAGE in frame else [],
        column_config={FACTS: st.column_config.TextColumn(width=700)},
        tallest=320,
        placeholder="",
    )


def _controls(watch: Watch) -> None:
    if usual := watch.facts.pass_share:
        st.number_input(
            "Pass mark, in per cent",
            min_value=1,
            max_value=100,
            value=None,
            placeholder=f"{100 * usual:.3g}",
            key=_PASS_MARK,
            persist_state="session",
        )
    if INACTIVE in watch.facts.frame:
        st.number_input(
            "Days without activity", min_value=1, value=IDLE_DAYS, key=_IDLE, persist_state="session"
        )
    for note in watch.facts.notes:
        st.caption(escape_markdown(note))
