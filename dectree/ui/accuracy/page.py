"""The verdict first, and everything behind it in tabs that do their work only when opened."""

import streamlit as st

from dectree.errors import InputError
from dectree.pipeline.course import Course
from dectree.pipeline.settings import ALGORITHM_NAMES
from dectree.pipeline.stages.heldout import HeldOut
from dectree.render.escape import escape_markdown
from dectree.ui.accuracy.compare import compare_panel
from dectree.ui.accuracy.curves import curves_panel
from dectree.ui.accuracy.groups import groups_panel
from dectree.ui.accuracy.hits import hits_panel
from dectree.ui.accuracy.over_time import terms_panel, weeks_panel
from dectree.ui.accuracy.verdict import hindsight_line, verdict_line
from dectree.ui.factors.conduct import describes_note
from dectree.ui.state import workspace
from dectree.ui.students.watch import watch_panel
from dectree.ui.widgets import open_tab, show_error

_PANELS = {
    "Hits and misses": hits_panel,
    "Curves": curves_panel,
    "Later term": terms_panel,
    "Week by week": weeks_panel,
    "Fairness": groups_panel,
    "Compare algorithms": compare_panel,
}


def accuracy_page(course: Course) -> None:
    verdict_line(course)
    describes_note(course)
    hindsight_line(course)
    if (held_out := course.held_out) is not None:
        _tabs(course, held_out)
    if not course.verdict.useful:
        watch_panel(course)


def _tabs(course: Course, held_out: HeldOut) -> None:
    with open_tab(_PANELS, key="accuracy-tab") as panel:
        workspace().progress.place()
        try:
            panel(course, held_out)
        except InputError as error:
            show_error(error)
    rule, model = course.prepared.rule.text, ALGORITHM_NAMES[course.settings.model.algorithm]
    st.caption(escape_markdown(f"Current model: {model}. At risk means: {rule}."))
