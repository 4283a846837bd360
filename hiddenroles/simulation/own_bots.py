"""Imports a user's bot that is named as `module:Class`.

This runs whatever it is told to, so only the command line may call it, and never a web page.
"""

import sys
from functools import reduce
from importlib import import_module
from inspect import isabstract
from pathlib import Path
from types import ModuleType

from hiddenroles.kit.bots import AnyBot, Bot
from hiddenroles.simulation.bot_faults import error_and_line


class BadBot(ValueError):
    """Why a `module:Class` gives no bot, in one line."""


def import_bot(text: str) -> type[AnyBot]:
    module_name, _colon, class_name = (part.strip() for part in text.partition(":"))
    module_name = module_name.removesuffix(".py")
    if not all(map(str.isidentifier, f"{module_name}.{class_name}".split("."))):
        raise BadBot(f"Name a bot of your own as module:Class, such as mine:Lurker, not {text!r}.")
    module = _import(module_name)
    try:
        bot: object = reduce(getattr, class_name.split("."), module)
    except AttributeError:
        found = [name for name, each in vars(module).items() if _is_bot(each)]
        place = getattr(module, "__file__", None) or module_name
        raise BadBot(
            f"There is no {class_name} in {place}. Its bots: {', '.join(found) or 'none'}."
        ) from None
    if not (isinstance(bot, type) and _is_bot(bot)):
        raise BadBot(f"{text} is no subclass of hiddenroles.Bot with a method “choose”.")
    return bot


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot) and not isabstract(value)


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
        raise BadBot(f"Cannot import {name}. {error_and_line(error)}") from error
