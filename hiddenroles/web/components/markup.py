"""The component that shows a template's HTML on a big screen."""

import markupsafe
import param
from panel.custom import JSComponent

from hiddenroles.web.assets import component_style, script


class Markup(JSComponent):
    """Escaped HTML, changed in place so that animations and typed text survive a redraw."""

    html = param.String(doc="From Jinja or `escaped`, never straight from a user.")
    region = param.String(doc="The id of its element.")
    variant = param.String(doc="The classes of its element.")

    _esm = script("morph.js", "markup.js")


def markup(
    html: str = "", classes: str = "", region: str = "", sheets: tuple[str, ...] = ("board.css",)
) -> Markup:
    """Make a styled `Markup`. `classes` place it in its box, and so does a region's name."""
    style = component_style("base.css", *sheets)
    placed = [*classes.split(), *filter(None, [region])]
    return Markup(html=html, region=region, css_classes=placed, stylesheets=[style], margin=0)


def escaped(template: str, /, *values: object) -> str:
    """A line of HTML, in which each `{}` is a value as plain text."""
    return str(markupsafe.Markup(template).format(*values))


def line(template: str, /, *values: object, classes: str = "") -> Markup:
    """A component for one `escaped` line that never changes."""
    return markup(escaped(template, *values), classes)
