"""Statuses and notes."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from dectree.pipeline.advising.caseload import full_labels
from dectree.pipeline.advising.followup import LONGEST_NOTE, STATUSES, Entry, FollowUp, follow_up
from dectree.pipeline.advising.identities import Who
from dectree.pipeline.advising.watch import Watch
from dectree.render.escape import escape_markdown
from dectree.ui.classes.workspace import Workspace
from dectree.ui.grids import show_grid
from dectree.ui.privacy import projecting
from dectree.ui.state import bound
from dectree.ui.students.history import register_of
from dectree.ui.widgets import table
from dectree.wording import date_text

_HIDDEN = "Notes are hidden while the projector switch is on."


def status_control(space: Workspace, who: Who, status: str, key: str) -> None:
    def change(new: str | None) -> None:
        space.entries += (Entry(who, "status", new or ""),)

    shown = status if status in STATUSES else None
    bound(st.pills, "Status", shown, change, options=STATUSES, label_visibility="collapsed", key=key)


def notes_panel(space: Workspace, who: Who, entries: Sequence[Entry], key: str) -> None:
    if projecting():
        st.caption(_HIDDEN)
        return
    # Leaving the box saves it, so going on to the next student loses nothing. The next note gets a new box.
    turn = st.session_state.get(f"{key}-turn", 0)

    def save() -> None:
        if text := st.session_state[f"{key}-{turn}"].strip():
            space.entries += (Entry(who, "note", text),)
            st.session_state[f"{key}-turn"] = turn + 1

    st.text_area(
        "New note",
        height=76,
        max_chars=LONGEST_NOTE,
        placeholder="What was said or agreed",
        label_visibility="collapsed",
        on_change=save,
        key=f"{key}-{turn}",
    )
    st.button("Add the note", key=f"{key}-add")
    if not who.lasting:
        st.caption(
            "This file has no id that tells this student from the others, so these notes cannot follow them into "
            "a later export. They are kept apart then."
        )
    for entry in reversed(entries):
        _entry(space, entry, who)


def _entry(space: Workspace, entry: Entry, who: Who) -> None:
    def remove() -> None:
        space.entries = tuple(other for other in space.entries if other.id != entry.id)

    where = f" · {entry.who.group}" if entry.who.group not in ("", who.group) else ""
    when = escape_markdown(date_text(entry.written, with_time=True) + where)
    if entry.kind == "status":
        st.caption(f"{when}: {escape_markdown(entry.text or 'status taken back')}")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(when, width="stretch")
        with st.popover("Remove", type="tertiary", key=f"removing-{entry.id}"):
            st.button("Remove this note for good", on_click=remove, key=f"remove-{entry.id}")
    st.text(entry.text)


def absent_notes(found: FollowUp) -> None:
    if not found.absent:
        return
    with st.expander(
        f"Notes and statuses of students who are not found in this upload ({len(found.absent):,})"
    ):
        if projecting():
            st.caption(_HIDDEN)
            return
        st.caption("They are kept, and come back with the student. A note is never matched on a guess.")
        rows = [
            (
                e.who.label,
                ", ".join(value for _, value in e.who.ids),
                e.who.group,
                date_text(e.written),
                e.text,
            )
            for e in found.absent
        ]
        table(
            pd.DataFrame(rows, columns=["Student", "Id", "Class", "Date", "Note"]), name="notes", key="absent"
        )


def watch_notes(space: Workspace, watch: Watch) -> None:
    """Follow-up without a card, for a class that has no list to trust."""
    st.subheader("Follow-up", anchor=False)
    if projecting():
        st.caption(_HIDDEN)
        return
    register = register_of(space, watch.people)
    found = follow_up(space.entries, register)
    labels = space.memo.get("full labels", watch, lambda: full_labels(watch.people))
    order = watch.people.frame.index.get_indexer(watch.reasons.index).tolist()
    name = f"{space.id}-{space.origin}"
    left, right = st.columns(2)
    position = left.selectbox(
        "Student",
        order,
        index=None,
        format_func=labels.__getitem__,
        placeholder="Type a name or id",
        key=f"w-{name}",
    )
    if position is not None:
        who, key = register.students[position], f"{name}-{watch.people.frame.index[position]}"
        with left:
            status_control(space, who, found.status.get(position, ""), f"watch-status-{key}")
            notes_panel(space, who, found.entries.get(position, []), f"watch-note-{key}")
    if found.entries:
        rows = [(labels[p], found.status.get(p, ""), len(found.notes(p))) for p in found.entries]
        with right:
            show_grid(pd.DataFrame(rows, columns=["Student", "Status", "Notes"]))
    absent_notes(found)
