"""Each column's role, and how it lines up with the current class."""

from typing import Any

import pandas as pd
import streamlit as st

from dectree.pipeline.course import Course
from dectree.pipeline.settings import with_entry
from dectree.pipeline.stages.prepared import Prepared
from dectree.prepare.cleaning import Limits
from dectree.prepare.roles import ROLES, Role
from dectree.render.names import short_names
from dectree.ui.editor import editor
from dectree.ui.grids import letters_in
from dectree.ui.state import bound, set_data, set_listing, settings

_MATCH_WIDTH = 240
_SCALES = {"auto": "detect", "same": "the same", "standing": "by standing"}


def set_role(name: str, role: Role | None) -> None:
    set_data(roles=with_entry(settings().data.roles, name, role))


def unknown_on_the_day(prepared: Prepared) -> None:
    """With no current class to show which work is due, the teacher has to say."""
    chosen = dict(settings().data.roles)
    decisions = prepared.columns.decisions
    late = [name for name in decisions if chosen.get(name) == "ignored"]

    def change(names: list[str]) -> None:
        for name in set(names) ^ set(late):
            set_role(name, "ignored" if name in names else None)

    bound(
        st.multiselect,
        "Which columns will not be known yet on the day you want the list?",
        late,
        change,
        options=[
            name for name, decision in decisions.items() if decision.role == "attribute" or name in late
        ],
        placeholder="All will be known",
        help="Later work would make the tree look better than it can be in time to help.",
        key="unknown-on-the-day",
    )


def columns_panel(course: Course) -> None:
    prepared = course.prepared
    if not prepared.columns.decisions:
        st.markdown("There is no column besides the result.")
        return
    st.caption(
        "Only attributes enter the tree. Sensitive columns are ranked but stay out, and identities only name "
        "students. Double-click a cell to change it."
    )
    config: dict[str, Any] = {
        "Column": st.column_config.TextColumn(disabled=True, pinned=True),
        "Role": st.column_config.SelectboxColumn(options=ROLES, required=True),
        "Why": st.column_config.TextColumn(disabled=True),
        "Read as": st.column_config.SelectboxColumn(options=["number", "category"], required=True),
        "Filled": st.column_config.NumberColumn(format="%.0f%%", disabled=True),
        "Least": st.column_config.NumberColumn(help="A value below this is impossible.", format="plain"),
        "Most": st.column_config.NumberColumn(help="A value above this is impossible.", format="plain"),
    }
    if prepared.current is not None:
        names = short_names(prepared.current.frame.columns, letters_in(_MATCH_WIDTH))
        config["In the current class"] = st.column_config.SelectboxColumn(
            options=list(names), format_func=lambda name: names[str(name)], width=_MATCH_WIDTH
        )
        config["Scale"] = st.column_config.SelectboxColumn(
            options=list(_SCALES.values()), required=True, help="Whether both terms' numbers mean the same."
        )
    editor(
        _rows(prepared)[list(config)],
        lambda *edit: _change(prepared, *edit),
        key="columns",
        names=["Column"],
        column_config=config,
    )
    bound(
        st.toggle,
        "Add “assignments not handed in” as an attribute",
        course.settings.data.count_not_handed_in,
        lambda on: set_data(count_not_handed_in=on),
        key="count-not-handed-in",
    )


def _rows(prepared: Prepared) -> pd.DataFrame:
    filled, scales = prepared.past.frame.notna().mean(), dict(settings().listing.scales)
    limits = {feature.name: feature.limits for feature in prepared.features}
    rows = {
        name: {
            "Column": name,
            "Role": decision.role,
            "Why": decision.reason,
            "Read as": "category" if decision.category else "number",
            "Filled": 100 * filled[name],
            "Least": limits.get(name, Limits()).low,
            "Most": limits.get(name, Limits()).high,
            "In the current class": prepared.columns.matches.get(name),
            "Scale": _SCALES[scales.get(name, "auto")],
        }
        for name, decision in prepared.columns.decisions.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").astype({"Least": float, "Most": float})


def _change(prepared: Prepared, name: str, field: str, value: Any) -> None:
    data = settings().data
    limits = next((feature.limits for feature in prepared.features if feature.name == name), Limits())
    if field == "Role":
        set_role(name, value)
    elif field == "Read as":
        set_data(categories=with_entry(data.categories, name, value == "category"))
    elif field in ("Least", "Most"):
        limits = Limits(value, limits.high) if field == "Least" else Limits(limits.low, value)
        set_data(limits=with_entry(data.limits, name, limits))
    elif field == "Scale":
        scale: Any = next(key for key, label in _SCALES.items() if label == value)
        set_listing(scales=with_entry(settings().listing.scales, name, scale))
    else:
        others = tuple(match for match in data.matches if match[1] != value)
        set_data(matches=with_entry(others, name, value))
