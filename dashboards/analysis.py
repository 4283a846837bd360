"""The analysis dashboard alone, for visitors from this computer:

panel serve dashboards/analysis.py
"""

from hiddenroles.web.dashboard.analysis.page import open_alone

open_alone().servable(title="hiddenroles")
