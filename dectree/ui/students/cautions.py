"""What was done to the current class's numbers, and the way out when their scale is in doubt."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import streamlit as st

from dectree.pipeline.course import Course
from dectree.pipeline.settings import with_entry
from dectree.prepare.scales import Scale, ScaleError
from dectree.render.escape import escape_markdown
from dectree.ui.state import set_data, set_listing, settings
from dectree.ui.students.board import Board
from dectree.ui.widgets import show_error, table
from dectree.wording import counted

_SCALES: dict[Scale, str] = {
    "auto": "Detect",
    "same": "The same as in the past class",
    "standing": "Compare by standing in the class",
}


@contextmanager
def scale_questions(course: Course) -> Iterator[None]:
    """If the work inside stops at a column whose scale is in doubt, ask about it there."""
    try:
        yield
    except ScaleError as error:
        _scale_question(course, error)


def _scale_question(course: Course, error: ScaleError) -> None:
    def ignore() -> None:
        set_data(roles=with_entry(settings().data.roles, error.column, "ignored"))

    show_error(error)
    with st.container(horizontal=True):
        st.button("It is on the same scale", on_click=_set_scale, args=(error.column, "same"))
        st.button("Compare by standing in the class", on_click=_set_scale, args=(error.column, "standing"))
        if course.past:
            st.button("Leave the column out", on_click=ignore)


def cautions(board: Board) -> None:
    listing, scales = board.listing, dict(board.course.settings.listing.scales)
    if board.is_back_test or not (listing.notes or listing.changes or scales):
        return
    counts = [counted(len(listing.changes), "value or row") + " set aside"] if listing.changes else []
    points = [*listing.notes, *counts] or ["You chose the scale of some columns."]
    more = f" (and {len(points) - 1} more)" if len(points) > 1 else ""
    with st.expander(escape_markdown(points[0] + more), icon=":material/info:", type="compact"):
        for note in listing.notes[1:]:
            st.markdown(escape_markdown(note))
        if listing.changes:
            labels = listing.people.labels
            rows = [(c.row, labels.get(c.row, ""), c.column, c.action, c.reason) for c in listing.changes]
            frame = pd.DataFrame(rows, columns=["Row", "Student", "Column", "Change", "Reason"])
            table(frame, name="set-aside", key="set-aside", identity=["Student"])
        if board.course.past or board.course.current:
            _scale_controls(board, scales)


def _scale_controls(board: Board, scales: dict[str, Scale]) -> None:
    names = [encoding.feature.name for encoding in board.course.model.used]
    with st.container(horizontal=True):
        for name in names:
            if name in scales or any(note.startswith(f"“{name}”") for note in board.listing.notes):
                key = f"scale-{name}-{scales.get(name)}"
                st.selectbox(
                    f"Scale of {escape_markdown(name)}",
                    list(_SCALES),
                    list(_SCALES).index(scales.get(name, "auto")),
                    _SCALES.__getitem__,
                    key,
                    on_change=lambda name, key: _set_scale(name, st.session_state[key]),
                    args=(name, key),
                    width=290,
                )


def _set_scale(column: str, scale: Scale) -> None:
    set_listing(scales=with_entry(settings().listing.scales, column, None if scale == "auto" else scale))
