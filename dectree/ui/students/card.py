"""One student: risk, rule, the class beside them, the lit path, and the view for a meeting."""

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from dectree.analysis.rules.reasons import reason_parts
from dectree.pipeline.advising.standing import against_class
from dectree.pipeline.sharing.received import ReceivedCourse
from dectree.render.escape import escape_markdown
from dectree.ui.privacy import projecting
from dectree.ui.students.board import Board
from dectree.ui.students.earlier import student_trend
from dectree.ui.students.grid import HEIGHT
from dectree.ui.students.messages import message_panel
from dectree.ui.students.notes import notes_panel, status_control
from dectree.ui.students.whatif import way_out, what_if
from dectree.ui.viewer.view import tree_view
from dectree.ui.widgets import open_tab

MEETING = "meeting"


def card(board: Board, shown: NDArray[np.intp], position: int) -> None:
    with st.container(border=True, height=HEIGHT, gap="xsmall", key="card"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.subheader(escape_markdown(board.labels[position]), anchor=False)
            _steps(board, shown, position)
        _facts(board, position)
        panels = {"Why": _why, "What if": what_if}
        if not board.is_back_test:
            who = board.register.students[position]
            status_control(
                board.space, who, board.follow_up.status.get(position, ""), board.key("status", position)
            )
            panels |= {"Notes": _notes, "Message": message_panel, "Trend": student_trend}
        with open_tab(panels, key=f"card-tab-{board.is_back_test}") as panel, st.container(gap="xsmall"):
            panel(board, position)


def meeting_view(board: Board, position: int) -> None:
    """For showing to the student: nothing about anyone else, and none of the advisor's notes."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(escape_markdown(board.labels[position]), anchor=False)
        st.button("End the meeting", icon=":material/logout:", on_click=_meet, args=(None,))
    left, right = st.columns([9, 11])
    with left:
        risk = board.listing.risks["risk"].iloc[position]
        st.markdown(
            f"**Risk {risk:.0%}.** This describes past students with similar figures. It is not a verdict."
        )
        _why(board, position, in_meeting=True)
        what_if(board, position)
    with right:
        lit_path(board, position, height=620, alone=True)


def lit_path(board: Board, position: int, height: int, alone: bool = False) -> None:
    """`alone` folds the other branches, for a narrow place."""
    model, leaf = board.listing.model_at(position), int(board.listing.risks["leaf"].iloc[position])
    if board.is_back_test and not board.course.verdict.seen:
        st.caption(
            "This is the tree that was grown without this student, so it can differ from the Tree page."
        )
    tree_view(
        model.tree,
        key=f"path-{height}",
        at_risk=model.at_risk,
        lit=[leaf],
        height=height,
        grow=True,
        opened=() if alone else None,
    )


def _steps(board: Board, shown: NDArray[np.intp], position: int) -> None:
    ranks = board.rank[shown]
    before, after = shown[ranks < board.rank[position]][-1:], shown[ranks > board.rank[position]][:1]
    for label, near in (("Previous", before), ("Next", after)):
        st.button(
            label, disabled=not len(near), on_click=board.choose, args=tuple(near.tolist()), key=f"to-{label}"
        )
    if not board.is_back_test:
        st.button("Meeting", icon=":material/co_present:", on_click=_meet, args=(board.name,))


def _meet(name: str | None) -> None:
    st.session_state[MEETING] = name


def _facts(board: Board, position: int) -> None:
    listing = board.listing
    who = [] if projecting() else listing.people.frame.iloc[position].dropna().tolist()
    names = {*listing.people.labels.iloc[position].split(), listing.people.labels.iloc[position]}
    facts = [fact for fact in who if fact not in names]
    facts += listing.people.groups.iloc[position].dropna().tolist()
    badges = [f"**Risk {listing.risks['risk'].iloc[position]:.0%}**"]
    badges += [
        ":orange-badge[:material/flag: Flagged]" if board.flags[position] else ":gray-badge[Not flagged]"
    ]
    if listing.results is not None:
        badges += [f"Real result: **{escape_markdown(listing.results.iloc[position])}**"]
    st.markdown(
        " &nbsp; ".join([*badges, *([f":gray[{escape_markdown(' · '.join(facts))}]"] if facts else [])])
    )


def _why(board: Board, position: int, in_meeting: bool = False) -> None:
    listing, course = board.listing, board.course
    _rule(board, position)
    if board.since and not in_meeting:
        since = board.since
        st.markdown(escape_markdown(since.movement.sentence(position, since.turns[position], since.date)))
    if board.flags[position] and not in_meeting:
        way_out(board, position)
    standing = against_class(listing, position, hide_few=in_meeting)
    if len(standing):
        typical = (
            "Typical here"
            if isinstance(course, ReceivedCourse) and not course.current
            else "Typical in class"
        )
        cells = standing.rename(columns={"Typical": typical}).map(escape_markdown)
        st.table(cells, border="horizontal", hide_index=True)


def _rule(board: Board, position: int) -> None:
    model, row = board.listing.model_at(position), board.listing.risks.iloc[position]
    conditions, record, remarks = reason_parts(model.tree, row["leaf"], model.at_risk, row["reason"])
    points = "".join(f"\n- {escape_markdown(condition)}" for condition in conditions)
    st.markdown(f"**{record.capitalize()}{':' if points else '.'}**{points}")
    if remarks:
        st.caption(escape_markdown(remarks))


def _notes(board: Board, position: int) -> None:
    who = board.register.students[position]
    notes_panel(board.space, who, board.follow_up.entries.get(position, []), board.key("note", position))
