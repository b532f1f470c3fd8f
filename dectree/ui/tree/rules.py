"""The table of the tree's rules."""

import pandas as pd
import streamlit as st

from dectree.analysis.rules.leaves import clearest_warning, leaf_rules, rules_frame
from dectree.analysis.rules.reasons import record_text
from dectree.pipeline.course import Course
from dectree.render.escape import escape_markdown
from dectree.ui.tree.members import node_panel
from dectree.ui.widgets import table

RULE_WIDTH, RULES_HEIGHT = 560, 380
_HEADINGS = {
    "rule": "Rule",
    "if": "IF",
    "then": "THEN",
    "risk": "Risk",
    "covered": "Students",
    "share_right": "Right",
    "lift": "Lift",
}
_ORDERS = {
    "Highest risk": "risk",
    "Most students": "covered",
    "Most often right": "share_right",
    "Highest lift": "lift",
}
_CONFIG = {
    "Rule": st.column_config.NumberColumn(width=50),
    "IF": st.column_config.TextColumn(width=RULE_WIDTH),
    "Students": st.column_config.NumberColumn(help="Past students whom the rule covers.", format="localized"),
    "Right": st.column_config.NumberColumn(help="The share of them who had this result.", format="percent"),
    "Lift": st.column_config.NumberColumn(
        help="How many times commoner the result is under this rule.", format="%.2f"
    ),
}


def leaf_rules_panel(course: Course) -> None:
    model = course.model
    rules = course.from_model("rules", lambda: rules_frame(leaf_rules(model.tree), model.at_risk))
    node = clearest_warning(rules)
    st.markdown(
        f"**The clearest warning is rule {rules['rule'][node]}:** {escape_markdown(rules['if'][node])}  \n"
        f"{record_text(model.tree, node, model.at_risk).capitalize()}."
    )
    shown = _filtered(rules)
    event = table(
        shown[list(_HEADINGS)].round({"covered": 1}).rename(columns=_HEADINGS),
        name="rules",
        key=f"rules-{hash((tuple(shown.index), tuple(shown['if'])))}",
        percent=["Risk", "Right"],
        column_config=_CONFIG,
        tallest=RULES_HEIGHT,
        on_select="rerun",
        selection_mode="single-row",
    )
    if event.selection.rows:
        node_panel(course, int(shown.index[event.selection.rows[0]]), key="rule")
    else:
        st.caption(
            "Tick a rule to see its students. These figures describe the past students that the tree was grown on; "
            "the Accuracy page tests it on others."
        )


def _filtered(rules: pd.DataFrame) -> pd.DataFrame:
    search, result, least, order = st.columns([3, 2, 2, 2])
    words = search.text_input("Rules that mention", key="rules-search", persist_state="session")
    results = result.multiselect(
        "Result", sorted(set(rules["then"])), placeholder="Any", key="rules-result", persist_state="session"
    )
    fewest = least.number_input("Fewest students", min_value=0, key="rules-fewest", persist_state="session")
    by = order.selectbox("Sort by", list(_ORDERS), key="rules-order", persist_state="session")
    keep = rules["if"].str.contains(words.strip(), case=False, regex=False) & (rules["covered"] >= fewest)
    keep &= rules["then"].isin(results) | (not results)
    return rules[keep].sort_values([_ORDERS[by], "covered"], ascending=False, kind="stable")
