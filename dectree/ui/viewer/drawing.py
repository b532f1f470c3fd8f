"""A tree laid out for the viewer."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from dectree.analysis.rules.conditions import brief_premise, conditions_of
from dectree.render.cards import Cards
from dectree.render.dot import tree_dot
from dectree.render.folding import drawn_nodes
from dectree.render.picture import draw
from dectree.trees.tree import Tree
from dectree.wording import count_text

LAPTOP_PANE_WIDTH, TABLET_PANE_WIDTH = 1100, 720
TOOLBAR_HEIGHT, TALLEST_VIEWER = 45, 800
READABLE_SCALE = 0.85
WORTH_TURNING = 1.2


@dataclass(frozen=True)
class Layout:
    """All that decides where the nodes go. Lighting, selecting and hiding do not."""

    tree: str
    """The tree's `digest`."""
    at_risk: tuple[int, ...]
    opened: frozenset[int]
    keep: frozenset[int]
    sideways: bool
    risks: bool = True


@dataclass(frozen=True)
class Drawing:
    layout: Layout
    svg: str
    nodes: list[dict[str, Any]]
    """For the script: each drawn node, before its children."""

    def scale(self, width: float, height: float) -> float:
        """The zoom at which the whole drawing fits a pane."""
        wide, high = self._size()
        return min(width / wide, height / high)

    @property
    def readable_height(self) -> int:
        """Of a viewer in which a deep tree needs no small print, as far as a page can spare that."""
        wide, high = self._size()
        scale = min(READABLE_SCALE, LAPTOP_PANE_WIDTH / wide)
        return min(round(scale * high) + TOOLBAR_HEIGHT, TALLEST_VIEWER)

    def _size(self) -> tuple[int, int]:
        wide, high = re.findall(r'<svg width="(\d+)pt" height="(\d+)pt"', self.svg)[0]
        return int(wide), int(high)


def digest(tree: Tree) -> str:
    """The same for equal trees, so that a view outlives a rerun but not a change of model."""
    hashed = hashlib.sha256(repr((tree.attributes, tree.classes)).encode())
    for array in (tree.attribute, tree.threshold, tree.branches, tree.gap_branch, tree.counts, tree.proba):
        hashed.update(array.tobytes())
    return hashed.hexdigest()[:16]


def lay_out(tree: Tree, layout: Layout) -> Drawing:
    dot = tree_dot(
        tree,
        layout.at_risk,
        opened=layout.opened,
        keep=layout.keep,
        sideways=layout.sideways,
        legend=False,
        risks=layout.risks,
    )
    svg = draw(dot, "svg").decode()
    cards, nodes = Cards(tree, layout.at_risk), list(drawn_nodes(tree, layout.opened, layout.keep))
    described = [
        {
            "id": node,
            "parent": int(tree.parent[node]),
            "splits": bool(tree.n_children[node]),
            "open": node in layout.opened,
            "text": _description(cards, node, brief_premise(conditions)),
        }
        for node, conditions in zip(nodes, conditions_of(tree, nodes), strict=True)
    ]
    return Drawing(layout, svg[svg.index("<svg") :], described)


def better_sideways(upright: Drawing, turned: Drawing, width: int, height: int) -> bool:
    """People expect the root on top, so a tree is turned only to make small print clearly larger."""
    scale = upright.scale(width, height)
    return scale < READABLE_SCALE and turned.scale(width, height) > WORTH_TURNING * scale


def _description(cards: Cards, node: int, premise: str) -> str:
    """For the tooltip and for screen readers."""
    counts = zip(cards.tree.classes, cards.tree.counts[node], strict=True)
    lines = [premise, ", ".join(f"{name}: {count_text(count)}" for name, count in counts if count)]
    if len(cards.at_risk):
        lines.append(f"{cards.risk(node)} risk")
    return "\n".join(lines)
