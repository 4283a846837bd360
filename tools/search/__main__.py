"""Run as `python -m tools.search`. Its `--help` lists the commands."""

import json

import click
import joblib
import msgspec
import numpy as np

from hiddenroles.engine.settings import read_settings
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.bots.champion import FOUND, Found, nearest_strategy
from hiddenroles.games.rozvrat.rules.messages import ACTIONS, Action
from hiddenroles.games.rozvrat.rules.settings import Settings
from tools.search.balance import measure, one_more_change, summary
from tools.search.known import FIRST_GUESS, FIRST_STRIKER
from tools.search.optimiser import new_seed
from tools.search.self_play import Search
from tools.search.verdict import Verdict, as_bot, fresh_rival

ROUND_CAP = 400
PARENTS = 20
FINALISTS = 6
preset_argument = click.argument("preset", type=click.Choice(["book", "short"]))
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
@click.option("--rounds", default=6, show_default=True, help="Each adds three rivals to the pool.")
@click.option("--generations", default=40, show_default=True, help="In each round.")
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
    best, _ratios = search.best_of(list(dict.fromkeys(champions)), pool)
    click.echo(f"Kept round {champions.index(best) + 1}: {search.standing(best, pool)}")
    kept = json.loads(FOUND.read_bytes()) | {preset: msgspec.to_builtins(Found(house_rules, best))}
    with click.open_file(out, "w", "utf-8", atomic=True) as file:
        file.write(json.dumps(kept, indent=1) + "\n")


@commands.command()
@preset_argument
@click.option("--generations", default=90, show_default=True, help="In each of the searches.")
@click.option("--matches", default=4000, show_default=True, help="At each table of the engine.")
@click.option("--without", type=click.Choice(ACTIONS), help="Deny the champions this action.")
@click.option("--seed", default=2027, show_default=True)
@jobs_option
def exploit(
    preset: str, generations: int, matches: int, without: Action | None, seed: int, jobs: int
) -> None:
    """Search afresh for the champion's worst rival, and try it and others in the engine."""
    house_rules = {"round_cap": ROUND_CAP, **GAME.presets[preset].settings}
    search = search_under(house_rules, seed, jobs)
    strategy = nearest_strategy(search.settings, without)
    rival = fresh_rival(search, strategy, generations)
    longer = Verdict(house_rules, 5 * matches, seed, jobs)
    click.echo(f"{rival}\n{longer.alone_among(as_bot(rival), as_bot(strategy, 'champion'))}")
    if not without:
        for line in Verdict(house_rules, matches, seed, jobs).lines():
            click.echo(line)


@commands.command()
@click.argument("tries", nargs=-1, type=click.IntRange(1))
@click.option("--generations", default=50, show_default=True, help="For each set of numbers.")
@seed_option
@jobs_option
def balance(tries: tuple[int, ...], generations: int, seed: int, jobs: int) -> None:
    """Try each likely change of one number, and TRIES changes of two, of three and so on.

    Those are drawn from the ones that add a change to the best of the step before.
    """
    rng = np.random.default_rng(seed)

    def survey(all_numbers, rounds=0):
        tasks = [
            joblib.delayed(measure)(numbers, generations, new_seed(rng), rounds)
            for numbers in all_numbers
        ]
        results = []
        for each in joblib.Parallel(jobs, return_as="generator")(tasks):
            click.echo(each)
            results.append(each)
        return sorted(results, key=lambda each: each.flaws)

    found = step = survey(one_more_change([{}]))
    for count in tries:
        likely = one_more_change([each.numbers for each in step[:PARENTS]])
        step = survey([likely[n] for n in rng.permutation(len(likely))[:count]])
        found = sorted(found + step, key=lambda each: each.flaws)
    click.echo(f"{summary(found)}\nThe {FINALISTS} with the fewest flaws, after hardening:")
    survey([each.numbers for each in found[:FINALISTS]], rounds=1)


if __name__ == "__main__":
    commands()
