"""Getting ready while the user is choosing a file, and saying so when a page has to wait."""

import gc
import json
import threading
from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import plotly.graph_objects as go
import streamlit as st

_DELAY = 0.3
"""Seconds for the browser to fetch the first page's scripts before anything competes for the processor."""
_GETTING_READY = "Preparing the tree engine. The first time after installing, this can take a minute."
_OWN_SCRIPTS = ("idle.js", "uploads.js", "focus.js")
"""What the browser does while it waits for a rerun, and after one."""
_HEAVY_SCRIPTS = ("DataFrame", "PlotlyChart", "StreamlitSyntaxHighlighter")
"""Streamlit loads each on first use, which holds up the first table, chart or message by up to a second."""
_ready = threading.Event()


def waiting_notice() -> AbstractContextManager[None]:
    """Shows after half a second, so that no wait is silent, whether or not the work reports its progress."""
    corner = st.container(key="waiting", gap=None)
    corner.html(_script(), unsafe_allow_javascript=True)
    return corner.spinner("Working" if _ready.is_set() else _GETTING_READY, show_time=True)


@st.cache_resource(show_spinner=False)
def start_warming() -> None:
    """Once a process."""
    timer = threading.Timer(_DELAY, _warm)
    timer.daemon = True
    timer.start()


@cache
def _script() -> str:
    """Runs once in a tab, however often it is drawn."""
    folder = Path(__file__).with_name("assets")
    parts = [*((folder / name).read_text("utf-8") for name in _OWN_SCRIPTS), _preloader()]
    body = "\n".join(parts)
    return f"<script>window.dectreeStarted ??= (() => {{\n{body}\nreturn true; }})()</script>"


def _preloader() -> str:
    """A script that has the browser load the heavy ones, each when it has nothing else to do."""
    site = Path(st.__file__).with_name("static")
    files = (file for name in _HEAVY_SCRIPTS for file in site.glob(f"static/js/{name}.*.js"))
    addresses = json.dumps([f"./{file.relative_to(site).as_posix()}" for file in files])
    return f"""(async () => {{
        for (const address of {addresses}) {{
            await new Promise(window.requestIdleCallback ?? setTimeout);
            await import(address);
        }}
    }})();"""


def _warm() -> None:
    """Load what the first page did without, in the order that a teacher comes to need it."""
    from dectree.tables.read import read_table

    read_table(b"Name,Mark\nAnn,1\n")
    import_module("dectree.pipeline.course")
    from dectree.trees.warm import warm_up

    warm_up()
    _ready.set()
    for layer in map(import_module, ("dectree.pipeline", "dectree.render")):
        for module in walk_packages(layer.__path__, f"{layer.__name__}."):
            import_module(module.name)
    from dectree.render.charts.base import styled

    styled(go.Figure([go.Bar(), go.Scatter(), go.Heatmap()]))
    import_module("sklearn.linear_model")
    gc.freeze()  # or each full collection would hold up a click to walk through all these modules
