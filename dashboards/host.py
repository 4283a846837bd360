"""The whole app under Panel's own command:

panel serve dashboards/host.py --plugins hiddenroles.web.plugin
"""

from hiddenroles.web.app import open_page
from hiddenroles.web.plugin import SITE

open_page(SITE).servable(title="hiddenroles")
