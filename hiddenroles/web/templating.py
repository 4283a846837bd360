"""Jinja, with autoescape and one environment for each language and game."""

from functools import cache

import msgspec
from jinja2 import Environment
from markupsafe import Markup

from hiddenroles.engine.settings import changed_settings
from hiddenroles.engine.text import MAX_LENGTH
from hiddenroles.games import GAMES
from hiddenroles.i18n import LANGUAGE_NAMES, translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.narration import outcome_in_words, result_in_words
from hiddenroles.kit.templates import template_environment
from hiddenroles.web.assets import BOOT_SCRIPT
from hiddenroles.web.server.addresses import qr_image


def render(template: str, language: str, game: AnyGame | None = None, /, **context: object) -> str:
    """A template's text. With a game, it can include the game's own as `game/NAME`."""
    return _environment(language, game).get_template(template).render(context)


def tab_title(room: str, game: str, page: str = "") -> str:
    """The text of a room's browser tab. The room comes first, since a narrow tab cuts it off."""
    return " · ".join(filter(None, [room, GAMES[game].title, page]))


def _pick(**fields: object) -> Markup:
    """An attribute that makes a button add fields to the command that is being put together."""
    return Markup('data-send="{}"').format(msgspec.json.encode(fields).decode())


def _send(kind: str, /, **fields: object) -> Markup:
    """An attribute that makes a button or a form send a command, by `live.js` or `screen.js`."""
    return _pick(type=kind, **fields)


@cache
def _environment(language: str, game: AnyGame | None) -> Environment:
    environment = template_environment(__package__, "templates", game)
    _ = translator(language, game and game.package)
    environment.globals.update(
        _=_,
        plural=_.plural,
        language=language,
        boot_script=Markup(BOOT_SCRIPT),
        send=_send,
        pick=_pick,
        GAMES=GAMES,
        MAX_LENGTH=MAX_LENGTH,
        LANGUAGE_NAMES=LANGUAGE_NAMES,
        qr_image=qr_image,
        amend=msgspec.structs.replace,
        changed_settings=changed_settings,
        outcome_in_words=outcome_in_words,
        result_in_words=result_in_words,
        tab_title=tab_title,
    )
    if game:
        write = game.rules.write_move
        environment.globals["send_move"] = lambda move, names: _pick(**write(move, names))
    return environment
