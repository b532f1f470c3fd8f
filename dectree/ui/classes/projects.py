"""Exporting a class to a project file, and opening one."""

import re
from typing import TYPE_CHECKING

import streamlit as st

from dectree.errors import InputError
from dectree.render.escape import escape_markdown
from dectree.ui.classes.desk import Desk
from dectree.ui.pages import page_path
from dectree.ui.privacy import projecting
from dectree.ui.widgets import download, show_error
from dectree.wording import counted, listed

if TYPE_CHECKING:
    from dectree.pipeline.course import Course
    from dectree.prepare.people import People

SUFFIX, _MIME = ".dectree", "application/octet-stream"
_LIST, _WHOLE = "The list, for a colleague", "Everything, as a backup"
_ALL, _FLAGGED, _GROUPS, _CHOSEN = "All", "The flagged", "By class", "Chosen ones"


@st.dialog("Export a project file", width="medium")
def export_dialog(desk: Desk) -> None:
    from dectree.store.project import project_bytes

    record = desk.workspace.copy()
    name = re.sub(r'[\\/:*?"<>|]', " ", record.title) + SUFFIX
    if st.radio("What goes in", [_LIST, _WHOLE], horizontal=True) == _WHOLE:
        st.markdown(
            "The original uploads, with **every past and current student and every sensitive column**, and all "
            "settings, lists and notes. Whoever opens it can grow another tree."
        )
        download("Save the project file", lambda: project_bytes(record), name, _MIME, key="project")
        return
    try:
        _export_list(desk, name)
    except InputError as error:
        show_error(error)


def _export_list(desk: Desk, name: str) -> None:
    from dectree.pipeline.sharing.portable import whole_class
    from dectree.store.exchange import Choice, check_choice, to_share
    from dectree.store.project import project_bytes

    space = desk.workspace
    if not (space.received or space.listed_files):
        raise InputError("This class has no students now; export everything to keep its notes.")
    space.progress.place()
    record, course = space.copy(), space.course()
    with st.spinner("Working", show_time=True):
        whole = whole_class(course)
    st.markdown(
        "The tree, its record, and current students with their risks. Your colleague can add notes and upload "
        "later exports. No past student is in it."
    )
    students = _chosen(course, whole.people) if len(whole.risk) else None
    private = [n for n in {**whole.table.columns, **whole.students.values} if n in whole.sensitive]
    sensitive = bool(private) and st.checkbox(
        f"Include sensitive columns: {escape_markdown(listed(private))}"
    )
    choice = Choice(students, sensitive, st.checkbox("Include notes and statuses", value=True))
    check_choice(whole, choice)
    if students == ():
        st.caption("No student is chosen yet.")
        return
    st.caption("The file is not encrypted, so pass it on as you would a gradebook.")
    label = f"Save the project file ({counted(len(whole.risk if students is None else students), 'student')})"
    download(label, lambda: project_bytes(to_share(record, course, choice)), name, _MIME, key="project")


def _chosen(course: "Course", people: "People") -> tuple[int, ...] | None:
    from dectree.pipeline.sharing.received import has_list

    offered = {
        _ALL: True,
        _FLAGGED: has_list(course),
        _GROUPS: not people.groups.empty,
        _CHOSEN: not projecting(),
    }
    how = st.radio("Students", [option for option in offered if offered[option]], horizontal=True)
    if how == _FLAGGED:
        return tuple(course.flags.nonzero()[0].tolist())
    if how == _GROUPS:
        groups = people.groups.fillna("").agg(", ".join, axis=1)
        wanted = st.multiselect("Classes", sorted(set(groups)), placeholder="Choose classes")
        return tuple(groups.isin(wanted).to_numpy().nonzero()[0].tolist())
    if how == _CHOSEN:
        from dectree.pipeline.advising.caseload import full_labels

        labels = full_labels(people)
        return tuple(
            st.multiselect(
                "Who", range(len(labels)), format_func=labels.__getitem__, placeholder="Type a name or id"
            )
        )
    return None


@st.dialog("Open a project file")
def import_dialog(desk: Desk) -> None:
    space = desk.workspace
    st.markdown("It opens as a class of its own. If you have that class already, the notes are merged.")
    notes_only = not space.is_empty and st.checkbox(f"Only add its notes to {escape_markdown(space.title)}")
    if file := st.file_uploader("Project file", key="project-file"):
        try:
            with st.spinner("Opening", show_time=True):
                open_project(desk, file.getvalue(), notes_only)
        except InputError as error:
            show_error(error)
        else:
            st.switch_page(page_path("students"))


def open_project(desk: Desk, data: bytes, notes_only: bool = False) -> None:
    from dectree.store.exchange import merge, merge_notes
    from dectree.store.project import read_project

    incoming = read_project(data)
    known = any(heading.id == incoming.id for heading in desk.headings())
    if notes_only or (known and desk.open(incoming.id)):
        added = (merge_notes if notes_only else merge)(desk.workspace, incoming)
        desk.news.append(f"Merged into “{desk.workspace.title}”. New notes and statuses: {added:,}.")
    else:
        incoming.name = desk.name_for(incoming.title)
        desk.start_with(incoming)
    desk.sync()
