"""The one state that every component of a room's big screen draws from."""

from typing import TYPE_CHECKING, Any

import msgspec
import param

from hiddenroles.rooms.clock import TimeLeft
from hiddenroles.web.dashboard.snapshot import Snapshot


class DashboardState(param.Parameterized):
    """Each field of the latest `Snapshot`, as a parameter that components can watch.

    It stays on the server, so no browser can read or write it.
    """

    time_left = param.Parameter(doc="The hourglass's `TimeLeft` at its last reading, or None.")

    def show(self, snapshot: Snapshot, time_left: TimeLeft | None) -> None:
        """Set what has changed. Param takes any two structs for different, so compare here."""
        values = msgspec.structs.asdict(snapshot) | {"time_left": time_left}
        self.param.update({name: new for name, new in values.items() if new != getattr(self, name)})

    if TYPE_CHECKING:  # A type checker cannot see the parameters that are added below.

        def __getattr__(self, name: str) -> Any: ...


for field in Snapshot.__struct_fields__:
    DashboardState.param.add_parameter(field, param.Parameter())
