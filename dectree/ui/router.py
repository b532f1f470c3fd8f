"""What runs around every page."""

from pathlib import Path

import streamlit as st

from dectree.errors import NO_MEMORY, InputError, is_out_of_memory
from dectree.ui import state
from dectree.ui.classes.bar import class_bar
from dectree.ui.pages import PAGES, page_path
from dectree.ui.waiting import start_warming, waiting_notice
from dectree.ui.widgets import page_link, show_error

ASSETS = Path(__file__).with_name("assets")
ABOUT = "**dectree** finds the students at risk with a decision tree. Your files never leave this computer."


def route() -> None:
    """Draw the frame, then the page that the address names."""
    # The icon is a file, because the browser would fetch an emoji or Material favicon from outside.
    icon = ASSETS / "icon.svg"
    st.set_page_config(page_icon=icon, layout="wide", menu_items={"About": ABOUT})
    st.logo(icon)
    st.html(ASSETS / "app.css")
    pages = [
        st.Page(page_path(name), title=label.title, icon=label.icon, default=name == "data")
        for name, label in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    desk = state.desk()
    try:
        desk.workspace.progress.finish()
        desk.sync()
        class_bar(desk)
        desk.workspace.progress.place()
        with waiting_notice():
            page.run()
        desk.workspace.progress.clear()
        desk.workspace.progress.finish()  # the next click's callbacks run before there is a new place for it
    except InputError as error:
        show_error(error)
        if page.url_path:
            page_link("data")
    finally:
        desk.sync()
        start_warming()


def show_failure(error: Exception) -> bool:
    """One sentence in place of a traceback. Errors in callbacks and fragments arrive here too."""
    st.session_state[state.FAILURES] = st.session_state.get(state.FAILURES, 0) + 1
    if isinstance(error, InputError):
        show_error(error)
    elif is_out_of_memory(error):
        state.desk().forget_results()
        show_error(InputError(f"{NO_MEMORY} Your files and choices are still here."))
    else:
        st.error(
            "Something went wrong in dectree itself. Your files and choices are still here, "
            "and the details are in the window where you started it."
        )
    # After a failed callback nothing else is drawn, and any click brings the page back.
    st.button("Back to the page", key=f"back-{id(error)}")
    return True
