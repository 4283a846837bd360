"""The viewer's time zone, which only their browser knows."""

from collections.abc import Callable
from functools import partial
from zoneinfo import ZoneInfo

from panel.custom import JSComponent

from hiddenroles.web.components.screen import Screen


class ZoneReporter(JSComponent):
    """Shows nothing, and reports the browser's zone once it is on a page."""

    _esm = """
    export function render({ model }) {
      model.send_msg(Intl.DateTimeFormat().resolvedOptions().timeZone ?? "");
    }
    """

    def __init__(self, screen: Screen, report: Callable[[str], None]) -> None:
        super().__init__(margin=0, height=0)
        self.on_msg(lambda event: screen.run(partial(report, _known_zone(event.data))))


def _known_zone(name: object) -> str:
    try:
        return ZoneInfo(str(name)).key
    except (KeyError, ValueError, OSError):
        return "UTC"
