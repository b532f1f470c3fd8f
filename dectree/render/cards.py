"""Graphviz HTML labels: a node's card, headed by its branch's label, and the legend."""

import re
import textwrap
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from unicodedata import east_asian_width

import numpy as np

from dectree.analysis.rules.leaves import NOBODY
from dectree.render.colours import NEUTRAL, class_colours
from dectree.render.escape import escape_graphviz
from dectree.render.names import short_names
from dectree.trees.tree import Split, Tree
from dectree.wording import count_text

MUTED = "#555C66"
BAR_WIDTH, BAR_HEIGHT = 72, 6
BRANCH_WIDTH, MOST_LINES = 16, 3
UPRIGHT_TITLE_WIDTH, SIDEWAYS_TITLE_WIDTH = 36, 20
"""A screen runs out of height first for an upright tree, and of width for one on its side."""
MOST_COUNTS = 4
"""With more classes than this in a node, only their total is printed."""

_BARE = 'BORDER="0" CELLSPACING="0" CELLPADDING="0"'
_FILLER = "\0"
_ELISION = re.compile(r"…(?=\w)")
_CLOSING = re.compile("\n([）】》」，。、：；]+)\n?")


def wrapped(text: str, width: int) -> list[str]:
    """Escaped lines of about `width` Latin letters."""
    lines = _lines(text, width)
    if len(lines) > MOST_LINES:
        lines = _lines(short_names([text], _room(width))[text], width)
    return [escape_graphviz(line or " ") for line in lines]


def _lines(text: str, width: int) -> list[str]:
    """A Chinese character is two wide and may end a line, but a closing mark may not begin one."""
    # textwrap counts characters, so the wide ones are padded to two.
    spaced = _ELISION.sub("… ", text.replace(_FILLER, " "))
    padded = "".join(_FILLER + c if east_asian_width(c) in "WF" else c for c in spaced)
    lines = "\n".join(textwrap.wrap(padded, width)).replace(_FILLER, "")
    return _CLOSING.sub(r"\1\n", lines).rstrip("\n").split("\n")


def _room(width: int) -> int:
    """Letters that fit in `MOST_LINES`, given that lines end between words."""
    return MOST_LINES * width * 4 // 5


@dataclass(frozen=True)
class Cards:
    """Writes the labels of one tree."""

    tree: Tree
    at_risk: Collection[int]
    sideways: bool = False
    risks: bool = True
    """False gives a textbook's cards: narrow, with no risk, and each leaf named by its class."""

    @property
    def _with_risk(self) -> bool:
        return self.risks and len(self.at_risk) > 0

    @property
    def colours(self) -> tuple[str, ...]:
        return class_colours(self.tree.classes, self.at_risk)

    def risk(self, node: int) -> str:
        return f"{self.tree.proba[node, list(self.at_risk)].sum():.0%}"

    def verdict(self, node: int) -> str:
        """What the node predicts. Between two classes the risk says it all, and is what ranks students."""
        if self._with_risk and len(self.tree.classes) == 2:
            return f"{self.risk(node)} risk"
        return self.tree.classes[self.tree.proba[node].argmax()]

    @property
    def _title_width(self) -> int:
        return SIDEWAYS_TITLE_WIDTH if self.sideways or not self.risks else UPRIGHT_TITLE_WIDTH

    @cached_property
    def _short_names(self) -> dict[str, str]:
        return short_names((attribute.name for attribute in self.tree.attributes), _room(self._title_width))

    def _title(self, node: int) -> list[str]:
        if self.tree.split[node] == Split.LEAF:
            return wrapped(self.verdict(node), BRANCH_WIDTH)
        name = self.tree.attributes[self.tree.attribute[node]].name
        fits = len(_lines(name, self._title_width)) <= MOST_LINES
        return wrapped(name if fits else self._short_names[name], self._title_width)

    def label(self, node: int, branch: str, footer: str, outline: str | None, tip: bool) -> str:
        """The card under its `branch` label. `outline` is the colour of a lit card's border.

        A `tip`, which is a leaf or a folded branch, is tinted by what it predicts.
        """
        leaf = self.tree.split[node] == Split.LEAF
        colour = self.colours[self.tree.proba[node].argmax()] if tip else NEUTRAL
        # A row for each line, because Graphviz sets lines within one cell too tightly.
        rows = [f"<B>{line}</B>" for line in self._title(node)]
        rows += [self._bar(node), _small(self._counts(node))] if self._peopled(node) else [_small("nobody")]
        if leaf and self._with_risk and len(self.tree.classes) > 2:
            rows.append(_small(f"{self.risk(node)} risk"))
        if footer:
            rows.append(_small(f"<I>{footer}</I>"))
        card = (
            f'<TABLE STYLE="ROUNDED" BORDER="{2 if outline else 1}" COLOR="{outline or colour}" '
            f'BGCOLOR="{colour}{"26" if tip else "12"}" CELLBORDER="0" CELLSPACING="0" CELLPADDING="3">'
            f"<TR><TD><TABLE {_BARE}>{_rows(rows)}</TABLE></TD></TR></TABLE>"
        )
        lines = wrapped(branch.replace(" or blank", " or\N{NO-BREAK SPACE}blank"), BRANCH_WIDTH)
        heading = _rows(lines) if branch else ""
        return f'<<TABLE {_BARE}>{heading}<TR><TD PORT="card">{card}</TD></TR></TABLE>>'

    def legend(self) -> str:
        entries = [
            f'<TD><FONT COLOR="{colour}">●</FONT> {" ".join(wrapped(name, UPRIGHT_TITLE_WIDTH))}</TD>'
            for name, colour in zip(self.tree.classes, self.colours, strict=True)
        ]
        rows = "".join(f"<TR>{''.join(entries[i : i + 6])}</TR>" for i in range(0, len(entries), 6))
        return f'<<TABLE BORDER="0" CELLSPACING="8">{rows}</TABLE>>'

    def _peopled(self, node: int) -> bool:
        return bool(self.tree.counts[node].sum() >= NOBODY)

    def _bar(self, node: int) -> str:
        counts = self.tree.counts[node]
        widths = np.diff(np.round(counts.cumsum() / counts.sum() * BAR_WIDTH), prepend=0).astype(int)
        cells = "".join(
            f'<TD FIXEDSIZE="TRUE" WIDTH="{width}" HEIGHT="{BAR_HEIGHT}" BGCOLOR="{colour}"></TD>'
            for width, colour in zip(widths, self.colours, strict=True)
            if width
        )
        size = f'FIXEDSIZE="TRUE" WIDTH="{BAR_WIDTH}" HEIGHT="{BAR_HEIGHT}"'
        return f"<TABLE {_BARE} {size}><TR>{cells}</TR></TABLE>"

    def _counts(self, node: int) -> str:
        counts, colours = self.tree.counts[node], self.colours
        present = np.flatnonzero(counts >= 0.05)
        if not 0 < len(present) <= MOST_COUNTS:
            return f"{count_text(counts.sum())} students"
        text = " ".join(f'<FONT COLOR="{colours[i]}">●</FONT>{count_text(counts[i])}' for i in present)
        inner = self.tree.split[node] != Split.LEAF
        return f"{text} · {self.risk(node)} risk " if inner and self._with_risk else text


def _rows(cells: list[str]) -> str:
    return "".join(f"<TR><TD>{cell}</TD></TR>" for cell in cells)


def _small(markup: str) -> str:
    return f'<FONT POINT-SIZE="12" COLOR="{MUTED}">{markup}</FONT>'
