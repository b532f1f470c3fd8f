"""Pictures of a tree, laid out by the Graphviz that pygraphviz bundles."""

import os
import threading
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Literal

import pygraphviz

from dectree.render.dot import tree_dot
from dectree.render.folding import MOST_TIPS, opened_nodes
from dectree.trees.tree import Tree

Format = Literal["svg", "png", "pdf", "dot"]
MIME: dict[Format, str] = {
    "png": "image/png",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "dot": "text/vnd.graphviz",
}

# Sizes are upper bounds in inches. Cairo draws at most 32,767 pixels a side, and PDF pages end at 200 inches.
_LIMITS = {"png": {"dpi": "144", "size": "150,30"}, "pdf": {"size": "195,195"}}
_PNG_TIPS = 100
_STDERR = 2
# Graphviz keeps global state, and aborts the process when two threads use it.
_GRAPHVIZ = threading.Lock()


def draw(dot: str, file_format: Format) -> bytes:
    """Lay out DOT and draw it."""
    with _GRAPHVIZ:
        _load_fonts()
        return _draw(dot, file_format)


def _draw(dot: str, file_format: Format) -> bytes:
    graph = pygraphviz.AGraph(string=dot)
    try:
        graph.graph_attr.update(_LIMITS.get(file_format, {}))
        return bytes(graph.draw(format=file_format, prog="dot"))
    finally:
        graph.close()


@cache
def _load_fonts() -> None:
    """The bundled Fontconfig warns of newer settings that it skips, once, straight to the terminal."""
    terminal = os.dup(_STDERR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
        _draw("graph { a [fontname=Arial] }", "svg")
    finally:
        os.dup2(terminal, _STDERR)
        os.close(terminal)


def tree_picture(tree: Tree, file_format: Format, at_risk: Collection[int] = ()) -> bytes:
    """A file to download. DOT holds every node; a picture of a huge tree has its smallest branches folded."""
    if file_format == "dot":
        return tree_dot(tree, at_risk).encode()
    opened = opened_nodes(tree, _PNG_TIPS if file_format == "png" else MOST_TIPS)
    return draw(tree_dot(tree, at_risk, opened=opened), file_format)
