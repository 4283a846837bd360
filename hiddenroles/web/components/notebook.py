"""What a big screen needs in a notebook: Panel's scripts with no internet, and signs of life."""

import sys
import time
from collections.abc import Callable

import panel as pn

from hiddenroles.web.components.widgets import escaped
from hiddenroles.web.server import compat

HEARTBEAT_SECONDS = 1.0

_loaded_by: dict[str, tuple[str | None, str]] = {}
"""The cell and the run that gave Panel's scripts to each page that has shown this notebook."""

# Without scripts, as in a notebook that is not trusted, the style goes too and it shows at once.
_UNDRAWN = """<p class="hiddenroles-undrawn">{}</p><style>
.hiddenroles-undrawn {{ animation: hiddenroles-wait 0s 8s backwards; }}
.hiddenroles-undrawn:has(~ div [data-root-id] > *) {{ display: none; }}
@keyframes hiddenroles-wait {{ from {{ visibility: hidden; }} }}
</style>"""


def prepare_notebook() -> None:
    """Put Panel's scripts into the running cell's output, unless its page has them already.

    They are large, and are saved with the notebook. A cell that runs again loses its output, and a
    page that is reloaded may have lost them all.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None or not hasattr(shell, "kernel"):
        return
    request = shell.kernel.get_parent()
    page = request.get("header", {}).get("session")
    cell, run = request.get("metadata", {}).get("cellId"), request.get("msg_id")
    loader = _loaded_by.get(page)
    if not loader or (cell and cell == loader[0] and run != loader[1]):
        _loaded_by[page] = cell, run
        compat.embed_late_stylesheets()
        display = sys.modules["IPython"].display
        # As HTML, it runs when its cell is laid out, as Panel's scripts do.
        display.display(display.HTML(f"<script>{compat.FORGET_PLAIN_BOKEH}</script>"))
        pn.extension("tabulator", inline=True)


def notice_until_drawn(text: str) -> str:
    """A notice that shows in a saved output if it has lost Panel's scripts and stays blank."""
    return escaped(_UNDRAWN, text)


def send_heartbeats(shown: Callable[[], pn.viewable.Viewable | None]) -> None:
    """Tell a screen's outputs that their kernel lives, until the weak reference to it ends."""
    while (screen := shown()) is not None:
        compat.send_heartbeat(screen)
        del screen
        time.sleep(HEARTBEAT_SECONDS)
