"""The verdict, as every page that leans on the tree shows it."""

import streamlit as st

from dectree.pipeline.accuracy.over_time import uses_whole_logs
from dectree.pipeline.accuracy.trust import forecast_and_record
from dectree.pipeline.course import Course
from dectree.render.escape import escape_markdown

GLOSSARY = {
    "Accuracy": "The share of all students who were rightly flagged or rightly left alone.",
    "Precision": "Of those flagged, the share who really were at risk.",
    "Recall": "Of those really at risk, the share who were flagged.",
    "F1": "Precision and recall in one figure, which is high only when both are.",
    "AUC": "How often a student at risk is ranked above one who is not: 0.5 is a coin toss, 1 is perfect.",
}
_HINDSIGHT = (
    "These figures use the past logs to their very end, when it is too late to help. For an earlier week, set "
    "“As of week” on the Data page, or see “Week by week” under Accuracy."
)
_SEEN = (
    "This tree was built by hand with these same students in view, so the figures describe seen data and "
    "flatter it. For a fair test, hold some rows out before building."
)


def verdict_line(course: Course) -> None:
    if not course.verdict.useful:
        st.warning(escape_markdown(course.verdict.text), icon=":material/help:")
    else:
        lead, *rest = map(escape_markdown, forecast_and_record(course))
        st.markdown("  \n".join([f"**{lead}**", *rest]))
    figures_line(course)


def doubt_line(course: "Course") -> None:
    """For pages that show the tree without testing it: a test that it has already failed."""
    if (course.is_judged or not course.past) and not course.verdict.useful:
        st.warning(escape_markdown(course.verdict.text), icon=":material/help:")


def hindsight_line(course: "Course") -> None:
    if course.past and course.verdict.useful and uses_whole_logs(course):
        st.info(_HINDSIGHT, icon=":material/schedule:")


def record_line(course: "Course") -> None:
    """How the tree did on past students, whatever list there is today."""
    st.markdown(f"**{escape_markdown(course.verdict.text)}**")
    figures_line(course)


def figures_line(course: Course) -> None:
    verdict = course.verdict
    if verdict.seen:
        st.warning(_SEEN, icon=":material/visibility:")
    if verdict.figures_text:
        terms = GLOSSARY | {"Always-pass": "Flagging nobody."}
        glossary = "\n\n".join(f"**{term}**: {meaning}" for term, meaning in terms.items())
        st.caption(escape_markdown(verdict.figures_text), help=glossary, width="content")
