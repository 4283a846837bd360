"""The form in which the host picks a data folder, after the first has disappeared."""

from collections.abc import Callable
from functools import partial

import panel as pn

from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.markup import escaped, markup
from hiddenroles.web.components.screen import Screen
from hiddenroles.web.components.widgets import box, button, widget


def ask_for_folder(
    dialog: Dialog, screen: Screen, suggested: str, save: Callable[[str], str]
) -> None:
    """Open the form. `save` gets the typed path, and returns what to tell the host."""
    _ = screen.translate
    folder = widget(pn.widgets.TextInput, "grow", label=_("The folder's path"), value=suggested)
    about = _("It is made if it does not exist. Matches that are already in it stay.")

    def submit() -> None:
        if form in content.objects:  # A second tap finds it saved.
            content[:] = [markup(escaped('<p role="status">{}</p>', save(folder.value or "")))]

    folder.param.watch(lambda event: screen.run(submit), "enter_pressed")
    form = box(
        "stack",
        folder,
        markup(escaped('<p class="muted">{}</p>', about)),
        button(_("Save there"), partial(screen.run, submit), "primary"),
    )
    content = box("stack wide", form)
    dialog.open("folder", _("Save to another folder"), content)
