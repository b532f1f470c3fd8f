"""Choosing the algorithm and its settings."""

from dataclasses import replace
from typing import Any

import streamlit as st

from dectree.analysis.rules.leaves import peopled_leaves
from dectree.pipeline.settings import ALGORITHM_NAMES, PRUNING_NAMES, ModelSettings
from dectree.pipeline.stages.model import Model
from dectree.render.escape import escape_markdown
from dectree.trees.params import TreeParams
from dectree.trees.risk.params import RiskParams
from dectree.ui.state import bound, set_model, settings
from dectree.ui.widgets import page_link
from dectree.wording import counted

_DIVISORS = {
    "branches": "Branch sizes",
    "class-share": "Class shares (MOOC study)",
    "class-mix": "Class mix (conduct study)",
}
_NO_LIMIT = 0


def tree_controls() -> None:
    model = settings().model
    bound(
        st.segmented_control,
        "Algorithm",
        model.algorithm,
        lambda algorithm: set_model(algorithm=algorithm),
        options=[
            name
            for name in ALGORITHM_NAMES
            if name != "hand" or model.hand.choices or name == model.algorithm
        ],
        format_func=ALGORITHM_NAMES.get,
        required=True,
        label_visibility="collapsed",
        key="algorithm",
    )
    if model.algorithm == "hand":
        page_link("classroom", "Change it in the Classroom")
        return
    with st.popover("Size and pruning", icon=":material/tune:"):
        if model.algorithm == "risk":
            _risk_controls(model.risk)
        else:
            _classic_controls(model)
        st.button("Back to the defaults", on_click=lambda: set_model(tree=TreeParams(), risk=RiskParams()))


def tree_lead(model: Model) -> None:
    tree = model.tree
    if tree.n_nodes == 1:
        st.markdown(
            "**No question tells these students apart clearly enough**, so the tree is a single box. "
            "ID3 splits on the slightest difference, if you want to see one."
        )
        return
    first = escape_markdown(tree.attributes[tree.attribute[0]].name)
    rules = counted(len(peopled_leaves(tree)), "rule")
    st.markdown(
        f"The tree asks first about **{first}** and ends in **{rules}**. Click a box for its rule and students."
    )


def _risk_controls(params: RiskParams) -> None:
    def slider(label: str, name: str, low: int, high: int) -> None:
        def change(value: Any) -> None:
            set_model(risk=replace(params, **{name: value}))

        value = getattr(params, name)
        bound(st.slider, label, value, change, min_value=low, max_value=max(high, value), key=f"risk-{name}")

    slider("Most rules", "max_leaves", 2, 24)
    slider("Fewest students behind a rule", "min_leaf", 1, 50)


def _classic_controls(model: ModelSettings) -> None:
    params = model.tree
    method = replace(params, algorithm=model.algorithm).pruning_method  # type: ignore[arg-type]

    def control(widget: Any, label: str, name: str, value: Any, **options: Any) -> None:
        def change(new: Any) -> None:
            new = None if name == "max_depth" and new == _NO_LIMIT else new
            set_model(tree=replace(params, **{name: new}))

        bound(widget, label, value, change, key=f"tree-{name}", **options)

    depth = params.max_depth or _NO_LIMIT
    control(
        st.select_slider,
        "Most questions in a row (depth)",
        "max_depth",
        depth,
        options=[*range(1, max(13, depth + 1)), _NO_LIMIT],
        format_func=lambda n: str(n or "no limit"),
    )
    control(
        st.number_input,
        "Fewest students in a branch (leaf size)",
        "min_leaf",
        max(1, round(params.min_leaf)),
        min_value=1,
    )
    control(
        st.number_input,
        "Least gain for a split",
        "min_gain",
        float(params.min_gain),
        min_value=0.0,
        step=0.01,
    )
    control(
        st.selectbox, "Pruning", "pruning", method, options=list(PRUNING_NAMES), format_func=PRUNING_NAMES.get
    )
    if method == "error":
        control(
            st.slider,
            "Confidence (lower prunes more)",
            "confidence",
            params.confidence,
            min_value=0.01,
            max_value=0.5,
        )
    if method == "cost":
        control(
            st.number_input,
            "Price of a leaf (alpha)",
            "alpha",
            params.alpha,
            min_value=0.0,
            step=0.005,
            format="%.3f",
            placeholder="Chosen by cross-validation",
        )
    if model.algorithm == "taylor":
        control(
            st.selectbox,
            "Divisor",
            "taylor_split",
            params.taylor_split,
            options=list(_DIVISORS),
            format_func=_DIVISORS.get,
        )
