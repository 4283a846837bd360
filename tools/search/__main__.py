"""Run as `python -m tools.search`. Its `--help` lists the commands."""

import json

import click
import joblib
import msgspec
import numpy as np

from hiddenroles.engine.settings import read_settings
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.bots.champion import FOUND, Found
from hiddenroles.games.rozvrat.rules.settings import Settings
from tools.search.self_play import CLASSICS, FIRST_GUESS, Search

ROUND_CAP = 400
preset_argument = click.argument("preset", type=click.Choice(list(GAME.presets)))
seed_option = click.option("--seed", default=1, show_default=True)
jobs_option = click.option("--jobs", default=-1, help="Processes. The default is every core.")


def search_under(house_rules, seed: int, jobs: int) -> Search:
    settings = read_settings(Settings, {"round_cap": ROUND_CAP, **house_rules})
    return Search(settings, np.random.default_rng(seed), jobs)


@click.group()
@click.option("--dask", metavar="ADDRESS", help="Work on the cluster of this scheduler.")
@click.pass_context
def commands(context: click.Context, dask: str | None) -> None:
    """Searches among the strategies of the champion's family."""
    if dask:
        from dask.distributed import Client

        context.with_resource(Client(dask))
        context.with_resource(joblib.parallel_config(backend="dask"))


@commands.command()
@preset_argument
@click.option("--rounds", default=18, show_default=True, help="Best responses to add to the pool.")
@click.option("--generations", default=30, show_default=True, help="In each round.")
@click.option("--out", type=click.Path(dir_okay=False), default=str(FOUND), help="The bot's file.")
@seed_option
@jobs_option
def champion(preset: str, rounds: int, generations: int, out: str, seed: int, jobs: int) -> None:
    """Find the champion's strategy for a preset, and write it into the bot."""
    house_rules = dict(GAME.presets[preset].settings)
    search = search_under(house_rules, seed, jobs)
    start = CLASSICS[0] if search.settings.first_strike else FIRST_GUESS
    champions = []
    for each, pool in search.harden(start, rounds, generations):
        champions.append(each)
        click.echo(f"Round {len(champions)}: {search.standing(each, pool)}")
    best = search.best_of(champions[rounds // 2 :], pool)
    click.echo(f"Kept round {champions.index(best) + 1}: {search.standing(best, pool)}")
    kept = json.loads(FOUND.read_bytes()) | {preset: msgspec.to_builtins(Found(house_rules, best))}
    with click.open_file(out, "w", "utf-8", atomic=True) as file:
        file.write(json.dumps(kept, indent=1) + "\n")


if __name__ == "__main__":
    commands()
