"""An entry of the host's menu."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from hiddenroles.engine.parsing import JsonObject

Lifetime = Literal["tap", "step", "match"]
Style = Literal["", "primary", "on", "quiet", "danger"]


class FieldChoice(Struct, frozen=True):
    """An optional field of a submenu's commands, which the host can pick from a list first."""

    field: str
    label: str
    values: tuple[str, ...]


class MenuItem(Struct, frozen=True):
    """A command that is ready to send, or else a submenu. Its texts are already translated."""

    label: str
    command: JsonObject | None = None
    question: str = ""
    """What to ask before the command is sent, if anything."""
    detail: str = ""
    """Whom or what the question is about."""
    style: Style = ""
    enabled: bool = True
    items: tuple["MenuItem", ...] = ()
    choice: FieldChoice | None = None
    lasts: Lifetime = "tap"
    """How long its command stays valid. After that it is refused as stale."""
    repeats: bool = False
    """Whether both halves of a double tap count."""
    key: str = ""
    """Its shortcut on the dashboard, as `KeyboardEvent.key` names it, in lower case."""


def commands_in(items: Iterable[MenuItem]) -> Iterator[JsonObject]:
    """Every command that can be sent now, those of submenus included."""
    for item in items:
        if item.command and item.enabled:
            yield item.command
        yield from commands_in(item.items)
