"""The tree on a page."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from dectree.render.colours import HIGHLIGHT, class_colours
from dectree.render.folding import (
    MOST_BRANCHES,
    MOST_TIPS,
    drawn_nodes,
    opened_nodes,
    path_nodes,
    readable_nodes,
)
from dectree.trees.tree import Tree
from dectree.ui.viewer.drawing import (
    LAPTOP_PANE_WIDTH,
    TABLET_PANE_WIDTH,
    TALLEST_VIEWER,
    Drawing,
    Layout,
    better_sideways,
    digest,
    lay_out,
)


def _source(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


# An inline component is one module that cannot import another, so its scripts are joined.
_viewer = st.components.v2.component(
    "tree_viewer",
    html=_source("viewer.html"),
    css=_source("viewer.css"),
    js=_source("camera.js", "viewer.js"),
)


@dataclass
class _Memory:
    """What the user has done to one tree. Unlike a widget's state, it outlives a visit to another page."""

    tree: str
    selected: int | None = None
    opened: list[int] | None = None
    """None until the user folds or unfolds something."""
    sideways: bool | None = None
    drawing: Drawing | None = None
    turn_on_tablet: bool = False
    """Only the script knows the window's width, so it is told to turn the tree, once."""


def tree_view(
    tree: Tree,
    *,
    key: str,
    at_risk: Collection[int] = (),
    lit: Collection[int] = (),
    height: int = 520,
    grow: bool = False,
    unsplit: Collection[int] | Mapping[int, str] = (),
    fold: bool = True,
    sideways: bool | None = None,
    opened: Collection[int] | None = None,
    badges: Mapping[int, str] | None = None,
    least_scale: float = 0.6,
    risks: bool = True,
    on_pick: Callable[[int], None] | None = None,
) -> int | None:
    """Show the tree and return the node that the user has selected, if any.

    The paths down to the nodes in `lit` are coloured and unfolded. Nodes in `unsplit` lose their
    descendants and are titled "?", or as the mapping says. That moves no other node, and with
    `fold=False` nor does `lit`. Unless `sideways` is given, the tree opens in the direction that reads best.

    The splits in `opened` are drawn in place of the usual ones. `badges` puts a short text on a
    node's corner. A tree that would fit only below `least_scale` opens as a close-up. With
    `on_pick`, a click hands over its node and selects nothing. Without `risks`, leaves show their class.
    With `grow`, a deep tree gets more than `height`.
    """
    memory, lit_path = _memory(key, tree), path_nodes(tree, lit)
    chosen = _chosen_splits(tree, memory, opened, fold)
    layout = replace(_layout(tree, memory.tree, at_risk, chosen, lit_path), risks=risks)
    if memory.sideways is None:
        memory.sideways = _open_sideways(tree, layout, height, memory) if sideways is None else sideways
    layout = replace(layout, sideways=memory.sideways)
    if memory.drawing is None or memory.drawing.layout != layout:
        memory.drawing = lay_out(tree, layout)

    titles = unsplit if isinstance(unsplit, Mapping) else dict.fromkeys(unsplit, "?")
    data = {
        "tree": memory.tree,
        "svg": memory.drawing.svg,
        "nodes": memory.drawing.nodes,
        "legend": list(zip(tree.classes, class_colours(tree.classes, at_risk), strict=True)),
        "highlight": HIGHLIGHT,
        "height": max(height, memory.drawing.readable_height) if grow else height,
        "fold": fold,
        "lit": sorted(lit_path),
        "ends": [int(node) for node in lit],
        "unsplit": {str(node): title for node, title in titles.items()},
        "badges": {str(node): text for node, text in (badges or {}).items()},
        "picking": on_pick is not None,
        "leastScale": least_scale,
        "opened": sorted(chosen),
        "sideways": memory.sideways,
        "turnOnTablet": grow and memory.turn_on_tablet,
        "choices": {"selected": memory.selected, "opened": memory.opened, "sideways": memory.sideways},
    }
    _viewer(
        key=key,
        data=data,
        on_choices_change=partial(_remember, key, tree, memory),
        on_picked_change=partial(_pick, key, tree, on_pick),
    )
    return memory.selected


def _memory(key: str, tree: Tree) -> _Memory:
    slot, name = f"{key}:memory", digest(tree)
    if slot not in st.session_state or st.session_state[slot].tree != name:
        st.session_state[slot] = _Memory(name)
    return st.session_state[slot]


def _remember(key: str, tree: Tree, memory: _Memory) -> None:
    """Take over the choices that the script sent, unless they are about an earlier tree."""
    choices: dict[str, Any] | None = st.session_state[key].get("choices")
    if not choices or choices["tree"] != memory.tree:
        return
    memory.selected = choices["selected"] if choices["selected"] in range(tree.n_nodes) else None
    memory.sideways, memory.turn_on_tablet = bool(choices["sideways"]), False
    opened = choices["opened"]
    memory.opened = sorted(opened_nodes(tree, MOST_TIPS)) if opened == "all" else opened


def _pick(key: str, tree: Tree, on_pick: Callable[[int], None] | None) -> None:
    node = st.session_state[key].get("picked")
    if on_pick and node in range(tree.n_nodes):
        on_pick(node)


def _chosen_splits(tree: Tree, memory: _Memory, opened: Collection[int] | None, fold: bool) -> set[int]:
    if opened is not None:
        return {*map(int, opened), *(memory.opened or ())}
    if memory.opened is not None:
        return set(memory.opened)
    return readable_nodes(tree) if fold else opened_nodes(tree, MOST_TIPS)


def _layout(tree: Tree, name: str, at_risk: Collection[int], chosen: set[int], lit_path: set[int]) -> Layout:
    """Equal for equal drawings: lighting a path that is already in view changes nothing here."""
    below_root = lit_path - {0}
    opened = chosen | {int(tree.parent[node]) for node in below_root}
    keep = frozenset(node for node in below_root if tree.n_children[tree.parent[node]] > MOST_BRANCHES)
    in_view = frozenset(opened.intersection(drawn_nodes(tree, opened, keep)))
    return Layout(name, tuple(map(int, at_risk)), in_view, keep, sideways=False)


def _open_sideways(tree: Tree, layout: Layout, height: int, memory: _Memory) -> bool:
    """Try both directions, and keep the better drawing."""
    upright, turned = lay_out(tree, layout), lay_out(tree, replace(layout, sideways=True))
    memory.drawing = turned if better_sideways(upright, turned, LAPTOP_PANE_WIDTH, height) else upright
    narrow = better_sideways(upright, turned, TABLET_PANE_WIDTH, TALLEST_VIEWER)
    memory.turn_on_tablet = narrow and memory.drawing is upright
    return memory.drawing is turned
