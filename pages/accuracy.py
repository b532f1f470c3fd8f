"""Whether the tree can be trusted, and which algorithm does better here."""

import streamlit as st

from dectree.ui import state
from dectree.ui.accuracy.page import accuracy_page
from dectree.ui.accuracy.verdict import record_line
from dectree.ui.students.cautions import scale_questions
from dectree.ui.students.watch import watch_panel
from dectree.ui.widgets import empty_state

st.title("Accuracy")
space = state.workspace()
if space.files["current"] and not space.files["past"] and not space.received:
    st.markdown("Accuracy is measured on a past class with results, and none is open.")
    watch_panel(space.course())
elif space.has_received_tree:
    record_line(space.course())
    empty_state(
        "The figures behind this need the past students, who are not in the project file.", "students"
    )
else:
    with scale_questions(course := state.course()):
        accuracy_page(course)
