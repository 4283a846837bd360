"""The error for input that is not accepted."""

from collections.abc import Callable, Iterable
from functools import partial

from hiddenroles.i18n import LANGUAGES


class Refusal(ValueError):
    """Input that was not accepted, and changed nothing.

    `code` is for programs. `message` is an English template, translated for each reader.
    """

    def __init__(self, code: str, message: str, /, **values: object) -> None:
        super().__init__(message.format_map(values))
        self.code = code
        self.message = message
        self.values = values

    def text(self, translate: Callable[..., str]) -> str:
        return translate(self.message, **translated(self.values, translate))

    def __reduce__(self) -> tuple[Callable[[], "Refusal"], tuple[()]]:
        # Refusals come back from worker processes.
        return partial(Refusal, self.code, self.message, **self.values), ()


def translated(values: dict[str, object], translate: Callable[..., str]) -> dict[str, object]:
    """A message's values, with those that are themselves refusals in the reader's language."""
    return {
        name: value.text(translate) if isinstance(value, Refusal) else value
        for name, value in values.items()
    }


def not_among(code: str, message: str, name: object, valid: Iterable[str]) -> Refusal:
    """The refusal of a `name`, by a message that is followed by the list of `valid` ones."""
    why = Refusal(code, message, name=name)
    return Refusal(code, "{why} Choose from: {valid}.", why=why, valid=", ".join(valid))


def not_allowed() -> Refusal:
    """The refusal of a move. It gives no reason, since a reason could be a secret."""
    return Refusal("not_allowed", "That move is not open to you now.")


def stale() -> Refusal:
    return Refusal("stale", "The game has moved on. Check the screen and try again.")


def hosts_only() -> Refusal:
    return Refusal("forbidden", "Only the host can do that.")


def check_language(given: object) -> None:
    if given not in LANGUAGES:
        raise not_among("bad_request", "There is no language “{name}”.", given, LANGUAGES)
