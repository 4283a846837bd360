"""The Explorer alone, for visitors from this computer:

panel serve dashboards/analysis.py
"""

from hiddenroles.web.explorer.page import open_alone

open_alone().servable(title="hiddenroles")
