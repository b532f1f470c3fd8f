"""The page from top to bottom: the answer, the list beside the open student, and the lit path."""

import streamlit as st

from dectree.pipeline.advising.watch import watch_course
from dectree.pipeline.course import Course
from dectree.pipeline.sharing.received import BackTestCourse, has_list, has_model, watched
from dectree.render.escape import escape_markdown
from dectree.ui.accuracy.verdict import figures_line, hindsight_line, verdict_line
from dectree.ui.classes.workspace import Workspace
from dectree.ui.factors.conduct import describes_note
from dectree.ui.students.board import Board
from dectree.ui.students.card import MEETING, card, lit_path, meeting_view
from dectree.ui.students.cautions import cautions, scale_questions
from dectree.ui.students.downloads import downloads
from dectree.ui.students.earlier import earlier_uploads
from dectree.ui.students.grid import early_grid, filters, grid
from dectree.ui.students.history import keep_list
from dectree.ui.students.lead import lead, size_controls
from dectree.ui.students.notes import absent_notes, watch_notes
from dectree.ui.students.watch import watch_panel
from dectree.ui.widgets import empty_state

_CURRENT, _BACK_TEST = "Current students", "Back-test"


def students_page(space: Workspace) -> None:
    course = space.course()
    meeting = st.session_state.get(MEETING)
    if (
        meeting
        and has_list(course)
        and meeting == (board := Board(space, course)).name
        and board.chosen is not None
    ):
        meeting_view(board, board.chosen)
        return
    top = st.container(horizontal=True, vertical_alignment="center")
    top.title("At-risk students")
    if not has_model(course):
        _watch_list(space, course)
        return
    if course.past and has_list(course):
        views = [_CURRENT, _BACK_TEST]
        view = top.segmented_control(
            "Whom to list",
            views,
            default=_CURRENT,
            required=True,
            label_visibility="collapsed",
            key=f"students-view-{space.id}",
        )
        if view == _BACK_TEST:
            course = BackTestCourse(
                course.past, course.current, course.settings, course.memo, course.progress
            )
    elif not course.past and not has_list(course):
        empty_state("This project file holds a tree but no students. Upload the current class to list it.")
    board = Board(space, course)
    with scale_questions(course):
        _rank_then_judge(board)
        with top:
            if course.verdict.useful:
                downloads(board)
        _judged(board)


def _rank_then_judge(board: Board) -> None:
    """The ranking is shown while the tree is being tested."""
    course, slot = board.course, st.empty()
    listing = None if board.is_back_test else course.listing
    if course.is_judged:
        return
    with slot.container():
        st.markdown("**Testing the tree on past students that it has not seen.** The flags follow.")
        board.space.progress.place()
        if listing:
            early_grid(listing)
    _ = course.verdict
    board.space.progress.finish()
    slot.empty()


def _judged(board: Board) -> None:
    space, course = board.space, board.course
    if course.verdict.useful:
        lead(board)
        describes_note(course)
        if board.is_back_test:
            hindsight_line(course)
        cautions(board)
        _list_and_card(board)
    else:
        verdict_line(course)
        _watch_list(space, watched(course))
        if not board.is_back_test or course.held_out:
            label = "Show the tree's ranking anyway, though it cannot be relied on"
            if st.toggle(label, key="ranking-anyway", persist_state="session"):
                with st.container(horizontal=True):
                    downloads(board)
                cautions(board)
                _list_and_card(board)
    if not board.is_back_test:
        keep_list(space, course)


def _list_and_card(board: Board) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if board.course.verdict.useful:
            size_controls(board)
        shown = filters(board)
    # The open student stays open when a new status takes them out of the filter.
    position = board.chosen if board.chosen is not None else int(shown[0]) if len(shown) else None
    if position is None:
        st.markdown("No student fits the search and filters.")
        return
    board.choose(position)
    left, right = st.columns([11, 9])
    with left:
        grid(board, shown, position)
    with right:
        card(board, shown, position)
    if board.course.verdict.useful and not (board.is_back_test or board.course.verdict.seen):
        figures_line(board.course)
    st.subheader(f"Path through the tree: {escape_markdown(board.labels[position])}", anchor=False)
    lit_path(board, position, height=500)
    if not board.is_back_test:
        earlier_uploads(board)
        if board.course.verdict.useful:
            absent_notes(board.follow_up)


def _watch_list(space: Workspace, course: Course) -> None:
    watch_panel(course)
    if not course.past or has_list(course):
        watch_notes(space, watch_course(course))
