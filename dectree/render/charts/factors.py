"""A factor against results, and the attributes against each other."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from dectree.render.charts.base import styled
from dectree.render.charts.ranking import LONGEST_NAME, name_axis
from dectree.render.colours import HIGHLIGHT, NEUTRAL, SERIES, class_colours, translucent
from dectree.render.escape import escape_plotly
from dectree.render.names import short_names

MOST_GROUPS = 20


def result_bars(counts: pd.DataFrame, at_risk: Collection[str], stacked: bool) -> go.Figure:
    """Groups by results: each group's shares in one bar, or its counts side by side. Of many, the largest."""
    counts = _largest(counts, counts.sum(axis=1))
    shares, groups = counts.div(counts.sum(axis=1), axis=0), [escape_plotly(name) for name in counts.index]
    bars = [
        go.Bar(
            y=(shares if stacked else counts)[result].to_numpy(),
            name=escape_plotly(result),
            marker_color=colour,
            customdata=list(zip(groups, counts[result].tolist(), shares[result].tolist(), strict=True)),
            hovertemplate="%{customdata[0]}: %{customdata[1]:,} students, %{customdata[2]:.0%} of the group",
        )
        for result, colour in zip(counts.columns, _colours(list(counts.columns), at_risk), strict=True)
    ]
    layout = {
        "barmode": "stack" if stacked else "group",
        "xaxis": name_axis(counts.index, downwards=False),
        "yaxis": {"tickformat": ".0%" if stacked else ","},
        "legend": {"traceorder": "normal"},
    }
    y = "Share of the group" if stacked else "Students"
    return styled(go.Figure(bars, layout), height=300, x=str(counts.index.name), y=y)


def score_boxes(scores: pd.DataFrame, score: str) -> go.Figure:
    """From `scores_by_group`. The whiskers reach the lowest and highest score, and the dashed line is the mean."""
    scores = _largest(scores, scores["students"])
    parts = {
        "lowerfence": "lowest",
        "q1": "lower",
        "median": "median",
        "q3": "upper",
        "upperfence": "highest",
    }
    boxes = go.Box(
        x=list(range(len(scores))),
        mean=scores["mean"].round(2).tolist(),
        marker_color=HIGHLIGHT,
        hoverinfo="y",
        **{part: scores[column].tolist() for part, column in parts.items()},
    )
    figure = go.Figure(boxes, {"xaxis": name_axis(scores.index, downwards=False)})
    return styled(figure, height=280, x=str(scores.index.name), y=score).update_layout(margin_t=4)


def heatmap(matrix: pd.DataFrame) -> go.Figure:
    """Correlations from -1 to 1, below the diagonal only, since the rest repeats them."""
    values = matrix.where(np.tri(len(matrix), k=-1, dtype=bool)).iloc[:, :-1]
    rows, columns = ([escape_plotly(name) for name in names] for names in (values.index, values.columns))
    cells = go.Heatmap(
        z=values.round(2).to_numpy(),
        zmin=-1,
        zmax=1,
        colorscale=[(0, SERIES[1]), (0.5, translucent(NEUTRAL, 0.1)), (1, HIGHLIGHT)],
        customdata=[[f"{row} and {column}" for column in columns] for row in rows],
        hovertemplate="%{customdata}: %{z:.2f}<extra></extra>",
        hoverongaps=False,
        colorbar={"thickness": 12},
        xgap=2,
        ygap=2,
    )
    # Columns go by the rows' numbers, since names set on end would leave no room for the cells.
    numbers = [str(number) for number in range(1, len(matrix) + 1)]
    short = short_names(matrix.index, LONGEST_NAME - len(f"{numbers[-1]}. "))
    names = [f"{number}. {short[name]}" for number, name in zip(numbers, matrix.index, strict=True)]
    layout = {"xaxis": name_axis(numbers[:-1], downwards=False), "yaxis": name_axis(names)}
    return styled(go.Figure(cells, layout), height=110 + 22 * len(values)).update_layout(margin_t=4)


def _largest(frame: pd.DataFrame, sizes: pd.Series) -> pd.DataFrame:
    return frame[frame.index.isin(sizes.nlargest(MOST_GROUPS).index)]


def _colours(results: list[str], at_risk: Collection[str]) -> list[str]:
    """`results` run from worst to best, the reverse of an outcome's classes, whose colours they keep."""
    if not at_risk:
        return list(sample_colorscale("Viridis", np.linspace(0.15, 0.9, len(results))))
    classes = results[::-1]
    return list(class_colours(classes, [i for i, name in enumerate(classes) if name in at_risk])[::-1])
