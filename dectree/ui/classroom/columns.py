"""The columns that the guards keep from the list, which a lesson on a textbook's table may need."""

import streamlit as st

from dectree.pipeline.course import Course
from dectree.render.escape import escape_markdown
from dectree.ui import state
from dectree.wording import first_few

_MOST_NAMED = 3


def left_out() -> list[str]:
    """Sensitive columns and those that would make the list wrong. What the user has ignored stays out."""
    decisions = state.course().prepared.columns.decisions
    return [name for name, decision in decisions.items() if decision.guarded or decision.role == "sensitive"]


def put_back() -> list[str]:
    return left_out() if st.session_state.get(_key()) else []


def taught_course() -> Course:
    """The open class as the lesson has it. The class's own settings do not change."""
    course = state.course()
    if not (names := put_back()):
        return course
    roles = (
        *(role for role in course.settings.data.roles if role[0] not in names),
        *((n, "attribute") for n in names),
    )
    return course.with_settings(course.settings.with_data(roles=roles, outcome=course.prepared.rule))


def put_back_switch() -> None:
    if names := left_out():
        st.toggle(
            f"Teach with {escape_markdown(first_few([f'“{name}”' for name in names], _MOST_NAMED))} too",
            help="The Data page says why they are left out of the list. This changes only the lesson.",
            key=_key(),
            persist_state="session",
        )


def _key() -> str:
    return f"lesson-all-columns-{state.workspace().id}"
