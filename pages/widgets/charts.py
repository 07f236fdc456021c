"""Plotly figures that change in place. `st.plotly_chart` goes blank at every change, while it builds a new plot."""

import gzip
from functools import cache
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from plotly.offline import get_plotlyjs, get_plotlyjs_version
from starlette.responses import Response
from starlette.routing import Route

LIBRARY = f"plotly-{get_plotlyjs_version()}.min.js"

_chart = st.components.v2.component(
    "chart",
    js=f'const LIBRARY = "{LIBRARY}";\n{Path(__file__).with_suffix(".js").read_text("utf-8")}',
    isolate_styles=False,
)


@cache
def _packed_library() -> bytes:
    """Streamlit would pack it again for each visitor, and hold up the others meanwhile."""
    return gzip.compress(get_plotlyjs().encode(), compresslevel=1)


def library_route() -> Route:
    """Serves the plotly.js that Plotly ships, beside the pages under whatever path they have."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    return Route(f"/{{base:path}}{LIBRARY}", lambda _: Response(_packed_library(), 200, headers, "text/javascript"))


def chart(figure: go.Figure, key: str, *, clickable: bool = False) -> Any:
    """Returns the custom data of a point that has just been clicked, or None."""
    data = {"figure": figure.to_json(), "clickable": clickable}
    return _chart(key=key, data=data, height=figure.layout.height, on_point_change=lambda: None).point
