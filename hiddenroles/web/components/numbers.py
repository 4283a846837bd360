"""A field for a whole number."""

import re

import panel as pn

from hiddenroles.engine.refusal import Refusal

_WHOLE = re.compile(r"[+-]?\d{1,18}")


class NumberField:
    """Reads and fills a text box. Panel's own number box drops keys, and so makes 25 of 2.5."""

    def __init__(self, widget: pn.widgets.TextInput) -> None:
        self.widget = widget

    @property
    def value(self) -> int | str | None:
        """The number, None for an empty box, or else the text as it was typed."""
        text = str(self.widget.value or "").strip()
        return int(text) if _WHOLE.fullmatch(text) else text or None

    @value.setter
    def value(self, value: int | str | None) -> None:
        self.widget.value = "" if value is None else str(value)

    def checked(self) -> int | None:
        if isinstance(value := self.value, str):
            raise Refusal(
                "bad_settings",
                "“{name}” takes a whole number, not “{given}”.",
                name=self.widget.label,
                given=value[:20],
            )
        return value
