"""The look that all charts share. Text and backgrounds follow the light or dark theme."""

import plotly.graph_objects as go

from dectree.render.colours import NEUTRAL, SERIES, translucent
from dectree.render.escape import escape_plotly
from dectree.wording import shortened

_LONGEST_X, _LONGEST_Y = 56, 32
CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["toImage", "resetScale2d"]],
    "toImageButtonOptions": {"filename": "chart", "scale": 2},
}
"""A toolbar with no button or link that leads off the machine."""


def styled(figure: go.Figure, *, height: int = 320, x: str = "", y: str = "") -> go.Figure:
    """Style the figure in place. The axis titles `x` and `y` are shortened and escaped here."""
    clear, faint = translucent(NEUTRAL, 0), translucent(NEUTRAL, 0.2)
    figure.update_layout(
        height=height,
        margin={"l": 8, "r": 8, "t": 32, "b": 8},
        colorway=SERIES,
        font_size=14,
        paper_bgcolor=clear,
        plot_bgcolor=clear,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title_text": ""},
        hoverlabel_namelength=-1,
    )
    axis = {"automargin": True, "gridcolor": faint, "zerolinecolor": translucent(NEUTRAL, 0.6)}
    figure.update_xaxes(axis | ({"title_text": escape_plotly(shortened(x, _LONGEST_X))} if x else {}))
    figure.update_yaxes(axis | ({"title_text": escape_plotly(shortened(y, _LONGEST_Y))} if y else {}))
    return figure
