"""Getting a notebook ready to show a big screen, with no internet."""

import sys

import panel as pn

from hiddenroles.web import compat

_loaded_by: list[object] = []


def prepare_notebook() -> None:
    """Put Panel's scripts into the running cell's output, unless another cell's has them.

    They are large, and are saved with the notebook. A cell that runs again loses its output.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        return
    assert shell
    request = shell.kernel.get_parent()
    cell, run = request.get("metadata", {}).get("cellId"), request.get("msg_id")
    if not _loaded_by or (cell and cell == _loaded_by[0] and run != _loaded_by[1]):
        _loaded_by[:] = cell, run
        compat.embed_late_stylesheets()
        display = sys.modules["IPython"].display
        display.display(display.Javascript(compat.FORGET_PLAIN_BOKEH))
        pn.extension("tabulator", inline=True)
