"""Checking what a game declares, without playing it. The registry does so as a game enters."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.resources import files
from typing import get_args

import msgspec

from hiddenroles import theme
from hiddenroles.engine.declaring import BrokenGame
from hiddenroles.engine.messages import COMMON_EVENTS, Event
from hiddenroles.engine.parsing import seat_text_fields
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS, Rules
from hiddenroles.engine.settings import About, GameSettings, read_settings
from hiddenroles.i18n import LANGUAGES, catalogue_of, translator
from hiddenroles.kit.game import AnyGame, Game

GAME_NAME = re.compile("[a-z][a-z0-9_]*")
PO_LINE = re.compile(r'|#.*|(msg(ctxt|id|id_plural|str|str\[\d+]) )?"([^"\\]|\\.)*"')
SHARED_PARTS = ("narrator", "screens", "bots", "tables", "lab", "summaries", "habits", "slides")
"""The parts that some page asks every game for."""


def check_declaration(game: object) -> AnyGame:
    """Return the game, or raise `BrokenGame`. It imports nothing, so that a start stays quick."""
    if not isinstance(game, Game):
        raise BrokenGame(f"It must be a hiddenroles.kit.Game, and is a {type(game).__name__}.")
    if not GAME_NAME.fullmatch(game.name):
        raise BrokenGame(f"Its name “{game.name}” may have only a–z, digits and underscores.")
    if not isinstance(game.rules, Rules):
        raise BrokenGame(f"Its rules must be a Rules, and are a {type(game.rules).__name__}.")
    _check_events(game.rules.events)
    _check_settings(game)
    _check_names("role", game.sides, game.roles)
    _check_names("preset", game.opening_presets, game.presets)
    _check_names("colour", game.theme_colours, theme.COLOURS)
    return game


def check_parts(game: AnyGame) -> None:
    """Load what a game would load on first use, so that its mistakes stop no other game."""
    for part in SHARED_PARTS:
        getattr(game, part)
    tables = game.tables
    _check_unique("Two tables are named", (table.name for table in tables.own))
    for wanted in tables.match_events, tables.seat_events, *(each.events for each in tables.own):
        _check_names("event", wanted or (), _tags(game.rules.events))
    game.narrator.pitch(game.rules.settings(), translator("en"))
    if game.package:
        for language in LANGUAGES:
            _check_catalogue(game.package, language)
        _check_templates(game)


def _check_catalogue(package: str, language: str) -> None:
    from babel.messages.pofile import PoFileError

    path = files(package) / f"{language}.po"
    lines = path.read_bytes().decode("utf-8-sig", "replace").split("\n") if path.is_file() else ()
    for number, line in enumerate(map(str.strip, lines), 1):
        if not PO_LINE.fullmatch(line):  # Babel would cut a letter off for a missing quote.
            raise BrokenGame(f'{path.name}, line {number}, is not like msgstr "…": {line}')
    try:
        catalogue_of(package, language)
    except PoFileError as error:
        cause = str(error).removesuffix(f" on {error.lineno}")  # Babel counts from 0.
        raise BrokenGame(f"{path.name}, line {error.lineno + 1}: {cause}") from error
    except UnicodeDecodeError as error:
        raise BrokenGame(f"{path.name} must be saved as UTF-8.") from error


def _check_templates(game: AnyGame) -> None:
    from jinja2 import TemplateSyntaxError, nodes

    from hiddenroles.kit.templates import template_environment

    environment = template_environment(__package__, "default_templates", game)
    known = environment.list_templates()
    defaults = {name.removeprefix("default/") for name in known if name.startswith("default/")}
    own = [name.removeprefix("game/") for name in known if name.startswith("game/")]
    unused = {name for name in own if name.endswith(".html") and game.asset(name)}
    for name in sorted(unused):
        try:
            tree = environment.parse(game.asset(name))
        except TemplateSyntaxError as error:
            raise BrokenGame(f"templates/{name}, line {error.lineno}: {error.message}") from error
        for node in tree.find_all((nodes.Extends, nodes.Include, nodes.Import, nodes.FromImport)):
            wanted = str(getattr(vars(node)["template"], "value", ""))
            unused.discard(wanted.removeprefix("game/"))
            is_needed = wanted.startswith("game/") and not vars(node).get("ignore_missing")
            if is_needed and wanted not in known:
                raise BrokenGame(f"templates/{name} uses the template {wanted}, which is missing.")
    lacking = [name for name in defaults if not game.asset(name)]
    for name in unused - defaults:
        if meant := get_close_matches(name, lacking, cutoff=0.85):
            raise BrokenGame(f"No page uses templates/{name}. Did you mean {meant[0]}?")


def _tags(events: Iterable[type[Event]]) -> list[str]:
    return [str(event.__struct_config__.tag) for event in (*COMMON_EVENTS, *events)]


def _check_events(events: tuple[type[Event], ...]) -> None:
    for event in events:
        if not (isinstance(event, type) and issubclass(event, Event)):
            raise BrokenGame(f"Among its events is {event!r}, which is no subclass of Event.")
        try:
            msgspec.json.Decoder(event)
        except (TypeError, NameError) as error:
            raise BrokenGame(f"The event {event.__name__} cannot be stored: {error}") from error
        if seat_text_fields(event) and "seat" not in event.__struct_fields__:
            raise BrokenGame(f"{event.__name__} has a SeatText, so it needs its author's `seat`.")
    _check_unique("Two events, its own or those of every game, are stored as", _tags(events))


def _check_settings(game: AnyGame) -> None:
    kind = game.rules.settings
    if not (isinstance(kind, type) and issubclass(kind, GameSettings)):
        raise BrokenGame(f"Its settings must be a subclass of GameSettings, and are {kind!r}.")
    for field in msgspec.structs.fields(kind):
        if sum(isinstance(note, About) for note in get_args(field.type)) != 1:
            raise BrokenGame(
                f"The setting “{field.name}” needs one About: "
                'Annotated[its type, About("Its label", "What it does.")].'
            )
        if field.default is msgspec.NODEFAULT:
            raise BrokenGame(f"The setting “{field.name}” needs a default.")
    for name, setting in game.settings.items():
        if not (setting.numbers or setting.choices or isinstance(setting.default, bool)):
            raise BrokenGame(
                f"The setting “{name}” must be a bool, an int with Meta(ge=…, le=…), a Literal "
                "of texts, or a tuple of such a Literal."
            )
        if unlabelled := [each for each in setting.choices if each not in setting.about.choices]:
            raise BrokenGame(f"The About of “{name}” lacks a label for “{unlabelled[0]}”.")
    variants = {
        "Its defaults": {name: setting.default for name, setting in game.settings.items()},
        "Its practice round's settings": game.practice,
        **{f"The settings of its preset “{k}”": v.settings for k, v in game.presets.items()},
    }
    for what, given in variants.items():
        try:
            check_player_counts(game, read_settings(kind, given))
        except Refusal as refusal:
            raise BrokenGame(f"{what} are refused: {refusal}") from refusal


def check_player_counts(game: AnyGame, settings: GameSettings) -> range:
    """The numbers of players that a game takes under these settings, if a room can seat them."""
    counts = game.rules.player_counts(settings)
    if not (isinstance(counts, range) and counts and 1 <= counts[0] <= counts[-1] <= MAX_PLAYERS):
        raise BrokenGame(
            f"Its numbers of players must be a range within 1 to {MAX_PLAYERS}. "
            f"Under {settings} they are {counts!r}."
        )
    return counts


def _check_names(kind: str, used: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    if unknown := [name for name in used if name not in known]:
        raise BrokenGame(f"There is no {kind} “{unknown[0]}”. Choose from: {', '.join(known)}.")


def _check_unique(complaint: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise BrokenGame(f"{complaint} “{name}”. Rename one.")
