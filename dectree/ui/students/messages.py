"""A draft for one student, the template, and the file for mail merge."""

import numpy as np
import streamlit as st

from dectree.errors import InputError
from dectree.pipeline.advising.drafts import STANDARD_TEMPLATE, draft_fields, fill, mail_merge
from dectree.pipeline.advising.followup import WRONGLY_FLAGGED
from dectree.pipeline.sharing.portable import sensitive_features
from dectree.render.escape import escape_markdown
from dectree.ui.privacy import conceal
from dectree.ui.students.board import Board
from dectree.ui.widgets import show_error, table_downloads


def message_panel(board: Board, position: int) -> None:
    space, listing, sensitive = board.space, board.listing, sensitive_features(board.course)
    template = space.template or STANDARD_TEMPLATE
    fields = conceal(draft_fields(listing, sensitive, np.array([position])), also=["name"])
    try:
        st.code(fill(template, fields)[0], language=None, wrap_lines=True)
    except InputError as error:
        show_error(error)
    else:
        wrongly = [row for row, status in board.follow_up.status.items() if status == WRONGLY_FLAGGED]
        flagged = board.order[board.flags[board.order] & ~np.isin(board.order, wrongly)]
        with st.container(horizontal=True, vertical_alignment="center"):
            merge = f", or mail-merge all {len(flagged):,} flagged:" if len(flagged) else "."
            st.caption(f"dectree sends nothing. Copy this{merge}", width="stretch")
            if len(flagged):
                table_downloads(
                    lambda: mail_merge(listing, sensitive, flagged, template), name="messages", key="merge"
                )

    key = f"template-{space.id}-{hash(template)}"

    def change() -> None:
        space.template = st.session_state[key].strip()

    st.text_area("Template for this class", template, height=170, on_change=change, key=key)
    names = ", ".join(f"{{{name}}}" for name in fields)
    st.caption(escape_markdown(f"Fields: {names}. Empty the box to get the standard template back."))
