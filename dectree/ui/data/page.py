"""What the Data page shows once there is a class."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dectree.errors import InputError
from dectree.pipeline.course import Course
from dectree.pipeline.documents import settings_from_json, settings_to_json
from dectree.prepare.scales import ScaleError
from dectree.render.escape import escape_markdown
from dectree.tables.plan import Plan
from dectree.ui.classes.workspace import Workspace
from dectree.ui.data.assembly import assembly_panel
from dectree.ui.data.changes import changes_panel
from dectree.ui.data.columns import columns_panel, unknown_on_the_day
from dectree.ui.data.outcome import outcome_controls, outcome_counts
from dectree.ui.data.reading import reading_panel
from dectree.ui.data.terms import coverage_controls, left_panel, term_column_control, term_controls
from dectree.ui.pages import page_path
from dectree.ui.state import desk, set_data, workspace
from dectree.ui.widgets import download, open_tab, show_error
from dectree.wording import counted

_JOINS = "Joins, logs and terms"


def summary(course: Course) -> None:
    """What is predicted, for whom. An error leaves the controls that can mend it in reach."""
    with st.container(border=True):
        answer, result, terms = st.container(), st.container(), st.container(key="terms")
        try:
            with terms:
                term_controls(course)
            with result:
                outcome_controls(course)
            prepared = course.prepared
            text, action = answer.columns([7, 3], vertical_alignment="center")
            with text:
                outcome_counts(prepared)
            for warning in course.cohorts.warnings:
                st.warning(escape_markdown(f"{warning} See “{_JOINS}” below."), icon=":material/warning:")
            if prepared.notes:
                st.caption("  \n".join(map(escape_markdown, prepared.notes)))
            if prepared.current is None:
                unknown_on_the_day(prepared)
            prepared.require_usable()
        except InputError as error:
            with answer:
                show_error(error)
        else:
            _way_on(action, "See the at-risk students")


def summary_without_past(space: Workspace) -> None:
    """For a project file or a current class alone. An export that the tree cannot read is told of at once."""
    with st.container(border=True):
        text, action = st.columns([7, 3], vertical_alignment="center")
        if not space.has_received_tree:
            text.markdown(
                "With no past class there is nothing to predict from, but you can see who is behind."
            )
            _way_on(action, "See the watch list")
        elif not space.files["current"]:
            text.markdown(
                "**This class came in a project file.** To update its list, upload the latest exports."
            )
            _way_on(action, "See the at-risk students")
        else:
            _received_summary(space.course(), text, action)
        if space.files["current"]:
            with suppress(InputError):  # files that make no class are told of above, or on the next page
                course = space.course()
                if course.current_files and not space.has_received_tree:
                    for doubt in course.current_files.doubts:
                        st.warning(escape_markdown(doubt.text), icon=":material/warning:")
                coverage_controls(course)
    if space.files["current"]:
        with st.expander("Files as read"):
            reading_panel()


def _received_summary(course: Course, text: DeltaGenerator, action: DeltaGenerator) -> None:
    try:
        students = counted(len(course.listing.risks), "current student")
        text.markdown(f"**{students}** will be listed by the tree from the project file.")
    except InputError as error:
        with text:
            show_error(error)
        if not isinstance(error, ScaleError):  # that one is settled on the next page
            return
    _way_on(action, "See the at-risk students")


def _way_on(place: DeltaGenerator, label: str) -> None:
    if place.button(label, type="primary", icon=":material/flag:", width="stretch", wrap=True, key="way-on"):
        st.switch_page(page_path("students"))


def details(course: Course) -> None:
    panels = {
        "Columns": columns_panel,
        "Cleaning": changes_panel,
        "Files as read": lambda _: reading_panel(),
        _JOINS: _assembly,
        "Settings file": _settings_file,
    }
    with open_tab(panels, key="data-tab") as panel:
        try:
            panel(course)
        except InputError as error:
            st.caption(escape_markdown(error))


def _assembly(course: Course) -> None:
    plan = course.settings.data.plan
    try:
        chosen = assembly_panel(course.past, course.past_files, plan, key="past-files")
        if (files := course.current_files) is not None and (len(course.current) > 1 or files.items):
            st.subheader("Current class")
            chosen = assembly_panel(course.current, files, chosen, key="current-files")
    except InputError:
        st.button("Undo my choices about these files", on_click=lambda: set_data(plan=Plan()))
        raise
    if chosen != plan:
        set_data(plan=replace(chosen, as_of_week=plan.as_of_week))
        st.rerun()
    term_column_control(course)
    left_panel(course)


def _settings_file(course: Course) -> None:
    st.caption(
        "Every choice made here, with no student data. Open it next term, or give it to `dectree train --settings`."
    )
    settings = course.settings.with_data(outcome=course.prepared.rule)
    download(
        "Save the settings",
        lambda: settings_to_json(settings),
        "settings.json",
        "application/json",
        key="settings",
    )

    turn = st.session_state.get("settings-turn", 0)
    if file := st.file_uploader("Open saved settings", key=f"settings-file-{turn}", max_upload_size=5):
        try:
            workspace().settings = settings_from_json(file.getvalue())
        except InputError as error:
            show_error(error)
        else:
            desk().news.append(f"The settings in “{file.name}” are now in use.")
            st.session_state["settings-turn"] = turn + 1
            st.rerun()
