"""Which terms are learned from and listed, and as of which week."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dectree.pipeline.course import Course
from dectree.pipeline.stages.cohorts import term_column, terms
from dectree.prepare.matching import titled
from dectree.prepare.people import find_people
from dectree.render.escape import escape_markdown
from dectree.tables.plan import Plan
from dectree.ui.state import bound, set_data
from dectree.ui.widgets import table
from dectree.wording import listed

_NONE = ""


def coverage_controls(course: Course) -> None:
    """The answer to a log that leaves many students out, and the way to take it back."""

    def change(names: tuple[str, ...], complete: bool) -> None:
        others = set(plan.complete_logs).difference(names)
        set_data(plan=replace(plan, complete_logs=tuple(sorted(others.union(names if complete else ())))))

    plan, present = course.settings.data.plan, {file.name for file in (*course.past, *course.current)}
    sides = (course.past_files if course.past else None, course.current_files)
    asked = [doubt.files for files in sides if files for doubt in files.doubts if doubt.files]
    answered = [(name,) for name in plan.complete_logs if name in present]
    for names in dict.fromkeys(asked + answered):
        bound(
            st.checkbox,
            escape_markdown(f"Students with no event in {listed(names)} did nothing"),
            names not in asked,
            partial(change, names),
            key=f"complete-{'+'.join(names)}",
        )


def term_controls(course: Course) -> None:
    """Shown when the files hold several terms or a dated log."""
    coverage_controls(course)
    files, data = course.past_files, course.settings.data
    whole = course.memo.get("titled", files, lambda: titled(files.table))
    if data.term_column and data.term_column not in whole.columns:
        set_data(term_column=None, current_term=None, past_terms=())
        st.rerun()
    column = term_column(whole, data.term_column or files.term)
    if not column and not files.weeks and data.plan.as_of_week is None:
        return
    left, middle, right = st.columns([3, 2, 3])
    if column:
        names = terms(whole, column)
        with left:
            bound(
                st.multiselect,
                "Terms to learn from",
                [term for term in data.past_terms if term in names],
                lambda chosen: set_data(past_terms=tuple(chosen)),
                options=[term for term in names if term != data.current_term or term in data.past_terms],
                placeholder="All the other terms" if data.current_term else "All terms",
                key="past-terms",
            )
        if not course.current:
            with middle:
                bound(
                    st.selectbox,
                    "Term to list",
                    data.current_term if data.current_term in names else _NONE,
                    lambda term: set_data(current_term=term or None),
                    options=[_NONE, *names],
                    format_func=lambda term: term or "Students with no result",
                    key="current-term",
                )
    if files.weeks or data.plan.as_of_week is not None:
        with right if column else left:
            _as_of_controls(data.plan, bool(course.current or data.current_term))


def _as_of_controls(plan: Plan, has_current: bool) -> None:
    """Two views of one choice, since some logs count weeks and others days."""
    week = plan.as_of_week
    for column, (unit, per_week) in zip(st.columns(2), (("week", 1), ("day", 7)), strict=True):

        def change(value: float | None, per_week: int = per_week) -> None:
            set_data(plan=replace(plan, as_of_week=None if value is None else value / per_week))

        with column:
            bound(
                st.number_input,
                f"As of {unit}" if per_week == 1 else f"or as of {unit}",
                None if week is None else round(week * per_week, 2),
                change,
                min_value=0.0,
                step=1.0,
                format="%g",
                placeholder="Latest" if has_current else "Proposed",
                help="Only what was known by then is used, counted from each term's own start.",
                key=f"as-of-{unit}",
            )


def term_column_control(course: Course) -> None:
    cohorts = course.cohorts
    frame = cohorts.past.frame
    options = course.from_data(
        "term options", lambda: [name for name in frame if 1 < frame[name].nunique() <= 40]
    )
    bound(
        st.selectbox,
        "Column that tells the terms apart",
        cohorts.term,
        lambda name: set_data(term_column=name, current_term=None, past_terms=()),
        options=list(dict.fromkeys([*options, *([cohorts.term] if cohorts.term else [])])),
        index=None,
        placeholder="None",
        key="term-column",
    )


def left_panel(course: Course) -> None:
    for name, gone in zip(("past", "current"), course.cohorts.left, strict=False):
        if len(gone.frame):
            st.markdown(
                f"**{len(gone.frame):,} {name} students had left**, so they are not counted or listed."
            )
            table(find_people(gone, {}).with_groups, name=f"left-{name}", key=f"left-{name}", height=220)
