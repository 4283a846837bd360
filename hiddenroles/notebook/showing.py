"""Showing a chart in a notebook, with no internet."""

from uuid import uuid4

from bokeh.core.types import ID
from bokeh.embed import json_item
from bokeh.models.ui.ui_element import UIElement
from bokeh.resources import Resources
from jinja2.utils import htmlsafe_json_dumps

# One piece of HTML, whose script runs once its cell is on the page. Bokeh's own `show` runs at
# once, and draws nothing in a cell that JupyterLab has not laid out yet. This BokehJS stays out of
# `window.Bokeh`, which Panel replaces with its own.
_OUTPUT = """<div id="{id}"></div><script>
window.hiddenrolesCharts ??= {{}};
if (!hiddenrolesCharts.Bokeh) (function () {{ {bokeh} }}).call(hiddenrolesCharts);
hiddenrolesCharts.Bokeh.embed.embed_item({item});
</script>"""


def show(chart: UIElement) -> None:
    """Draw a Bokeh figure or layout under the running cell. It needs no other cell's output."""
    from IPython.display import display  # Only notebooks have it.

    if not isinstance(chart, UIElement):
        raise TypeError(f"show takes a Bokeh figure or layout, not {type(chart).__name__}.")
    target = ID(f"chart-{uuid4()}")
    html = _OUTPUT.format(
        id=target,
        bokeh=Resources("inline", components=["bokeh"]).js_raw[0],
        item=htmlsafe_json_dumps(json_item(chart, target)),
    )
    display({"text/html": html, "text/plain": repr(chart)}, raw=True)
