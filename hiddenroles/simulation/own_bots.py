"""A user's own bot: basing it on a built-in one, importing it, and describing its errors."""

import sys
from functools import reduce
from importlib import import_module
from pathlib import Path
from textwrap import shorten
from traceback import extract_tb
from types import ModuleType

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import game_named
from hiddenroles.kit.bots import AnyBot
from hiddenroles.simulation.arguments import is_bot

_PACKAGE = Path(__file__).parents[1]


class BadBot(ValueError):
    """Why a `module:Class` gives no bot, in one line."""


def built_in_bot(game: str, name: str) -> type[AnyBot]:
    """Return the class of one of a game's own bots, to base a bot of your own on."""
    return game_named(game).bots.named(str(name))


def import_bot(text: str) -> type[AnyBot]:
    """Import `module:Class`. That runs any code: only the command line may ask, never a page."""
    module_name, _colon, class_name = (part.strip() for part in text.partition(":"))
    module_name = module_name.removesuffix(".py")
    if not all(map(str.isidentifier, f"{module_name}.{class_name}".split("."))):
        raise BadBot(f"Name a bot of your own as module:Class, such as mine:Lurker, not {text!r}.")
    module = _import(module_name)
    try:
        bot: object = reduce(getattr, class_name.split("."), module)
    except AttributeError:
        found = [name for name, each in vars(module).items() if is_bot(each)]
        place = getattr(module, "__file__", None) or module_name
        raise BadBot(
            f"There is no {class_name} in {place}. Its bots: {', '.join(found) or 'none'}."
        ) from None
    if not is_bot(bot):
        raise BadBot(f"{text} is no subclass of hiddenroles.Bot with a method “choose”.")
    return bot


def _import(name: str) -> ModuleType:
    """Import from the current folder first, as `python -m` does. Workers inherit the path."""
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        return import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise BadBot(
                f"There is no module {name} in {Path.cwd()} or among the installed packages."
            ) from None
        raise BadBot(f"Cannot import {name}. {_error_and_line(error)}") from error


def bot_failed(name: str, error: BaseException) -> Refusal:
    cause = _error_and_line(error)
    return Refusal("bad_bots", "The bot “{name}” failed. {cause}", name=name, cause=cause)


def _error_and_line(error: BaseException) -> str:
    """Describe an error, with the last line of the user's own files that it passed through."""
    if isinstance(error, SystemExit):
        cause = f"It called sys.exit({'' if error.code is None else repr(error.code)})"
    else:
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    cause = shorten(cause, 300, placeholder=" …")
    if isinstance(error, SyntaxError) and error.filename:  # It names its own line.
        return cause
    places = [
        (file, frame.lineno)
        for frame in extract_tb(error.__traceback__)
        if not (file := Path(frame.filename)).is_relative_to(_PACKAGE)
        and not (frame.filename.startswith("<frozen") or file.parent.name == "importlib")
    ]
    # A library that the bot calls lies in another folder.
    for file, line in reversed(places):
        if file.parent == places[0][0].parent:
            return f"{cause} ({file.name}, line {line})"
    return cause
