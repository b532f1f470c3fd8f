"""The one row that chooses the lesson, the algorithm and the topic."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from dectree.analysis.lessons.criteria import CRITERIA
from dectree.analysis.lessons.lesson import Lesson, fourteen_students, twenty_students
from dectree.errors import InputError
from dectree.pipeline.explaining.lessons import class_lesson, mooc_lesson
from dectree.render.escape import escape_markdown
from dectree.render.lessons.worksheet import worksheet
from dectree.trees.params import Algorithm, TreeParams
from dectree.ui import state
from dectree.ui.classroom.choosing import choosing
from dectree.ui.classroom.columns import put_back_switch, taught_course
from dectree.ui.classroom.gaps import gaps
from dectree.ui.classroom.growing import growing
from dectree.ui.classroom.identifier import identifier
from dectree.ui.classroom.numbers import numbers
from dectree.ui.classroom.pruning import pruning
from dectree.ui.classroom.stage import Stage, control_row
from dectree.ui.classroom.taylor import taylor
from dectree.ui.privacy import projecting
from dectree.ui.widgets import download

OPEN_CLASS = "Your class"
BUILT_IN: dict[str, Callable[[], Lesson]] = {
    "14 students": fourteen_students,
    "20-student example": twenty_students,
    "MOOC class": mooc_lesson,
}
TOPICS: dict[str, Callable[[Stage], None]] = {
    "Grow": growing,
    "Numbers": numbers,
    "Gaps": gaps,
    "You choose": choosing,
    "Pruning": pruning,
    "Taylor": taylor,
    "Why gain ratio": identifier,
}


def fill_window() -> None:
    st.html(Path(__file__).with_name("page.css"))


def choose_topic() -> Callable[[Stage], None]:
    topic = st.segmented_control(
        "Topic",
        list(TOPICS),
        default="Grow",
        required=True,
        label_visibility="collapsed",
        key="lesson-topic",
        persist_state="session",
    )
    return TOPICS[topic]


def choose_stage() -> Stage:
    """The lesson and the algorithm. The open class keeps its bins and its tree settings."""
    lesson = _open_lesson()
    titles = [OPEN_CLASS, *BUILT_IN] if lesson else list(BUILT_IN)
    title = st.selectbox(
        "Lesson",
        titles,
        label_visibility="collapsed",
        width=190,
        key=f"lesson-{len(titles)}",
        persist_state="session",
    )
    on_open_class = title == OPEN_CLASS
    if not lesson or not on_open_class:
        lesson = state.workspace().memo.get("built-in lesson", title, BUILT_IN[title], keep=len(BUILT_IN))
    model = state.settings().model
    current = model.tree.algorithm if model.algorithm == "hand" else model.algorithm
    params = replace(model.tree if on_open_class else TreeParams(), algorithm=_choose_algorithm(current))
    show_names = st.session_state.get("lesson-names", False) and not projecting()
    return Stage(lesson, params, show_names, on_open_class)


def more(stage: Stage) -> None:
    with st.popover("More"):
        st.toggle(
            "Show students' names", disabled=stage.lesson.names is None or projecting(), key="lesson-names"
        )
        for label, answers in (("Worksheet", False), ("Worksheet with answer key", True)):
            make = partial(worksheet, stage.lesson, stage.params, answers)
            download(label, make, f"{label.lower().replace(' ', '-')}.html", "text/html", key="lesson")
        st.caption("Open a worksheet in your browser to print it.")
        st.caption("Keys: → or Page Down, ← or Page Up, Home, End, and P to play.")


def note(stage: Stage) -> None:
    """What the lesson's students are, and whether the tree being taught is the one that makes the list."""
    notes = [stage.lesson.about]
    if stage.on_open_class and state.workspace().sample:
        notes.append("This sample is synthetic.")
    if stage.on_open_class and state.settings().model.algorithm == "risk":
        name = CRITERIA[stage.params.algorithm].algorithm
        notes.insert(0, f"The current model is the early-warning tree, so this shows {name} instead.")
    if problem := st.session_state.get("lesson-problem"):
        notes.append(f"Your class cannot be used yet. {problem}")
    elif not state.workspace().files["past"]:
        notes.append("To teach on a table of your own, upload it on the Data page as the past class.")
    with control_row():
        st.caption(escape_markdown(" ".join(notes)), width="stretch")
        if stage.on_open_class:
            put_back_switch()


def _open_lesson() -> Lesson | None:
    """None if there is no class, or none that a tree can be grown on. The built-in lessons work regardless."""
    st.session_state["lesson-problem"] = ""
    try:
        return class_lesson(taught_course()) if state.workspace().files["past"] else None
    except InputError as error:
        st.session_state["lesson-problem"] = str(error)
        return None


def _choose_algorithm(current: str) -> Algorithm:
    algorithms = list(CRITERIA)
    opening: Algorithm = next((algorithm for algorithm in algorithms if algorithm == current), "c45")
    chosen: Algorithm = st.selectbox(
        "Algorithm",
        algorithms,
        index=algorithms.index(opening),
        format_func=lambda algorithm: CRITERIA[algorithm].algorithm,
        label_visibility="collapsed",
        width=140,
        key=f"lesson-algorithm-{opening}",
        persist_state="session",
    )
    return chosen
