"""The command line. Each command imports what it needs, so that `--help` is quick."""

import json
import sys
import warnings
from collections.abc import Callable, Sequence
from io import TextIOWrapper
from pathlib import Path
from typing import TypedDict, Unpack

import click

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import BUILT_IN, GAMES, game_named
from hiddenroles.i18n import LANGUAGES, Language, system_language, translator
from hiddenroles.store.folder import data_folder, left_behind

TITLES = " and ".join(GAMES[name].title for name in BUILT_IN)
FOLDER = click.Path(path_type=Path, readable=False)


class GameName(click.types.StringParamType):
    """The name of an installed game. Unlike `click.Choice`, it asks the registry only when used."""

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"{{{'|'.join(GAMES)}}}"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return game_named(value).name


def _language(help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    choice = click.Choice(LANGUAGES)
    return click.option("--lang", type=choice, default=system_language, help=help)


class ServerOptions(TypedDict):
    port: int
    address: str | None
    public_url: str | None
    data_dir: Path | None
    lang: Language
    no_browser: bool


def _server_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--port", type=click.IntRange(0, 65535), default=5006, show_default=True),
        click.option("--address", help="Listen on this address alone, not on all."),
        click.option("--public-url", help="The address that the QR code holds."),
        click.option("--data-dir", type=FOLDER, help="Where rooms and matches are kept."),
        _language("The language of new rooms and their decks."),
        click.option("--no-browser", is_flag=True, help="Do not open the host link."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _folder_to_read(given: Path | None) -> Path:
    for notice in left_behind(given):
        click.echo(f"Warning: {notice}", err=True)
    return data_folder(given)


def _run_server(demo: str | None, options: ServerOptions) -> None:
    from hiddenroles.web.server.main import run

    source = click.get_current_context().get_parameter_source("port")
    run(port_chosen=source != click.core.ParameterSource.DEFAULT, demo=demo, **options)


@click.group(help=f"Host {TITLES}, and learn from them afterwards.")
@click.version_option(package_name="hiddenroles")
def commands() -> None:
    pass


@commands.command()
@_server_options
def serve(**options: Unpack[ServerOptions]) -> None:
    """Start the server, and open the host's page."""
    _run_server(None, options)


@commands.command()
@click.argument("game", type=GameName(), required=False)
@_server_options
def demo(game: str | None, **options: Unpack[ServerOptions]) -> None:
    """Open a room in which bots play, with a seat for you."""
    from hiddenroles.simulation.lab.trials import game_or_default

    _run_server(game_or_default(game).name, options)


class RunOptions(TypedDict):
    players: int
    matches: int
    seed: int | None
    jobs: int
    data_dir: Path | None


@commands.command()
@click.argument("game", type=GameName())
@click.option("--players", type=int, required=True)
@click.option("--matches", type=click.IntRange(min=1), required=True)
@click.option("--bots", metavar="NAME,...", help="Names or module:Class, cycled over the seats.")
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="A game setting.")
@click.option("--seed", type=int, help="The same seed gives the same matches.")
@click.option("--jobs", type=int, default=1, help="Processes to use; -1 is one a core.")
@click.option("--data-dir", type=FOLDER, help="Record the matches there.")
def simulate(
    game: str, bots: str | None, settings: Sequence[str], **options: Unpack[RunOptions]
) -> None:
    """Let bots play many matches, and print a summary."""
    from hiddenroles.simulation.own_bots import BadBot, import_bot
    from hiddenroles.simulation.run import simulate

    names = ["random"] if bots is None else map(str.strip, bots.split(","))
    try:
        seated = [import_bot(name) if ":" in name else name for name in names]
    except BadBot as error:
        raise click.UsageError(str(error)) from None
    result = simulate(game, bots=seated, settings=dict(map(_setting, settings)), **options)
    click.echo(result.report())


def _setting(text: str) -> tuple[str, object]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise click.UsageError(f"--set takes KEY=VALUE, not {text!r}.")
    try:
        return name, json.loads("null" if value.lower() == "none" else value.lower())
    except ValueError:
        return name, value


@commands.command()
@click.argument("out_dir", type=FOLDER)
@click.option("--data-dir", type=FOLDER, help="The data folder to read.")
@click.option("--format", type=click.Choice(["csv", "parquet", "xlsx"]), default="csv")
@click.option("--anonymous", is_flag=True, help="Fresh names and ids, coarse times, no typed text.")
@click.option(
    "--link-people",
    is_flag=True,
    help="With --anonymous: one pseudonym for all of a person's evenings.",
)
@click.option("--group", metavar="NAME", help="Only this group's matches.")
def export(
    out_dir: Path,
    data_dir: Path | None,
    format: str,
    anonymous: bool,
    link_people: bool,
    group: str | None,
) -> None:
    """Write the tables of all ended matches, or of one group's."""
    from hiddenroles.archive import load

    archive = load(_folder_to_read(data_dir)).filter(group=group)
    archive.export(out_dir, format, anonymous, link_people=link_people)
    click.echo(f"Exported to {out_dir}")
    if format == "csv":
        click.echo("For Excel, use --format xlsx: Czech Excel opens these files as one column.")


class Corrections(TypedDict):
    merge: tuple[str, str] | None
    rename: tuple[str, str] | None
    split: tuple[str, str, str] | None
    visits: str | None
    undo: bool


@commands.command()
@click.option("--group", metavar="NAME", help="Only this group. Needed where a name is in several.")
@click.option("--merge", nargs=2, metavar="NAME INTO", help="These two are one person.")
@click.option("--rename", nargs=2, metavar="NAME NEW", help="Give a person another name.")
@click.option(
    "--split", nargs=3, metavar="NAME VISITS NEW", help="These visits, such as 2,5, were NEW's."
)
@click.option("--visits", metavar="NAME", help="List a person's visits, with their numbers.")
@click.option("--undo", is_flag=True, help="Take back the last correction.")
@click.option("--data-dir", type=FOLDER, help="The data folder.")
def people(data_dir: Path | None, group: str | None, **corrections: Unpack[Corrections]) -> None:
    """List who has played, and who may be one person. Or correct that."""
    from hiddenroles.club.command import people_command

    given = [name for name, value in corrections.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"Give only one of --{', --'.join(given)}.")
    click.echo(people_command(_folder_to_read(data_dir), group, **corrections))


@commands.command()
@click.argument("name", required=False)
@click.option("--person", metavar="NAME", help="The same as NAME.")
@click.option("--group", metavar="NAME", help="The person's group, if several have that name.")
@click.option("--everyone", is_flag=True, help="Erase that whole group, with its matches.")
@click.option("--match", metavar="MATCH_ID", help="Delete this match.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.option("--data-dir", type=FOLDER, help="The data folder.")
def forget(everyone: bool, yes: bool, data_dir: Path | None, **typed: str | None) -> None:
    """Erase the person NAME or a group, or delete a match: for good, from the backups too."""
    from hiddenroles.forgetting.erasure import ErasureRequest
    from hiddenroles.forgetting.preview import preview as what_will_go

    # Bytes that are no text reach Python as lone surrogates, which no file can hold.
    given = {
        k: v.strip().encode(errors="replace").decode() for k, v in typed.items() if v is not None
    }
    group = given.pop("group", None)
    match [*given.items()], everyone:
        case [], True if group is not None:
            request = ErasureRequest("group", group)
        case [("name" | "person", name)], False:
            request = ErasureRequest("person", name, group)
        case [("match", match_id)], False if group is None:
            request = ErasureRequest("match", match_id)
        case _:
            raise click.UsageError(
                "Give one of: NAME [--group NAME], --group NAME --everyone, --match MATCH_ID."
            )
    folder = _folder_to_read(data_dir).absolute()

    def is_served() -> bool:
        from hiddenroles.web.server.running import running_server  # Slow, and rarely needed.

        return bool(running_server(folder))

    preview = what_will_go(folder, request, translator("en"), is_served)
    click.echo("\n".join([f"Data folder: {folder}", *preview.lines]))
    if not yes:
        if not (sys.stdin and sys.stdin.isatty()):
            raise click.ClickException(
                "Nothing was changed, since there is no terminal to ask in. Add --yes to go ahead."
            )
        if not click.confirm(preview.question):
            raise click.ClickException("Nothing was changed.")
    from hiddenroles.web.server.forgetting import forget, showing_progress

    with showing_progress(folder):
        told = forget(folder, preview.erasure, "en")
    click.echo("\n".join(told))


@commands.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@_language("The built-in deck, and the language of remarks.")
@click.option("--school", is_flag=True, help="Only built-in words model-labelled fit for school.")
def words(file: Path | None, lang: str, school: bool) -> None:
    """Print the built-in deck, or FILE as the product reads it."""
    from hiddenroles.words.builtin import builtin_deck
    from hiddenroles.words.reader import read_file

    deck = builtin_deck(lang, school)
    if file:
        if school:
            raise click.UsageError("--school narrows the built-in deck, and not a FILE.")
        read = read_file(file)
        deck = read.words
        for remark in read.remarks:
            click.echo(remark.text(translator(lang)), err=True)
    click.echo("\n".join(word.text for word in deck).encode())  # UTF-8 in any locale.


@commands.command()
@click.argument("name")
def new_game(name: str) -> None:
    """Write the folder NAME: a package with a tiny game to build on."""
    from hiddenroles.starter import BadName, write_game

    try:
        write_game(name)
    except BadName as error:
        raise click.UsageError(str(error)) from None
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    click.echo(f"Wrote the folder {name}. To install, test and play the game:\n\n    cd {name}")
    for step in "pip install -e . pytest", "pytest", f"hiddenroles demo {name}":
        click.echo(f"    {python} -m {step}")


def main() -> None:
    """Run the command line. A user's mistake gets one line, and no traceback."""
    if isinstance(sys.stdout, TextIOWrapper):  # A pipe on Windows may have no letter “ě”.
        sys.stdout.reconfigure(errors="replace")
    warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
    try:
        commands.main(prog_name="hiddenroles", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        sys.exit("Error: " + " ".join(error.format_message().split()))
    except (Refusal, OSError) as error:
        sys.exit(f"Error: {error}")
    except click.Abort:
        sys.exit(130)
