"""A node's rule and its students."""

import streamlit as st

from dectree.analysis.rules.leaves import node_rule
from dectree.analysis.rules.reasons import record_text
from dectree.pipeline.course import Course
from dectree.pipeline.explaining.members import SHARE, current_members, past_members
from dectree.pipeline.sharing.received import has_list
from dectree.pipeline.stages.model import Model
from dectree.render.escape import escape_markdown
from dectree.ui.widgets import table


def node_panel(course: Course, node: int, *, key: str) -> None:
    with st.container(border=True):
        rule_line(course.model, node)
        members_panel(course, node, key=key)


def rule_line(model: Model, node: int) -> None:
    rule, record = node_rule(model.tree, node), record_text(model.tree, node, model.at_risk)
    text = f"IF {rule.premise}" if model.tree.n_children[node] else rule.text
    st.markdown(f"**{escape_markdown(text if node else 'Everyone')}**: {record}.")


def members_panel(course: Course, node: int, *, key: str) -> None:
    groups = {"past": past_members(course, node)} if course.past else {}
    if has_list(course):
        groups["current"] = current_members(course, node)
    for column, (side, frame) in zip(st.columns(len(groups) or 1), groups.items(), strict=False):
        with column:
            st.caption(f"{side.capitalize()} students here: {len(frame):,}")
            table(
                frame,
                name=f"{side}-students",
                key=f"{key}-{side}",
                percent=[name for name in ("Risk", SHARE) if name in frame],
                tallest=250,
                placeholder="",
            )
