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
from tools.search.balance import candidates, measure
from tools.search.known import FIRST_GUESS, FIRST_STRIKER
from tools.search.self_play import Search
from tools.search.verdict import Verdict, as_bot, fresh_rival

ROUND_CAP = 400
FINALISTS = 5
preset_argument = click.argument("preset", type=click.Choice(list(GAME.presets)))
seed_option = click.option("--seed", default=1, show_default=True)
jobs_option = click.option("--jobs", default=-1, help="Processes. The default is every core.")


def search_under(house_rules, seed: int, jobs: int) -> Search:
    settings = read_settings(Settings, {"round_cap": ROUND_CAP, **house_rules})
    matches = 800 if settings.first_strike else 200  # Those are over in a few rounds.
    return Search(settings, np.random.default_rng(seed), jobs, matches)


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
@click.option("--rounds", default=6, show_default=True, help="Each adds two rivals to the pool.")
@click.option("--generations", default=25, show_default=True, help="In each round.")
@click.option("--out", type=click.Path(dir_okay=False), default=str(FOUND), help="The bot's file.")
@seed_option
@jobs_option
def champion(preset: str, rounds: int, generations: int, out: str, seed: int, jobs: int) -> None:
    """Find the champion's strategy for a preset, and write it into the bot."""
    house_rules = dict(GAME.presets[preset].settings)
    search = search_under(house_rules, seed, jobs)
    start = FIRST_STRIKER if search.settings.first_strike else FIRST_GUESS
    champions = []
    for each, pool in search.harden(start, rounds, generations):
        champions.append(each)
        click.echo(f"Round {len(champions)}: {search.standing(each, pool)}")
    best = search.best_of(list(dict.fromkeys(champions)), pool)
    click.echo(f"Kept round {champions.index(best) + 1}: {search.standing(best, pool)}")
    kept = json.loads(FOUND.read_bytes()) | {preset: msgspec.to_builtins(Found(house_rules, best))}
    with click.open_file(out, "w", "utf-8", atomic=True) as file:
        file.write(json.dumps(kept, indent=1) + "\n")


@commands.command()
@preset_argument
@click.option("--generations", default=60, show_default=True, help="In each of the searches.")
@click.option("--matches", default=4000, show_default=True, help="At each table of the engine.")
@click.option("--seed", default=2027, show_default=True)
@jobs_option
def exploit(preset: str, generations: int, matches: int, seed: int, jobs: int) -> None:
    """Search afresh for the champion's worst rival, and try it and others in the engine."""
    house_rules = {"round_cap": ROUND_CAP, **GAME.presets[preset].settings}
    rival = fresh_rival(search_under(house_rules, seed, jobs), generations)
    longer = Verdict(house_rules, 5 * matches, seed, jobs)
    click.echo(f"{rival}\n{longer.alone_among(as_bot(rival), 'champion')}")
    for line in Verdict(house_rules, matches, seed, jobs).lines():
        click.echo(line)


@commands.command()
@click.argument("tries", nargs=-1, type=int)
@click.option("--generations", default=50, show_default=True, help="For each set of numbers.")
@seed_option
@jobs_option
def balance(tries: tuple[int, ...], generations: int, seed: int, jobs: int) -> None:
    """Try changes of one number, and TRIES random ones of two numbers, of three and so on."""
    rng = np.random.default_rng(seed)

    def survey(all_numbers, rounds=0):
        tasks = [
            joblib.delayed(measure)(numbers, generations, int(rng.integers(2**31)), rounds)
            for numbers in all_numbers
        ]
        for each in joblib.Parallel(jobs, return_as="generator")(tasks):
            click.echo(each)
            yield each

    found = sorted(survey(candidates(list(tries), rng)), key=lambda b: (b.flaws, len(b.numbers)))
    click.echo(f"The {FINALISTS} of {len(found)} with the fewest flaws, after hardening:")
    list(survey([each.numbers for each in found[:FINALISTS]], rounds=3))


if __name__ == "__main__":
    commands()
