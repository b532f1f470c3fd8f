"""The shorter, ordered rules."""

import streamlit as st

from dectree.analysis.rules.leaves import peopled_leaves
from dectree.pipeline.course import Course
from dectree.pipeline.explaining.shorter import check_rules, rule_members, shorter_rules
from dectree.render.escape import escape_markdown
from dectree.ui.state import workspace
from dectree.ui.tree.rules import RULE_WIDTH, RULES_HEIGHT
from dectree.ui.widgets import table
from dectree.wording import counted

_HEADINGS = {"rule": "Order", "if": "IF", "then": "THEN", "covered": "Students", "share_right": "Right"}
_CONFIG = {
    "Order": st.column_config.NumberColumn(width=50),
    "IF": st.column_config.TextColumn(width=RULE_WIDTH),
    "Students": st.column_config.NumberColumn(
        help="Past students who meet this rule and none above it.", format="localized"
    ),
}


def short_rules_panel(course: Course) -> None:
    short = shorter_rules(course)
    frame, kept = short.frame(), len(short.rules) - 1
    leaves = counted(len(peopled_leaves(course.model.tree)), "rule")
    st.markdown(
        f"**{counted(kept, 'rule')} and a default stand in for the tree's {leaves}.** "
        "Read them from the top: the first that fits a student decides."
        if kept
        else f"**No rule does clearly better than naming “{escape_markdown(frame['then'][0])}” for everybody.** "
        "The tree may still tell higher risks from lower ones; see its own rules."
    )
    workspace().progress.place()
    test = check_rules(course)
    st.markdown(test.text if test else "The past class is too small to test them on other students.")
    event = table(
        frame[list(_HEADINGS)].rename(columns=_HEADINGS),
        name="shorter-rules",
        key=f"short-rules-{hash(short.rules)}",
        percent=["Right"],
        column_config=_CONFIG,
        tallest=RULES_HEIGHT,
        on_select="rerun",
        selection_mode="single-row",
        placeholder="",
    )
    if event.selection.rows:
        students = rule_members(course, event.selection.rows[0])
        table(students, name="rule-students", key="short-rule-students", tallest=250, placeholder="")
    else:
        st.caption(
            "Tick a rule to see its past students. As in C4.5, conditions that do not help are dropped, and then "
            "rules that add nothing. A blank meets a condition only if it says so. "
            "The at-risk list still comes from the tree."
        )
