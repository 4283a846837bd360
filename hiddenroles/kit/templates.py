"""Jinja for pages that a game fills in with templates of its own."""

from collections.abc import MutableMapping

import jinja2
from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PackageLoader, PrefixLoader
from jinja2.ext import Extension

from hiddenroles.i18n.typography import bind_spaces_in_template
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.narration import waiting_in_words


class _Environment(Environment):
    def make_globals(self, own: MutableMapping[str, object] | None) -> MutableMapping[str, object]:
        """Merge the globals into a dict. Jinja's `ChainMap` took a third of a phone's drawing."""
        return {**self.globals, **(own or {})}


class _CzechTypography(Extension):
    """Gives each template named `*.cs.html` its no-break spaces."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return bind_spaces_in_template(source) if name and name.endswith(".cs.html") else source


def template_environment(package: str, folder: str, game: AnyGame | None) -> Environment:
    """The templates in a package's folder, with autoescape.

    The game's are under `game/`. For those that it lacks, the ones under `default/` stand in.
    """
    defaults = PackageLoader("hiddenroles.kit", "default_templates")
    folders = [str(game.folder / "templates")] if game and game.folder else []
    own = {"game": ChoiceLoader([FileSystemLoader(folders), defaults]), "default": defaults}
    environment = _Environment(
        loader=ChoiceLoader([PrefixLoader(own), PackageLoader(package, folder)]),
        autoescape=True,
        extensions=[_CzechTypography],
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["waiting_in_words"] = waiting_in_words
    environment.globals.update(game=game, **game.screens.helpers if game else {})
    return environment
