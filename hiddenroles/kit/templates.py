"""Jinja for pages that a game fills in with templates of its own."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader, StrictUndefined

from hiddenroles.kit.game import AnyGame


def template_environment(package: str, folder: str, game: AnyGame | None) -> Environment:
    """The templates in a package's folder, with autoescape. The game's are under `game/`."""
    own = {"game": PackageLoader(game.package)} if game else {}
    environment = Environment(
        loader=ChoiceLoader([PrefixLoader(own), PackageLoader(package, folder)]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(game=game, **game.screens.helpers if game else {})
    return environment
