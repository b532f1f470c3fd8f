"""The page's answer, and the controls that size the list."""

import streamlit as st

from dectree.pipeline.accuracy.trust import list_grounds, list_sentence
from dectree.pipeline.advising.caseload import tie_sentence
from dectree.pipeline.advising.movement import CLEARED, NEW
from dectree.render.escape import escape_markdown
from dectree.ui.accuracy.verdict import figures_line
from dectree.ui.state import bound, set_listing
from dectree.ui.students.board import Board
from dectree.ui.students.history import Since
from dectree.wording import counted

_EXPECTED, _CAPACITY, _RISK = "As many as expected", "I can contact", "Risk of at least (%)"
_USUAL_CAPACITY = 15


def lead(board: Board) -> None:
    course, flagged = board.course, int(board.flags.sum())
    if board.is_back_test and course.verdict.seen:
        answer = "Back-test on seen data: the tree was built with these past students in view."
    elif board.is_back_test:
        answer = "Back-test: these are past students, beside their real results."
    elif flagged:
        answer = f"Contact {flagged:,} of the {counted(len(board.flags), 'student')} first."
    else:
        answer = "No student stands out at this size of list."
    # With the past class at hand, `describes_note` gives the caveat together with its remedy.
    sentence = list_sentence(course, with_caveat=not course.past)
    st.markdown(
        f"**{answer}** {escape_markdown(sentence)}",
        help=escape_markdown(list_grounds(course)),
    )
    if board.is_back_test or course.verdict.seen:
        figures_line(course)
    lines = [tie_sentence(board.listing, board.flags, course.settings.listing.top)]
    lines += [since_sentence(board.since)] if board.since else []
    if any(lines):
        st.markdown("  \n".join(escape_markdown(line) for line in lines if line))


def since_sentence(since: Since) -> str:
    moved, turns = since.movement, since.turns
    if (moved.position < 0).all():
        return f"No student can be matched to the upload of {since.date}; that takes an id or a name in both."
    new, unknown = (turns == NEW).sum(), ((turns == NEW) & (moved.position < 0)).sum()
    arrivals = f" ({unknown:,} of them not in that upload)" if unknown else ""
    sentence = f"Since {since.date}: {new:,} new on the list{arrivals}, {(turns == CLEARED).sum():,} cleared"
    gone = moved.gone(since.snapshot.flagged)
    sentence += f", {gone:,} flagged then but not found in this upload." if gone else "."
    if moved.same_model is None:
        return f"{sentence} The model has changed too, and the earlier one cannot read this upload."
    if moved.model_changed:
        by_model = int((moved.by_model & (turns != "")).sum())
        return f"{sentence} The model has changed: for {by_model:,} of these it was the model rather than the student."
    return sentence


def size_controls(board: Board) -> None:
    size, risk = board.course.settings.listing, board.listing.risks["risk"]
    mode = _RISK if size.threshold is not None else _EXPECTED if size.top is None else _CAPACITY

    def switch(new: str) -> None:
        """A list by risk starts where the list ended."""
        lowest = int(100 * risk[board.flags].min()) / 100 if board.flags.any() else 0.5
        set_listing(
            top=min(_USUAL_CAPACITY, len(risk)) if new == _CAPACITY else None,
            threshold=lowest if new == _RISK else None,
        )

    look = {"label_visibility": "collapsed", "width": 125}
    options = [_EXPECTED, _CAPACITY, _RISK]
    bound(
        st.selectbox,
        "Size of the list",
        mode,
        switch,
        options=options,
        key="size-by",
        **look | {"width": 195},
    )
    if size.threshold is not None:
        bound(
            st.number_input,
            _RISK,
            min(max(round(100 * size.threshold), 0), 100),
            lambda percent: set_listing(threshold=percent / 100),
            min_value=0,
            max_value=100,
            step=5,
            key="size-risk",
            **look,
        )
    elif size.top is not None:
        top = max(size.top, 0)
        bound(
            st.number_input, _CAPACITY, top, lambda n: set_listing(top=n), min_value=0, key="size-top", **look
        )
