"""The upload boxes, the samples, and each file with what can be done about it."""

from dataclasses import replace

import streamlit as st

from dectree.errors import InputError
from dectree.pipeline.samples import SAMPLES
from dectree.pipeline.uploads import Upload
from dectree.render.escape import escape_markdown
from dectree.store.record import SIDES, Side
from dectree.tables.options import ENCODINGS, ReadOptions
from dectree.ui.classes.projects import SUFFIX, open_project
from dectree.ui.classes.workspace import Workspace
from dectree.ui.data.intake import Refusal, open_sample, remove_file, take_files
from dectree.ui.pages import page_path
from dectree.ui.state import FAILURES, desk, workspace
from dectree.ui.widgets import show_error

_LABELS: dict[Side, tuple[str, str]] = {
    "past": (
        "Past class, with results",
        "One export or several: gradebook, attendance, logs, earlier terms.",
    ),
    "current": ("Current class (optional)", "This term's exports. A later export replaces the earlier one."),
}
_LABELS_BESIDE_A_TREE: dict[Side, str] = {
    "past": "Past class (only to grow a tree of your own)",
    "current": "Current class: the latest exports go here",
}


def upload_boxes() -> None:
    columns = st.columns(2)
    for side, column in zip(SIDES, columns, strict=True):
        with column:
            _uploader(side)
    for side, column in zip(SIDES, columns, strict=True):
        with column, st.container(gap="xxsmall", key=f"files-{side}"):
            _file_list(side)


def new_class_button() -> None:
    st.button(
        "New class",
        help="For another course. This one stays in the class menu.",
        icon=":material/add:",
        on_click=lambda: desk().start(Workspace()),
        key="new-class",
    )


def sample_buttons() -> None:
    for name, sample in SAMPLES.items():
        st.button(
            sample.title, help=sample.about, icon=":material/science:", on_click=open_sample, args=(name,)
        )


def sample_cards() -> None:
    for column, (name, sample) in zip(st.columns(len(SAMPLES), border=True), SAMPLES.items(), strict=True):
        column.button(
            sample.title,
            icon=":material/science:",
            on_click=open_sample,
            args=(name,),
            width="stretch",
            wrap=True,
        )
        column.caption(sample.about)


def _uploader(side: Side) -> None:
    """The box is emptied after each drop, since the workspace keeps the files, and after a failure."""
    label, hint = _LABELS[side]
    if workspace().has_received_tree:
        label = _LABELS_BESIDE_A_TREE[side]
    turn = st.session_state.get(f"uploads-{side}", 0)
    key = f"upload-{side}-{turn}-{st.session_state.get(FAILURES, 0)}"
    dropped = st.file_uploader(label, accept_multiple_files=True, help=hint, key=key)
    if not dropped:
        return
    uploads = [Upload(file.name, file.getvalue()) for file in dropped]
    projects = [upload for upload in uploads if upload.name.lower().endswith(SUFFIX)]
    unopened = [refusal for upload in projects if (refusal := _open(upload))]
    refused = unopened + take_files(side, [upload for upload in uploads if upload not in projects])
    st.session_state[_refusals_key(side)] = refused
    st.session_state[f"uploads-{side}"] = turn + 1
    if projects and not refused:
        st.switch_page(page_path("students"))
    st.rerun()


def _open(upload: Upload) -> Refusal | None:
    try:
        open_project(desk(), upload.data)
    except InputError as error:
        return Refusal(upload, str(error), None)
    return None


def _file_list(side: Side) -> None:
    space = workspace()
    for refusal in st.session_state.get(_refusals_key(side), ()):
        _refusal(side, refusal)
    if space.received and not space.files[side] and not space.files["past"]:
        frozen = space.frozen(space.received)
        if side == "past" and frozen.saved:
            st.markdown(":material/account_tree: **The tree from a project file**")
        elif side == "current" and len(frozen.risk):
            st.markdown(f":material/group: **Students from a project file** :gray[{len(frozen.risk):,} rows]")
    for upload in space.files[side]:
        with st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False):
            name, facts = escape_markdown(upload.name), _facts(space, upload)
            st.markdown(f":material/description: **{name}** :gray[{facts}]", width="stretch", wrap=True)
            key = f"remove-{side}-{upload.name}-{upload.digest}"
            st.button("Remove", key=key, type="tertiary", on_click=remove_file, args=(side, upload))


def _facts(space: Workspace, upload: Upload) -> str:
    try:
        table = space.read(upload)
    except InputError:  # one that came in a project file, or was saved by another release
        return "cannot be read"
    return ", ".join(
        filter(None, [f"{len(table.frame):,} rows", table.platform, "synthetic" * bool(space.sample)])
    )


def _refusals_key(side: Side) -> str:
    return f"refused-{side}-{workspace().id}"


def _refusal(side: Side, refusal: Refusal) -> None:
    name, options = refusal.upload.name, refusal.options
    show_error(InputError(refusal.message if name in refusal.message else f"{name}: {refusal.message}"))
    with st.container(horizontal=True):
        if options and refusal.about_dates:
            for label, day_first in (("The day comes first", True), ("The month comes first", False)):
                again = (side, refusal, replace(options, day_first=day_first))
                st.button(label, key=f"retry-{side}-{name}-{day_first}", on_click=_retry, args=again)
        elif options:
            with st.popover("Read it another way"):
                _other_way(side, refusal, options)
        st.button(
            "Dismiss", key=f"dismiss-{side}-{name}", type="tertiary", on_click=_dismiss, args=(side, refusal)
        )


def _other_way(side: Side, refusal: Refusal, options: ReadOptions) -> None:
    key = f"again-{side}-{refusal.upload.name}"
    with st.form(key, border=False):
        encoding = st.selectbox("Encoding of a text file", ENCODINGS, index=None, placeholder="Detect")
        sheet = st.text_input("Sheet of a workbook", placeholder="Detect")
        row = st.number_input("Header row (0 if none)", min_value=0, value=None, placeholder="Detect")
        if st.form_submit_button("Read it again"):
            _retry(side, refusal, replace(options, encoding=encoding, sheet=sheet or None, header_row=row))
            st.rerun()


def _dismiss(side: Side, refusal: Refusal) -> None:
    key = _refusals_key(side)
    st.session_state[key] = [other for other in st.session_state.get(key, ()) if other != refusal]


def _retry(side: Side, refusal: Refusal, options: ReadOptions) -> None:
    others = [other for other in st.session_state.pop(_refusals_key(side), ()) if other != refusal]
    refused = take_files(side, [refusal.upload], options)
    st.session_state[_refusals_key(side)] = others + refused
