"""A question whose wording depends on the room, which can change while the host reads it."""

from collections.abc import Callable

from hiddenroles.web.components.dialogs import Dialog, ask
from hiddenroles.web.components.screen import Screen


def ask_until_current(
    dialog: Dialog,
    screen: Screen,
    wording: Callable[[], str],
    detail: str,
    then: Callable[[], None],
) -> None:
    """If the wording has changed by the answer, as when a match has begun, it asks again."""
    question = wording()

    def confirmed() -> None:
        if wording() == question:
            then()
        else:
            ask_until_current(dialog, screen, wording, detail, then)

    ask(dialog, screen, question, detail, confirmed)
