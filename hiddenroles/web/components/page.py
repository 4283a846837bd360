"""A big screen as a page of its own, which says when it is offline and recovers by itself."""

from collections.abc import Callable

import panel as pn

from hiddenroles.i18n import translator
from hiddenroles.web.assets import page_style, script
from hiddenroles.web.components.screen import Screen
from hiddenroles.web.server.base import as_refusal
from hiddenroles.web.server.compat import skip_busy_timer
from hiddenroles.web.templating import render

_TEMPLATE = """{% extends base %}
{% block title %}{{ (tab_title or title) | e }}{% endblock %}
{% block preamble %}{{ head }}{% endblock %}
{% block contents %}{{ embed(roots.screen) }}{{ after }}{% endblock %}"""


def as_page(screen: Screen, refusal: str = "") -> pn.Template:
    """Panel's own templates call outside hosts, and a party often has no internet."""
    html = render(
        "big_screen.html",
        screen.language,
        refusal=refusal,
        style=page_style(),
        script=script("watchdog.js", "page.js"),
    )
    page = pn.Template(_TEMPLATE)
    for name, part in zip(("head", "after"), html.split("<!--cut-->"), strict=True):
        page.add_variable(name, part)
    page.add_variable("tab_title", screen.tab_title)
    page.add_panel("screen", screen)
    return page


def page_or_refusal(build: Callable[[], Screen], language: str) -> pn.Template:
    """The screen's page, or one that says why it cannot open. Panel would send a traceback."""
    skip_busy_timer()
    try:
        return as_page(build())
    except Exception as error:
        return as_page(Screen(language), as_refusal(error).text(translator(language)))


def query_arguments() -> dict[str, str]:
    """The query of the page that is being built."""
    given = pn.state.session_args.items()
    return {name: values[0].decode(errors="replace") for name, values in given}
