"""Something about the data that the host should know, though nothing was refused."""

from collections.abc import Callable

from hiddenroles.engine.refusal import translated


class Notice:
    """`message` is an English template, translated for each reader."""

    def __init__(self, message: str, /, **values: object) -> None:
        self._message, self._values = message, values

    def text(self, translate: Callable[..., str]) -> str:
        return translate(self._message, **translated(self._values, translate))

    def __str__(self) -> str:
        return self._message.format_map(self._values)
