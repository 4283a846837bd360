"""Jinja, with autoescape and one environment for each language."""

from functools import cache
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hiddenroles.games.rozvrat.messages import ACTIONS
from hiddenroles.i18n import translator
from hiddenroles.narration import events, insider, rozvrat, settings, terms
from hiddenroles.web.assets import BOOT_SCRIPT


def render(template: str, language: str, /, **context: Any) -> str:
    return _environment(language).get_template(template).render(context)


def _attribute(name: str, value: object) -> Markup:
    return Markup('{}="{}"').format(name, msgspec.json.encode(value).decode())


def _send(kind: str, /, **fields: object) -> Markup:
    """Makes a button or a form send a command. `static/live.js` has the other half."""
    return _attribute("data-send", {"type": kind, **fields})


def _pick(**fields: object) -> Markup:
    """Makes a button add fields to the command that is being put together."""
    return _attribute("data-send", fields)


@cache
def _environment(language: str) -> Environment:
    environment = Environment(
        loader=PackageLoader("hiddenroles.web"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    _ = translator(language)
    environment.globals.update(
        _=_,
        plural=_.plural,
        language=language,
        boot_script=Markup(BOOT_SCRIPT),
        send=_send,
        pick=_pick,
        terms=terms,
        ACTIONS=ACTIONS,
        amend=msgspec.structs.replace,
        say_events=events,
        say_insider=insider,
        say_rozvrat=rozvrat,
        say_settings=settings,
    )
    return environment
