"""Attributes as bars, strongest first."""

from collections.abc import Collection, Iterable

import pandas as pd
import plotly.graph_objects as go

from dectree.render.charts.base import styled
from dectree.render.colours import AT_RISK, HIGHLIGHT, NEUTRAL, NOT_AT_RISK, translucent
from dectree.render.escape import escape_plotly
from dectree.render.names import short_names

MOST_BARS = 10
LONGEST_NAME = 40


def ranking_bars(
    scores: pd.Series, kept: Collection[str], title: str, textbook: pd.Series | None = None
) -> go.Figure:
    """The strongest attributes. Those that the tree may not use are grey; a negative score has the risk colour.

    `textbook` holds gain ratios before luck was taken off; what they add is drawn pale. They have no
    direction, so they get neither outcome's colour.
    """
    positive = NOT_AT_RISK if textbook is None else HIGHLIGHT
    scores = scores[scores.abs().nlargest(MOST_BARS).index]
    names = [str(name) for name in scores.index]
    colours = [
        NEUTRAL if name not in kept else AT_RISK if score < 0 else positive
        for name, score in zip(names, scores, strict=True)
    ]
    bars = [_bars(scores, colours, "%{x:.3f}")]
    if textbook is not None:
        bars.insert(
            0, _bars(textbook[scores.index], [translucent(c, 0.3) for c in colours], "%{x:.3f} with luck")
        )
    figure = go.Figure(bars, {"barmode": "overlay", "showlegend": False, "yaxis": name_axis(names)})
    return styled(figure, height=70 + 24 * len(names), x=title).update_layout(margin_t=4)


def size_bars(sizes: pd.Series, title: str, digits: str) -> go.Figure:
    """The largest of some counts or importances. `digits` is a d3 number format."""
    sizes = sizes.nlargest(MOST_BARS)
    figure = go.Figure(
        _bars(sizes, [HIGHLIGHT] * len(sizes), f"%{{x:{digits}}}"), {"yaxis": name_axis(sizes.index)}
    )
    return styled(figure, height=310, x=title).update_layout(margin_t=4)


def name_axis(names: Iterable[object], downwards: bool = True) -> dict[str, object]:
    """An axis with a name at each of 0, 1, 2 and so on. Plotly would read names such as `2023` as numbers."""
    texts = [str(name) for name in names]
    short = list(map(short_names(texts, LONGEST_NAME).__getitem__, texts))
    ends = [-0.5, len(short) - 0.5]
    return {
        "range": ends[::-1] if downwards else ends,
        "tickvals": list(range(len(short))),
        "ticktext": [escape_plotly(name) for name in short],
        "showgrid": False,
        "zeroline": False,
    }


def _bars(scores: pd.Series, colours: list[str], figure: str) -> go.Bar:
    return go.Bar(
        x=scores.to_numpy(),
        orientation="h",
        marker_color=colours,
        customdata=[escape_plotly(str(name)) for name in scores.index],
        hovertemplate=f"%{{customdata}}: {figure}<extra></extra>",
    )
